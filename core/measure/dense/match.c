#include "core/measure/dense/match.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

/* In the units of the costs, where a census bit is 2 and unrelated pixels come to about 35. A match outside the other
 * eye costs more than a true one and less than a false one. */
static const struct vg_cost_rule exposure_blind = { .slope_cap = 8, .unseen = 22 };
static const struct vg_cost_rule with_levels = { .slope_cap = 8, .level_cap = 8, .unseen = 26 };
static const struct vg_smoothness clean_smoothness = {
    .step_down = 18, .step_across = 14, .flat_jump = 50, .edge_jump = 10, .edge_contrast = 6
};
static const int least_margin = 4;

/* What the right eye cannot see finds a false match along its side, and would pass that on to all the rest. */
static const int side_px = 2;

/* How much noise stiffens the smoothing, and raises what counts as an edge. */
static const double noise_stiffening = 2;
static const double noise_contrast = 6;

void vg_matcher_take(struct vg_matcher *matcher, struct vg_arena *pool, int width, int height)
{
    int columns = vg_whole_lanes(width);
    matcher->kernels = vg_kernels_best();
    vg_volume_take(&matcher->volume, pool, width, height);
    matcher->margin = columns + VG_LANES;
    matcher->pitch = (columns + 2 * matcher->margin) | VG_LANES;
    for (int eye = 0; eye < VG_EYES; eye++)
        matcher->traits[eye] = vg_arena_alloc(pool, height * VG_TRAITS, matcher->pitch);
    matcher->rows = vg_arena_alloc(pool, 3, matcher->pitch);
    matcher->margins = vg_arena_plane(pool, width, height);
    matcher->spare = vg_arena_plane(pool, width, height);
}

/* Levels are compared at half their size. */
static void find_traits(struct vg_matcher *matcher, const struct vg_views *views, int eye, double gain, double offset)
{
    const struct vg_plane *luma = &views->luma[eye];
    for (int y = 0; y < luma->height; y++) {
        matcher->kernels->traits(vg_traits_row(matcher, eye, y, VG_TRAIT_CENSUS), matcher->pitch, vg_row(luma, y),
                                 luma->stride, (int)(gain * 128), (int)(offset * 128), vg_whole_lanes(luma->width));
        uint8_t *seen = vg_traits_row(matcher, eye, y, VG_TRAIT_SEEN);
        memcpy(seen, vg_row(&views->seen[eye], y), luma->width);
        memset(seen + luma->width, 0, matcher->margin - luma->width);
    }
}

void vg_matcher_load(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_likeness *likeness)
{
    struct vg_likeness known = likeness ? *likeness : (struct vg_likeness){ .gain = 1 };
    find_traits(matcher, views, VG_LEFT, 1, 0);
    find_traits(matcher, views, VG_RIGHT, known.gain, known.offset);
    matcher->rule = likeness ? with_levels : exposure_blind;
    matcher->smoothness = clean_smoothness;
    matcher->smoothness.flat_jump = (int)(clean_smoothness.flat_jump * (1 + noise_stiffening * known.noise));
    matcher->smoothness.edge_contrast = (int)(clean_smoothness.edge_contrast * (1 + noise_contrast * known.noise));
}

struct search {
    const struct vg_matcher *matcher;
    int eye;
    struct vg_range range;
};

static void match_costs(const void *context, int x, int y, uint8_t *costs)
{
    const struct search *search = context;
    const struct vg_matcher *matcher = search->matcher;
    matcher->kernels->match_costs(costs, vg_traits_row(matcher, search->eye, y, VG_TRAIT_CENSUS) + x,
                                  vg_traits_row(matcher, !search->eye, y, VG_TRAIT_CENSUS) + x + search->range.nearest,
                                  matcher->pitch, search->range.labels, &matcher->rule);
}

static void search_from(struct vg_matcher *matcher, const struct vg_views *views, int eye, struct vg_range range,
                        const struct vg_plane *labels)
{
    struct vg_plane margins = vg_plane_part(&matcher->margins, labels->width, labels->height);
    vg_volume_guide(&matcher->volume, &views->luma[eye], matcher->smoothness);
    vg_volume_solve(&matcher->volume, range.labels, match_costs, &(struct search){ matcher, eye, range }, labels,
                    eye == VG_LEFT ? &margins : NULL);
}

/* `claims` holds, for each right pixel, the label of the left pixel that it belongs to. */
static void check_row(const struct vg_matcher *matcher, const struct vg_matches *matches, int y, const uint8_t *claims)
{
    const uint8_t *labels = vg_row(&matches->labels, y), *margins = vg_row(&matcher->margins, y);
    const uint8_t *own_seen = vg_traits_row(matcher, VG_LEFT, y, VG_TRAIT_SEEN);
    uint8_t *support = vg_row(&matches->support, y), *claimed = matcher->rows + matcher->pitch;
    int width = matches->labels.width, nearest = matches->range.nearest;
    const uint8_t *other_seen = vg_traits_row(matcher, VG_RIGHT, y, VG_TRAIT_SEEN) + nearest;
    uint8_t *seen_before = claimed + matcher->margin;
    matcher->kernels->fetch(claimed, claims + nearest, labels, width);
    matcher->kernels->fetch(seen_before, other_seen - side_px, labels, width);
    matcher->kernels->fetch(support, other_seen + side_px, labels, width);
    uint8_t least = least_margin;
#pragma omp simd
    for (int x = 0; x < width; x++)
        support[x] = ((support[x] & seen_before[x] & own_seen[x]) == 255) & (margins[x] >= least) &
                     ((uint8_t)(claimed[x] - labels[x] + 1) <= 2);
}
_Static_assert(VG_SUPPORT_MATCHED == 1 && VG_SUPPORT_FILLED == 0, "support is used as a truth value");

void vg_match_one_way(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_matches *matches)
{
    search_from(matcher, views, VG_LEFT, matches->range, &matches->labels);
    uint8_t *claims = matcher->rows + matcher->margin, *surest = claims + 2 * matcher->pitch;
    for (int y = 0; y < matches->labels.height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y), *margins = vg_row(&matcher->margins, y);
        memset(surest, 0, matches->labels.width);
        for (int x = 0; x < matches->labels.width; x++) {
            int there = x + matches->range.nearest + labels[x];
            if (margins[x] >= surest[there]) {
                surest[there] = margins[x];
                claims[there] = labels[x];
            }
        }
        check_row(matcher, matches, y, claims);
    }
}

void vg_match_both_ways(struct vg_matcher *matcher, const struct vg_views *views, const struct vg_matches *matches)
{
    int width = matches->labels.width, last = matches->range.labels - 1;
    struct vg_plane mirrored = vg_plane_part(&matcher->spare, width, matches->labels.height);
    search_from(matcher, views, VG_RIGHT, (struct vg_range){ -matches->range.nearest - last, last + 1 }, &mirrored);
    search_from(matcher, views, VG_LEFT, matches->range, &matches->labels);
    uint8_t *claims = matcher->rows + matcher->margin;
    for (int y = 0; y < mirrored.height; y++) {
        const uint8_t *back = vg_row(&mirrored, y);
#pragma omp simd
        for (int x = 0; x < width; x++)
            claims[x] = last - back[x];
        check_row(matcher, matches, y, claims);
    }
}
