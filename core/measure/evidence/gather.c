#include "core/measure/evidence/gather.h"

#include "core/measure/evidence/balance.h"
#include "core/measure/evidence/borders.h"
#include "core/measure/evidence/depth_conflict.h"
#include "core/measure/evidence/monocular_object.h"
#include "core/measure/evidence/motion/motion.h"
#include "core/measure/evidence/occlusion_order.h"
#include "core/measure/evidence/scene_signature.h"
#include "core/measure/evidence/shading.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

struct vg_gatherer {
    struct vg_arena arena;
    struct vg_evidence_views views;
    struct vg_block_matches blocks;
    struct vg_cells cells;
};

enum vg_status vg_gatherer_open(struct vg_gatherer **gatherer, const struct vg_eye_format *format,
                                struct vg_error *error)
{
    struct vg_gatherer *self = calloc(1, sizeof *self);
    if (!self)
        return vg_fail_memory(error);

    int width, height;
    vg_small_size(format, &width, &height);
    self->views = (struct vg_evidence_views){
        .kernels = vg_kernels_best(),
        .right = vg_arena_plane(&self->arena, width, height),
        .right_valid = vg_arena_plane(&self->arena, width, height),
    };
    vg_cells_init(&self->cells, &self->arena, width, height);
    if (self->arena.failed) {
        vg_gatherer_close(self);
        return vg_fail_memory(error);
    }

    *gatherer = self;
    return VG_OK;
}

void vg_gatherer_close(struct vg_gatherer *gatherer)
{
    if (gatherer)
        vg_arena_free(&gatherer->arena);
    free(gatherer);
}

static void copy_depth(const struct vg_depth *depth, struct vg_record *record)
{
    record->reason = depth->reason;
    record->confidence = depth->confidence;
    if (depth->reason != VG_MEASURED)
        return;

    record->rig = depth->rig;
    record->distribution = depth->distribution;
    record->grid = depth->grid;
    if (depth->alignment.width)
        record->keystone_percent = vg_alignment_keystone_percent(&depth->alignment);
}

static uint16_t bar_steps(int left_eye_px, int right_eye_px, int size_px)
{
    return (uint16_t)lrint(100.0 * VG_STEPS_PER_PERCENT * vg_min(left_eye_px, right_eye_px) / size_px);
}

static struct vg_bars bars_of(const struct vg_frame *frame)
{
    struct vg_rect left = frame->eyes[VG_LEFT].active, right = frame->eyes[VG_RIGHT].active;
    int width = frame->format.width, height = frame->format.height;
    if (!left.width || !right.width)
        return (struct vg_bars){ 0 };

    return (struct vg_bars){
        .left = bar_steps(left.x, right.x, width),
        .right = bar_steps(width - left.x - left.width, width - right.x - right.width, width),
        .top = bar_steps(left.y, right.y, height),
        .bottom = bar_steps(height - left.y - left.height, height - right.y - right.height, height),
    };
}

enum vg_status vg_evidence_gather(struct vg_gatherer *gatherer, const struct vg_frame *frame,
                                  const struct vg_history *history, const struct vg_depth *depth,
                                  struct vg_record *record, struct vg_error *error)
{
    copy_depth(depth, record);

    struct vg_evidence *evidence = &record->evidence;
    struct vg_evidence_views *views = &gatherer->views;
    struct vg_block_matches *blocks = &gatherer->blocks;
    vg_views_prepare(views, frame, depth);
    record->bars = bars_of(frame);
    if (views->depth)
        vg_shading_remove(views);
    vg_block_matches_find(blocks, views);

    vg_gather_colour(views, blocks, evidence);
    vg_gather_focus(views, blocks, evidence);
    vg_gather_depth_range(views, blocks, evidence);
    vg_gather_motion(views, blocks, history, evidence);

    if (views->depth) {
        vg_gather_borders(views, evidence);
        vg_gather_occlusion_order(views, evidence, &record->reversed_region);

        vg_cells_match(&gatherer->cells, views);
        vg_gather_monocular_object(views, &gatherer->cells, evidence);
        vg_gather_depth_conflict(views, &gatherer->cells, &record->reversed_region, &record->conflict);
        if (evidence->edges_reversed > evidence->edges_correct)
            vg_gather_exchanged_conflict(views, &gatherer->cells, &record->exchanged_conflict);
    }
    return vg_gather_scene_signature(views, history, evidence, error);
}
