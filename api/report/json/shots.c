#include "api/report/json/shots.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/json/advice.h"
#include "core/judge/advice/shift.h"
#include "core/judge/findings/shared/eye_order.h"
#include "core/util/arithmetic.h"

struct pass {
    const struct vg_assessment *assessment;
    const struct vg_review *review;
    struct vg_totals *totals;
    struct vg_area_histogram shot_histogram, clip_histogram;
    int quota[VG_FAIL + 1]; /* how many more shots of each grade are listed */
    vg_shot_visitor *visit; /* if there is one, it is shown every shot, and none is listed */
    void *context;
};

static void set_quotas(struct pass *pass)
{
    for (int i = 0; i < pass->review->shots.count; i++)
        pass->quota[pass->review->shots.items[i].grade]++;

    for (int grade = VG_FAIL, left = VG_MAX_LISTED_SHOTS; grade >= VG_PASS; grade--) {
        pass->quota[grade] = vg_min(pass->quota[grade], left);
        left -= pass->quota[grade];
    }
}

static struct vg_summary summarise(const struct pass *pass, int64_t first, int64_t count)
{
    vg_totals_reset(pass->totals);
    for (int64_t i = first; i < first + count; i++)
        vg_totals_add(pass->totals, &pass->review->records[i]);

    struct vg_summary summary = vg_totals_summary(pass->totals);
    summary.lowest_frame += pass->assessment->first + first;
    return summary;
}

/* Fills in the best shift and the scores for the summary's frames, which begin at `first`. */
static void advise_shift(const struct vg_review *review, struct vg_area_histogram *histogram, int64_t first,
                         const struct vg_summary *summary, struct vg_advice_basis *basis)
{
    basis->shift_percent = vg_best_shift(histogram, basis->depth, review);
    basis->score_after_shift =
        vg_scores_with_shift(review->records + first, summary->frames, review->viewing, basis->shift_percent) /
        (double)summary->scored;
}

/* Of two types, either of which may be NULL, the one whose prerequisite comes first; NULL if neither has one. */
static const struct vg_finding_type *more_urgent(const struct vg_finding_type *first,
                                                 const struct vg_finding_type *other)
{
    if (other && other->prerequisite && (!first || other->prerequisite_priority > first->prerequisite_priority))
        return other;
    return first;
}

static enum vg_withheld withheld_from(const struct vg_shot *shot)
{
    if (isnan(shot->depth.near))
        return VG_WITHHELD_INVALID_DEPTH;
    return vg_confidence_is_low(shot->confidence) ? VG_WITHHELD_LOW_CONFIDENCE : VG_NOT_WITHHELD;
}

static struct vg_advice_basis advise_shot(struct pass *pass, int index, const struct vg_summary *summary)
{
    const struct vg_shot *shot = &pass->review->shots.items[index];
    struct vg_advice_basis basis = {
        .first_shot = index,
        .shot_count = 1,
        .measured = shot->scored > 0,
        .withheld = withheld_from(shot),
        .confidence = shot->confidence,
        .deepest_shot = index,
        .depth = shot->depth,
        .score_after_shift = summary->score,
    };
    for (int type = 0; type < vg_finding_type_count; type++)
        if (shot->has_type[type])
            basis.fix_first = more_urgent(basis.fix_first, vg_finding_types[type]);

    if (!basis.withheld) {
        vg_area_histogram_add(&pass->shot_histogram, pass->review, shot->first, shot->count);
        vg_area_histogram_merge(&pass->clip_histogram, &pass->shot_histogram);
        advise_shift(pass->review, &pass->shot_histogram, shot->first, summary, &basis);
    }
    basis.score_after_shot_shifts = basis.score_after_shift;
    return basis;
}

/* A headset's cameras are parallel, so their baseline must hold all from the nearest point to infinity. */
static double depth_of(const struct vg_review *review, int shot)
{
    struct vg_depth_range depth = review->shots.items[shot].depth;
    double far = vg_is_headset(&review->viewing) ? fmax(depth.far, 0) : depth.far;
    return far - depth.near;
}

/* The clip's advice is withheld, for its first shot's reason, until a shot is added whose own is not. */
static void add_to_clip(const struct vg_review *review, const struct vg_advice_basis *shot, int64_t scored,
                        struct vg_advice_basis *clip)
{
    if (!clip->measured) {
        clip->measured = true;
        clip->withheld = shot->withheld;
        clip->confidence = shot->confidence;
    }
    clip->fix_first = more_urgent(clip->fix_first, shot->fix_first);
    clip->score_after_shot_shifts += shot->score_after_shift * (double)scored / (double)review->scored;

    if (shot->withheld) {
        clip->shots_left_out++;
        return;
    }

    clip->withheld = VG_NOT_WITHHELD;
    if (clip->deepest_shot < 0 || depth_of(review, shot->deepest_shot) > depth_of(review, clip->deepest_shot))
        clip->deepest_shot = shot->deepest_shot;
    clip->depth.near = fmin(clip->depth.near, shot->depth.near);
    clip->depth.far = fmax(clip->depth.far, shot->depth.far);
}

/* The rig fitted from all of the shot's frames, with their spread about it. */
static json_t *rig_json(const struct vg_review *review, const struct vg_shot *shot)
{
    if (!shot->scored)
        return json_null();

    const struct vg_record *records = review->records + shot->first;
    double values[VG_RIG_AXES], spreads[VG_RIG_AXES];
    for (int axis = 0; axis < VG_RIG_AXES; axis++) {
        struct vg_rig_estimate estimate = vg_rig_estimate_of(records, shot->count, axis);
        values[axis] = estimate.value;
        spreads[axis] = estimate.spread;
    }

    while (!vg_record_is_measured(records))
        records++;
    return vg_json_join(vg_json_rig(values, records, &review->viewing),
                        json_pack("{so}", "spread", vg_json_rig(spreads, records, &review->viewing)));
}

static const char *eye_order_of(const struct vg_review *review, const struct vg_shot *shot)
{
    if (shot->has_type[vg_finding_type_index("swapped-eyes")])
        return "swapped";
    return vg_eye_order_is_confirmed(review->records + shot->first, shot->count) ? "confirmed" : "unconfirmed";
}

static json_t *shot_json(const struct vg_assessment *assessment, int index, const struct vg_summary *summary,
                         const struct vg_advice_basis *basis)
{
    const struct vg_shot *shot = &assessment->review.shots.items[index];
    json_t *types = json_array();
    for (int type = 0; type < vg_finding_type_count; type++)
        if (shot->has_type[type])
            types = vg_json_push(types, json_string(vg_finding_types[type]->name));

    /* clang-format off */
    json_t *json = vg_json_join(vg_assessment_shot(assessment, index), json_pack("{ss? so}",
        "verdict", shot->scored || shot->grade != VG_PASS ? vg_grade_name(shot->grade) : NULL,
        "finding_types", types));
    /* clang-format on */
    json = vg_json_join(json, vg_json_summary(summary, &assessment->review.viewing));
    json = vg_json_join(json, json_pack("{so}", "rig", rig_json(&assessment->review, shot)));
    json = vg_json_join(json, json_pack("{ss}", "eye_order", eye_order_of(&assessment->review, shot)));
    return vg_json_join(json, json_pack("{so}", "advice", vg_json_advice(assessment, basis)));
}

static json_t *run(struct pass *pass)
{
    const struct vg_review *review = pass->review;
    struct vg_advice_basis clip = {
        .is_clip = true, .deepest_shot = -1, .shot_count = review->shots.count, .depth = { NAN, NAN }
    };
    json_t *shots = json_array();
    if (!pass->assessment->partial)
        set_quotas(pass);

    for (int i = 0; i < review->shots.count; i++) {
        const struct vg_shot *shot = &review->shots.items[i];
        struct vg_summary summary = summarise(pass, shot->first, shot->count);
        vg_summary_omit_mixed_frames(&summary, review, i, 1);

        struct vg_advice_basis basis = advise_shot(pass, i, &summary);

        if (shot->scored)
            add_to_clip(review, &basis, shot->scored, &clip);
        if (pass->visit && !pass->visit(shot_json(pass->assessment, i, &summary, &basis), pass->context)) {
            json_decref(shots);
            return NULL;
        }
        if (!pass->visit && pass->quota[shot->grade]-- > 0)
            shots = vg_json_push(shots, shot_json(pass->assessment, i, &summary, &basis));
    }

    struct vg_summary summary = summarise(pass, 0, review->count);
    vg_summary_omit_mixed_frames(&summary, review, 0, review->shots.count);

    if (clip.measured && !clip.withheld)
        advise_shift(review, &pass->clip_histogram, 0, &summary, &clip);

    /* clang-format off */
    json_t *json = json_pack("{so so so}",
        "summary", vg_json_summary(&summary, &review->viewing),
        "advice", vg_json_advice(pass->assessment, &clip),
        "shots", shots);
    /* clang-format on */
    if (pass->assessment->partial)
        json_object_del(json, "shots");
    return json;
}

static json_t *run_pass(const struct vg_assessment *assessment, vg_shot_visitor *visit, void *context)
{
    /* The histograms are too large for the stack. */
    struct pass *pass = calloc(1, sizeof *pass);
    if (!pass)
        return NULL;

    pass->assessment = assessment;
    pass->review = &assessment->review;
    pass->visit = visit;
    pass->context = context;
    pass->totals = vg_totals_new(&assessment->review.viewing);
    json_t *json = pass->totals ? run(pass) : NULL;

    free(pass->totals);
    free(pass);
    return json;
}

json_t *vg_json_shots_and_advice(const struct vg_assessment *assessment)
{
    return run_pass(assessment, NULL, NULL);
}

bool vg_visit_shots(const struct vg_assessment *assessment, vg_shot_visitor *visit, void *context)
{
    json_t *clip = run_pass(assessment, visit, context);
    bool ok = clip != NULL;

    json_decref(clip);
    return ok;
}
