/* Costs are smoothed along every column, and the result along every row, so that each pixel's label is the best for a
 * tree that spans the whole picture (Bleyer and Gelautz 2008). Unlike separate semi-global paths, that reaches into
 * the middle of a blank wall from any side. The vectors' lanes are columns in the first pass and rows in the second. */
#include "core/depth/dense_match.h"

#include "core/base/util.h"
#include "core/dsp/planes.h"

#include <stdlib.h>
#include <string.h>

struct smoothness {
    int step, flat_jump, edge_jump;
};

static const struct vg_cost_rule cost_rule = { .slope_cap = 12, .level_cap = 0, .unseen = 22 };
static const struct smoothness down = { 12, 50, 10 }, across = { 12, 50, 10 };
static const int edge_contrast = 10;
static const int chroma_gain = 2;
static const int least_margin = 4;
static const int lr_tol = 1;

void vg_matcher_take(struct vg_matcher *matcher, struct vg_pool *pool, int width, int height)
{
    int columns = vg_whole_lanes(width), rows = vg_whole_lanes(height), longer = vg_max(columns, rows);
    matcher->kernels = vg_kernels_best();
    matcher->margin = columns + VG_LANES;
    matcher->pitch = (columns + 2 * matcher->margin) | VG_LANES;
    for (int eye = 0; eye < VG_EYES; eye++)
        matcher->traits[eye] = vg_pool_take(pool, height * VG_TRAITS, matcher->pitch);
    matcher->costs = vg_pool_take(pool, longer * VG_LANES, VG_MAX_LABELS);
    matcher->totals = vg_pool_take(pool, longer * VG_LANES, VG_MAX_LABELS);
    matcher->turned = vg_pool_take(pool, columns * rows, VG_MAX_LABELS);
    struct vg_plane *upright[] = { &matcher->edges[0], &matcher->edges[1],     &matcher->jumps_down,
                                   &matcher->scratch,  &matcher->right_labels, &matcher->margins };
    struct vg_plane *turned[] = { &matcher->jumps_across, &matcher->turned_labels, &matcher->turned_margins };
    for (size_t i = 0; i < VG_COUNT(upright); i++)
        *upright[i] = vg_pool_plane(pool, width, height);
    for (size_t i = 0; i < VG_COUNT(turned); i++)
        *turned[i] = vg_pool_plane(pool, height, width);
}

static void find_traits(struct vg_matcher *matcher, const struct vg_views *views, int eye)
{
    const struct vg_plane *luma = &views->luma[eye];
    for (int y = 0; y < luma->height; y++) {
        matcher->kernels->traits(vg_traits_row(matcher, eye, y, VG_TRAIT_CENSUS), matcher->pitch, vg_row(luma, y),
                                 luma->stride, vg_whole_lanes(luma->width));
        uint8_t *seen = vg_traits_row(matcher, eye, y, VG_TRAIT_SEEN);
        memcpy(seen, vg_row(&views->seen[eye], y), luma->width);
        memset(seen + luma->width, 0, matcher->margin - luma->width);
    }
}

/* Depth is likeliest to jump where colour does. */
static void find_jumps(struct vg_matcher *matcher, const struct vg_views *views, int eye, struct smoothness d,
                       struct smoothness a)
{
    const struct vg_kernels *kernels = matcher->kernels;
    const struct vg_plane *luma = &views->luma[eye];
    int count = vg_whole_lanes(luma->width);
    for (int axis = 0; axis < 2; axis++)
        for (int y = 0; y < luma->height; y++) {
            uint8_t *edges = vg_row(&matcher->edges[axis], y);
            memset(edges, 0, count);
            kernels->contrast(edges, vg_row(luma, y), axis ? -1 : -luma->stride, 1, count);
            for (int i = 0; i < VG_CHROMAS && eye == VG_LEFT; i++)
                kernels->contrast(edges, vg_row(&views->chroma[i], y), axis ? -1 : -views->chroma[i].stride,
                                  chroma_gain, count);
            struct smoothness s = axis ? a : d;
            kernels->penalties(vg_row(axis ? &matcher->scratch : &matcher->jumps_down, y), edges, s.flat_jump,
                               edge_contrast, s.edge_jump, count);
        }
    struct vg_plane jumps = vg_plane_part(&matcher->scratch, luma->width, luma->height);
    vg_plane_transpose(kernels, &jumps, &matcher->jumps_across);
}

static void smooth_columns(struct vg_matcher *matcher, int left, int width, int height, int labels, int step)
{
    const struct vg_kernels *kernels = matcher->kernels;
    ptrdiff_t place = labels * VG_LANES;
    struct vg_lines lines = { height, labels, step, matcher->jumps_down.data + left, matcher->jumps_down.stride };
    kernels->aggregate(matcher->totals, matcher->costs, &lines);
    int columns = vg_min(VG_LANES, (width - left + 15) / 16 * 16);
    for (int top = 0; top < height; top += VG_LANES) {
        uint8_t *band = matcher->turned + (top / VG_LANES * vg_whole_lanes(width) + left) * place;
        for (int label = 0; label < labels; label++)
            kernels->transpose(band + label * VG_LANES, place, matcher->totals + top * place + label * VG_LANES, place,
                               columns);
    }
}

static void smooth_rows(struct vg_matcher *matcher, const struct vg_plane *out, int labels, int step)
{
    const struct vg_kernels *kernels = matcher->kernels;
    ptrdiff_t place = labels * VG_LANES;
    int width = out->width, height = out->height;
    for (int top = 0; top < height; top += VG_LANES) {
        struct vg_lines lines = { width, labels, step, matcher->jumps_across.data + top, matcher->jumps_across.stride };
        kernels->aggregate(matcher->totals, matcher->turned + top / VG_LANES * vg_whole_lanes(width) * place, &lines);
        for (int x = 0; x < width; x++)
            kernels->choose(vg_row(&matcher->turned_labels, x) + top, vg_row(&matcher->turned_margins, x) + top,
                            matcher->totals + x * place, labels);
    }
    struct vg_plane turned = vg_plane_part(&matcher->turned_labels, height, width);
    vg_plane_transpose(kernels, &turned, out);
}

static void solve(struct vg_matcher *matcher, const struct vg_views *views, int eye, struct vg_range range,
                  const struct vg_plane *out)
{
    find_jumps(matcher, views, eye, down, across);
    for (int left = 0; left < out->width; left += VG_LANES) {
        for (int y = 0; y < out->height; y++)
            matcher->kernels->match_costs(
                matcher->costs + y * range.labels * VG_LANES, vg_traits_row(matcher, eye, y, 0) + left,
                vg_traits_row(matcher, !eye, y, 0) + left + range.nearest, matcher->pitch, range.labels, &cost_rule);
        smooth_columns(matcher, left, out->width, out->height, range.labels, down.step);
    }
    smooth_rows(matcher, out, range.labels, across.step);
}

void vg_match(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_matches *matches)
{
    int width = matches->labels.width, height = matches->labels.height;
    struct vg_range range = matches->range, mirrored = { -(range.nearest + range.labels - 1), range.labels };
    find_traits(matcher, views, VG_LEFT);
    find_traits(matcher, views, VG_RIGHT);
    struct vg_plane right = vg_plane_part(&matcher->right_labels, width, height);
    solve(matcher, views, VG_RIGHT, mirrored, &right);
    solve(matcher, views, VG_LEFT, range, &matches->labels);
    struct vg_plane turned = vg_plane_part(&matcher->turned_margins, height, width);
    vg_plane_transpose(matcher->kernels, &turned, &matcher->margins);
    for (int y = 0; y < height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y), *back = vg_row(&right, y),
                      *margins = vg_row(&matcher->margins, y);
        const uint8_t *own = vg_traits_row(matcher, VG_LEFT, y, VG_TRAIT_SEEN),
                      *seen = vg_traits_row(matcher, VG_RIGHT, y, VG_TRAIT_SEEN);
        uint8_t *support = vg_row(&matches->support, y);
        for (int x = 0; x < width; x++) {
            int there = x + range.nearest + labels[x];
            support[x] = own[x] == 255 && seen[there] == 255 && margins[x] >= least_margin &&
                         abs(range.labels - 1 - back[there] - labels[x]) <= lr_tol;
        }
    }
}

static const int refill = 0;
static const int anchor = 8;
static const int anchor_cap = 30;
static const int hint = 2;
static const int hint_cap = 4;
static const struct smoothness fills = { 10, 90, 4 };

void vg_match_fill(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_matches *matches)
{
    int width = matches->labels.width, height = matches->labels.height, n = matches->range.labels;
    int last = -1;
    for (int y = 0; y < height; y++) {
        uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
        bool any = false;
        for (int x = 0; x < width; x++) {
            if (support[x]) {
                any = true;
                continue;
            }
            int end = x;
            while (end < width && !support[end])
                end++;
            memset(labels + x, vg_max(x ? labels[x - 1] : 0, end < width ? labels[end] : 0), end - x);
            x = end - 1;
        }
        if (any) {
            for (int r = last + 1; r < y; r++)
                memcpy(vg_row(&matches->labels, r),
                       last >= 0 && r - last < y - r ? vg_row(&matches->labels, last) : labels, width);
            last = y;
        }
    }
    for (int r = last + 1; r < height && last >= 0; r++)
        memcpy(vg_row(&matches->labels, r), vg_row(&matches->labels, last), width);
    if (!refill)
        return;
    find_jumps(matcher, views, VG_LEFT, fills, fills);
    for (int left = 0; left < width; left += VG_LANES) {
        for (int y = 0; y < height; y++) {
            const uint8_t *labels = vg_row(&matches->labels, y) + left, *support = vg_row(&matches->support, y) + left;
            uint8_t k[64], c[64];
            for (int i = 0; i < 64; i++) {
                k[i] = support[i] ? anchor : hint;
                c[i] = support[i] ? anchor_cap : hint_cap;
            }
            for (int l = 0; l < n; l++) {
                uint8_t *o = matcher->costs + (y * n + l) * 64;
#pragma omp simd
                for (int i = 0; i < 64; i++) {
                    short v = (short)abs(labels[i] - l) * k[i];
                    o[i] = v < c[i] ? v : c[i];
                }
            }
        }
        smooth_columns(matcher, left, width, height, n, fills.step);
    }
    smooth_rows(matcher, &matches->labels, n, fills.step);
}
