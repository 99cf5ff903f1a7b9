#include "core/correct/solve/convergence.h"

#include "core/util/arithmetic.h"

#include <float.h>

enum {
    FINEST_GRID = VG_STEPS_PER_PERCENT / 50, /* between states: 0.4 px of full HD */
    MAX_STATES = 1 << 23,                    /* of all shots; past this the grid is coarser, to bound time and memory */
    HOLDS = -1,
};

/* Costs, for each percent of the width unless they are for a whole shot. */
static const struct {
    double worse, depth_finding, jump_finding;
    double lessening;          /* of a finding that stays whatever is done */
    double step_in_transition; /* where the rate does not let the shift ease from one shot's to the next */
    double reserve;            /* above a mask's width, so that a shift which is only preferred keeps the reserve */
    double mask_width, shift, change;
    double needless_shift_s; /* for each second for which a shift that holds is more than its frames need */
    double sound_shot_shift; /* so that a sound shot that must give way does so only at its end */

    double sound_shot, any_mask, keys, any_shift; /* for a whole shot */
} costs = {
    .worse = 1e11,
    .depth_finding = 20000,
    .jump_finding = 8000,
    .lessening = 60,
    .step_in_transition = 60,
    .reserve = 150,
    .mask_width = 25,
    .shift = 2,
    .change = 0.5,
    .needless_shift_s = 0.5,
    .sound_shot_shift = 100,
    .sound_shot = 300,
    .any_mask = 30,
    .keys = 20,
    .any_shift = 15,
};

static const double MAX_MARGIN_PERCENT = 0.15, MAX_MARGIN_SHARE = 0.5;

/* The shifts from `low` grid steps upward, each with the least cost of reaching it. */
struct states {
    int low, count;
    double *costs;
};

/* The states at a shot's start and at its end. */
struct stage {
    struct vg_interval start, end; /* in grid steps */
    size_t start_from, end_from;   /* where their origins begin */
};

/* The cost of a change of shift: convex, and zero from `low` to `high` but for `slope`. In percent. */
struct change_cost {
    double slope;
    double low, high, beyond;
    double safe_low, safe_high;
};

struct solver {
    struct vg_shot_convergence *shots;
    int count, grid;
    struct vg_convergence_limits limits;
    struct stage *stages;
    int16_t *origins; /* for each state, the index of the one before it on the best path, or HOLDS */
    double *buffers[3];
};

double vg_limit_margin(double limit_percent)
{
    return fmin(MAX_MARGIN_PERCENT, MAX_MARGIN_SHARE * limit_percent);
}

/* The jump is `least` when the shift changes by `best_change`, and grows in step with the distance from that. */
struct jump {
    double best_change, least;
};

static struct jump jump_of(const struct vg_shot_convergence *shot)
{
    double foreground = shot->start_depths.foreground - shot[-1].end_depths.foreground;
    double picture = shot->start_depths.picture - shot[-1].end_depths.picture;
    return (struct jump){ -(foreground + picture) / 2, fabs(foreground - picture) / 2 };
}

double vg_jump_percent(const struct vg_shot_convergence *shot, double change_percent)
{
    struct jump jump = jump_of(shot);
    return jump.least + fabs(change_percent - jump.best_change);
}

static bool begins_with_jump(const struct solver *solver, int index)
{
    return index < solver->count && solver->shots[index].join == VG_AFTER_CUT && !solver->shots[index].jump_is_waived &&
           vg_jump_percent(&solver->shots[index], 0) >= solver->limits.jump;
}

static double outside(double value, double low, double high)
{
    return (value < low ? low - value : 0) + (value > high ? value - high : 0);
}

static double percent_outside(int shift, struct vg_interval interval)
{
    return vg_steps_to_percent(outside(shift, interval.low, interval.high));
}

static double cost_of_change(const struct change_cost *cost, double change)
{
    return cost->slope * fabs(change) + cost->beyond * outside(change, cost->low, cost->high) +
           costs.worse * outside(change, cost->safe_low, cost->safe_high);
}

static struct change_cost cost_of_join(const struct solver *solver, int index)
{
    const struct vg_shot_convergence *shot = &solver->shots[index];
    if (shot->join == VG_AFTER_TRANSITION)
        return (struct change_cost){ .slope = costs.step_in_transition, .safe_low = -DBL_MAX, .safe_high = DBL_MAX };
    if (shot->join == VG_AFTER_PAUSE || !isfinite(solver->limits.jump) || isnan(vg_jump_percent(shot, 0)))
        return (struct change_cost){ .safe_low = -DBL_MAX, .safe_high = DBL_MAX };

    struct jump jump = jump_of(shot);
    double room = fmax(solver->limits.jump - vg_limit_margin(solver->limits.jump) - jump.least, 0);
    double safe_room = fmax(room, fabs(jump.best_change));
    struct change_cost cost = {
        .low = jump.best_change - room,
        .high = jump.best_change + room,
        .beyond = costs.reserve,
        .safe_low = jump.best_change - safe_room,
        .safe_high = jump.best_change + safe_room,
    };

    if (shot->jump_is_waived)
        cost.beyond = 0;
    if (begins_with_jump(solver, index))
        cost.beyond = jump.least < solver->limits.jump ? costs.jump_finding : costs.lessening;
    return cost;
}

struct convolution {
    const struct states *from;
    struct states *to;
    struct change_cost cost;
    double grid_percent;
    int16_t *origins;
};

/* A min-plus convolution, for the states from `first` to `last`, whose origins lie from `lowest` to `highest`. With a
 * convex cost the best origin never falls as the state rises, so divide and conquer takes n log n. */
static void convolve(const struct convolution *work, int first, int last, int lowest, int highest)
{
    if (first > last)
        return;

    int state = (first + last) / 2, best = lowest;
    double least = INFINITY;
    for (int origin = lowest; origin <= highest; origin++) {
        double change = (work->to->low + state - work->from->low - origin) * work->grid_percent;
        double total = work->from->costs[origin] + cost_of_change(&work->cost, change);
        if (total < least) {
            least = total;
            best = origin;
        }
    }
    work->to->costs[state] = least;
    work->origins[state] = (int16_t)best;

    convolve(work, first, state - 1, lowest, best);
    convolve(work, state + 1, last, best, highest);
}

static void advance(const struct solver *solver, const struct states *from, struct change_cost cost, struct states *to,
                    int16_t *origins)
{
    struct convolution work = { from, to, cost, vg_steps_to_percent(solver->grid), NULL };
    work.origins = origins;
    convolve(&work, 0, to->count - 1, 0, from->count - 1);
}

static double cost_of_mask(const struct solver *solver, int steps)
{
    double percent = vg_steps_to_percent(vg_max(steps, 0)), limit = solver->limits.window;
    if (!isfinite(limit))
        return 0;
    return costs.mask_width * percent + (percent > limit - vg_limit_margin(limit) ? costs.any_mask : 0);
}

static double cost_at(const struct solver *solver, const struct vg_corridor *corridor,
                      const struct vg_shift_bounds *bounds, int shift)
{
    if (!corridor->has_faults && shift == 0)
        return 0;

    double unmet = corridor->is_too_deep ? costs.lessening : costs.depth_finding;
    double reserve = corridor->is_too_deep ? 0 : costs.reserve;
    return unmet * percent_outside(shift, bounds->needed) + reserve * percent_outside(shift, bounds->preferred) +
           cost_of_mask(solver, bounds->window - shift);
}

static bool is_sound(const struct solver *solver, int index)
{
    return !solver->shots[index].corridor.has_faults && !begins_with_jump(solver, index) &&
           !begins_with_jump(solver, index + 1);
}

static double cost_of_holding(const struct solver *solver, const struct vg_corridor *corridor, bool sound, int shift)
{
    double size = vg_steps_to_percent(abs(shift));
    double needless = fmax(size - vg_steps_to_percent(corridor->mean_shift), 0);
    double cost = cost_at(solver, corridor, &corridor->whole, shift) + costs.shift * size +
                  costs.needless_shift_s * corridor->seconds * needless;

    if (shift != 0)
        cost += sound ? costs.sound_shot + costs.sound_shot_shift * size : costs.any_shift;
    return cost;
}

static double cost_of_end(const struct solver *solver, const struct vg_corridor *corridor, int64_t frame, int shift)
{
    return cost_at(solver, corridor, &corridor->frames[frame], shift) +
           costs.shift / 2 * vg_steps_to_percent(abs(shift));
}

/* Fills in the costs at a shot's end, by way of keys. */
static void key_through(const struct solver *solver, int index, const struct states *start, struct states *end)
{
    const struct vg_corridor *corridor = &solver->shots[index].corridor;
    struct states keyed = { start->low, start->count, solver->buffers[2] };
    double fixed = costs.keys + (is_sound(solver, index) ? costs.sound_shot : costs.any_shift) +
                   cost_of_mask(solver, corridor->uncured_window);
    for (int i = 0; i < start->count; i++)
        keyed.costs[i] = start->costs[i] + fixed + cost_of_end(solver, corridor, 0, (start->low + i) * solver->grid);

    double reach = vg_steps_to_percent((double)corridor->rate * (double)(corridor->count - 1));
    advance(solver, &keyed, (struct change_cost){ .slope = costs.change, .safe_low = -reach, .safe_high = reach }, end,
            solver->origins + solver->stages[index].end_from);

    for (int i = 0; i < end->count; i++)
        end->costs[i] += cost_of_end(solver, corridor, corridor->count - 1, (end->low + i) * solver->grid);
}

static bool may_be_keyed(const struct vg_shot_convergence *shot)
{
    return shot->freedom == VG_MAY_BE_KEYED && shot->corridor.count > 1 && shot->corridor.rate > 0;
}

static void cross_shot(const struct solver *solver, int index, const struct states *start, struct states *end)
{
    const struct vg_corridor *corridor = &solver->shots[index].corridor;
    bool has_keys = may_be_keyed(&solver->shots[index]), sound = is_sound(solver, index);
    if (has_keys)
        key_through(solver, index, start, end);

    double least = INFINITY;
    for (int i = 0; i < end->count; i++) {
        int state = end->low + i, shift = state * solver->grid;
        double holding = INFINITY;
        if (shift >= corridor->whole.safe.low && shift <= corridor->whole.safe.high)
            holding = start->costs[state - start->low] + cost_of_holding(solver, corridor, sound, shift);

        if (!has_keys || holding <= end->costs[i]) {
            end->costs[i] = holding;
            solver->origins[solver->stages[index].end_from + i] = HOLDS;
        }
        least = fmin(least, end->costs[i]);
    }

    /* Small totals keep their precision. */
    for (int i = 0; i < end->count; i++)
        end->costs[i] -= least;
}

static int size_of(struct vg_interval states)
{
    return states.high - states.low + 1;
}

/* Returns the best state at the end of the last shot. */
static int run_forward(const struct solver *solver)
{
    double no_cost = 0;
    struct states end = { 0, 1, &no_cost };

    for (int i = 0; i < solver->count; i++) {
        const struct stage *stage = &solver->stages[i];
        struct states start = { stage->start.low, size_of(stage->start), solver->buffers[0] };
        advance(solver, &end, cost_of_join(solver, i), &start, solver->origins + stage->start_from);

        end = (struct states){ stage->end.low, size_of(stage->end), solver->buffers[1] };
        cross_shot(solver, i, &start, &end);
    }

    int best = 0;
    for (int i = 1; i < end.count; i++)
        if (end.costs[i] < end.costs[best])
            best = i;
    return best;
}

static void trace_back(const struct solver *solver, int end_state)
{
    for (int i = solver->count - 1; i >= 0; i--) {
        const struct stage *stage = &solver->stages[i];
        int origin = solver->origins[stage->end_from + end_state];
        bool keyed = origin != HOLDS;
        int end = stage->end.low + end_state, start = keyed ? stage->start.low + origin : end;

        solver->shots[i].chosen = (struct vg_shift_ends){ start * solver->grid, end * solver->grid, keyed };
        end_state = solver->origins[stage->start_from + (start - stage->start.low)];
    }
}

/* The safe shifts at a frame of the corridor, in grid steps. Division rounds towards 0, which is inward. */
static struct vg_interval states_at(const struct vg_shot_convergence *shot, int64_t frame, int grid)
{
    struct vg_interval safe = may_be_keyed(shot) ? shot->corridor.frames[frame].safe : shot->corridor.whole.safe;
    if (shot->freedom == VG_MUST_BE_ZERO)
        return (struct vg_interval){ 0, 0 };
    return (struct vg_interval){ safe.low / grid, safe.high / grid };
}

/* Sets the stages' states for the solver's grid, and returns their number. */
static size_t lay_out_states(const struct solver *solver, int *most)
{
    size_t total = 0;
    *most = 1;

    for (int i = 0; i < solver->count; i++) {
        const struct vg_shot_convergence *shot = &solver->shots[i];
        struct stage *stage = &solver->stages[i];
        stage->start = states_at(shot, 0, solver->grid);
        stage->end = states_at(shot, shot->corridor.count - 1, solver->grid);

        stage->start_from = total;
        stage->end_from = total + size_of(stage->start);
        total = stage->end_from + size_of(stage->end);
        *most = vg_max(*most, vg_max(size_of(stage->start), size_of(stage->end)));
    }
    return total;
}

bool vg_choose_convergence(struct vg_shot_convergence *shots, int count, struct vg_convergence_limits limits)
{
    struct solver solver = { .shots = shots, .count = count, .grid = FINEST_GRID, .limits = limits };
    solver.stages = calloc(count + 1, sizeof *solver.stages);
    if (!solver.stages)
        return false;

    int most;
    size_t total;
    while ((total = lay_out_states(&solver, &most)) > MAX_STATES + 2 * (size_t)count)
        solver.grid *= 2;

    solver.origins = calloc(total + 1, sizeof *solver.origins);
    double *buffers = calloc(VG_COUNT(solver.buffers) * most, sizeof *buffers);
    bool ok = solver.origins && buffers;
    if (ok) {
        for (size_t i = 0; i < VG_COUNT(solver.buffers); i++)
            solver.buffers[i] = buffers + i * most;
        trace_back(&solver, run_forward(&solver));
    }

    free(buffers);
    free(solver.origins);
    free(solver.stages);
    return ok;
}
