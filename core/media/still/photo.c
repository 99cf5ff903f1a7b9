#include "core/media/still/photo.h"

#include "core/media/header/spherical.h"
#include "core/media/io/limits.h"
#include "core/media/still/exr.h"
#include "core/media/still/heif.h"
#include "core/media/still/jpeg.h"
#include "core/media/still/orientation.h"
#include "core/util/arithmetic.h"

#include <libavutil/avstring.h>
#include <string.h>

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
    return vg_heif_is_heic(file) ? AV_CODEC_ID_HEVC : AV_CODEC_ID_NONE;
}

static enum vg_status read_whole_file(const struct vg_file *file, const char *name, AVPacket *packet,
                                      struct vg_error *error)
{
    if (file->size > VG_MAX_PICTURE_BYTES)
        return vg_fail(error, VG_TOO_LARGE, "%s is over the limit of %d MiB for a picture; scale it down", name,
                       VG_MAX_PICTURE_BYTES >> 20);

    av_packet_unref(packet);
    if (av_new_packet(packet, (int)file->size) < 0)
        return vg_fail_memory(error);

    int64_t size = vg_file_read(file, 0, packet->data, (size_t)file->size);
    if (size < 0)
        return vg_fail_errno(error, "cannot read %s", name);

    av_shrink_packet(packet, (int)size);
    return VG_OK;
}

static bool is_within(const struct vg_photo_view *view, size_t size)
{
    return view->offset + view->size <= (int64_t)size;
}

static enum vg_status inspect_bytes(const struct vg_file *file, const uint8_t *bytes, size_t size, const char *name,
                                    struct vg_photo *photo, struct vg_error *error)
{
    enum AVCodecID codec = vg_photo_codec(file);
    photo->orientation = vg_orientation_read(codec, bytes, size);

    /* Every format holds XMP as plain text, so that it can be found without knowing the format. */
    photo->spatial.projection = vg_spherical_read_xml((const char *)bytes, size);

    if (codec == AV_CODEC_ID_HEVC)
        return vg_heif_inspect(file, name, photo, error);
    if (codec == AV_CODEC_ID_EXR)
        return vg_exr_inspect(bytes, size, name, photo, error);

    if (codec == AV_CODEC_ID_MJPEG)
        vg_jpeg_inspect(bytes, size, photo);
    if (!is_within(&photo->views[0], size) || !is_within(&photo->views[1], size))
        return vg_fail(error, VG_TRUNCATED,
                       "%s is truncated: it ends at byte %zu, before its second view does; copy it again", name, size);
    return VG_OK;
}

/* The whole file is read, since tags may lie anywhere in it. */
enum vg_status vg_photo_inspect(const struct vg_file *file, const char *name, struct vg_photo *photo,
                                struct vg_error *error)
{
    *photo = (struct vg_photo){ .view_count = 1 };
    AVPacket *whole = av_packet_alloc();
    if (!whole)
        return vg_fail_memory(error);

    enum vg_status status = read_whole_file(file, name, whole, error);
    if (!status)
        status = inspect_bytes(file, whole->data, (size_t)whole->size, name, photo, error);

    av_packet_free(&whole);
    return status;
}

/* A view without a name is told by whether it is the file's first picture. */
static bool is_same_mpo_view(const struct vg_photo_view *found, const struct vg_photo_view *wanted)
{
    if (*wanted->name)
        return av_strcasecmp(found->name, wanted->name) == 0;
    return (found->offset > 0) == (wanted->offset > 0);
}

/* Moves the view's JPEG to the start of the bytes, and returns its size, or 0 if it is not there. */
static size_t select_mpo_view(uint8_t *bytes, size_t size, const struct vg_photo_view *wanted)
{
    struct vg_photo photo = { 0 };
    vg_jpeg_inspect(bytes, size, &photo);

    for (int i = 0; i < photo.view_count; i++) {
        const struct vg_photo_view *view = &photo.views[i];
        if (is_same_mpo_view(view, wanted) && is_within(view, size)) {
            memmove(bytes, bytes + view->offset, (size_t)view->size);
            return (size_t)view->size;
        }
    }
    return 0;
}

enum vg_status vg_photo_read_view(const struct vg_file *file, const char *name, const struct vg_photo_view *view,
                                  AVPacket *packet, struct vg_error *error)
{
    enum vg_status status = read_whole_file(file, name, packet, error);
    if (status)
        return status;

    size_t size = (size_t)packet->size;
    enum AVCodecID codec = vg_photo_codec(file);
    if (view->size)
        size = select_mpo_view(packet->data, size, view);
    else if ((codec == AV_CODEC_ID_EXR && !vg_exr_select_view(packet->data, size, view)) ||
             (codec == AV_CODEC_ID_HEVC && !vg_heif_select_view(file, packet->data, size, view)))
        size = 0;

    av_shrink_packet(packet, (int)size);
    packet->flags |= AV_PKT_FLAG_KEY;
    return VG_OK;
}
