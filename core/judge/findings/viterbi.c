#include "core/judge/findings/viterbi.h"

#include <assert.h>
#include <stdlib.h>

static int best_of(const float *totals, int states)
{
    int best = 0;
    for (int state = 1; state < states; state++)
        if (totals[state] > totals[best])
            best = state;
    return best;
}

enum vg_status vg_steady_states(const struct vg_steady_params *params, const struct vg_record *records, int64_t count,
                                uint8_t *states, struct vg_error *error)
{
    assert(params->states <= VG_MAX_STATES);
    /* For each frame, a bit for each state that is best reached by a change from the best one of the frame before. */
    uint16_t *changes = calloc(count + 1, sizeof *changes);
    if (!changes)
        return vg_fail_memory(error);
    float totals[VG_MAX_STATES] = { 0 };
    for (int state = 1; state < params->states; state++)
        totals[state] = -params->entry_price;

    for (int64_t frame = 0; frame < count; frame++) {
        float support[VG_MAX_STATES] = { 0 };
        params->weigh(&records[frame], support);
        states[frame] = best_of(totals, params->states);
        float best = totals[states[frame]];
        for (int state = 0; state < params->states; state++) {
            bool change = totals[state] - best < -params->change_price;
            changes[frame] |= change << state;
            totals[state] = (change ? -params->change_price : totals[state] - best) + support[state];
        }
    }

    int state = best_of(totals, params->states);
    for (int64_t frame = count - 1; frame >= 0; frame--) {
        int before = changes[frame] >> state & 1 ? states[frame] : state;
        states[frame] = state;
        state = before;
    }
    free(changes);
    return VG_OK;
}
