#include "core/measure/dense/fill.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

/* The pixel at a hole's very rim often belongs to neither side. */
static const int rim_px = 3;

static const double blank_length = 0.18; /* in widths */
static const double far_share = 0.2;
static const struct vg_smoothness settling = {
    .step_down = 10, .step_across = 10, .flat_jump = 90, .edge_jump = 4, .edge_contrast = 6
};

struct hole {
    int first, past;
};

static bool next_hole(struct hole *hole, const uint8_t *support, int width)
{
    const uint8_t *first = memchr(support + hole->past, VG_SUPPORT_FILLED, width - hole->past);
    if (!first)
        return false;
    const uint8_t *past = memchr(first, VG_SUPPORT_MATCHED, support + width - first);
    *hole = (struct hole){ (int)(first - support), past ? (int)(past - support) : width };
    return true;
}

/* A hole is most often background that one eye cannot see, so it takes the farther of its sides. */
static bool fill_row(uint8_t *labels, const uint8_t *support, int width)
{
    for (struct hole hole = { 0 }; next_hole(&hole, support, width);) {
        if (hole.past - hole.first == width)
            return false;
        int farthest = 0;
        for (int x = vg_max(hole.first - rim_px, 0); x < hole.first; x++)
            farthest = vg_max(farthest, support[x] * labels[x]);
        for (int x = hole.past; x < vg_min(hole.past + rim_px, width); x++)
            farthest = vg_max(farthest, support[x] * labels[x]);
        memset(labels + hole.first, farthest, hole.past - hole.first);
    }
    return true;
}

/* A row with no match at all copies the closest that has one. */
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
static void fill_columns(const struct vg_matches *matches, const struct vg_plane *filled, uint8_t *carried)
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

static int far_label_among(const uint8_t *labels, int count)
{
    int counts[VG_MAX_LABELS] = { 0 }, label = VG_MAX_LABELS - 1;
    for (int i = 0; i < count; i++)
        counts[labels[i]]++;
    for (int passed = counts[label]; passed < far_share * count; passed += counts[label])
        label--;
    return label;
}

/* A hole much longer than an occlusion explains is blank: sky or a wall, behind the things on both sides of it. It goes
 * back as far as a fair part of what lies above and below it. */
static void push_back_blanks(const struct vg_matches *matches, const struct vg_plane *by_column, int y)
{
    uint8_t *labels = vg_row(&matches->labels, y);
    const uint8_t *support = vg_row(&matches->support, y);
    int width = matches->labels.width;
    for (struct hole hole = { 0 }; next_hole(&hole, support, width);) {
        bool at_side = hole.first == 0 || hole.past == width;
        int hidden =
            abs(at_side ? labels[hole.first] + matches->range.nearest : labels[hole.first - 1] - labels[hole.past]);
        int length = hole.past - hole.first;
        if (length - hidden > blank_length * width)
            memset(labels + hole.first,
                   vg_max(labels[hole.first], far_label_among(vg_row(by_column, y) + hole.first, length)), length);
    }
}

static void trim(const struct vg_kernels *kernels, const struct vg_plane *luma, const struct vg_plane *from,
                 const struct vg_plane *to)
{
    vg_plane_extend(from);
    for (int y = 0; y < from->height; y++)
        kernels->trim(vg_row(to, y), vg_row(from, y), from->stride, vg_row(luma, y), luma->stride,
                      vg_whole_lanes(from->width));
}

struct anchors {
    const struct vg_kernels *kernels;
    const struct vg_plane *labels, *support;
    int count;
};

static void anchor_costs(const void *context, int x, int y, uint8_t *costs)
{
    const struct anchors *anchors = context;
    anchors->kernels->anchor_costs(costs, vg_row(anchors->labels, y) + x, vg_row(anchors->support, y) + x,
                                   anchors->count);
}

static void keep_unmoved(const struct vg_matches *matches, const struct vg_plane *moved)
{
    int width = moved->width;
    for (int y = 0; y < moved->height; y++) {
        uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
        const uint8_t *now = vg_row(moved, y);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            support[x] &= (uint8_t)(now[x] - labels[x] + 1) <= 2;
            labels[x] = now[x];
        }
    }
}

/* Filling row by row leaves streaks. So the labels are solved once more, now held firmly to the matches and only
 * lightly to the filling, which then settles along the picture's edges. */
void vg_fill(struct vg_matcher *matcher, const struct vg_plane *luma, const struct vg_matches *matches)
{
    struct vg_plane once = vg_plane_part(&matcher->margins, luma->width, luma->height);
    struct vg_plane twice = vg_plane_part(&matcher->spare, luma->width, luma->height);
    fill_rows(&matches->labels, &matches->support);
    fill_columns(matches, &once, matcher->rows);
    for (int y = 0; y < luma->height; y++)
        push_back_blanks(matches, &once, y);
    trim(matcher->kernels, luma, &matches->labels, &once);
    trim(matcher->kernels, luma, &once, &twice);
    vg_volume_guide(&matcher->volume, luma, settling);
    struct anchors anchors = { matcher->kernels, &twice, &matches->support, matches->range.labels };
    vg_volume_solve(&matcher->volume, anchors.count, anchor_costs, &anchors, &once, NULL);
    keep_unmoved(matches, &once);
}
