/* Decides a state that seldom changes, such as the eyes' order, from frames that each give a noisy hint or none.
 *
 * It finds the sequence of states with the most support, less a price for each change (Viterbi). So weak hints add up
 * over a shot, silent frames take their neighbours' state, and a real change is placed at its frame. */
#pragma once

#include "core/record/record.h"

enum { VG_MAX_STATES = 16 };

struct vg_steady_params {
    int states;                      /* state 0 is the sound one, which wins a tie */
    float entry_price, change_price; /* for starting in another state than 0, and for each change */
    /* Fills in how much better the frame fits each state than state 0. `support` starts as zeros. */
    void (*weigh)(const struct vg_record *record, float *support);
};

/* Fills states[0 .. count - 1]. */
enum vg_status vg_steady_states(const struct vg_steady_params *params, const struct vg_record *records, int64_t count,
                                uint8_t *states, struct vg_error *error);
