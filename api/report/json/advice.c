#include "api/report/json/advice.h"

#include "api/json/json.h"
#include "api/report/json/rig_advice.h"
#include "api/report/json/shift_text.h"
#include "core/judge/advice/shift.h"
#include "core/judge/findings/shared/depth_limit.h"
#include "core/judge/wording.h"

/* A spatial file stores its disparity adjustment in ten-thousandths of the width. */
static const double ADJUSTMENT_STEP_PERCENT = 0.01;

static const char *const withheld_codes[] = {
    [VG_WITHHELD_INVALID_DEPTH] = "invalid-depth",
    [VG_WITHHELD_LOW_CONFIDENCE] = "low-confidence",
};

/* With the margin. */
static bool fits_after_shift(const struct vg_review *review, const struct vg_advice_basis *basis)
{
    struct vg_shift_range fitting = vg_fitting_shifts(basis->depth, review->allowed);
    return basis->shift_percent >= fitting.min && basis->shift_percent <= fitting.max;
}

/* Rounded down to a centimetre, so that the printed width is safe. NAN for a headset. */
static double widest_screen_m(const struct vg_review *review, const struct vg_advice_basis *basis)
{
    if (vg_is_headset(&review->viewing))
        return NAN;

    double far_percent = vg_shifted(&review->viewing, basis->depth.far);
    return floor(100 * vg_widest_screen_m(far_percent, review->viewing.eyes_m)) / 100;
}

static json_t *screen_text(double widest_m)
{
    if (isnan(widest_m))
        return json_null();
    if (isinf(widest_m))
        return json_string("Nothing is behind the screen, so no screen is wide enough to make it diverge.");
    return json_sprintf("Nothing diverges on a screen up to %.2f m wide.", widest_m);
}

/* A file has one adjustment, which acts on a flat screen alone. So it is advised for the whole clip, as it is stored.
 */
static json_t *add_adjustment(json_t *advice, const struct vg_assessment *assessment,
                              const struct vg_advice_basis *basis)
{
    const struct vg_review *review = &assessment->review;
    double present = vg_json_get_number(vg_result_input(assessment->result), "disparity_adjustment_percent", NAN);
    if (isnan(present) || !basis->is_clip || vg_is_headset(&review->viewing) || review->viewing.corrected)
        return advice;

    double best = vg_best_adjustment(basis->depth, review->allowed, basis->shift_percent, present);
    bool fits = best + basis->depth.near >= review->allowed.near && best + basis->depth.far <= review->allowed.far;
    struct vg_phrase step = vg_phrase("Keep the file's disparity adjustment of %+.2f %%.", present);
    if (fabs(best - present) >= ADJUSTMENT_STEP_PERCENT / 2)
        step = vg_phrase("For this screen, write a disparity adjustment of %+.2f %% (%.0f ten-thousandths) into the "
                         "file, in place of %+.2f %%.",
                         best, best / ADJUSTMENT_STEP_PERCENT, present);

    json_t *text = json_sprintf("%s%s", step.text, fits ? "" : " No one value puts all the depth within the limits.");
    if (json_object_set_new(json_object_get(advice, "text"), "adjustment", text)) {
        json_decref(advice);
        return NULL;
    }
    return vg_json_join(advice, json_pack("{so}", "disparity_adjustment_percent", vg_json_number(best, 2)));
}

static struct vg_phrase withheld_sentence(const struct vg_advice_basis *basis)
{
    if (basis->withheld == VG_WITHHELD_LOW_CONFIDENCE)
        return vg_phrase(
            " Too little of the picture is matched (confidence %.2f) to advise a shift, a baseline or a screen, "
            "so the corrections are rough.",
            basis->confidence);
    if (basis->withheld == VG_WITHHELD_INVALID_DEPTH)
        return vg_phrase(" No shift, baseline or screen is advised from the depth as it stands.");
    if (basis->shots_left_out)
        return vg_phrase(" This advice leaves out %d %s whose depth cannot be relied on.", basis->shots_left_out,
                         basis->shots_left_out == 1 ? "shot" : "shots");
    return (struct vg_phrase){ "" };
}

static json_t *caution_text(const struct vg_advice_basis *basis)
{
    struct vg_phrase withheld = withheld_sentence(basis);

    if (basis->fix_first)
        return json_sprintf("%s first, as that changes the depth, and measure again before changing the baseline.%s",
                            basis->fix_first->prerequisite, withheld.text);
    return *withheld.text ? json_string(withheld.text + 1) : json_null();
}

static struct vg_phrase subject_of(const struct vg_assessment *assessment, const struct vg_advice_basis *basis)
{
    if (basis->shot_count > 1 && !assessment->partial)
        return vg_phrase("%s, the deepest,", vg_shot_label(&assessment->review, basis->deepest_shot).text);
    return vg_phrase("The depth");
}

/* The same members as any advice, with null for every figure that rests on the depth. */
static json_t *withheld_json(const struct vg_review *review, const struct vg_advice_basis *basis)
{
    /* clang-format off */
    json_t *rest = json_pack("{sn sn sn sn sn sn sb sn ss s{so sn sn sn sn}}",
        "shot", "shot_name", "shift_percent", "shift_px", "score_after_shift", "score_after_shot_shifts",
        "fits_after_shift", false,
        "widest_screen_m",
        "withheld", withheld_codes[basis->withheld],
        "text", "caution", caution_text(basis), "rig", "convergence", "shift", "screen");
    /* clang-format on */
    return vg_json_join(vg_json_rig_advice(review, (struct vg_depth_range){ NAN, NAN }, "", false), rest);
}

json_t *vg_json_advice(const struct vg_assessment *assessment, const struct vg_advice_basis *basis)
{
    const struct vg_review *review = &assessment->review;
    if (!basis->measured)
        return json_null();
    if (basis->withheld)
        return withheld_json(review, basis);

    double widest_m = widest_screen_m(review, basis);
    double shift_deg = vg_disparity_deg(&review->viewing, basis->shift_percent);

    const struct vg_shot *deepest = &review->shots.items[basis->deepest_shot];
    const struct vg_shot_outcome *outcomes = assessment->solution.outcomes;
    bool is_cured = outcomes && vg_exceeds_depth_limits(deepest->has_type) &&
                    !vg_exceeds_depth_limits(outcomes[basis->deepest_shot].remains);
    json_t *advice = vg_json_rig_advice(review, deepest->depth, subject_of(assessment, basis).text, is_cured);

    /* The rig's sentences move in among the others, which come last. */
    /* clang-format off */
    json_t *text = json_pack("{so sO sO so so}",
        "caution", caution_text(basis),
        "rig", json_object_get(json_object_get(advice, "text"), "rig"),
        "convergence", json_object_get(json_object_get(advice, "text"), "convergence"),
        "shift", json_string(vg_shift_text(assessment, basis->first_shot, basis->shot_count).text),
        "screen", screen_text(widest_m));
    json_object_del(advice, "text");

    advice = vg_json_join(advice, json_pack("{so so so so* so so so sb so sn so}",
        "shot", vg_assessment_shot_number(assessment, basis->deepest_shot),
        "shot_name", vg_assessment_shot_name(assessment, basis->deepest_shot),
        "shift_percent", vg_json_number(basis->shift_percent, 2),
        "shift_deg", vg_is_headset(&review->viewing) ? vg_json_number(shift_deg, 2) : NULL,
        "shift_px", vg_json_number(vg_review_pixels(review, basis->shift_percent), 1),
        "score_after_shift", vg_json_number(basis->score_after_shift, 2),
        "score_after_shot_shifts", vg_json_number(basis->score_after_shot_shifts, 2),
        "fits_after_shift", fits_after_shift(review, basis),
        "widest_screen_m", vg_json_number(widest_m, 2),
        "withheld",
        "text", text));
    /* clang-format on */
    return add_adjustment(advice, assessment, basis);
}
