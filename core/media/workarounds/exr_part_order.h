/* Workaround: reordering the headers of a multi-part EXR file.
 *
 * FFmpeg's EXR decoder has a `part` option, but it fails on a file's last part, which is where a stereo file keeps its
 * second eye. So the copy in memory is rewritten to put the wanted part first. This relies on the decoder reading only
 * the first header and the first offset table, and not checking the part number in each chunk.
 *
 * Versions: FFmpeg 5.1 to 7.1.
 * Remove when: the `part` option selects the last part in the oldest FFmpeg that we support. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { VG_EXR_PREAMBLE_BYTES = 8 }; /* the magic number and the version, before the first header */

/* A multi-part file has every part's header, then every part's table of chunk offsets, then the chunks. This says
 * where one part's header and table are, in bytes from the start of the file. */
struct vg_exr_part_location {
    size_t header_start, header_end;
    size_t first_table; /* where the tables of all parts begin */
    size_t table_start, table_size;
};

/* Rewrites the file in place. The location must lie within it. */
void vg_exr_move_part_first(uint8_t *file, const struct vg_exr_part_location *part);
