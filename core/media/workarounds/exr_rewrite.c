#include "core/media/workarounds/exr_rewrite.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

enum { INT_BYTES = 4, OFFSET_BYTES = 8 };

/* Coordinates are signed, and unsigned arithmetic gives the same bits without overflowing. */
static void subtract(uint8_t *coordinate, uint32_t origin)
{
    uint32_t moved = AV_RL32(coordinate) - origin;
    memcpy(coordinate, &moved, sizeof moved);
}

/* A window is x and y of its first pixel, and then of its last. */
static void move_window(uint8_t *window, uint32_t origin_x, uint32_t origin_y)
{
    for (int i = 0; i < 4; i++)
        subtract(window + i * INT_BYTES, i % 2 ? origin_y : origin_x);
}

/* In a multi-part file a chunk starts with its part's number, which is stepped over. Next comes the y of its first
 * scan line, or the indices of its tile, which do not depend on the origin. */
static void move_chunks(uint8_t *file, size_t size, const struct vg_exr_location *picture, uint32_t origin_y)
{
    size_t skipped = file[VG_EXR_FLAGS_BYTE] & VG_EXR_MULTI_PART_FLAG ? INT_BYTES : 0;
    size_t table_end = picture->table_start + picture->chunk_count * OFFSET_BYTES;

    for (size_t entry = picture->table_start; entry < table_end; entry += OFFSET_BYTES) {
        uint64_t offset = AV_RL64(file + entry);
        if (offset < table_end || offset > size - skipped - INT_BYTES)
            continue; /* the decoder reports it */

        AV_WL64(file + entry, offset + skipped);
        if (!picture->tiled)
            subtract(file + offset + skipped, origin_y);
    }
}

static uint8_t new_name(const struct vg_exr_location *picture, size_t channel)
{
    if (channel == picture->green)
        return picture->red ? 'G' : 'Y';
    if (channel == picture->red)
        return 'R';
    return channel == picture->blue ? 'B' : '_';
}

/* Gives each channel a name of one letter, which cannot lengthen the list. Returns the list's new end. */
static size_t rename_channels(uint8_t *file, const struct vg_exr_location *picture)
{
    size_t from = picture->channels_start, to = from;

    while (from < picture->channels_end && file[from]) {
        size_t info = from + strnlen((const char *)file + from, picture->channels_end - from) + 1;
        if (info + VG_EXR_CHANNEL_INFO_BYTES > picture->channels_end)
            break;

        file[to++] = new_name(picture, from);
        file[to++] = '\0';
        memmove(file + to, file + info, VG_EXR_CHANNEL_INFO_BYTES);
        to += VG_EXR_CHANNEL_INFO_BYTES;
        from = info + VG_EXR_CHANNEL_INFO_BYTES;
    }
    if (to < picture->channels_end)
        file[to++] = '\0';

    AV_WL32(file + picture->channels_start - INT_BYTES, to - picture->channels_start);
    return to;
}

/* Moves a range of bytes down to `to`, and returns where it then ends. */
static size_t move_down(uint8_t *file, size_t to, size_t start, size_t end)
{
    memmove(file + to, file + start, end - start);
    return to + end - start;
}

void vg_exr_rewrite(uint8_t *file, size_t size, const struct vg_exr_location *picture)
{
    uint32_t origin_x = AV_RL32(file + picture->display_window);
    uint32_t origin_y = AV_RL32(file + picture->display_window + INT_BYTES);
    move_window(file + picture->display_window, origin_x, origin_y);
    move_window(file + picture->data_window, origin_x, origin_y);
    move_chunks(file, size, picture, origin_y);

    /* Chunk offsets are absolute, so the chunks can stay where they are. */
    size_t end = move_down(file, VG_EXR_PREAMBLE_BYTES, picture->header_start, rename_channels(file, picture));
    end = move_down(file, end, picture->channels_end, picture->header_end);
    move_down(file, end, picture->table_start, picture->table_start + picture->chunk_count * OFFSET_BYTES);

    file[VG_EXR_FLAGS_BYTE] = picture->tiled ? VG_EXR_TILED_FLAG : 0;
}
