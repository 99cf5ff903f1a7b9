#include "core/measure/evidence/views.h"

#include "core/measure/rig/rectify.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    LEVELS = 256,
    TONE_STEP = 4,       /* histograms sample one pixel in this many, each way */
    TONE_TOLERANCE = 16, /* in levels: a pixel further from the first tone curve is an outlier */
};

struct vg_box vg_views_box(const struct vg_evidence_views *views, struct vg_rect area)
{
    int x0 = vg_clamp(area.x * VG_BOX_UNITS / views->width, 0, VG_BOX_UNITS);
    int y0 = vg_clamp(area.y * VG_BOX_UNITS / views->height, 0, VG_BOX_UNITS);
    int x1 = vg_clamp((area.x + area.width) * VG_BOX_UNITS / views->width, x0, VG_BOX_UNITS);
    int y1 = vg_clamp((area.y + area.height) * VG_BOX_UNITS / views->height, y0, VG_BOX_UNITS);
    return (struct vg_box){ x0, y0, x1 - x0, y1 - y0 };
}

struct vg_span_px vg_views_proven(const struct vg_evidence_views *views, struct vg_rect area)
{
    int first_column = vg_max(area.x, 0) * VG_GRID_COLUMNS / views->width;
    int last_column = vg_min(area.x + area.width - 1, views->width - 1) * VG_GRID_COLUMNS / views->width;
    int first_row = vg_max(area.y, 0) * VG_GRID_ROWS / views->height;
    int last_row = vg_min(area.y + area.height - 1, views->height - 1) * VG_GRID_ROWS / views->height;
    struct vg_span_px span = { INFINITY, -INFINITY };

    for (int row = first_row; row <= last_row; row++)
        for (int column = first_column; column <= last_column; column++) {
            int near = views->depth->grid.cells[VG_NEAREST][row][column];
            int far = views->depth->grid.cells[VG_FARTHEST][row][column];
            if (near != VG_NOT_MEASURED)
                span.near = fminf(span.near, vg_views_pixels(views, near));
            if (far != VG_NOT_MEASURED)
                span.far = fmaxf(span.far, vg_views_pixels(views, far));
        }
    return span;
}

float vg_views_right_row(const struct vg_evidence_views *views, float x, float y)
{
    return y + (float)vg_alignment_vertical_disparity(&views->alignment, x, y);
}

static struct vg_rect small_active(const struct vg_frame *frame, int eye)
{
    struct vg_rect full = frame->eyes[eye].active;
    int width = frame->small[eye].y.width, height = frame->small[eye].y.height;
    int full_width = frame->format.width, full_height = frame->format.height;
    int x = (full.x * width + full_width - 1) / full_width, y = (full.y * height + full_height - 1) / full_height;
    return (struct vg_rect){ x, y, vg_max((full.x + full.width) * width / full_width - x, 0),
                             vg_max((full.y + full.height) * height / full_height - y, 0) };
}

static bool right_shows_row(const struct vg_evidence_views *views, int y)
{
    struct vg_rect active = views->active[VG_RIGHT];
    float first = vg_views_right_row(views, active.x, y), last = vg_views_right_row(views, active.x + active.width, y);
    return fminf(first, last) > active.y - 0.5F && fmaxf(first, last) < active.y + active.height - 0.5F;
}

static void find_common_rows(struct vg_evidence_views *views)
{
    views->top = views->active[VG_LEFT].y;
    views->bottom = views->top + views->active[VG_LEFT].height;
    while (views->top < views->bottom && !right_shows_row(views, views->top))
        views->top++;
    while (views->top < views->bottom && !right_shows_row(views, views->bottom - 1))
        views->bottom--;
}

/* Histograms of the points that both eyes show. With `expected`, only points near that tone curve are counted. */
static void count_levels(const struct vg_evidence_views *views, const uint8_t *expected, int counts[VG_EYES][LEVELS])
{
    const struct vg_plane *right = views->depth ? &views->right : &views->frame->small[VG_RIGHT].y;
    struct vg_rect active = views->active[VG_LEFT];
    for (int y = views->top; y < views->bottom; y += TONE_STEP)
        for (int x = active.x; x < active.x + active.width; x += TONE_STEP) {
            int right_x = views->depth ? x + vg_round(vg_views_disparity(views, x, y)) : x;
            if (!vg_spans(views->active[VG_RIGHT], right_x, 1))
                continue;

            int left_level = vg_row(views->left, y)[x], right_level = vg_row(right, y)[right_x];
            if (!expected || abs(expected[left_level] - right_level) <= TONE_TOLERANCE) {
                counts[VG_LEFT][left_level]++;
                counts[VG_RIGHT][right_level]++;
            }
        }
}

/* Histogram matching: maps each level to the one of the same rank. A level that did not occur keeps its neighbour's
 * offset. */
static void match_histograms(const int from[LEVELS], const int to[LEVELS], uint8_t curve[LEVELS])
{
    int before = 0, target = 0, reached = to[0], offset = 0, unset = 0;
    for (int level = 0; level < LEVELS; level++) {
        if (from[level]) {
            while (2 * reached < 2 * before + from[level])
                reached += to[++target];
            before += from[level];
            offset = target - level;
        }
        for (; unset <= level && (before || level == LEVELS - 1); unset++)
            curve[unset] = vg_clamp(unset + offset, 0, LEVELS - 1);
    }
}

static void match_tones(struct vg_evidence_views *views)
{
    int all[VG_EYES][LEVELS] = { 0 }, inliers[VG_EYES][LEVELS] = { 0 };
    count_levels(views, NULL, all);
    match_histograms(all[VG_LEFT], all[VG_RIGHT], views->to_right);
    if (!views->depth)
        return;

    /* An object that only one eye shows distorts the first curve, so a second is made without the outliers. */
    uint8_t to_left[LEVELS];
    count_levels(views, views->to_right, inliers);
    match_histograms(inliers[VG_LEFT], inliers[VG_RIGHT], views->to_right);
    match_histograms(inliers[VG_RIGHT], inliers[VG_LEFT], to_left);

    for (int y = 0, width = views->width; y < views->height; y++) {
        uint8_t *row = vg_row(&views->right, y);
#pragma GCC unroll 8
        for (int x = 0; x < width; x++)
            row[x] = to_left[row[x]];
    }
}

void vg_views_prepare(struct vg_evidence_views *views, const struct vg_frame *frame, const struct vg_depth *depth)
{
    views->frame = frame;
    views->depth = depth->reason == VG_MEASURED ? depth : NULL;
    views->left = &frame->small[VG_LEFT].y;
    views->width = views->left->width;
    views->height = views->left->height;
    for (int eye = 0; eye < VG_EYES; eye++)
        views->active[eye] = small_active(frame, eye);

    views->alignment = (struct vg_alignment){ views->width, views->height, .span_deg = frame->format.span_deg };
    if (views->depth && depth->alignment.width)
        views->alignment = depth->alignment;

    find_common_rows(views);
    if (views->depth) {
        views->near = vg_views_pixels(views, depth->distribution.near);
        views->far = vg_views_pixels(views, depth->distribution.far);
        vg_rectify(views->kernels, &views->alignment, &frame->small[VG_RIGHT].y, views->active[VG_RIGHT], &views->right,
                   &views->right_valid);
    }

    match_tones(views);
}
