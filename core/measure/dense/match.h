/* Whole-pixel matching of two eyes whose rows are aligned. */
#pragma once

#include "core/measure/dense/volume.h"
#include "core/measure/frame.h"

/* All the same size, with VG_BORDER pixels to spare around each. */
struct vg_views {
    struct vg_plane luma[VG_EYES];
    struct vg_plane seen[VG_EYES]; /* 255 where the eye has a picture */
};

/* The disparities searched, in pixels: label 0 is `nearest`. */
struct vg_range {
    int nearest, labels;
};

struct vg_matches {
    struct vg_range range;
    struct vg_plane labels;
    struct vg_plane support; /* VG_SUPPORT_MATCHED or VG_SUPPORT_FILLED */
};

/* What a first, rough match has shown about the two eyes. */
struct vg_likeness {
    double gain, offset; /* left level = gain x right level + offset */
    double noise;        /* 0 for clean eyes, and toward 1 as grain or blur sets them apart */
};

/* Serves one thread, for views up to the size that it was taken for. */
struct vg_matcher {
    const struct vg_kernels *kernels;
    struct vg_volume volume;
    struct vg_cost_rule rule;
    struct vg_smoothness smoothness;
    int margin;      /* before and after each row of traits, for matches that fall outside */
    ptrdiff_t pitch; /* from one trait to the next */
    uint8_t *traits[VG_EYES];
    uint8_t *rows; /* three rows of scratch, each `pitch` long */
    struct vg_plane margins, spare;
};

void vg_matcher_take(struct vg_matcher *matcher, struct vg_arena *pool, int width, int height);

/* Readies the matcher for these views. Without a likeness, it compares nothing that exposure changes. */
void vg_matcher_load(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_likeness *likeness);

/* Searches `matches->range`, which may reach a width either way, from the left eye alone. Where pixels claim the same
 * place in the right eye, only the surest is MATCHED. */
void vg_match_one_way(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_matches *matches);

/* Twice the work, and far better where one eye is hidden: a pixel is MATCHED if both eyes choose each other. */
void vg_match_both_ways(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_matches *matches);

static inline uint8_t *vg_traits_row(const struct vg_matcher *matcher, int eye, int y, enum vg_trait trait)
{
    return matcher->traits[eye] + (y * VG_TRAITS + trait) * matcher->pitch + matcher->margin;
}
