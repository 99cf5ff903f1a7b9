#include "core/media/still/jpeg.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

enum {
    MARKER_APP1 = 0xE1, /* XMP */
    MARKER_APP2 = 0xE2, /* the Multi-Picture Format */
    MARKER_START_OF_SCAN = 0xDA,

    TIFF_FIELD_BYTES = 12, /* tag (2), type (2), count (4), offset (4) */

    MP_ENTRY_TAG = 0xB002,
    MP_ENTRY_BYTES = 16, /* attributes (4), size (4), offset (4), dependent images (4) */
    MP_TYPE_MASK = 0xFFFFFF,
    MP_TYPE_DISPARITY = 0x020002, /* a stereo view; phones list previews and gain maps under other types */
};

/* A TIFF structure, whose first byte gives its byte order. */
struct tiff {
    const uint8_t *bytes;
    size_t size;
};

/* Reads an integer of 2 or 4 bytes. Out of bounds, it gives 0. */
static uint32_t tiff_read(struct tiff tiff, size_t at, size_t length)
{
    if (at + length > tiff.size)
        return 0;

    if (tiff.bytes[0] == 'I')
        return length == 2 ? AV_RL16(tiff.bytes + at) : AV_RL32(tiff.bytes + at);
    return length == 2 ? AV_RB16(tiff.bytes + at) : AV_RB32(tiff.bytes + at);
}

/* Stereo views are listed from left to right. Their offsets count from `origin`, the TIFF structure's position in the
 * file, except that the first picture's is 0. */
static void read_mp_index(struct tiff tiff, int64_t origin, struct vg_photo *photo)
{
    size_t directory = tiff_read(tiff, 4, 4), start = 0, end = 0;
    for (size_t i = 0, field = directory + 2; i < tiff_read(tiff, directory, 2); i++, field += TIFF_FIELD_BYTES)
        if (tiff_read(tiff, field, 2) == MP_ENTRY_TAG) {
            start = tiff_read(tiff, field + 8, 4);
            end = start + tiff_read(tiff, field + 4, 4);
        }

    struct vg_photo_view views[2] = { 0 };
    int count = 0;
    for (size_t entry = start; entry < end && entry < tiff.size && count < 2; entry += MP_ENTRY_BYTES) {
        uint32_t size = tiff_read(tiff, entry + 4, 4), offset = tiff_read(tiff, entry + 8, 4);
        if ((tiff_read(tiff, entry, 4) & MP_TYPE_MASK) == MP_TYPE_DISPARITY)
            views[count++] = (struct vg_photo_view){ .offset = offset ? origin + offset : 0, .size = size };
    }

    if (count == 2) {
        photo->view_count = 2;
        memcpy(photo->views, views, sizeof views);
    }
}

/* A segment is 0xFF, a marker, and a two-byte length that counts itself and the body. */
void vg_jpeg_inspect(const uint8_t *bytes, size_t size, struct vg_photo *photo)
{
    for (size_t at = 2, length; at + 4 <= size && bytes[at] == 0xFF && bytes[at + 1] != MARKER_START_OF_SCAN;
         at += 2 + length) {
        length = AV_RB16(bytes + at + 2);
        if (length < 8 || at + 2 + length > size)
            continue;

        const uint8_t *body = bytes + at + 4;
        if (bytes[at + 1] == MARKER_APP2 && memcmp(body, "MPF", 4) == 0)
            read_mp_index((struct tiff){ body + 4, length - 6 }, body + 4 - bytes, photo);
        if (bytes[at + 1] == MARKER_APP1 && memmem(body, length - 2, "GPano:ProjectionType", 20))
            photo->spherical = true;
    }
}
