#include "core/measure/evidence/motion/motion.h"

#include "core/measure/evidence/motion/depth_change.h"
#include "core/measure/evidence/motion/sync.h"
#include "core/util/arithmetic.h"

/* The frame difference in each band of rows. Disparity moves nothing out of its rows, so this is the same for both eyes
 * at the same moment. */
static void measure_row_motion(const struct vg_evidence_views *views, const struct vg_plane *now,
                               const struct vg_plane *before, uint8_t motion[VG_ROW_MOTION_BANDS])
{
    for (int band = 0; band < VG_ROW_MOTION_BANDS; band++) {
        int top = band * now->height / VG_ROW_MOTION_BANDS, rows = (band + 1) * now->height / VG_ROW_MOTION_BANDS - top;
        struct vg_plane patch = vg_patch_at(now, 0, top, now->width / VG_BLOCK * VG_BLOCK, rows);
        float mean = (float)vg_patch_sad(views->kernels, &patch, before, 0, top) / (patch.width * rows + 1);
        motion[band] = vg_min(vg_round(24 * sqrtf(mean)), UINT8_MAX);
    }
}

void vg_gather_motion(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                      const struct vg_history *history, struct vg_evidence *evidence)
{
    if (!history->earlier[0])
        return;

    for (int eye = 0; eye < VG_EYES; eye++)
        measure_row_motion(views, &views->frame->small[eye].y, &history->earlier[0][eye].y, evidence->row_motion[eye]);

    struct vg_tracks tracks;
    vg_tracks_find(&tracks, views, blocks, history);
    vg_gather_sync(views, &tracks, evidence);
    vg_gather_depth_change(views, &tracks, blocks->cell, evidence);
}
