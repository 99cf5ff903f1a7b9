/* The dense method. Nothing is carried from frame to frame. For each frame it estimates the rig from keypoints, finds
 * the disparity range with a coarse match over every disparity that could be shown, and then matches at full resolution
 * within that range. */
#include "core/image/kernels/planes.h"
#include "core/measure/dense/coarse_match.h"
#include "core/measure/dense/hole_fill.h"
#include "core/measure/dense/params.h"
#include "core/measure/dense/subpixel.h"
#include "core/measure/extremes/grid.h"
#include "core/measure/extremes/uniqueness.h"
#include "core/measure/method.h"
#include "core/measure/outline/outline.h"
#include "core/measure/rig/rig.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

struct dense {
    struct vg_arena arena;
    struct vg_preprocessor preprocessor;
    struct vg_rig_finder finder;
    struct vg_matcher matcher;
    struct vg_coarse_match coarse;
    struct vg_subpixel_refiner refiner;
    struct vg_alignment alignment;
    struct vg_colour_pair colours;
    struct vg_uniqueness_test *uniqueness;
    struct vg_outline_matcher *outlines;
    struct vg_plane labels, support;
};

static void close_dense(void *workspace)
{
    struct dense *dense = workspace;
    if (dense)
        vg_arena_free(&dense->arena);
    free(dense);
}

static enum vg_status open_dense(void **workspace, const struct vg_eye_format *format, struct vg_error *error)
{
    struct dense *dense = calloc(1, sizeof *dense);
    if (!dense)
        return vg_fail_memory(error);

    int width, height;
    vg_small_size(format, &width, &height);
    vg_preprocessor_init(&dense->preprocessor, &dense->arena, width, height);
    vg_rig_finder_init(&dense->finder, &dense->arena, width, height, format->span_deg);
    vg_matcher_init(&dense->matcher, &dense->arena, width, height);
    vg_coarse_match_init(&dense->coarse, &dense->arena, width, height);
    vg_subpixel_init(&dense->refiner, &dense->arena, width, height);
    vg_colour_pair_init(&dense->colours, &dense->arena, width, height);
    dense->uniqueness = vg_uniqueness_test_new(&dense->arena, width, height);
    dense->outlines = vg_outline_matcher_new(&dense->arena, width, height);
    dense->labels = vg_arena_plane(&dense->arena, width, height);
    dense->support = vg_arena_plane(&dense->arena, width, height);

    if (dense->arena.failed) {
        close_dense(dense);
        return vg_fail_memory(error);
    }

    *workspace = dense;
    return VG_OK;
}

/* Rectifies the eyes and runs the coarse match, or sets the reason why the frame cannot be measured. */
static enum vg_status find_rig_and_range(struct dense *dense, const struct vg_frame *frame, struct vg_depth *depth,
                                         struct vg_error *error)
{
    struct vg_preprocessor *preprocessor = &dense->preprocessor;
    struct vg_alignment *alignment = &dense->alignment;
    int inliers;

    depth->reason = VG_REASON_NO_DETAIL;
    if (vg_min(preprocessor->window.width, preprocessor->window.height) < vg_dense_params.frame.min_side_px)
        return VG_OK;
    if (vg_rig_search(&dense->finder, preprocessor->smooth, preprocessor->active, alignment, &inliers, error))
        return error->status;
    if (dense->finder.left.count < vg_dense_params.frame.min_keypoints)
        return VG_OK;

    depth->reason = VG_REASON_NO_MATCH;
    vg_preprocessor_rectify(preprocessor, alignment);
    if (vg_coarse_match_run(&dense->coarse, preprocessor, &dense->matcher, error))
        return error->status;

    int refined = vg_rig_refine(&dense->finder, &preprocessor->smooth[VG_LEFT], &preprocessor->smooth[VG_RIGHT],
                                vg_coarse_match_disparity, &dense->coarse, alignment);
    bool correlates = dense->coarse.photometric.correlation >= vg_dense_params.frame.min_correlation;
    bool is_related = inliers > 0 || (refined > 0 && correlates);
    if (dense->coarse.range.labels == 0 || !is_related)
        return VG_OK;

    vg_preprocessor_rectify(preprocessor, alignment);
    vg_depth_set_alignment(depth, alignment, &frame->format);
    depth->reason = VG_MEASURED;
    return VG_OK;
}

/* An unmatched pixel is occluded if its position in the right eye is outside the picture, or behind a nearer pixel. */
static void mark_support(const struct dense *dense, const struct vg_label_map *matches, const struct vg_plane *support)
{
    struct vg_rect window = dense->preprocessor.window;
    for (int y = 0; y < support->height; y++)
        memset(vg_row(support, y), VG_SUPPORT_FILLED, support->width);

    for (int y = 0; y < window.height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y), *matched = vg_row(&matches->support, y);
        const uint8_t *valid = vg_feature_row(&dense->matcher, VG_RIGHT, y, VG_FEATURE_VALID) + matches->range.nearest;
        uint8_t *out = vg_row(support, window.y + y) + window.x;
        for (int x = window.width - 1, covered_from = INT32_MAX; x >= 0; x--) {
            int right_x = x + labels[x];
            if (matched[x])
                out[x] = VG_SUPPORT_MATCHED;
            else if (right_x >= covered_from || !valid[right_x])
                out[x] = VG_SUPPORT_OCCLUDED;
            covered_from = vg_min(covered_from, right_x);
        }
    }
}

static void clear_bars(const struct vg_depth *depth, struct vg_rect active)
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
    struct vg_preprocessor *preprocessor = &dense->preprocessor;
    struct vg_rect window = preprocessor->window, active = preprocessor->active[VG_LEFT];
    struct vg_rectified_pair views;
    if (vg_preprocessor_views(preprocessor, window.width, window.height, &views, error))
        return error->status;

    struct vg_label_map matches = {
        .range = dense->coarse.range,
        .labels = vg_plane_part(&dense->labels, window.width, window.height),
        .support = vg_plane_part(&dense->support, window.width, window.height),
    };
    struct vg_trust trust;
    vg_matcher_load(&dense->matcher, &views, &dense->coarse.photometric);
    vg_match_both_ways(&dense->matcher, &views, &matches);
    vg_trust_test(&dense->matcher, &matches, &trust);

    double area = (double)trust.pixels / (active.width * active.height);
    depth->confidence = (float)fmin(sqrt(area * trust.detail) / vg_dense_params.frame.full_confidence, 1);

    struct vg_label_span span = vg_label_span_find(trust.label_pixels, &matches.labels);
    if (trust.detail < vg_dense_params.frame.min_detail)
        depth->reason = VG_REASON_NO_MATCH;
    else if (area < vg_dense_params.frame.min_area || span.first > span.last)
        depth->reason = VG_REASON_NO_DETAIL;
    if (depth->reason != VG_MEASURED)
        return VG_OK;

    vg_label_span_keep(span, &matches);
    vg_fill_holes(&dense->matcher, &views.luma[VG_LEFT], &matches);

    struct vg_plane smooth[VG_EYES] = { vg_plane_crop(&preprocessor->smooth[VG_LEFT], window),
                                        vg_plane_crop(&preprocessor->smooth[VG_RIGHT], window) };
    vg_subpixel_refine(&dense->refiner, views.luma, smooth, &matches, window, &depth->map);
    mark_support(dense, &matches, &depth->support);

    clear_bars(depth, active);
    return VG_OK;
}

static enum vg_status load_colours(struct dense *dense, const struct vg_frame *frame,
                                   struct vg_photometric_model photometric, struct vg_error *error)
{
    struct vg_rectified_luma rectified = {
        .luma = dense->preprocessor.full.luma,
        .valid = dense->preprocessor.full.valid,
        .alignment = &dense->alignment,
        .area = dense->preprocessor.active[VG_LEFT],
        .gain = photometric.gain,
        .offset = photometric.offset,
    };
    return vg_colour_pair_load(&dense->colours, frame, &rectified, error);
}

/* Replaces the map's percentiles by the nearest and farthest things that both eyes prove. */
static enum vg_status prove_extremes(struct dense *dense, const struct vg_frame *frame, struct vg_depth *depth,
                                     struct vg_error *error)
{
    if (load_colours(dense, frame, dense->coarse.photometric, error))
        return error->status;

    vg_uniqueness_test_run(dense->uniqueness, &dense->colours, depth);
    vg_outline_find_objects(dense->outlines, &dense->colours, depth);
    return VG_OK;
}

/* A title card has too little area for a map or for the rig, but its outlines give its depth. */
static enum vg_status measure_outlines_alone(struct dense *dense, const struct vg_frame *frame, struct vg_depth *depth,
                                             struct vg_error *error)
{
    dense->alignment = (struct vg_alignment){ depth->map.width, depth->map.height, .span_deg = frame->format.span_deg };
    vg_preprocessor_rectify(&dense->preprocessor, &dense->alignment);
    if (load_colours(dense, frame, (struct vg_photometric_model){ .gain = 1 }, error))
        return error->status;

    vg_map_clear(&depth->map);
    float share = vg_outline_measure_alone(dense->outlines, &dense->colours, depth);
    if (share > 0) {
        depth->reason = VG_MEASURED;
        depth->confidence = share;
        vg_depth_set_alignment(depth, &dense->alignment, &frame->format);
    }
    return VG_OK;
}

static enum vg_status measure(void *workspace, const struct vg_frame *frame, const struct vg_prepared *prepared,
                              struct vg_depth *depth, struct vg_error *error)
{
    (void)prepared;
    struct dense *dense = workspace;
    depth->confidence = 0;
    vg_grid_clear(&depth->grid, VG_EXTREMES_PROVEN);

    if (vg_preprocessor_load(&dense->preprocessor, frame, error) || find_rig_and_range(dense, frame, depth, error))
        return error->status;
    if (depth->reason == VG_MEASURED && find_depth(dense, depth, error))
        return error->status;

    if (depth->reason == VG_MEASURED && prove_extremes(dense, frame, depth, error))
        return error->status;
    if (depth->reason == VG_REASON_NO_DETAIL && measure_outlines_alone(dense, frame, depth, error))
        return error->status;
    if (depth->reason != VG_MEASURED)
        return VG_OK;

    if (vg_distribution_from_map(&depth->distribution, &depth->map, frame->format.span_deg, error))
        return error->status;
    vg_grid_apply(depth);
    return VG_OK;
}

const struct vg_method vg_method_dense = {
    .name = "dense", .open = open_dense, .close = close_dense, .measure = measure
};
