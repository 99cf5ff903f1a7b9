/* Chooses the shift at the start and at the end of every shot at once, by dynamic programming (Viterbi).
 *
 * The states are shifts, and the stages are the shots' ends. Inside a shot the shift either holds or is keyed, and
 * across a cut its change adds to the jump in depth. The cost is, from the heaviest: making anything worse, which is
 * never chosen, since no shift at all does not; a finding that is left; touching a sound shot; a mask; keys; and the
 * size of the shift. */
#pragma once

#include "core/correct/solve/corridor.h"
#include "core/judge/findings/shared/cut.h"

/* What the shift may do in a shot. */
enum vg_freedom { VG_MAY_BE_KEYED, VG_MUST_HOLD, VG_MUST_BE_ZERO };

/* How a shot follows the one before. */
enum vg_join { VG_AFTER_PAUSE, VG_AFTER_CUT, VG_AFTER_TRANSITION };

/* In steps. Without keys, both are the same. */
struct vg_shift_ends {
    int start, end;
    bool keyed;
};

struct vg_shot_convergence {
    struct vg_corridor corridor;
    enum vg_freedom freedom;
    enum vg_join join;
    bool jump_is_waived;                            /* at the cut to it, which then need only get no worse */
    struct vg_mean_depths start_depths, end_depths; /* of the corridor's first and last frames, if they are measured */

    struct vg_shift_ends chosen; /* the result */
};

/* The limits from which the profile warns, in percent of width. They may be infinite. */
struct vg_convergence_limits {
    double jump, window;
};

/* Sets each shot's `chosen`. False when out of memory. */
bool vg_choose_convergence(struct vg_shot_convergence *shots, int count, struct vg_convergence_limits limits);

/* The jump in depth at the cut to `shot`, which follows another in its array, if the shift rises by `change` there. */
double vg_jump_percent(const struct vg_shot_convergence *shot, double change_percent);

/* How far under their limits the plan keeps jumps and window violations, for the error of measuring them. */
double vg_limit_margin(double limit_percent);
