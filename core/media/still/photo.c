#include "core/media/still/photo.h"

#include "core/util/arithmetic.h"

#include <inttypes.h>
#include <libavutil/intreadwrite.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 1 << 20 };

enum AVCodecID vg_photo_codec(const struct vg_file *file)
{
    static const struct {
        enum AVCodecID codec;
        size_t offset, length;
        const char *magic;
    } kinds[] = {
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
    uint8_t head[16] = { 0 };
    vg_file_read(file, 0, head, sizeof head);
    for (size_t i = 0; i < VG_COUNT(kinds); i++)
        if (memcmp(head + kinds[i].offset, kinds[i].magic, kinds[i].length) == 0)
            return kinds[i].codec;
    return AV_CODEC_ID_NONE;
}

/* A TIFF structure, in either byte order. What lies outside it reads as 0. */
struct tiff {
    const uint8_t *bytes;
    size_t size;
};

static uint32_t tiff_number(struct tiff tiff, size_t at, size_t length)
{
    if (at + length > tiff.size)
        return 0;
    if (tiff.bytes[0] == 'I')
        return length == 2 ? AV_RL16(tiff.bytes + at) : AV_RL32(tiff.bytes + at);
    return length == 2 ? AV_RB16(tiff.bytes + at) : AV_RB32(tiff.bytes + at);
}

/* CIPA DC-007 lists a file's pictures in 16 bytes each: kind, size and offset. Stereo views run from left to right.
 * Phones use the same list for previews and gain maps, which are of other kinds. */
static void read_picture_list(struct tiff tiff, int64_t origin, struct vg_photo *photo)
{
    enum { LIST_TAG = 0xB002, STEREO_VIEW = 0x020002 };
    struct vg_photo_view views[2] = { 0 };
    size_t directory = tiff_number(tiff, 4, 4), list = 0, size = 0;
    for (size_t i = 0, field = directory + 2; i < tiff_number(tiff, directory, 2); i++, field += 12)
        if (tiff_number(tiff, field, 2) == LIST_TAG) {
            size = tiff_number(tiff, field + 4, 4);
            list = tiff_number(tiff, field + 8, 4);
        }
    int count = 0;
    for (size_t at = list; at < list + size && at < tiff.size && count < 2; at += 16) {
        uint32_t offset = tiff_number(tiff, at + 8, 4);
        if ((tiff_number(tiff, at, 4) & 0xFFFFFF) == STEREO_VIEW)
            views[count++] =
                (struct vg_photo_view){ .offset = offset ? origin + offset : 0, .size = tiff_number(tiff, at + 4, 4) };
    }
    if (count == 2) {
        photo->view_count = 2;
        memcpy(photo->views, views, sizeof views);
    }
}

static void inspect_jpeg(const uint8_t *bytes, size_t size, struct vg_photo *photo)
{
    enum { APP1 = 0xE1, APP2 = 0xE2, SCAN = 0xDA };
    for (size_t at = 2, length; at + 4 <= size && bytes[at] == 0xFF && bytes[at + 1] != SCAN; at += 2 + length) {
        length = AV_RB16(bytes + at + 2);
        if (length < 8 || at + 2 + length > size)
            continue;
        const uint8_t *body = bytes + at + 4;
        if (bytes[at + 1] == APP2 && memcmp(body, "MPF", 4) == 0)
            read_picture_list((struct tiff){ body + 4, length - 6 }, (int64_t)at + 8, photo);
        if (bytes[at + 1] == APP1 && memmem(body, length - 2, "GPano:ProjectionType", 20))
            photo->spherical = true;
    }
}

enum vg_status vg_photo_inspect(const struct vg_file *file, const char *name, struct vg_photo *photo,
                                struct vg_error *error)
{
    *photo = (struct vg_photo){ .view_count = 1 };
    enum AVCodecID codec = vg_photo_codec(file);
    if (codec != AV_CODEC_ID_MJPEG && codec != AV_CODEC_ID_EXR)
        return VG_OK;
    uint8_t *bytes = malloc(HEADER_BYTES);
    if (!bytes)
        return vg_fail_memory(error);
    int64_t size = vg_file_read(file, 0, bytes, HEADER_BYTES);
    enum vg_status status = size < 0 ? vg_fail_errno(error, "cannot read %s", name) : VG_OK;
    if (!status && codec == AV_CODEC_ID_EXR)
        status = vg_exr_inspect(bytes, (size_t)size, name, photo, error);
    else if (!status)
        inspect_jpeg(bytes, (size_t)size, photo);
    free(bytes);
    if (!status && photo->views[1].offset + photo->views[1].size > file->size)
        return vg_fail(error, VG_TRUNCATED,
                       "%s is truncated: it ends at byte %" PRId64 ", before its second view does; copy it again", name,
                       file->size);
    return status;
}
