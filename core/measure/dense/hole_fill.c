#include "core/measure/dense/hole_fill.h"

#include "core/image/kernels/planes.h"
#include "core/measure/dense/params.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>
#include <string.h>

struct hole {
    int first, end;
};

static bool next_hole(struct hole *hole, const uint8_t *support, int width)
{
    const uint8_t *first = memchr(support + hole->end, VG_SUPPORT_FILLED, width - hole->end);
    if (!first)
        return false;
    const uint8_t *end = memchr(first, VG_SUPPORT_MATCHED, support + width - first);
    *hole = (struct hole){ (int)(first - support), end ? (int)(end - support) : width };
    return true;
}

/* A hole is usually background that one eye cannot see, so it takes the farther of its two sides. Returns false if the
 * row has no match at all. */
static bool fill_row(uint8_t *labels, const uint8_t *support, int width)
{
    for (struct hole hole = { 0 }; next_hole(&hole, support, width);) {
        if (hole.end - hole.first == width)
            return false;

        int before = hole.first > 0 ? labels[hole.first - 1] : 0, after = hole.end < width ? labels[hole.end] : 0;
        memset(labels + hole.first, vg_max(before, after), hole.end - hole.first);
    }
    return true;
}

/* A row with no match at all is copied from the closest row that has one. */
static void fill_rows(const struct vg_plane *labels, const struct vg_plane *support)
{
    int above = -1;
    for (int below = 0; below <= labels->height; below++) {
        bool past_end = below == labels->height;
        if (!past_end && !fill_row(vg_row(labels, below), vg_row(support, below), labels->width))
            continue;

        for (int y = above + 1; y < below; y++) {
            int source = past_end || (above >= 0 && y - above < below - y) ? above : below;
            memcpy(vg_row(labels, y), vg_row(labels, source), labels->width);
        }
        above = below;
    }
}

/* For every pixel, the farther of the closest matches above and below it; 0 if its column has none. */
static void fill_columns(const struct vg_label_map *matches, const struct vg_plane *filled, uint8_t *carried)
{
    int width = filled->width, height = filled->height;
    for (int upward = 0; upward < 2; upward++) {
        memset(carried, 0, width);
        for (int i = 0; i < height; i++) {
            int y = upward ? height - 1 - i : i;
            const uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
            uint8_t *out = vg_row(filled, y), keep = upward ? 255 : 0;
#pragma omp simd
            for (int x = 0; x < width; x++) {
                uint8_t own = labels[x], before = carried[x], label = support[x] ? own : before, other = out[x] & keep;
                carried[x] = label;
                out[x] = label > other ? label : other;
            }
        }
    }
}

static int far_percentile(const uint8_t *labels, int count)
{
    int counts[VG_MAX_LABELS] = { 0 };
    for (int i = 0; i < count; i++)
        counts[labels[i]]++;
    return vg_histogram_rank_from_top(counts, VG_MAX_LABELS, vg_dense_params.fill.background_share * count);
}

/* A long hole is sky or a wall, which lies behind the objects on both sides of it. */
static void push_back_background(const struct vg_label_map *matches, const struct vg_plane *by_column, int y)
{
    uint8_t *labels = vg_row(&matches->labels, y);
    const uint8_t *support = vg_row(&matches->support, y);
    int width = matches->labels.width;
    for (struct hole hole = { 0 }; next_hole(&hole, support, width);) {
        bool at_side = hole.first == 0 || hole.end == width;
        int occluded =
            abs(at_side ? labels[hole.first] + matches->range.nearest : labels[hole.first - 1] - labels[hole.end]);
        int length = hole.end - hole.first;
        if (length - occluded > vg_dense_params.fill.background_length * width)
            memset(labels + hole.first,
                   vg_max(labels[hole.first], far_percentile(vg_row(by_column, y) + hole.first, length)), length);
    }
}

static void erode_plane(const struct vg_kernels *kernels, const struct vg_plane *luma, const struct vg_plane *from,
                        const struct vg_plane *to)
{
    vg_plane_extend(from);
    for (int y = 0; y < from->height; y++)
        kernels->erode_foreground(vg_row(to, y), vg_row(from, y), from->stride, vg_row(luma, y), luma->stride,
                                  vg_round_up_to_lanes(from->width));
}

struct priors {
    const struct vg_kernels *kernels;
    const struct vg_plane *labels, *support;
    int count;
};

static void prior_costs(const void *context, int x, int y, uint8_t *costs)
{
    const struct priors *priors = context;
    priors->kernels->prior_costs(costs, vg_row(priors->labels, y) + x, vg_row(priors->support, y) + x, priors->count);
}

/* Takes the new labels. A pixel stays matched only if its label moved by at most one. */
static void update_labels(const struct vg_label_map *matches, const struct vg_plane *moved)
{
    int width = moved->width;
    for (int y = 0; y < moved->height; y++) {
        uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
        const uint8_t *updated = vg_row(moved, y);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            support[x] &= (uint8_t)(updated[x] - labels[x] + 1) <= 2;
            labels[x] = updated[x];
        }
    }
}

/* Filling row by row leaves streaks. So the labels are optimised once more, with the matches as a strong prior and the
 * filled values as a weak one, which moves the boundaries to the picture's edges. */
void vg_fill_holes(struct vg_matcher *matcher, const struct vg_plane *luma, const struct vg_label_map *matches)
{
    struct vg_plane first = vg_plane_part(&matcher->margins, luma->width, luma->height);
    struct vg_plane second = vg_plane_part(&matcher->spare, luma->width, luma->height);

    fill_rows(&matches->labels, &matches->support);
    fill_columns(matches, &first, matcher->rows);
    for (int y = 0; y < luma->height; y++)
        push_back_background(matches, &first, y);

    erode_plane(matcher->kernels, luma, &matches->labels, &second);

    vg_cost_volume_set_penalties(&matcher->volume, luma, vg_dense_params.fill.smoothness);
    struct priors priors = { matcher->kernels, &second, &matches->support, matches->range.labels };
    vg_cost_volume_solve(&matcher->volume, priors.count, prior_costs, &priors, &first, NULL);
    update_labels(matches, &first);
}
