/* The dense method. Nothing is carried from frame to frame: each one has its rig found from spots, its range from a
 * rough match over every disparity that could be shown, and then its depth from a fine match over that range. */
#include "core/image/kernels/planes.h"
#include "core/measure/dense/fill.h"
#include "core/measure/dense/refine.h"
#include "core/measure/dense/strays.h"
#include "core/measure/dense/survey.h"
#include "core/measure/method.h"
#include "core/measure/rig/rig.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_SIDE = 40, FEWEST_SPOTS = 8 };

static const struct vg_speck_rule fine_specks = { .fewest_pixels = 25, .span = { .drift = 4, .faint_share = 0.0065 } };

/* The least that must be matched of the picture's area, and of its clear detail. A title on black has little of the
 * first, and unrelated pictures little of the second. */
static const double least_area = 0.015, least_detail = 0.2;

/* Eyes that no spots tie together must prove more. */
static const double least_untied_correlation = 0.6;

/* Hidden parts keep even a perfect pair from matching everywhere. */
static const double full_confidence = 0.9;

struct dense {
    struct vg_arena pool;
    struct vg_stage stage;
    struct vg_rig_finder finder;
    struct vg_matcher matcher;
    struct vg_survey survey;
    struct vg_speck_run *runs;
    struct vg_refiner refiner;
    struct vg_strays strays;
    struct vg_plane labels, support;
};

static void close_dense(void *workspace)
{
    struct dense *dense = workspace;
    if (dense)
        vg_arena_free(&dense->pool);
    free(dense);
}

static enum vg_status open_dense(void **workspace, const struct vg_eye_format *format, struct vg_error *error)
{
    struct dense *dense = calloc(1, sizeof *dense);
    if (!dense)
        return vg_fail_memory(error);
    int width, height;
    vg_small_size(format, &width, &height);
    vg_stage_take(&dense->stage, &dense->pool, width, height);
    vg_rig_finder_take(&dense->finder, &dense->pool, width, height);
    vg_matcher_take(&dense->matcher, &dense->pool, width, height);
    vg_survey_take(&dense->survey, &dense->pool, width, height);
    vg_refiner_take(&dense->refiner, &dense->pool, width, height);
    vg_strays_take(&dense->strays, &dense->pool, width, height);
    dense->runs = vg_specks_take(&dense->pool, width, height);
    dense->labels = vg_arena_plane(&dense->pool, width, height);
    dense->support = vg_arena_plane(&dense->pool, width, height);
    if (dense->pool.failed) {
        close_dense(dense);
        return vg_fail_memory(error);
    }
    *workspace = dense;
    return VG_OK;
}

/* Leaves the stage aligned and the survey done, or gives a reason. */
static enum vg_status find_rig_and_range(struct dense *dense, const struct vg_frame *frame, struct vg_depth *depth,
                                         struct vg_error *error)
{
    struct vg_stage *stage = &dense->stage;
    struct vg_alignment alignment;
    int ties;
    depth->reason = VG_REASON_NO_DETAIL;
    if (vg_min(stage->window.width, stage->window.height) < SHORTEST_SIDE)
        return VG_OK;
    if (vg_rig_search(&dense->finder, stage->smooth, stage->active, &alignment, &ties, error))
        return error->status;
    if (dense->finder.left.count < FEWEST_SPOTS)
        return VG_OK;

    depth->reason = VG_REASON_NO_MATCH;
    vg_stage_align(stage, &alignment);
    if (vg_survey_run(&dense->survey, stage, &dense->matcher, dense->runs, error))
        return error->status;
    const struct vg_agreement *agreement = &dense->survey.survivors.agreement;
    int refined = vg_rig_refine(&dense->finder, &stage->smooth[VG_LEFT], &stage->smooth[VG_RIGHT], vg_survey_guess,
                                &dense->survey, &alignment);
    if (agreement->pixels == 0 ||
        (ties == 0 && (refined == 0 || vg_agreement_correlation(agreement) < least_untied_correlation)))
        return VG_OK;
    vg_stage_align(stage, &alignment);
    depth->rig = vg_alignment_rig(&alignment, &frame->format);
    depth->reason = VG_MEASURED;
    return VG_OK;
}

/* A pixel with no match is occluded if its place in the right eye is outside the picture, or behind a nearer pixel. */
static void mark_support(const struct dense *dense, const struct vg_matches *matches, const struct vg_plane *support)
{
    struct vg_rect window = dense->stage.window;
    for (int y = 0; y < support->height; y++)
        memset(vg_row(support, y), VG_SUPPORT_FILLED, support->width);
    for (int y = 0; y < window.height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y), *matched = vg_row(&matches->support, y);
        const uint8_t *seen = vg_traits_row(&dense->matcher, VG_RIGHT, y, VG_TRAIT_SEEN) + matches->range.nearest;
        uint8_t *out = vg_row(support, window.y + y) + window.x;
        for (int x = window.width - 1, covered_from = INT32_MAX; x >= 0; x--) {
            int there = x + labels[x];
            out[x] = matched[x]                              ? VG_SUPPORT_MATCHED
                     : there >= covered_from || !seen[there] ? VG_SUPPORT_OCCLUDED
                                                             : VG_SUPPORT_FILLED;
            covered_from = vg_min(covered_from, there);
        }
    }
}

static void blank_bars(const struct vg_depth *depth, struct vg_rect active)
{
    for (int y = 0; y < depth->map.height; y++) {
        bool in_picture = y >= active.y && y < active.y + active.height;
        for (int x = 0; x < depth->map.width; x++) {
            if (in_picture && x == active.x) {
                x += active.width - 1;
                continue;
            }
            depth->map.steps[y * depth->map.width + x] = VG_NOT_MEASURED;
            vg_row(&depth->support, y)[x] = VG_SUPPORT_FILLED;
        }
    }
}

static enum vg_status find_depth(struct dense *dense, struct vg_depth *depth, struct vg_error *error)
{
    struct vg_stage *stage = &dense->stage;
    struct vg_rect window = stage->window, active = stage->active[VG_LEFT];
    struct vg_views views;
    if (vg_stage_views(stage, window.width, window.height, &views, error))
        return error->status;
    struct vg_matches matches = { dense->survey.range, vg_plane_part(&dense->labels, window.width, window.height),
                                  vg_plane_part(&dense->support, window.width, window.height) };
    struct vg_survivors survivors;
    vg_matcher_load(&dense->matcher, &views, &dense->survey.likeness);
    vg_match_both_ways(&dense->matcher, &views, &matches);
    vg_specks_drop(dense->runs, &dense->matcher, &matches, fine_specks, &survivors);

    double area = (double)survivors.agreement.pixels / (active.width * active.height);
    double detail = survivors.agreement.witnesses / (survivors.clear_slopes + 1.0);
    depth->confidence = (float)fmin(sqrt(area * detail) / full_confidence, 1);
    if (area < least_area || detail < least_detail) {
        depth->reason = detail < least_detail ? VG_REASON_NO_MATCH : VG_REASON_NO_DETAIL;
        return VG_OK;
    }
    struct vg_plane smooth[VG_EYES] = { vg_plane_crop(&stage->smooth[VG_LEFT], window),
                                        vg_plane_crop(&stage->smooth[VG_RIGHT], window) };
    vg_fill(&dense->matcher, &views.luma[VG_LEFT], &matches);
    vg_refine(&dense->refiner, smooth, &matches, window, &depth->map);
    mark_support(dense, &matches, &depth->support);
    struct vg_matched_pair pair = { smooth, views.seen, &dense->survey.likeness, &matches,
                                    vg_plane_crop(&depth->support, window) };
    vg_strays_find(&dense->strays, &pair, window, &depth->map);
    blank_bars(depth, active);
    return vg_distribution_from_map(&depth->distribution, &depth->map, error);
}

static enum vg_status measure(void *workspace, const struct vg_frame *frame, const struct vg_prepared *prepared,
                              struct vg_depth *depth, struct vg_error *error)
{
    (void)prepared;
    struct dense *dense = workspace;
    depth->confidence = 0;
    if (vg_stage_load(&dense->stage, frame, error) || find_rig_and_range(dense, frame, depth, error))
        return error->status;
    return depth->reason == VG_MEASURED ? find_depth(dense, depth, error) : VG_OK;
}

const struct vg_method vg_method_dense = {
    .name = "dense", .open = open_dense, .close = close_dense, .measure = measure
};
