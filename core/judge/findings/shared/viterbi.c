#include "core/judge/findings/shared/viterbi.h"

#include <assert.h>

/* The state with the highest total, other than `except`, which may be -1. */
static int best_state(const float *totals, int states, int except)
{
    int best = except == 0;
    for (int state = best + 1; state < states; state++)
        if (state != except && totals[state] > totals[best])
            best = state;
    return best;
}

void vg_viterbi(const struct vg_viterbi_params *params, const struct vg_check *check, struct vg_reading *readings)
{
    assert(params->states >= 2 && params->states <= VG_MAX_STATES);
    float totals[VG_MAX_STATES] = { 0 };
    for (int state = 1; state < params->states; state++)
        totals[state] = -params->entry_cost;

    /* Forward. All changes at a frame cost the same, so a state is best reached from itself or from the best of the
     * others. The best two states of the frame before are kept in the reading, and a bit in the scratch for each state
     * that is reached by a change. */
    for (int64_t frame = 0; frame < check->count; frame++) {
        float scores[VG_MAX_STATES] = { 0 };
        params->score(check, frame, scores);

        bool shown = frame > 0 && params->shows_change && params->shows_change(&check->records[frame]);
        float change_cost = shown ? 0 : params->change_cost, stay_cost = shown ? params->stay_cost : 0;

        int best = best_state(totals, params->states, -1), second = best_state(totals, params->states, best);
        float best_total = totals[best], second_total = totals[second];
        readings[frame].value = best * VG_MAX_STATES + second;
        check->scratch[frame] = 0;

        for (int state = 0; state < params->states; state++) {
            float by_change = (state == best ? second_total : best_total) - change_cost;
            float by_staying = totals[state] - stay_cost;
            bool change = by_change > by_staying;

            check->scratch[frame] |= change << state;
            totals[state] = (change ? by_change : by_staying) - best_total + scores[state];
        }
    }

    /* Backward, along the best path. */
    int state = best_state(totals, params->states, -1);
    for (int64_t frame = check->count - 1; frame >= 0; frame--) {
        int best = (int)readings[frame].value / VG_MAX_STATES, second = (int)readings[frame].value % VG_MAX_STATES;
        readings[frame].value = state;
        if (check->scratch[frame] >> state & 1)
            state = state == best ? second : best;
    }
}
