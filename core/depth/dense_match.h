/* Whole-pixel matching of two eyes whose rows are aligned. */
#pragma once

#include "core/base/frame.h"
#include "core/dsp/kernels.h"
#include "core/dsp/pool.h"

enum { VG_CHROMAS = 2 };

/* All the same size, with a pixel or two to spare around each. */
struct vg_views {
    struct vg_plane luma[VG_EYES];
    struct vg_plane seen[VG_EYES];      /* 255 where the eye has a picture */
    struct vg_plane chroma[VG_CHROMAS]; /* the left eye's, which tells where its surfaces end */
};

/* The disparities searched, in pixels: label 0 is `nearest`. */
struct vg_range {
    int nearest, labels;
};

struct vg_matches {
    struct vg_range range;
    struct vg_plane labels;
    struct vg_plane support; /* enum vg_support */
};

/* Serves one thread, for views up to the size that it was taken for. */
struct vg_matcher {
    const struct vg_kernels *kernels;
    int margin;      /* before and after each row of traits, for matches that fall outside */
    ptrdiff_t pitch; /* from one trait to the next */
    uint8_t *traits[VG_EYES];
    uint8_t *costs, *totals, *turned;
    struct vg_plane edges[2], jumps_down, jumps_across, scratch;
    struct vg_plane turned_labels, turned_margins, right_labels, margins;
};

void vg_matcher_take(struct vg_matcher *matcher, struct vg_pool *pool, int width, int height);

/* Searches `matches->range`, which may reach a width either way. A pixel is MATCHED if both eyes choose each other. */
void vg_match(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_matches *matches);

/* Gives every pixel that is not MATCHED a label, after vg_match on the same views. */
void vg_match_fill(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_matches *matches);

static inline uint8_t *vg_traits_row(const struct vg_matcher *matcher, int eye, int y, enum vg_trait trait)
{
    return matcher->traits[eye] + (y * VG_TRAITS + trait) * matcher->pitch + matcher->margin;
}
