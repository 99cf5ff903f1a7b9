#include "core/media/still/photo.h"

#include "core/media/still/exr.h"
#include "core/media/still/jpeg.h"
#include "core/util/arithmetic.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_BYTES = 1 << 20 };

static const struct {
    enum AVCodecID codec;
    size_t offset, length;
    const char *magic;
} signatures[] = {
    { AV_CODEC_ID_DPX, 0, 4, "SDPX" },
    { AV_CODEC_ID_DPX, 0, 4, "XPDS" },
    { AV_CODEC_ID_EXR, 0, 4, "\x76\x2F\x31\x01" },
    { AV_CODEC_ID_TIFF, 0, 4, "II*\0" },
    { AV_CODEC_ID_TIFF, 0, 4, "MM\0*" },
    { AV_CODEC_ID_PNG, 0, 4, "\x89PNG" },
    { AV_CODEC_ID_MJPEG, 0, 3, "\xFF\xD8\xFF" },
    { AV_CODEC_ID_JPEG2000, 0, 4, "\xFF\x4F\xFF\x51" },
    { AV_CODEC_ID_JPEG2000, 4, 4, "jP  " },
    { AV_CODEC_ID_WEBP, 8, 7, "WEBPVP8" },
    { AV_CODEC_ID_BMP, 0, 2, "BM" },
    { AV_CODEC_ID_PGM, 0, 3, "P5\n" },
    { AV_CODEC_ID_PPM, 0, 3, "P6\n" },
};

enum AVCodecID vg_photo_codec(const struct vg_file *file)
{
    uint8_t head[16] = { 0 };
    vg_file_read(file, 0, head, sizeof head);

    for (size_t i = 0; i < VG_COUNT(signatures); i++)
        if (memcmp(head + signatures[i].offset, signatures[i].magic, signatures[i].length) == 0)
            return signatures[i].codec;
    return AV_CODEC_ID_NONE;
}

enum vg_status vg_photo_inspect(const struct vg_file *file, const char *name, struct vg_photo *photo,
                                struct vg_error *error)
{
    *photo = (struct vg_photo){ .view_count = 1 };
    enum AVCodecID codec = vg_photo_codec(file);
    if (codec != AV_CODEC_ID_MJPEG && codec != AV_CODEC_ID_EXR)
        return VG_OK;

    uint8_t *header = malloc(MAX_HEADER_BYTES);
    if (!header)
        return vg_fail_memory(error);

    int64_t size = vg_file_read(file, 0, header, MAX_HEADER_BYTES);
    enum vg_status status = VG_OK;
    if (size < 0)
        status = vg_fail_errno(error, "cannot read %s", name);
    else if (codec == AV_CODEC_ID_EXR)
        status = vg_exr_inspect(header, (size_t)size, name, photo, error);
    else
        vg_jpeg_inspect(header, (size_t)size, photo);
    free(header);

    if (!status && photo->views[1].offset + photo->views[1].size > file->size)
        return vg_fail(error, VG_TRUNCATED,
                       "%s is truncated: it ends at byte %" PRId64 ", before its second view does; copy it again", name,
                       file->size);
    return status;
}
