#include "tests/support/reel.h"

#include "tests/support/film.h"
#include "tests/support/grid.h"

/* The subject fills the middle half of the picture, and the background reaches its right side. */
static void set_depth(struct vg_record *record, double subject, double background, double left)
{
    double near = fmin(subject, background), far = fmax(subject, background);
    int16_t steps[VG_EXTREMES] = { vg_percent_to_steps(near), vg_percent_to_steps(far) };
    record->distribution.near = record->distribution.median = steps[VG_NEAREST];
    record->distribution.far = steps[VG_FARTHEST];
    for (int cell = 0; cell < VG_CELLS; cell++)
        record->distribution.cells[cell] = steps[cell >= VG_CELLS / 2];

    grid_fill_all(record, background);
    grid_fill(record, (struct vg_rect){ 0, 0, 1, VG_GRID_ROWS }, left);
    grid_fill(record, (struct vg_rect){ VG_GRID_COLUMNS / 4, 0, VG_GRID_COLUMNS / 2, VG_GRID_ROWS }, subject);

    for (int band = 0; band < VG_BORDER_BANDS; band++) {
        record->evidence.borders[VG_SIDE_LEFT].bands[band] = vg_percent_to_steps(left);
        record->evidence.borders[VG_SIDE_RIGHT].bands[band] = vg_percent_to_steps(background);
    }
}

static void measure_frame(struct vg_record *record, const struct take *take, int frame,
                          const struct vg_corrections *plan, double near_error, double far_error)
{
    struct vg_shot_correction none = vg_shot_unchanged(0, 0);
    const struct vg_shot_correction *shot = vg_corrections_find(plan, record->moment.source_frame);
    shot = shot ? shot : &none;
    struct vg_key key = vg_corrections_key_at(plan, shot, record->moment.source_frame);

    double moved = take->drift * frame / (double)take->frames + take->sway * sin(frame * M_PI / 50);
    double near = take->near + moved + near_error, far = fmax(take->far + moved + far_error, near);
    double left = take->touches_left ? near : far, shift = key.shift_percent;
    bool swapped = take->swapped != shot->swap_eyes;
    int sign = swapped ? -1 : 1;
    set_depth(record, shift + sign * near, shift + sign * far, shift + sign * left);

    struct vg_evidence *evidence = &record->evidence;
    evidence->known |= VG_KNOWN_BORDERS | VG_KNOWN_COLOUR;
    for (int side = 0; side < VG_SIDES; side++)
        evidence->borders[side].window = vg_percent_to_steps(-key.mask_percent[side]);
    evidence->edges_reversed = swapped ? 200 : 0;
    evidence->edges_correct = swapped ? 0 : 200;
    record->conflict.known = 1;
    record->exchanged_conflict.known = swapped;

    double red = pow(1 + take->red / 100, swapped ? -1 : 1) * shot->gain[VG_RED];
    evidence->colour[VG_RED] = (int16_t)lrint(10000 * (red - 1));
    record->rig.vertical_percent = (float)((swapped ? -take->vertical : take->vertical) + shot->rig[VG_RIG_VERTICAL]);
}

int reel_measure(struct vg_record *records, const struct take *takes, int count, const struct vg_corrections *plan,
                 double noise, uint64_t *seed)
{
    int first = 0;

    for (const struct take *take = takes; take < takes + count; first += (int)take++->frames) {
        film_shot(records, first, (int)take->frames, 0, 0);
        for (int frame = 0; frame < take->frames; frame++) {
            double near_error = random_between(seed, -noise, noise), far_error = random_between(seed, -noise, noise);
            measure_frame(&records[first + frame], take, frame, plan, near_error, far_error);
        }
    }
    return first;
}
