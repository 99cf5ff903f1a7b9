#include "core/correct/solve/solve.h"

#include "core/correct/solve/align.h"
#include "core/correct/solve/bars.h"
#include "core/correct/solve/grades.h"
#include "core/correct/solve/keys.h"
#include "core/correct/solve/masks.h"
#include "core/judge/engine/detect.h"
#include "core/util/arithmetic.h"

/* A change to one shot can move its neighbours. After this many rounds all are allowed less, which bounds the time. */
enum { ROUNDS_PER_FREEDOM = 6 };

static const double NEARLY_ALL = 0.9;

struct shot_work {
    struct vg_corrections plan; /* of this shot alone */
    struct vg_grades aligned, corrected;
    struct vg_shift_ends judged; /* what `corrected` is for */
    bool is_judged;
};

struct solver {
    const struct vg_review *review;
    const struct vg_footage *footage;
    struct shot_work *shots;
    struct vg_grades *stored;                /* for each shot, as it is stored */
    struct vg_shot_convergence *convergence; /* for each shot */
    struct vg_shift_bounds *bounds;          /* for each frame */
    struct vg_record *scratch;               /* for the longest shot */
    struct vg_error *error;
};

static bool is_corrected(const struct vg_corrections *plan)
{
    for (int i = 0; i < plan->shots.count; i++)
        if (vg_shot_is_corrected(plan, &plan->shots.items[i]))
            return true;
    return false;
}

static void correct_shot(const struct solver *solver, int index)
{
    const struct vg_shot *shot = &solver->review->takes.items[index];
    vg_correct_records(&solver->shots[index].plan, solver->footage, solver->footage->first + shot->first, shot->count,
                       solver->scratch);
}

/* Reviews one shot alone, with its plan. Close `alone` whether or not this succeeds. */
static enum vg_status judge_shot(const struct solver *solver, int index, struct vg_review *alone,
                                 struct vg_grades *grades)
{
    const struct vg_shot *shot = &solver->review->takes.items[index];
    *alone = (struct vg_review){
        .records = solver->scratch,
        .first = solver->footage->first + shot->first,
        .count = shot->count,
        .editorial = solver->review->editorial,
        .profile = solver->review->profile,
        .viewing = solver->review->viewing,
    };
    alone->viewing.shift_percent = 0;

    correct_shot(solver, index);
    if (vg_review_open_take(alone, shot, solver->error) || vg_detect_findings(alone, NULL, solver->error))
        return solver->error->status;

    *grades = (struct vg_grades){ 0 };
    vg_grade_shots(alone, grades);
    return VG_OK;
}

static struct vg_mean_depths depths_at(const struct vg_record *record)
{
    return vg_record_is_measured(record) ? vg_mean_depths_of(record) : (struct vg_mean_depths){ NAN, NAN };
}

/* A lag turns sideways motion into disparity, which comes and goes with the motion. So a shot that is brought into sync
 * is shifted only if nearly all of its frames are outside the limits. */
static bool is_resynced_and_may_be_sound(const struct solver *solver, int index)
{
    const struct vg_review *review = solver->review;
    const struct vg_shot *shot = &review->takes.items[index];
    if (!vg_corrections_change_sync(&solver->shots[index].plan))
        return false;

    double too_near = 0, too_far = 0;
    for (const struct vg_record *record = review->records + shot->first;
         record < review->records + shot->first + shot->count; record++)
        if (vg_record_is_measured(record)) {
            too_near += vg_extreme_of(record, VG_NEAREST) < review->allowed.near;
            too_far += vg_extreme_of(record, VG_FARTHEST) > review->allowed.far;
        }
    return fmax(too_near, too_far) < NEARLY_ALL * (double)shot->scored;
}

static void find_corridor(const struct solver *solver, int index, const struct vg_review *review,
                          const struct vg_shot *shot)
{
    const struct shot_work *work = &solver->shots[index];
    struct vg_shot_convergence *convergence = &solver->convergence[index];
    const struct vg_shot *stored = &solver->review->takes.items[index];

    bool has_faults = vg_worst_grade(&work->aligned, VG_BY_CONVERGENCE) != VG_PASS || is_corrected(&work->plan);
    vg_corridor_find(&convergence->corridor, review, shot, has_faults, solver->bounds + stored->first);

    const struct vg_record *start = review->records + shot->first + convergence->corridor.first;
    convergence->start_depths = depths_at(start);
    convergence->end_depths = depths_at(start + convergence->corridor.count - 1);

    /* Keys would follow the errors of a poor match. */
    if (vg_confidence_is_low(shot->confidence) && convergence->freedom == VG_MAY_BE_KEYED)
        convergence->freedom = VG_MUST_HOLD;
    if (is_resynced_and_may_be_sound(solver, index))
        convergence->freedom = VG_MUST_BE_ZERO;

    if (stored->mixed_before || (index > 0 && stored[-1].mixed_after))
        convergence->join = VG_AFTER_TRANSITION;
    else if (vg_cut_before(solver->review, index, &(struct vg_cut){ 0 }))
        convergence->join = VG_AFTER_CUT;
}

/* Finds the corridor of a shot whose plan has no keys. */
static enum vg_status prepare_shot(const struct solver *solver, int index)
{
    struct shot_work *work = &solver->shots[index];
    work->is_judged = false;
    if (!is_corrected(&work->plan) && solver->review->viewing.shift_percent == 0) {
        work->aligned = solver->stored[index];
        find_corridor(solver, index, solver->review, &solver->review->takes.items[index]);
        return VG_OK;
    }

    struct vg_review alone;
    enum vg_status status = judge_shot(solver, index, &alone, &work->aligned);
    if (!status)
        find_corridor(solver, index, &alone, alone.takes.items);
    vg_review_close(&alone);
    return status;
}

/* For a review with a shift, whose own grades are not those of the footage as it is stored. */
static enum vg_status grade_as_stored(const struct solver *solver, int index)
{
    struct vg_review alone;
    enum vg_status status = judge_shot(solver, index, &alone, &solver->stored[index]);
    vg_review_close(&alone);
    return status;
}

static enum vg_status align_shot(const struct solver *solver, int index, const struct vg_pairing *pairings,
                                 struct vg_insets common_bars)
{
    const struct vg_review *review = solver->review;
    const struct vg_shot *shot = &review->takes.items[index];
    struct vg_corrections *plan = &solver->shots[index].plan;
    if (review->viewing.shift_percent != 0 && grade_as_stored(solver, index))
        return solver->error->status;
    if (!vg_align_shot(review, shot, pairings, solver->footage, solver->scratch, plan))
        return vg_fail_memory(solver->error);

    struct vg_insets bars = vg_shot_bars(review->records + shot->first, shot->count, common_bars);
    for (int part = 0; part < plan->shots.count; part++)
        plan->shots.items[part].bars = bars;
    return prepare_shot(solver, index);
}

static enum vg_status align_shots(const struct solver *solver)
{
    const struct vg_review *review = solver->review;
    struct vg_insets bars = vg_common_bars(review->records, review->count);
    vg_grade_shots(review, solver->stored);

    struct vg_pairing *pairings = calloc(review->count, sizeof *pairings);
    enum vg_status status = pairings && vg_find_pairings(review, pairings) ? VG_OK : vg_fail_memory(solver->error);
    for (int i = 0; !status && i < review->takes.count; i++)
        status = align_shot(solver, i, pairings, bars);

    free(pairings);
    return status;
}

/* Gives a shot the keys for its chosen ends. False when out of memory. */
static bool key_shot(const struct solver *solver, int index)
{
    struct shot_work *work = &solver->shots[index];
    struct vg_shot_curves curves = { 0 };
    bool ok = vg_shift_curve(&solver->convergence[index], &curves.shift) && vg_set_keys(&work->plan, &curves);

    if (ok && (is_corrected(&work->plan) || work->aligned.of[vg_finding_type_index("window-violation")])) {
        correct_shot(solver, index);
        for (int side = 0; ok && side < VG_SIDES; side++)
            ok = vg_mask_curve(solver->review, &solver->review->takes.items[index], solver->scratch, side,
                               &curves.masks[side]);
        ok = ok && vg_set_keys(&work->plan, &curves);
    }

    vg_shot_curves_free(&curves);
    return ok;
}

static enum vg_status finish_shot(const struct solver *solver, int index)
{
    struct shot_work *work = &solver->shots[index];
    struct vg_shift_ends chosen = solver->convergence[index].chosen;
    if (work->is_judged && chosen.start == work->judged.start && chosen.end == work->judged.end &&
        chosen.keyed == work->judged.keyed)
        return VG_OK;

    work->is_judged = true;
    work->judged = chosen;
    work->corrected = work->aligned;
    if (!key_shot(solver, index))
        return vg_fail_memory(solver->error);
    if (!is_corrected(&work->plan))
        return VG_OK;

    struct vg_review alone;
    enum vg_status status = judge_shot(solver, index, &alone, &work->corrected);
    vg_review_close(&alone);
    return status;
}

/* Takes the rig's corrections, or the gains, out of a shot's plan. False if it has none. */
static bool withdraw(struct vg_corrections *plan, enum vg_remedy remedy)
{
    bool had_any = false;

    for (struct vg_shot_correction *part = plan->shots.items; part < plan->shots.items + plan->shots.count; part++) {
        had_any |= remedy == VG_BY_RIG ? vg_shot_corrects_rig(part) : vg_shot_corrects_colour(part);
        for (int axis = 0; axis < VG_RIG_AXES && remedy == VG_BY_RIG; axis++)
            part->rig[axis] = 0;
        for (int channel = 0; channel < VG_CHANNELS && remedy == VG_BY_GAIN; channel++)
            part->gain[channel] = 1;
    }
    return had_any;
}

/* If a shot has been made worse, allows it less and sets `*again`. A lag hides the rig's and the colour's findings,
 * and a swap those of depth, so the shift is held to what the aligned shot has. */
static enum vg_status guard_shot(const struct solver *solver, int index, bool *again)
{
    struct shot_work *work = &solver->shots[index];
    struct vg_shot_convergence *convergence = &solver->convergence[index];
    if (vg_grades_are_worse(&work->corrected, &work->aligned, VG_BY_CONVERGENCE) &&
        convergence->freedom != VG_MUST_BE_ZERO) {
        convergence->freedom = convergence->chosen.keyed ? VG_MUST_HOLD : VG_MUST_BE_ZERO;
        *again = true;
        return VG_OK;
    }
    if (vg_worst_grade(&solver->stored[index], VG_BY_SYNC) != VG_PASS || vg_corrections_change_sync(&work->plan))
        return VG_OK;

    bool rig_harms = vg_worst_grade(&work->corrected, VG_BY_RIG) > vg_worst_grade(&solver->stored[index], VG_BY_RIG) ||
                     vg_overall_grade(&work->corrected) > vg_overall_grade(&solver->stored[index]);
    bool gain_harms = vg_grades_are_worse(&work->corrected, &solver->stored[index], VG_BY_GAIN);
    if (!(gain_harms && withdraw(&work->plan, VG_BY_GAIN)) && !(rig_harms && withdraw(&work->plan, VG_BY_RIG)))
        return VG_OK;

    *again = true;
    if (!vg_set_keys(&work->plan, &(struct vg_shot_curves){ 0 }))
        return vg_fail_memory(solver->error);
    return prepare_shot(solver, index);
}

static struct vg_convergence_limits limits_of(const struct vg_review *review)
{
    return (struct vg_convergence_limits){
        .jump = vg_record_bounds(review, vg_finding_type_index("depth-jump")).warn,
        .window = vg_record_bounds(review, vg_finding_type_index("window-violation")).warn,
    };
}

static enum vg_status converge(const struct solver *solver)
{
    int count = solver->review->takes.count;
    bool again = true;

    for (int i = 0; i < solver->review->findings.count; i++) {
        const struct vg_finding *finding = &solver->review->findings.items[i];
        if (finding->waiver && vg_finding_is_at_cut(finding))
            solver->convergence[finding->first_take].jump_is_waived = true;
    }

    for (int round = 0; again; round++) {
        for (int i = 0; i < count; i++)
            solver->convergence[i].freedom =
                vg_clamp(round / ROUNDS_PER_FREEDOM, solver->convergence[i].freedom, VG_MUST_BE_ZERO);
        if (!vg_choose_convergence(solver->convergence, count, limits_of(solver->review)))
            return vg_fail_memory(solver->error);

        again = false;
        for (int i = 0; i < count; i++)
            if (finish_shot(solver, i) || guard_shot(solver, i, &again))
                return solver->error->status;
    }
    return VG_OK;
}

static void merge_outcome(struct vg_shot_outcome *shot, const struct vg_shot_outcome *take)
{
    for (int type = 0; type < vg_finding_type_count; type++)
        shot->remains[type] |= take->remains[type];
    shot->jump_remains |= take->jump_remains;
}

/* False when out of memory. */
static bool collect(const struct solver *solver, struct vg_solution *solution)
{
    double jump_limit = limits_of(solver->review).jump;

    for (int i = 0; i < solver->review->takes.count; i++) {
        const struct vg_shot_convergence *shot = &solver->convergence[i];
        struct vg_shot_outcome *outcome = &solution->take_outcomes[i];
        for (int type = 0; type < vg_finding_type_count; type++)
            outcome->remains[type] = solver->shots[i].corrected.of[type] != VG_PASS;
        outcome->jump_remains =
            shot->join == VG_AFTER_CUT && !shot->jump_is_waived &&
            vg_jump_percent(shot, vg_steps_to_percent(shot->chosen.start - shot[-1].chosen.end)) >= jump_limit;
        merge_outcome(&solution->outcomes[vg_review_shot_at(solver->review, solver->review->takes.items[i].first)],
                      outcome);

        if (!vg_corrections_append(&solution->plan, &solver->shots[i].plan))
            return false;
    }
    return true;
}

enum vg_status vg_solve_corrections(const struct vg_review *review, const struct vg_footage *footage,
                                    struct vg_solution *solution, struct vg_error *error)
{
    *solution = (struct vg_solution){ 0 };
    int count = review->takes.count;
    if (!count)
        return VG_OK;

    int64_t longest = 1;
    for (int i = 0; i < count; i++)
        if (review->takes.items[i].count > longest)
            longest = review->takes.items[i].count;

    solution->outcomes = calloc((size_t)review->shots.count + count, sizeof *solution->outcomes);
    solution->take_outcomes = solution->outcomes ? solution->outcomes + review->shots.count : NULL;
    struct solver solver = {
        .review = review,
        .footage = footage,
        .shots = calloc(count, sizeof *solver.shots),
        .stored = calloc(count, sizeof *solver.stored),
        .convergence = calloc(count, sizeof *solver.convergence),
        .bounds = calloc(review->count, sizeof *solver.bounds),
        .scratch = calloc(longest, sizeof *solver.scratch),
        .error = error,
    };

    bool allocated =
        solution->outcomes && solver.shots && solver.stored && solver.convergence && solver.bounds && solver.scratch;
    bool failed = (!allocated && vg_fail_memory(error)) || align_shots(&solver) || converge(&solver) ||
                  (!collect(&solver, solution) && vg_fail_memory(error));

    for (int i = 0; solver.shots && i < count; i++)
        vg_corrections_free(&solver.shots[i].plan);
    free(solver.shots);
    free(solver.stored);
    free(solver.convergence);
    free(solver.bounds);
    free(solver.scratch);
    return failed ? error->status : VG_OK;
}

void vg_solution_free(struct vg_solution *solution)
{
    vg_corrections_free(&solution->plan);
    free(solution->outcomes);
    solution->outcomes = solution->take_outcomes = NULL;
}
