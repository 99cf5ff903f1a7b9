#include "core/media/still/orientation.h"

#include "core/media/still/tiff.h"
#include "core/util/arithmetic.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

enum {
    DPX_ORIENTATION_OFFSET = 768,
    TIFF_ORIENTATION_TAG = 274,

    PNG_SIGNATURE_BYTES = 8,
    PNG_CRC_BYTES = 4,
    WEBP_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8, /* a size and a type, in PNG; a type and a size, in WebP */
};

/* SMPTE 268M numbers its eight orientations just as our bits do. Writers fill an unused field with ones. */
static int dpx_orientation(const uint8_t *bytes, size_t size)
{
    if (size < DPX_ORIENTATION_OFFSET + 2)
        return 0;

    const uint8_t *field = bytes + DPX_ORIENTATION_OFFSET;
    int code = bytes[0] == 'S' ? AV_RB16(field) : AV_RL16(field);
    return code <= (VG_TRANSPOSE | VG_MIRROR_X | VG_MIRROR_Y) ? code : 0;
}

static int tiff_orientation(struct vg_tiff tiff)
{
    static const int orientations[] = {
        [2] = VG_MIRROR_X,
        [3] = VG_MIRROR_X | VG_MIRROR_Y,
        [4] = VG_MIRROR_Y,
        [5] = VG_TRANSPOSE,
        [6] = VG_TRANSPOSE | VG_MIRROR_X,
        [7] = VG_TRANSPOSE | VG_MIRROR_X | VG_MIRROR_Y,
        [8] = VG_TRANSPOSE | VG_MIRROR_Y,
    };

    uint32_t code = vg_tiff_find(tiff, vg_tiff_first_directory(tiff), TIFF_ORIENTATION_TAG).value;
    return code < VG_COUNT(orientations) ? orientations[code] : 0;
}

/* Exif is a TIFF structure. Some writers leave before it the prefix that it has in JPEG. */
static int exif_orientation(const uint8_t *bytes, size_t size)
{
    static const char prefix[] = "Exif\0";
    size_t start = size >= sizeof prefix && memcmp(bytes, prefix, sizeof prefix) == 0 ? sizeof prefix : 0;

    return tiff_orientation((struct vg_tiff){ bytes + start, size - start });
}

static int png_orientation(const uint8_t *bytes, size_t size)
{
    for (size_t at = PNG_SIGNATURE_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        size_t body = at + CHUNK_HEADER_BYTES, length = AV_RB32(bytes + at);
        if (length > size - body)
            break;

        if (memcmp(bytes + at + 4, "eXIf", 4) == 0)
            return exif_orientation(bytes + body, length);
        at = body + length + PNG_CRC_BYTES;
    }
    return 0;
}

static int webp_orientation(const uint8_t *bytes, size_t size)
{
    for (size_t at = WEBP_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        size_t body = at + CHUNK_HEADER_BYTES, length = AV_RL32(bytes + at + 4);
        if (length > size - body)
            break;

        if (memcmp(bytes + at, "EXIF", 4) == 0)
            return exif_orientation(bytes + body, length);
        at = body + length + length % 2;
    }
    return 0;
}

int vg_orientation_read(enum AVCodecID codec, const uint8_t *bytes, size_t size)
{
    switch (codec) {
    case AV_CODEC_ID_DPX:
        return dpx_orientation(bytes, size);
    case AV_CODEC_ID_TIFF:
        return tiff_orientation((struct vg_tiff){ bytes, size });
    case AV_CODEC_ID_PNG:
        return png_orientation(bytes, size);
    case AV_CODEC_ID_WEBP:
        return webp_orientation(bytes, size);
    default:
        return 0;
    }
}
