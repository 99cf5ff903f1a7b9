#include "core/measure/evidence/gather.h"

#include "core/measure/evidence/kinds.h"

#include <stdlib.h>

struct vg_gatherer {
    struct vg_views views;
    struct vg_patches patches;
    struct vg_cells cells;
};

enum vg_status vg_gatherer_open(struct vg_gatherer **gatherer, const struct vg_eye_format *format,
                                struct vg_error *error)
{
    int width, height;
    vg_small_size(format, &width, &height);
    *gatherer = calloc(1, sizeof **gatherer);
    if (!*gatherer || vg_plane_alloc(&(*gatherer)->views.right, width, height, error) ||
        vg_cells_alloc(&(*gatherer)->cells, width, height, error)) {
        vg_gatherer_close(*gatherer);
        *gatherer = NULL;
        return vg_fail_memory(error);
    }
    return VG_OK;
}

void vg_gatherer_close(struct vg_gatherer *gatherer)
{
    if (!gatherer)
        return;
    vg_plane_free(&gatherer->views.right);
    vg_cells_free(&gatherer->cells);
    free(gatherer);
}

enum vg_status vg_evidence_gather(struct vg_gatherer *gatherer, const struct vg_frame *frame,
                                  const struct vg_history *history, const struct vg_depth *depth,
                                  struct vg_evidence *evidence, struct vg_error *error)
{
    struct vg_views *views = &gatherer->views;
    struct vg_patches *patches = &gatherer->patches;
    vg_views_prepare(views, frame, depth);
    vg_patches_find(patches, views);

    vg_gather_colour(views, patches, evidence);
    vg_gather_focus(views, patches, evidence);
    vg_gather_depth_range(views, patches, evidence);
    vg_gather_motion(views, patches, history, evidence);
    if (views->depth) {
        vg_gather_borders(views, evidence);
        vg_gather_extremes(views, evidence);
        vg_gather_occlusion_order(views, evidence);
        vg_gather_monocular_object(views, &gatherer->cells, evidence);
    }
    return vg_gather_scene_signature(views, history, evidence, error);
}
