/* Comparisons of the thumbnails in two or three scene signatures. */
#pragma once

#include "core/record/record.h"

enum { VG_THUMBNAIL_CELLS = VG_THUMBNAIL_WIDTH * VG_THUMBNAIL_HEIGHT };

/* The projection of one thumbnail on the line between two others, with each one's mean removed. */
struct vg_mixture {
    double share;    /* 0 at the first, and 1 at the last */
    double residual; /* the distance from the line, as a share of the line's length */
};

static inline const uint8_t *vg_thumbnail_of(const struct vg_record *record)
{
    return record->evidence.signature.thumbnail;
}

/* Its contrast is under 3 levels of luma. */
static inline bool vg_thumbnail_is_blank(const struct vg_record *record)
{
    return record->evidence.signature.contrast < 3;
}

/* Pearson's correlation; 0 if either is uniform. */
double vg_thumbnail_correlation(const uint8_t *a, const uint8_t *b);

/* The highest correlation of their gradients, over shifts of up to a fifth of the picture. Unlike the levels, gradients
 * have little in common between two scenes that are both bright at the top. */
double vg_thumbnail_shifted_correlation(const uint8_t *a, const uint8_t *b);

/* The highest correlation of their gradients in any of six tiles, unshifted. */
double vg_thumbnail_tile_correlation(const uint8_t *a, const uint8_t *b);

struct vg_mixture vg_thumbnail_blend(const uint8_t *first, const uint8_t *middle, const uint8_t *last);
