#include "core/correct/exchange.h"

#include "core/util/arithmetic.h"

#include <string.h>

/* For a ratio of right to left that is given as its excess over 1, in parts of `whole`. */
static double inverted(double excess, double whole)
{
    return whole * whole / fmax(whole + excess, whole / 4) - whole;
}

static void exchange_depth(struct vg_record *record, const struct vg_record *before)
{
    record->distribution.near = vg_steps_negated(before->distribution.far);
    record->distribution.median = vg_steps_negated(before->distribution.median);
    record->distribution.far = vg_steps_negated(before->distribution.near);
    for (int cell = 0; cell < VG_CELLS; cell++)
        record->distribution.cells[cell] = (int16_t)vg_min(-before->distribution.cells[VG_CELLS - 1 - cell], INT16_MAX);

    record->grid = vg_depth_grid_exchanged(&before->grid);
    for (int extreme = 0; extreme < VG_EXTREMES; extreme++)
        record->evidence.extremes[extreme] = before->evidence.extremes[!extreme];

    for (struct vg_border *border = record->evidence.borders; border < record->evidence.borders + VG_SIDES; border++) {
        border->window = vg_steps_negated(border->window);
        for (int band = 0; band < VG_BORDER_BANDS; band++)
            border->bands[band] = vg_steps_negated(border->bands[band]);
    }
}

static void exchange_motion(struct vg_evidence *evidence, const struct vg_evidence *before)
{
    for (int layer = 0; layer < VG_DEPTH_LAYERS; layer++) {
        evidence->depth_velocity[layer].disparity = vg_steps_negated(before->depth_velocity[layer].disparity);
        evidence->depth_velocity[layer].steps_per_frame =
            vg_steps_negated(before->depth_velocity[layer].steps_per_frame);
    }
    evidence->leap.steps = vg_steps_negated(before->leap.steps);

    for (int lag = 0; lag <= 2 * VG_MAX_LAG; lag++)
        evidence->lags[lag] = before->lags[2 * VG_MAX_LAG - lag];
    evidence->lag_fit.lag = (int8_t)vg_min(-before->lag_fit.lag, INT8_MAX);

    for (int eye = 0; eye < VG_EYES; eye++) {
        memcpy(evidence->row_motion[eye], before->row_motion[!eye], sizeof before->row_motion[eye]);
        evidence->cadence.moving[eye] = before->cadence.moving[!eye];
        evidence->cadence.stopped[eye] = before->cadence.stopped[!eye];
        evidence->cadence.skipped[eye] = before->cadence.skipped[!eye];
    }
}

void vg_record_exchange_eyes(struct vg_record *record)
{
    const struct vg_record before = *record;
    struct vg_evidence *evidence = &record->evidence;
    exchange_depth(record, &before);
    exchange_motion(evidence, &before.evidence);

    record->rig.vertical_percent = -before.rig.vertical_percent;
    record->rig.rotation_deg = -before.rig.rotation_deg;
    record->rig.zoom_percent = (float)inverted(before.rig.zoom_percent, 100);
    record->keystone_percent = -before.keystone_percent;

    for (int channel = 0; channel < VG_CHANNELS; channel++)
        evidence->colour[channel] = (int16_t)lrint(inverted(before.evidence.colour[channel], 10000));
    evidence->blur = vg_steps_negated(before.evidence.blur);
    evidence->edges_correct = before.evidence.edges_reversed;
    evidence->edges_reversed = before.evidence.edges_correct;
    record->reversed_region = (struct vg_reversed_region){ 0 };
    if (evidence->monocular.visible_in < VG_EYES)
        evidence->monocular.visible_in = !before.evidence.monocular.visible_in;

    record->conflict = before.exchanged_conflict;
    record->exchanged_conflict = before.conflict;
}
