#include "core/depth/dense_fill.h"

#include "core/base/util.h"
#include "core/dsp/planes.h"

#include <string.h>

/* The pixel at a hole's very rim often belongs to neither side. */
static const int rim_px = 3;
static const struct vg_smoothness settling = {
    .step_down = 10, .step_across = 10, .flat_jump = 90, .edge_jump = 4, .edge_contrast = 6
};

/* A hole is most often background that one eye cannot see, so it takes the farther of its sides. */
static bool fill_row(uint8_t *labels, const uint8_t *support, int width)
{
    const uint8_t *end = support + width;
    for (const uint8_t *hole = support, *after; (hole = memchr(hole, VG_SUPPORT_FILLED, end - hole)); hole = after) {
        after = memchr(hole, VG_SUPPORT_MATCHED, end - hole);
        if (!after && hole == support)
            return false;
        after = after ? after : end;
        int first = (int)(hole - support), past = (int)(after - support), farthest = 0;
        for (int x = vg_max(first - rim_px, 0); x < vg_min(past + rim_px, width); x = x == first ? past : x + 1)
            if (support[x])
                farthest = vg_max(farthest, labels[x]);
        memset(labels + first, farthest, past - first);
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
    trim(matcher->kernels, luma, &matches->labels, &once);
    trim(matcher->kernels, luma, &once, &twice);
    vg_volume_guide(&matcher->volume, luma, settling);
    struct anchors anchors = { matcher->kernels, &twice, &matches->support, matches->range.labels };
    vg_volume_solve(&matcher->volume, anchors.count, anchor_costs, &anchors, &once, NULL);
    keep_unmoved(matches, &once);
}
