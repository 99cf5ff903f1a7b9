/* The hot loops, as one table for each CPU level. Plain C defines every kernel, and the other levels give the same
 * bits: volume_plain.h and rows.h hold the definitions. No kernel's output may overlap its input. */
#pragma once

#include "core/image/image.h"

/* Matching works on this many neighbouring rows or columns at once. A label is a disparity's place in the range. */
enum { VG_LANES = 64, VG_MAX_LABELS = 255 };

/* What is compared between the eyes at each pixel. The traits of one row lie a fixed pitch apart. */
enum vg_trait {
    VG_TRAIT_CENSUS, /* three bytes: which of 24 neighbours are darker */
    VG_TRAIT_SLOPE = 3,
    VG_TRAIT_LEVEL,
    VG_TRAIT_SEEN, /* 255 where the eye has a picture, else 0 */
    VG_TRAITS
};

enum { VG_NO_SLOPE = 128 };

struct vg_cost_rule {
    uint8_t slope_cap, level_cap; /* the most that each difference can add */
    uint8_t unseen;               /* the cost of a match outside the other eye */
};

/* VG_LANES parallel lines through a cost volume, laid out as [place][label][lane]. */
struct vg_lines {
    int length, labels;
    uint8_t step;         /* the penalty for moving to the next label */
    const uint8_t *jumps; /* [place][lane]: the penalty for any other change between place - 1 and place */
    ptrdiff_t jump_stride;
};

/* A weighted mean of rows, which is then stretched: (mean - black) x gain / VG_UNIT_GAIN. */
enum { VG_BLEND_TOTAL = 256, VG_UNIT_GAIN = 512 };
struct vg_blend {
    const uint16_t *weights; /* add up to VG_BLEND_TOTAL */
    int taps;
    uint8_t black;
    uint16_t gain;
};

/* A row's fine detail and the slope of that, both about 128. */
struct vg_band {
    uint8_t *level, *slope;
};

/* Edges are priced by half their difference in level, up to this. */
enum { VG_CONTRASTS = 16 };

/* Running sums for a weighted mean of labels. */
struct vg_votes {
    float *sum, *weight;
};

enum { VG_DESCRIPTOR_BYTES = 64, VG_PATCH_SIDE = 16, VG_PATCH_AREA = VG_PATCH_SIDE * VG_PATCH_SIDE };

struct vg_kernels {
    const char *name;

    /* `count` is rounded up to whole lanes, for reading and writing alike. */
    void (*blend)(uint8_t *out, const uint8_t *rows, ptrdiff_t stride, const struct vg_blend *blend, int count);
    /* VG_LANES rows of `columns` bytes, a multiple of 16, become that many rows of VG_LANES bytes. */
    void (*transpose)(uint8_t *out, ptrdiff_t out_stride, const uint8_t *in, ptrdiff_t in_stride, int columns);
    /* costs[label][lane] compares the traits at own[lane] with those at other[lane + label]. */
    void (*match_costs)(uint8_t *costs, const uint8_t *own, const uint8_t *other, ptrdiff_t pitch, int labels,
                        const struct vg_cost_rule *rule);
    /* Half the cost of the cheapest path along each whole line that takes each label at each place. */
    void (*aggregate)(uint8_t *totals, const uint8_t *costs, const struct vg_lines *lines);
    /* For each lane, the first cheapest label, and how much dearer the best label not next to it is. */
    void (*choose)(uint8_t *label, uint8_t *margin, const uint8_t *totals, int labels);

    /* out[x] = row[x + labels[x]]. These two may go on to whole lanes, with any values. */
    void (*fetch)(uint8_t *out, const uint8_t *row, const uint8_t *labels, int count);
    /* The price of each pixel's contrast with the one `offset` away. */
    void (*price_edges)(uint8_t *out, const uint8_t *in, ptrdiff_t offset, const uint8_t *prices, int count);

    /* The rest are described in rows.h. They write exactly `count` values, and read up to two pixels around each. */
    void (*blur)(uint8_t *out, const uint8_t *in, ptrdiff_t stride, int count);
    void (*slant)(uint8_t *out, const uint8_t *in, ptrdiff_t stride, int fraction_q16, int step_q16, int count);
    void (*traits)(uint8_t *out, ptrdiff_t pitch, const uint8_t *in, ptrdiff_t stride, int gain_q8, int offset_q8,
                   int count);
    void (*trim)(uint8_t *out, const uint8_t *labels, ptrdiff_t stride, const uint8_t *luma, ptrdiff_t luma_stride,
                 int count);
    void (*anchor_costs)(uint8_t *costs, const uint8_t *anchors, const uint8_t *matched, int labels);
    void (*blobs)(int32_t *best, const uint8_t *in, ptrdiff_t stride, int tag, int count);
    void (*distances)(int32_t *out, const uint8_t *descriptor, const uint8_t *others, int count);
    void (*sample_patch)(int16_t *out, const uint8_t *in, ptrdiff_t stride, int x_q8, int y_q8);
    int32_t (*patch_dot)(const int16_t *a, const int16_t *b);
    void (*band_pass)(struct vg_band out, const uint8_t *in, const uint8_t *surround, int count);
    void (*vote)(struct vg_votes out, const uint8_t *labels, const uint8_t *matched, struct vg_band own,
                 struct vg_band other, int count);
    void (*pool_votes)(struct vg_votes out, struct vg_votes in, const uint8_t *labels, ptrdiff_t offset, int count);
    void (*count_votes)(int16_t *out, struct vg_votes in, float offset, float scale, int count);
};

enum vg_cpu_level { VG_CPU_C, VG_CPU_AVX2, VG_CPU_AVX512, VG_CPU_LEVELS };

/* NULL if this CPU lacks the level. */
const struct vg_kernels *vg_kernels_at(enum vg_cpu_level level);

/* The best that this CPU has. VERGENCE_CPU=c or avx2 in the environment caps it. */
const struct vg_kernels *vg_kernels_best(void);
