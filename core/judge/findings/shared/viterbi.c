#include "core/judge/findings/shared/viterbi.h"

#include <assert.h>

static int best_state(const float *totals, int states)
{
    int best = 0;
    for (int state = 1; state < states; state++)
        if (totals[state] > totals[best])
            best = state;
    return best;
}

void vg_viterbi(const struct vg_viterbi_params *params, const struct vg_check *check, struct vg_reading *readings)
{
    assert(params->states <= VG_MAX_STATES);
    float totals[VG_MAX_STATES] = { 0 };
    for (int state = 1; state < params->states; state++)
        totals[state] = -params->entry_cost;

    /* Forward. All changes cost the same, so a state is best reached either from itself or from the best state of the
     * frame before. That best state is kept in the reading, and a bit in the scratch for each state reached from it. */
    for (int64_t frame = 0; frame < check->count; frame++) {
        float scores[VG_MAX_STATES] = { 0 };
        params->score(&check->records[frame], scores);

        int best = best_state(totals, params->states);
        float best_total = totals[best];
        readings[frame].value = best;
        check->scratch[frame] = 0;

        for (int state = 0; state < params->states; state++) {
            bool change = totals[state] - best_total < -params->change_cost;
            check->scratch[frame] |= change << state;
            totals[state] = (change ? -params->change_cost : totals[state] - best_total) + scores[state];
        }
    }

    /* Backward, along the best path. */
    int state = best_state(totals, params->states);
    for (int64_t frame = check->count - 1; frame >= 0; frame--) {
        int previous = (check->scratch[frame] >> state & 1) ? (int)readings[frame].value : state;
        readings[frame].value = state;
        state = previous;
    }
}
