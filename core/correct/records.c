#include "core/correct/records.h"

#include "core/correct/exchange.h"
#include "core/correct/sphere.h"
#include "core/judge/shots/shots.h"
#include "core/util/arithmetic.h"

#include <string.h>

/* Of an error of the rig: by how much its value in one frame may differ from that of its shot. */
static const double STEADY_SHARE = 0.15;

/* The change in a point's disparity, in steps: at the picture's centre and on the screen, and then for each width to
 * the right, each height down and each step of disparity. */
struct disparity_change {
    double at_centre, per_width, per_height, per_step;
    double height_rad; /* that the rows of a VR180 eye span, or 0 */
    double infinity;   /* in VR180, its disparity on the horizon */
};

/* For a shot that is brought into sync, the frame that stands in for all of its measured ones. */
struct stand_in {
    const struct vg_shot_correction *shot;
    bool exists;
    struct vg_record record;
};

static int16_t add_steps(int16_t steps, int more)
{
    return (int16_t)(steps == VG_NOT_MEASURED ? steps : vg_clamp(steps + more, -INT16_MAX, INT16_MAX));
}

static void add_to_all(int16_t *steps, int count, int more)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        steps[i] = add_steps(steps[i], more);
}

static void shift_depth(struct vg_record *record, int steps)
{
    struct vg_distribution *distribution = &record->distribution;
    distribution->near = add_steps(distribution->near, steps);
    distribution->median = add_steps(distribution->median, steps);
    distribution->far = add_steps(distribution->far, steps);
    add_to_all(distribution->cells, VG_CELLS, steps);

    for (int extreme = 0; extreme < VG_EXTREMES; extreme++)
        for (int row = 0; row < VG_GRID_ROWS; row++)
            add_to_all(record->grid.cells[extreme][row], VG_GRID_COLUMNS, steps);
    for (int side = 0; side < VG_SIDES; side++)
        add_to_all(record->evidence.borders[side].bands, VG_BORDER_BANDS, steps);
    for (int layer = 0; layer < VG_DEPTH_LAYERS; layer++)
        add_to_all(&record->evidence.depth_velocity[layer].disparity, 1, steps);
}

/* The grid lies over the left eye, which a large shift moves by whole cells. */
static void slide_grid(struct vg_depth_grid *grid, double shift_percent)
{
    int columns = (int)lrint(shift_percent / 200 * VG_GRID_COLUMNS);
    if (!columns)
        return;

    const struct vg_depth_grid before = *grid;
    for (int extreme = 0; extreme < VG_EXTREMES; extreme++)
        for (int row = 0; row < VG_GRID_ROWS; row++)
            for (int column = 0; column < VG_GRID_COLUMNS; column++) {
                int from = column + columns;
                bool inside = from >= 0 && from < VG_GRID_COLUMNS;
                grid->cells[extreme][row][column] =
                    (int16_t)(inside ? before.cells[extreme][row][from] : VG_NOT_MEASURED);
            }
}

/* Zoom and roll move the right eye's points sideways. Its rows lie `vertical_percent` below the left eye's. */
static struct disparity_change change_by_rig(struct vg_correction rig, double vertical_percent, double vr180_height_deg)
{
    static const double STEPS_PER_WIDTH = 100 * VG_STEPS_PER_PERCENT;
    rig.shift_percent = 0;

    double y = 0.5 + fmax(-1, fmin(vertical_percent / 100, 1));
    double centre = vg_correction_move(&rig, VG_RIGHT, (struct vg_eye_point){ 0.5, y }).x;
    double across = vg_correction_move(&rig, VG_RIGHT, (struct vg_eye_point){ 1.5, y }).x - centre - 1;
    double down = vg_correction_move(&rig, VG_RIGHT, (struct vg_eye_point){ 0.5, y + 1 }).x - centre;
    return (struct disparity_change){ STEPS_PER_WIDTH * (centre - 0.5), STEPS_PER_WIDTH * across,
                                      STEPS_PER_WIDTH * down, across, .height_rad = vr180_height_deg * (M_PI / 180) };
}

/* How far a row lies below the axis of roll, in heights. On a sphere that goes as the sine of its angle. */
static double below_axis(const struct disparity_change *change, double y)
{
    return change->height_rad > 0 ? sin((y - 0.5) * change->height_rad) / change->height_rad : y - 0.5;
}

/* `x` and `y` are in shares of the eye, and `more` in steps. */
static int16_t changed(const struct disparity_change *change, int16_t steps, double x, double y, double more)
{
    return add_steps(steps, (int)lrint(change->at_centre + change->per_width * (x - 0.5) +
                                       change->per_height * below_axis(change, y) + change->per_step * steps + more));
}

/* The disparity of infinity on the horizon of VR180, in steps. It is the yaw between the eyes, which the keystone gives
 * whatever the roll. */
static double infinity_of(const struct vg_record *record, const struct vg_footage *footage)
{
    double height_rad = footage->vr180_height_deg * (M_PI / 180), width_rad = footage->aspect * height_rad;
    return 100 * VG_STEPS_PER_PERCENT * vg_sphere_yaw_of(record->keystone_percent, width_rad, height_rad) / width_rad;
}

/* The new far of a cell of VR180, whose old one is `steps`. A cell is so many degrees high that the place matters. Far
 * is taken to lie at the edge where the roll added most. A proof counts for every cell that its segment touches, so it
 * may also come from the next row, if that is as far. Between the two, it is put as close to infinity as it can be. */
static int16_t far_on_sphere(const struct disparity_change *change, const struct vg_depth_grid *grid, int16_t steps,
                             int row, int column)
{
    int step = change->per_height < 0 ? 1 : -1;
    int next = vg_clamp(row + step, 0, VG_GRID_ROWS - 1);
    if (grid->cells[VG_FARTHEST][next][column] < grid->cells[VG_FARTHEST][row][column])
        next = row;

    double x = (column + 0.5) / VG_GRID_COLUMNS;
    int16_t from_own_row = changed(change, steps, x, (row + 0.5 + 0.5 * step) / VG_GRID_ROWS, 0);
    int16_t from_next_row = changed(change, steps, x, (next + 0.5 + 0.5 * step) / VG_GRID_ROWS, 0);

    double infinity = change->infinity * cos(((row + 0.5) / VG_GRID_ROWS - 0.5) * change->height_rad);
    return (int16_t)lrint(fmax(from_next_row, fmin(infinity, from_own_row)));
}

/* Changes one extreme in every cell of the grid that was `before`, and returns the frame's. In a record without a grid,
 * it may lie anywhere in the picture. */
static int16_t warp_extreme(struct vg_record *record, const struct vg_depth_grid *before, enum vg_extreme extreme,
                            const struct disparity_change *change)
{
    int near = record->distribution.near, far = record->distribution.far, outward = extreme == VG_NEAREST ? -1 : 1;
    int outermost = INT16_MIN;

    /* An extreme may lie anywhere in its cell, so in a flat picture the worst place is assumed. */
    double cell_spread = (fabs(change->per_width) / VG_GRID_COLUMNS + fabs(change->per_height) / VG_GRID_ROWS) / 2;

    for (int row = 0; row < VG_GRID_ROWS && record->grid.source != VG_EXTREMES_WITHOUT_GRID; row++)
        for (int column = 0; column < VG_GRID_COLUMNS; column++) {
            int16_t *cell = &record->grid.cells[extreme][row][column];
            if (*cell == VG_NOT_MEASURED)
                continue;

            int16_t steps = (int16_t)vg_clamp(*cell, near, far);
            double x = (column + 0.5) / VG_GRID_COLUMNS, y = (row + 0.5) / VG_GRID_ROWS;
            if (change->height_rad == 0)
                *cell = changed(change, steps, x, y, outward * cell_spread);
            else if (extreme == VG_NEAREST)
                *cell = changed(change, steps, x, y, 0);
            else
                *cell = far_on_sphere(change, before, steps, row, column);
            outermost = vg_max(outermost, outward * *cell);
        }
    if (outermost > INT16_MIN)
        return (int16_t)(outward * outermost);

    double spread = (fabs(change->per_width) + fabs(change->per_height)) / 2;
    return changed(change, (int16_t)(extreme == VG_NEAREST ? near : far), 0.5, 0.5, outward * spread);
}

/* The distribution does not say where its cells lie. Roll and zoom add as much on one side of the centre as they take
 * on the other, so the median moves as the centre does, and each half is stretched from its old extreme to its new. */
static void stretch_distribution(struct vg_distribution *distribution, const struct disparity_change *change, int near,
                                 int far)
{
    int old_median = distribution->median;
    int median = vg_clamp(changed(change, distribution->median, 0.5, 0.5, 0), near, far);

    for (int i = 0; i < VG_CELLS; i++) {
        int16_t *cell = &distribution->cells[i];
        bool is_nearer = *cell < old_median;
        int old_span = (is_nearer ? distribution->near : distribution->far) - old_median;
        int span = (is_nearer ? near : far) - median;

        double share = old_span ? fmax(0, fmin((double)(*cell - old_median) / old_span, 1)) : 1;
        *cell = add_steps(*cell, median - old_median + (int)lrint(share * (span - old_span)));
    }

    distribution->near = (int16_t)near;
    distribution->median = (int16_t)median;
    distribution->far = (int16_t)far;
}

static void correct_rig(struct vg_record *record, const struct vg_correction *correction,
                        const struct vg_footage *footage)
{
    struct disparity_change change =
        change_by_rig(*correction, record->rig.vertical_percent, footage->vr180_height_deg);
    if (footage->vr180_height_deg > 0)
        change.infinity = infinity_of(record, footage);

    const struct vg_depth_grid before = record->grid;
    int16_t near = warp_extreme(record, &before, VG_NEAREST, &change);
    int16_t far = warp_extreme(record, &before, VG_FARTHEST, &change);
    stretch_distribution(&record->distribution, &change, near, vg_max(far, near));

    for (int side = 0; side < VG_SIDES; side++)
        for (int band = 0; band < VG_BORDER_BANDS; band++) {
            int16_t *steps = &record->evidence.borders[side].bands[band];
            *steps = changed(&change, *steps, side == VG_SIDE_RIGHT, (band + 0.5) / VG_BORDER_BANDS, 0);
        }
    for (int layer = 0; layer < VG_DEPTH_LAYERS; layer++) {
        struct vg_depth_velocity *moving = &record->evidence.depth_velocity[layer];
        moving->disparity =
            changed(&change, moving->disparity, (moving->box.x + moving->box.width / 2.0) / VG_BOX_UNITS,
                    (moving->box.y + moving->box.height / 2.0) / VG_BOX_UNITS, 0);
    }

    const double *rig = correction->rig;
    double scale = 1 + rig[VG_RIG_ZOOM] / 100;
    record->rig.vertical_percent = (float)(scale * (record->rig.vertical_percent + rig[VG_RIG_VERTICAL]));
    record->rig.rotation_deg += (float)rig[VG_RIG_ROTATION];
    record->rig.zoom_percent = (float)(scale * (100 + record->rig.zoom_percent) - 100);
    record->keystone_percent += (float)rig[VG_RIG_KEYSTONE];
}

/* On each side, the window lies as far in front as one eye's edge is inside the other's: the left eye's on the left,
 * and the right eye's on the right. The source's own edges move with the shift, and count where they are inside the
 * crop. */
static void correct_window(struct vg_border *border, double bar, double crop, double mask, double shift)
{
    double window = vg_steps_to_percent(border->window);
    double masked_eye = fmax(bar + fmax(-window, 0) - shift / 2, crop + mask);
    double other_eye = fmax(bar + fmax(window, 0) + shift / 2, crop);

    border->window = vg_percent_to_steps(other_eye - masked_eye);
}

static void correct_picture(struct vg_record *record, const struct vg_shot_correction *shot,
                            const struct vg_correction *correction, const struct vg_footage *footage)
{
    if (vg_shot_corrects_rig(shot))
        correct_rig(record, correction, footage);

    int16_t *colour = record->evidence.colour;
    for (int channel = 0; channel < VG_CHANNELS; channel++)
        colour[channel] = add_steps(0, (int)lrint((10000 + colour[channel]) * shot->gain[channel]) - 10000);

    if (correction->shift_percent != 0)
        shift_depth(record, vg_percent_to_steps(correction->shift_percent));
    slide_grid(&record->grid, correction->shift_percent);

    correct_window(&record->evidence.borders[VG_SIDE_LEFT], shot->bars.left, correction->border.left,
                   correction->mask_percent[VG_SIDE_LEFT], correction->shift_percent);
    correct_window(&record->evidence.borders[VG_SIDE_RIGHT], shot->bars.right, correction->border.right,
                   correction->mask_percent[VG_SIDE_RIGHT], correction->shift_percent);
}

/* What of a frame's correction the evidence of motion depends on. */
struct recent_frame {
    int shift_steps;
    bool swap_eyes;
};

static struct recent_frame recent_frame_at(const struct vg_corrections *plan, int64_t frame)
{
    const struct vg_shot_correction *shot = vg_corrections_find(plan, frame);
    if (!shot)
        return (struct recent_frame){ 0 };
    return (struct recent_frame){ vg_percent_to_steps(vg_corrections_key_at(plan, shot, frame).shift_percent),
                                  shot->swap_eyes };
}

/* `recent` has this frame, and then those before it. A change of shift is motion in depth. Across an exchange of the
 * eyes, what was tracked is the exchange itself. */
static void correct_motion(struct vg_evidence *evidence, const struct recent_frame recent[VG_VELOCITY_FRAMES + 1],
                           bool is_exchange_in_shot)
{
    evidence->leap.steps = add_steps(evidence->leap.steps, recent[0].shift_steps - recent[1].shift_steps);
    if (recent[0].swap_eyes != recent[1].swap_eyes) {
        if (is_exchange_in_shot)
            evidence->signature.change_in_place = evidence->signature.change_after_motion = 0;
        evidence->order = (struct vg_order_trial){ evidence->order.exchanged, evidence->order.kept };
        evidence->leap.steps = 0;
    }

    int speed = (recent[0].shift_steps - recent[VG_VELOCITY_FRAMES].shift_steps) / VG_VELOCITY_FRAMES;
    for (int layer = 0; layer < VG_DEPTH_LAYERS; layer++)
        if (evidence->depth_velocity[layer].steps_per_frame)
            add_to_all(&evidence->depth_velocity[layer].steps_per_frame, 1, speed);

    for (int back = 1; back <= VG_VELOCITY_FRAMES; back++)
        if (recent[back].swap_eyes != recent[0].swap_eyes)
            evidence->known &= ~VG_KNOWN_DEPTH_VELOCITY;
}

static int motion_of(const struct vg_record *record)
{
    int sum = 1;
    for (int band = 0; band < VG_ROW_MOTION_BANDS; band++)
        sum += record->evidence.row_motion[VG_LEFT][band] + record->evidence.row_motion[VG_RIGHT][band];
    return sum;
}

/* Between eyes that are out of sync, motion reads as depth and as misalignment. So the best that is known of such a
 * shot is its stillest well-matched frame, and those errors of the rig that are steady and show there too. */
static void find_stand_in(struct stand_in *stand_in, const struct vg_shot_correction *shot,
                          const struct vg_footage *footage)
{
    int64_t first = shot->first > footage->first ? shot->first - footage->first : 0;
    int64_t end = shot->last - footage->first < footage->count ? shot->last - footage->first + 1 : footage->count;
    const struct vg_record *stillest = NULL;

    for (const struct vg_record *record = footage->records + first; record < footage->records + end; record++)
        if (vg_record_is_measured(record) && record->evidence.known & VG_KNOWN_CHANGE &&
            (!stillest || motion_of(record) * stillest->confidence < motion_of(stillest) * record->confidence))
            stillest = record;

    *stand_in = (struct stand_in){ .shot = shot, .exists = stillest != NULL };
    if (!stillest)
        return;

    float steady[VG_RIG_AXES];
    for (int axis = 0; axis < VG_RIG_AXES; axis++) {
        struct vg_rig_estimate estimate = vg_rig_estimate_of(footage->records + first, end - first, axis);
        bool is_steady = !vg_rig_estimate_is_uncertain(estimate) &&
                         fabs(vg_rig_error_of(stillest, axis) - estimate.value) < STEADY_SHARE * fabs(estimate.value);
        steady[axis] = is_steady ? (float)estimate.value : 0;
    }

    struct vg_record *record = &stand_in->record;
    *record = *stillest;
    record->rig = (struct vg_rig){ steady[VG_RIG_VERTICAL], steady[VG_RIG_ROTATION], steady[VG_RIG_ZOOM] };
    record->keystone_percent = steady[VG_RIG_KEYSTONE];
    record->conflict = record->exchanged_conflict = (struct vg_depth_conflict){ 0 };
    record->evidence = (struct vg_evidence){
        .known = stillest->evidence.known & (VG_KNOWN_CHANGE | VG_KNOWN_COLOUR | VG_KNOWN_BORDERS),
    };
    memcpy(record->evidence.colour, stillest->evidence.colour, sizeof record->evidence.colour);
    memcpy(record->evidence.borders, stillest->evidence.borders, sizeof record->evidence.borders);
}

static void bring_into_sync(struct vg_record *record, const struct stand_in *stand_in)
{
    struct vg_record own = *record;
    if (stand_in->exists && (vg_record_is_measured(&own) || own.reason == VG_REASON_NO_MATCH))
        *record = stand_in->record;
    else
        record->evidence = (struct vg_evidence){ 0 };

    record->storage = own.storage;
    record->moment = own.moment;
    record->evidence.signature = own.evidence.signature;
}

void vg_correct_records(const struct vg_corrections *plan, const struct vg_footage *footage, int64_t first,
                        int64_t count, struct vg_record *corrected)
{
    struct stand_in stand_in = { 0 };
    struct recent_frame recent[VG_VELOCITY_FRAMES + 1] = { 0 };
    for (int back = 0; back < VG_VELOCITY_FRAMES; back++)
        recent[back] = recent_frame_at(plan, first - 1 - back);

    for (int64_t frame = first; frame < first + count; frame++) {
        struct vg_record *record = &corrected[frame - first];
        *record = footage->records[frame - footage->first];

        const struct vg_shot_correction *shot = vg_corrections_find(plan, frame);
        struct vg_correction correction = vg_correction_at(plan, frame, footage->aspect);
        if (shot && shot->right_offset_frames) {
            if (stand_in.shot != shot)
                find_stand_in(&stand_in, shot, footage);
            bring_into_sync(record, &stand_in);
        }
        if (correction.swap_eyes)
            vg_record_exchange_eyes(record);
        if (shot && !correction.is_none && vg_record_is_measured(record))
            correct_picture(record, shot, &correction, footage);

        memmove(recent + 1, recent, VG_VELOCITY_FRAMES * sizeof *recent);
        recent[0] = (struct recent_frame){ vg_percent_to_steps(correction.shift_percent), correction.swap_eyes };
        correct_motion(&record->evidence, recent, vg_is_exchange_in_shot(footage->records, frame - footage->first));
    }
}
