#include "api/report/json/advice.h"

#include "api/json/json.h"
#include "api/report/json/shift_text.h"
#include "core/judge/findings/shared/depth_limit.h"
#include "core/judge/shift.h"
#include "core/judge/wording.h"

/* Between these scales, the baseline is not worth changing. */
static const double MIN_RIGHT_SCALE = 0.98, MAX_RIGHT_SCALE = 1.1;
/* Nearer than this, a centimetre of convergence is a large part of the margin, so millimetres are given. */
static const double CLOSE_UP_M = 3;
/* A spatial file stores its disparity adjustment in ten-thousandths of the width. */
static const double ADJUSTMENT_STEP_PERCENT = 0.01;

static const struct {
    const char *name, *words; /* in JSON, and after the distance in a sentence */
} distance_bases[] = {
    [VG_FROM_CONVERGENCE] = { "present-convergence", " m from the rig" },
    [VG_FAR_AT_INFINITY] = { "far-at-infinity", " m from the rig, if the farthest point is at infinity" },
    [VG_CAMERAS_PARALLEL] = { "cameras-parallel", " m from the rig, if the cameras are now parallel" },
};

static const char *const withheld_codes[] = {
    [VG_WITHHELD_INVALID_DEPTH] = "invalid-depth",
    [VG_WITHHELD_LOW_CONFIDENCE] = "low-confidence",
};

/* Whether the baseline is about as advised, and the nearest point keeps its margin once the farthest is on target. */
static bool baseline_is_right(const struct vg_review *review, const struct vg_rig_advice *rig, double range)
{
    return rig->baseline_scale >= MIN_RIGHT_SCALE && rig->baseline_scale <= MAX_RIGHT_SCALE &&
           rig->target.far - range >= review->allowed.near + vg_advice_margin(review->allowed);
}

static json_t *baseline_text(const struct vg_review *review, const struct vg_rig_advice *rig, double range,
                             const char *subject, bool is_cured)
{
    double scale = rig->baseline_scale;
    if (isnan(range))
        return json_null();
    if (isnan(scale))
        return json_string("There is no depth here to set a baseline by.");

    struct vg_phrase lead = vg_phrase("%s uses %.0f %% of the allowed range", subject,
                                      100 * range / (review->allowed.far - review->allowed.near));
    if (baseline_is_right(review, rig, range))
        return json_sprintf("%s: the baseline is right.", lead.text);

    struct vg_phrase mm = vg_phrase_if_known(" (", rig->setup.baseline_mm, 1, " mm)");
    struct vg_phrase lens =
        vg_phrase_if_known(", or keep it and change to ", rig->setup.focal_length_mm, 1, " mm lenses");
    if (scale < 1 && is_cured)
        return json_sprintf("%s. The corrections keep it within the limits. For more room when shooting it again, "
                            "reduce the baseline to %g %% of what it is%s%s.",
                            lead.text, vg_round_down(100 * scale), mm.text, lens.text);
    if (scale < 1)
        return json_sprintf("%s. Reduce the baseline to %g %% of what it is%s%s.", lead.text,
                            vg_round_down(100 * scale), mm.text, lens.text);
    return json_sprintf("%s, so there is room for more. The baseline could be %g times what it is%s%s.", lead.text,
                        vg_round_down(scale), mm.text, lens.text);
}

/* A longer baseline would make the world look small, so it is never advised. */
static json_t *headset_text(const struct vg_review *review, const struct vg_rig_advice *rig,
                            struct vg_depth_range depth)
{
    if (isnan(depth.near))
        return json_null();

    struct vg_phrase distance = vg_distance_advice(review, depth);
    if (!(rig->baseline_scale < MIN_RIGHT_SCALE))
        return json_string(distance.text);
    return json_sprintf("%s To leave the scene as it is, reduce the baseline to %g %% of what it is%s.", distance.text,
                        vg_round_down(100 * rig->baseline_scale),
                        vg_phrase_if_known(" (", rig->setup.baseline_mm, 1, " mm)").text);
}

static json_t *convergence_text(const struct vg_review *review, const struct vg_rig_advice *rig)
{
    if (isnan(rig->baseline_scale) || vg_is_headset(&review->viewing))
        return json_null();

    double distance_m = rig->setup.convergence_m;
    struct vg_phrase distance =
        vg_phrase_if_known(": ", distance_m, distance_m < CLOSE_UP_M ? 3 : 2, distance_bases[rig->basis].words);
    return json_sprintf("With that baseline, converge so that the farthest point sits at %+.2f %% of the width%s.",
                        rig->target.far, distance.text);
}

/* `is_cured` if the plan of corrections keeps this depth within the limits. */
static json_t *rig_json(const struct vg_review *review, struct vg_depth_range depth, const char *subject, bool is_cured)
{
    struct vg_rig_advice rig = vg_review_rig_advice(review, depth);
    double range = depth.far - depth.near;
    json_t *text = vg_is_headset(&review->viewing) ? headset_text(review, &rig, depth)
                                                   : baseline_text(review, &rig, range, subject, is_cured);

    /* clang-format off */
    return json_pack("{so so so so so so so ss? so s{so so}}",
        "range_used", vg_json_number(range / (review->allowed.far - review->allowed.near), 3),
        "baseline_scale", vg_json_number(rig.baseline_scale, 3),
        "baseline_mm", vg_json_number(rig.setup.baseline_mm, 2),
        "near_target_percent", vg_json_number(rig.target.near, 3),
        "far_target_percent", vg_json_number(rig.target.far, 3),
        "converge_on_percent", vg_json_number(rig.converge_on_percent, 3),
        "convergence_distance_m", vg_json_number(rig.setup.convergence_m, 3),
        "convergence_basis", isnan(rig.setup.convergence_m) ? NULL : distance_bases[rig.basis].name,
        "focal_length_mm", vg_json_number(rig.setup.focal_length_mm, 1),
        "text",
            "rig", text,
            "convergence", convergence_text(review, &rig));
    /* clang-format on */
}

json_t *vg_json_rig_advice(const struct vg_review *review, struct vg_depth_range depth, const char *subject)
{
    return rig_json(review, depth, subject, false);
}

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
    return vg_json_join(vg_json_rig_advice(review, (struct vg_depth_range){ NAN, NAN }, ""), rest);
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
    json_t *advice = rig_json(review, deepest->depth, subject_of(assessment, basis).text, is_cured);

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
