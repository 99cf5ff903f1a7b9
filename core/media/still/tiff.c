/* A directory is a count (2 bytes), that many fields, and the offset of the next directory (4). */
#include "core/media/still/tiff.h"

#include <libavutil/intreadwrite.h>

enum {
    FIELD_BYTES = 12, /* tag (2), type (2), count (4), value or offset (4) */
    TYPE_SHORT = 3,
};

uint32_t vg_tiff_read(struct vg_tiff tiff, size_t at, size_t length)
{
    if (at > tiff.size || length > tiff.size - at)
        return 0;

    if (tiff.bytes[0] == 'I')
        return length == 2 ? AV_RL16(tiff.bytes + at) : AV_RL32(tiff.bytes + at);
    return length == 2 ? AV_RB16(tiff.bytes + at) : AV_RB32(tiff.bytes + at);
}

size_t vg_tiff_first_directory(struct vg_tiff tiff)
{
    return vg_tiff_read(tiff, 4, 4);
}

size_t vg_tiff_next_directory(struct vg_tiff tiff, size_t directory)
{
    return vg_tiff_read(tiff, directory + 2 + FIELD_BYTES * vg_tiff_read(tiff, directory, 2), 4);
}

struct vg_tiff_field vg_tiff_find(struct vg_tiff tiff, size_t directory, uint32_t tag)
{
    size_t count = directory ? vg_tiff_read(tiff, directory, 2) : 0;

    for (size_t i = 0, field = directory + 2; i < count; i++, field += FIELD_BYTES)
        if (vg_tiff_read(tiff, field, 2) == tag) {
            size_t length = vg_tiff_read(tiff, field + 2, 2) == TYPE_SHORT ? 2 : 4;
            return (struct vg_tiff_field){ vg_tiff_read(tiff, field + 4, 4), vg_tiff_read(tiff, field + 8, length) };
        }
    return (struct vg_tiff_field){ 0 };
}
