/* The dense method. Nothing is carried from frame to frame: each one has its rig found from spots, its range from a
 * rough match over every disparity that could be shown, and then its depth from a fine match over that range. */
#include "core/base/util.h"
#include "core/depth/dense_refine.h"
#include "core/depth/dense_specks.h"
#include "core/depth/dense_views.h"
#include "core/depth/method.h"
#include "core/dsp/planes.h"
#include "core/rig/rig.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_SIDE = 40, ROUGH_WIDTH = 256, FEWEST_SPOTS = 8 };

/* In widths either way: 35 %, and what roll and zoom add to that. */
static const double reach = 0.40;
static const int range_margin_px = 3;
static const int rough_speck = 20;
static const int fine_speck = 50;
static const double least_matched = 0.1;
static const double rough_scale = 0.5;

struct dense {
    struct vg_pool pool;
    struct vg_stage stage;
    struct vg_rig_finder finder;
    struct vg_matcher matcher;
    struct vg_speck_run *runs;
    struct vg_refiner refiner;
    struct vg_plane labels, support;

    /* The latest match, of the stage's window at the size of its planes. */
    struct vg_views views;
    struct vg_matches matches;
    struct vg_survivors survivors;
};

static void close_dense(void *workspace)
{
    struct dense *dense = workspace;
    if (dense)
        vg_pool_free(&dense->pool);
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
    vg_refiner_take(&dense->refiner, &dense->pool, width, height);
    dense->runs = vg_specks_take(&dense->pool, width, height);
    dense->labels = vg_pool_plane(&dense->pool, width, height);
    dense->support = vg_pool_plane(&dense->pool, width, height);
    if (dense->pool.failed) {
        close_dense(dense);
        return vg_fail_memory(error);
    }
    *workspace = dense;
    return VG_OK;
}

/* Between two disparities in the window's own pixels. The count is odd, which keeps the volume's rows from crowding
 * into a few cache sets. */
static enum vg_status match(struct dense *dense, int width, int height, double nearest_px, double farthest_px,
                            int fewest_pixels, struct vg_error *error)
{
    if (vg_stage_views(&dense->stage, width, height, &dense->views, error))
        return error->status;
    double scale = (double)width / dense->stage.window.width;
    int nearest = vg_max((int)floor(nearest_px * scale), -width),
        farthest = vg_min((int)ceil(farthest_px * scale), width);
    dense->matches = (struct vg_matches){
        .range = { nearest, vg_min((farthest - nearest + 1) | 1, VG_MAX_LABELS) },
        .labels = vg_plane_part(&dense->labels, width, height),
        .support = vg_plane_part(&dense->support, width, height),
    };
    vg_match(&dense->matcher, &dense->views, &dense->matches);
    dense->survivors = vg_specks_drop(dense->runs, &dense->matcher, &dense->matches, fewest_pixels);
    return VG_OK;
}

/* Half, or a little less where that saves a barely used block of lanes. */
static int rough_side(int side)
{
    int half = (int)(side * rough_scale), over = half % VG_LANES;
    return half > VG_LANES && over <= half / 6 ? half - over : half;
}

static float rough_disparity(const void *context, int x, int y)
{
    const struct dense *dense = context;
    const struct vg_matches *matches = &dense->matches;
    struct vg_rect window = dense->stage.window;
    int column = (x - window.x) * matches->labels.width / window.width;
    int row = (y - window.y) * matches->labels.height / window.height;
    if (vg_row(&matches->support, row)[column] != VG_SUPPORT_MATCHED)
        return NAN;
    int disparity = matches->range.nearest + vg_row(&matches->labels, row)[column];
    return (float)(disparity * window.width) / (float)matches->labels.width;
}

static double matched_share(const struct dense *dense)
{
    return (double)dense->survivors.pixels / (dense->matches.labels.width * dense->matches.labels.height);
}

static void write_depth(const struct dense *dense, struct vg_depth *depth)
{
    struct vg_rect window = dense->stage.window, active = dense->stage.active[VG_LEFT];
    float steps_per_px = 100.0F * VG_STEPS_PER_PERCENT / (float)depth->map.width;
    vg_map_clear(&depth->map);
    for (int y = 0; y < depth->support.height; y++)
        memset(vg_row(&depth->support, y), VG_SUPPORT_FILLED, depth->support.width);
    for (int y = 0; y < window.height; y++) {
        const float *disparity = dense->refiner.disparity_px + y * dense->refiner.stride;
        const uint8_t *matched = vg_row(&dense->matches.support, y),
                      *seen = vg_traits_row(&dense->matcher, VG_RIGHT, y, VG_TRAIT_SEEN);
        int16_t *steps = depth->map.steps + (window.y + y) * depth->map.width + window.x;
        uint8_t *support = vg_row(&depth->support, window.y + y) + window.x;
        float covered_from = INFINITY;
        for (int x = active.x - window.x + active.width - 1; x >= active.x - window.x; x--) {
            float there = (float)x + disparity[x];
            bool hidden = there > covered_from - 0.5F || !seen[vg_clamp((int)(there + 0.5F), -1, window.width)];
            covered_from = there < covered_from ? there : covered_from;
            support[x] = matched[x] ? VG_SUPPORT_MATCHED : hidden ? VG_SUPPORT_OCCLUDED : VG_SUPPORT_FILLED;
            steps[x] = (int16_t)vg_clamp((int)lrintf(disparity[x] * steps_per_px), -INT16_MAX, INT16_MAX);
        }
    }
}

static enum vg_status measure(void *workspace, const struct vg_frame *frame, const struct vg_prepared *prepared,
                              struct vg_depth *depth, struct vg_error *error)
{
    (void)prepared;
    struct dense *dense = workspace;
    struct vg_stage *stage = &dense->stage;
    depth->confidence = 0;
    depth->reason = VG_REASON_NO_DETAIL;
    if (vg_stage_load(stage, frame, error))
        return error->status;
    struct vg_rect window = stage->window;
    if (vg_min(window.width, window.height) < SHORTEST_SIDE)
        return VG_OK;

    struct vg_alignment alignment;
    int ties;
    if (vg_rig_search(&dense->finder, stage->smooth, stage->active, &alignment, &ties, error))
        return error->status;
    if (dense->finder.left.count < FEWEST_SPOTS)
        return VG_OK;
    depth->reason = VG_REASON_NO_MATCH;
    vg_stage_align(stage, &alignment);
    double reach_px = reach * depth->map.width;
    if (match(dense, vg_min(rough_side(window.width), ROUGH_WIDTH), rough_side(window.height), -reach_px, reach_px,
              rough_speck, error))
        return error->status;
    int refined = vg_rig_refine(&dense->finder, &stage->smooth[VG_LEFT], &stage->smooth[VG_RIGHT], rough_disparity,
                                dense, &alignment);
    if (dense->survivors.pixels == 0 || (ties == 0 && refined == 0))
        return VG_OK;

    vg_stage_align(stage, &alignment);
    double scale = (double)window.width / dense->matches.labels.width;
    if (match(dense, window.width, window.height, dense->survivors.nearest_px * scale - range_margin_px,
              dense->survivors.farthest_px * scale + range_margin_px, fine_speck, error))
        return error->status;
    depth->confidence = (float)(matched_share(dense) * dense->survivors.correlation);
    if (matched_share(dense) < least_matched)
        return VG_OK;
    vg_match_fill(&dense->matcher, &dense->views, &dense->matches);
    struct vg_plane smooth[VG_EYES] = { vg_plane_crop(&stage->smooth[VG_LEFT], window),
                                        vg_plane_crop(&stage->smooth[VG_RIGHT], window) };
    vg_refine(&dense->refiner, smooth, &dense->matches);
    write_depth(dense, depth);
    depth->reason = VG_MEASURED;
    depth->rig = vg_alignment_rig(&alignment, &frame->format);
    return vg_distribution_from_map(&depth->distribution, &depth->map, error);
}

const struct vg_method vg_method_dense = {
    .name = "dense", .open = open_dense, .close = close_dense, .measure = measure
};
