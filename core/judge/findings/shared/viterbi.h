/* The Viterbi algorithm, for a state that seldom changes, such as the order of the eyes, from noisy frames.
 *
 * It finds the sequence of states with the highest total score, less a cost for each change. So weak evidence adds up
 * over a shot, frames with none take their neighbours' state, and a real change is placed at its frame. */
#pragma once

#include "core/judge/finding_type.h"

enum { VG_MAX_STATES = 16 };

struct vg_viterbi_params {
    int states;                    /* state 0 is the faultless one, which wins a tie */
    float entry_cost, change_cost; /* of starting in a state other than 0, and of each change */
    /* Fills in how much better the frame fits each state than state 0. `scores` starts as zeros. */
    void (*score)(const struct vg_check *check, int64_t frame, float *scores);
    /* Optional: whether the frame shows by itself that the state has just changed. A change there costs nothing, and
     * going on in the same state costs `stay_cost`. */
    bool (*shows_change)(const struct vg_record *record);
    float stay_cost;
};

/* Sets the value of each of the shot's readings to its frame's state. Uses the check's scratch. */
void vg_viterbi(const struct vg_viterbi_params *params, const struct vg_check *check, struct vg_reading *readings);
