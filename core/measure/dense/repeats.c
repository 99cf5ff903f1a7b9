#include "core/measure/dense/repeats.h"

#include "core/measure/dense/params.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

/* A coarse label is under three pixels wide, and a curve has an entry for every half pixel. */
enum { MAX_ENTRIES = 6 * VG_MAX_LABELS };

struct vg_label_curve {
    uint16_t costs[MAX_ENTRIES]; /* summed over the samples */
    int blank;                   /* likewise, against a picture with no gradient */
    int skipped;                 /* pixels since the last sample */
};

/* The disparities that all the curves cover. */
struct axis {
    int first, entries; /* in half pixels */
    double per_label;   /* half pixels */
    int nearest;        /* of the coarse range */
};

void vg_repeat_finder_init(struct vg_repeat_finder *finder, struct vg_arena *arena, int width)
{
    finder->curves = vg_arena_alloc(arena, VG_MAX_LABELS, sizeof *finder->curves);

    int16_t *row = vg_arena_alloc(arena, 2 * width + 2 * MAX_ENTRIES, sizeof *row);
    finder->gradients = row ? row + MAX_ENTRIES : NULL;
}

/* A repeat matters only if it lies among the labels that were found, or just beyond them. */
static struct axis axis_for(const struct vg_label_map *coarse, const int *pixels, double per_label)
{
    int first = 0, last = coarse->range.labels - 1, margin = vg_dense_params.repeats.margin_labels;
    while (first < last && pixels[first] == 0)
        first++;
    while (last > first && pixels[last] == 0)
        last--;

    first = vg_max(first - margin, 0);
    last = vg_min(last + margin, coarse->range.labels - 1);
    return (struct axis){
        .first = (int)ceil(per_label * (coarse->range.nearest + first)),
        .entries = vg_clamp((int)(per_label * (last - first)), 1, MAX_ENTRIES),
        .per_label = per_label,
        .nearest = coarse->range.nearest,
    };
}

/* Twice the central difference, at every half pixel. */
static void load_gradients(int16_t *gradients, const uint8_t *row, int width, double gain)
{
    int gain_q8 = (int)(256 * gain);

#pragma omp simd
    for (int x = 0; x < width; x++) {
        int here = row[x + 1] - row[x - 1], next = row[x + 2] - row[x];
        gradients[2 * x] = (int16_t)((2 * here * gain_q8 + 128) >> 8);
        gradients[2 * x + 1] = (int16_t)(((here + next) * gain_q8 + 128) >> 8);
    }

    /* A wider window on an earlier frame may have left values here. */
    memset(gradients + 2 * width, 0, MAX_ENTRIES * sizeof *gradients);
}

static void add_sample(struct vg_label_curve *curve, int16_t gradient, const int16_t *others, int entries)
{
    int16_t max_cost = (int16_t)vg_dense_params.repeats.max_cost;

#pragma omp simd
    for (int i = 0; i < entries; i++) {
        int16_t difference = (int16_t)(gradient - others[i]), opposite = (int16_t)-difference;
        int16_t cost = difference > opposite ? difference : opposite;
        curve->costs[i] += cost < max_cost ? cost : max_cost;
    }
    curve->blank += vg_min(abs(gradient), max_cost);
}

static void measure_curves(const struct vg_repeat_finder *finder, const struct vg_plane smooth[VG_EYES], double gain,
                           const struct vg_label_map *coarse, const int *pixels, struct axis axis)
{
    int width = coarse->labels.width, height = coarse->labels.height;
    int max_samples = vg_dense_params.repeats.max_samples;

    for (int label = 0; label < coarse->range.labels; label++)
        if (pixels[label] > 0)
            memset(&finder->curves[label], 0, sizeof *finder->curves);

    for (int row = 0; row < height; row++) {
        int y = (2 * row + 1) * smooth->height / (2 * height);
        const uint8_t *labels = vg_row(&coarse->labels, row), *support = vg_row(&coarse->support, row);
        const uint8_t *left = vg_row(&smooth[VG_LEFT], y);
        load_gradients(finder->gradients, vg_row(&smooth[VG_RIGHT], y), smooth->width, gain);

        for (int column = 0; column < width; column++) {
            struct vg_label_curve *curve = &finder->curves[labels[column]];
            int total = pixels[labels[column]];
            if (!support[column] || total == 0 || ++curve->skipped * max_samples < total)
                continue;

            int x = (2 * column + 1) * smooth->width / (2 * width);
            add_sample(curve, (int16_t)(2 * (left[x + 1] - left[x - 1])), finder->gradients + 2 * x + axis.first,
                       axis.entries);
            curve->skipped = 0;
        }
    }
}

static int distance_to(struct vg_label_span span, int label)
{
    return vg_max(vg_max(span.first - label, label - span.last), 0);
}

/* The dips of a curve are its runs of entries that fit nearly as well as the best. */
struct dips {
    int count;
    int closest; /* the label of the one that is closest to a given span */
};

static struct dips find_dips(const struct vg_label_curve *curve, struct axis axis, double tolerance,
                             struct vg_label_span span)
{
    struct dips dips = { 0 };
    int best = UINT16_MAX;
    for (int i = 0; i < axis.entries; i++)
        best = vg_min(best, curve->costs[i]);
    if (best >= vg_dense_params.repeats.max_dip_cost * curve->blank)
        return dips;

    int limit = best + (int)(tolerance * (curve->blank - best));
    for (int i = 0; i < axis.entries; i++) {
        if (curve->costs[i] > limit)
            continue;

        int bottom = i;
        for (; i < axis.entries && curve->costs[i] <= limit; i++)
            if (curve->costs[i] < curve->costs[bottom])
                bottom = i;

        int label = (int)lrint((axis.first + bottom) / axis.per_label) - axis.nearest;
        if (dips.count == 0 || distance_to(span, label) < distance_to(span, dips.closest))
            dips.closest = label;
        dips.count++;
    }
    return dips;
}

static double tolerance_for(int label, int median)
{
    return label < median ? vg_dense_params.repeats.nearer_tolerance : vg_dense_params.repeats.farther_tolerance;
}

struct vg_label_span vg_span_without_repeats(const struct vg_repeat_finder *finder,
                                             const struct vg_plane smooth[VG_EYES], double gain,
                                             const struct vg_label_map *coarse, const struct vg_trust *trust)
{
    const int *pixels = trust->label_pixels;
    struct axis axis = axis_for(coarse, pixels, 2.0 * smooth->width / coarse->labels.width);
    measure_curves(finder, smooth, gain, coarse, pixels, axis);

    struct vg_label_span screen = { -axis.nearest, -axis.nearest };
    int median = vg_median_label(pixels), unique_pixels[VG_MAX_LABELS] = { 0 };
    for (int label = 0; label < coarse->range.labels; label++) {
        if (pixels[label] == 0)
            continue;

        struct dips dips = find_dips(&finder->curves[label], axis, tolerance_for(label, median), screen);
        if (dips.count == 1)
            unique_pixels[dips.closest] += pixels[label];
    }

    /* In a picture that is all one pattern, the eyes start from the screen. */
    struct vg_label_span unique = vg_label_span_find(unique_pixels, &coarse->labels);
    if (unique.first > unique.last)
        unique = screen;

    int moved_pixels[VG_MAX_LABELS] = { 0 };
    for (int label = 0; label < coarse->range.labels; label++) {
        if (pixels[label] == 0)
            continue;

        struct dips dips = find_dips(&finder->curves[label], axis, tolerance_for(label, median), unique);
        if (dips.count > 0 && distance_to(unique, dips.closest) < distance_to(unique, label))
            moved_pixels[dips.closest] += pixels[label];
        else if (dips.count > 0 || trust->is_peak[label])
            moved_pixels[label] += pixels[label];
    }
    return vg_label_span_find(moved_pixels, &coarse->labels);
}
