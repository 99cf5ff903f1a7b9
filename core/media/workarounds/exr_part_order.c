#include "core/media/workarounds/exr_part_order.h"

#include <libavutil/common.h>
#include <string.h>

static void reverse(uint8_t *start, uint8_t *end)
{
    for (; end - start > 1; start++, end--)
        FFSWAP(uint8_t, start[0], end[-1]);
}

void vg_exr_move_part_first(uint8_t *file, const struct vg_exr_part_location *part)
{
    /* Three reversals rotate the part's header to the front. */
    reverse(file + VG_EXR_PREAMBLE_BYTES, file + part->header_start);
    reverse(file + part->header_start, file + part->header_end);
    reverse(file + VG_EXR_PREAMBLE_BYTES, file + part->header_end);

    /* Chunk offsets are absolute, so the chunks can stay where they are. */
    memmove(file + part->first_table, file + part->table_start, part->table_size);
}
