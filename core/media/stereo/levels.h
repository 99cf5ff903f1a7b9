/* Samples of any depth, brought to 16 bits and from there to 8. All in integers, or in float operations that IEEE 754
 * defines exactly, so that every CPU gives the same bytes. */
#pragma once

#include "core/media/io/limits.h"
#include "core/media/stereo/samples.h"

/* How many values a row must have room for. */
enum { VG_MAX_ROW = VG_MAX_FRAME_SIDE + 16 };

struct vg_coding {
    int bytes; /* 1 or 2 for integers; 4 for floats, which hold linear light */
    int shift; /* to the left, to fill 16 bits */
    bool big_endian;
};

/* Sends `from_low` to `to_low` and `from_high` to `to_high`, and clips below the former and at 255. */
struct vg_levels {
    int from_low, from_high; /* of 16 bits; at least a 15th of 256 times the other span apart */
    int to_low, to_high;
};

void vg_samples_load(const struct vg_samples *samples, struct vg_coding coding, int y, uint16_t *row);

/* `to` is from vg_plane_alloc, of the same size. */
void vg_samples_map(const struct vg_samples *samples, struct vg_coding coding, struct vg_levels levels,
                    const struct vg_plane *to);

/* Red, green and blue as BT.709 in video range: 16-bit luma with no gap between rows, and 4:2:0 chroma. */
void vg_samples_from_rgb(const struct vg_samples rgb[3], struct vg_coding coding, uint16_t *luma,
                         const struct vg_plane *cb, const struct vg_plane *cr);

/* Makes luma that is coded by SMPTE ST 2084 fit for an ordinary display. */
void vg_plane_from_pq(const struct vg_plane *luma);
