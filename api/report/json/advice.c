#include "api/report/json/advice.h"

#include "api/json/json.h"
#include "core/judge/shift.h"

/* Between these scales, the baseline is not worth changing. */
static const double MIN_RIGHT_SCALE = 0.98, MAX_RIGHT_SCALE = 1.1;
/* Nearer than this, a centimetre of convergence is a large part of the margin, so millimetres are given. */
static const double CLOSE_UP_M = 3;
/* A smaller gain in score is not worth a shift. */
static const double MIN_SCORE_GAIN = 0.5;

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
                             const char *subject)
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
    if (scale < 1)
        return json_sprintf("%s. Reduce the baseline to %g %% of what it is%s%s.", lead.text,
                            vg_round_down(100 * scale), mm.text, lens.text);
    return json_sprintf("%s, so there is room for more. The baseline could be %g times what it is%s%s.", lead.text,
                        vg_round_down(scale), mm.text, lens.text);
}

static json_t *convergence_text(const struct vg_review *review, const struct vg_rig_advice *rig)
{
    if (isnan(rig->baseline_scale))
        return json_null();

    double distance_m = rig->setup.convergence_m;
    struct vg_phrase distance =
        vg_phrase_if_known(": ", distance_m, distance_m < CLOSE_UP_M ? 3 : 2, distance_bases[rig->basis].words);
    return json_sprintf("With that baseline, converge so that the farthest point sits at %+.2f %s%s.", rig->target.far,
                        vg_display_of(&review->viewing)->disparity_words, distance.text);
}

json_t *vg_json_rig_advice(const struct vg_review *review, struct vg_depth_range depth, const char *subject)
{
    struct vg_rig_advice rig = vg_advise_rig(depth, review->allowed, &review->rig_setup);
    double range = depth.far - depth.near;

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
            "rig", baseline_text(review, &rig, range, subject),
            "convergence", convergence_text(review, &rig));
    /* clang-format on */
}

/* With the margin. */
static bool fits_after_shift(const struct vg_review *review, const struct vg_advice_basis *basis)
{
    struct vg_shift_range fitting = vg_fitting_shifts(basis->depth, review->allowed);
    return basis->shift_percent >= fitting.min && basis->shift_percent <= fitting.max;
}

/* With or without the margin. */
static bool is_within_limits(const struct vg_review *review, struct vg_depth_range depth, double shift_percent)
{
    return depth.near + shift_percent > review->allowed.near && depth.far + shift_percent < review->allowed.far;
}

static const char *outcome_of_shift(const struct vg_review *review, const struct vg_advice_basis *basis)
{
    if (fits_after_shift(review, basis))
        return "Everything is then within the limits.";
    if (is_within_limits(review, basis->depth, basis->shift_percent))
        return "It is then within the limits, but too close to them to be sure of passing again.";
    if (basis->depth.far + basis->shift_percent >= review->limits.divergence_percent)
        return "Part of it still diverges.";
    return "Part of it is still outside the limits.";
}

static struct vg_phrase one_shift_text(const struct vg_review *review, const struct vg_advice_basis *basis)
{
    double shift = basis->shift_percent;
    bool fits = fits_after_shift(review, basis), planned = review->viewing.shift_percent != 0;

    if (fits && shift == 0)
        return vg_phrase("It is within the limits as shot, and needs no shift.");
    if (is_within_limits(review, basis->depth, 0) && !fits)
        return vg_phrase("It is within the limits as shot, but only just, and no shift leaves a safe margin.");
    if (is_within_limits(review, basis->depth, 0))
        return vg_phrase("It is within the limits as shot, but only just. A shift %s by %.2f %s leaves a safe margin.",
                         shift > 0 ? "back" : "forward", fabs(shift), vg_display_of(&review->viewing)->disparity_words);
    if (!is_within_limits(review, basis->depth, shift) && !planned &&
        basis->score_after_shift < basis->score + MIN_SCORE_GAIN)
        return vg_phrase("No single shift brings it within the limits, or scores much better.");
    if (shift == 0)
        return vg_phrase("It scores best with no shift: %.1f.", basis->score_after_shift);

    const char *eye_moves = shift > 0 ? " (the right eye to the right by " : " (the right eye to the left by ";
    struct vg_phrase action =
        vg_phrase("Shift the picture %s by %.2f %s%s", shift > 0 ? "back" : "forward", fabs(shift),
                  vg_display_of(&review->viewing)->disparity_words,
                  vg_phrase_if_known(eye_moves, fabs(vg_review_pixels(review, shift)), 0, " px)").text);
    return vg_phrase("%s%s, for a score of %.1f against %.1f now. %s", action.text,
                     planned ? " in place of the planned shift" : "", basis->score_after_shift, basis->score,
                     outcome_of_shift(review, basis));
}

static json_t *shift_text(const struct vg_review *review, const struct vg_advice_basis *basis)
{
    if (basis->score_after_shot_shifts > basis->score_after_shift + MIN_SCORE_GAIN)
        return json_sprintf("%s Shifting each shot on its own reaches %.1f.", one_shift_text(review, basis).text,
                            basis->score_after_shot_shifts);
    return json_string(one_shift_text(review, basis).text);
}

static json_t *screen_text(double widest_m)
{
    if (isinf(widest_m))
        return json_string("Nothing is behind the screen, so no screen is wide enough to make it diverge.");
    return json_sprintf("Nothing diverges on a screen up to %.2f m wide.", widest_m);
}

static struct vg_phrase withheld_sentence(const struct vg_advice_basis *basis)
{
    if (basis->withheld == VG_WITHHELD_LOW_CONFIDENCE)
        return vg_phrase(" Too little of the picture is matched (confidence %.2f) to advise a shift, a baseline or a "
                         "screen.",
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
        return json_sprintf("%s first and measure again, as that changes the depth.%s", basis->fix_first->prerequisite,
                            withheld.text);
    return *withheld.text ? json_string(withheld.text + 1) : json_null();
}

static struct vg_phrase subject_of(const struct vg_assessment *assessment, const struct vg_advice_basis *basis)
{
    if (basis->several_shots && !assessment->partial)
        return vg_phrase("Shot %d, the deepest,", basis->deepest_shot + 1);
    return vg_phrase("The depth");
}

/* The same members as any advice, with null for every figure that rests on the depth. */
static json_t *withheld_json(const struct vg_review *review, const struct vg_advice_basis *basis)
{
    /* clang-format off */
    json_t *rest = json_pack("{sn sn sn sn sn sb sn ss s{so sn sn sn sn}}",
        "shot", "shift_percent", "shift_px", "score_after_shift", "score_after_shot_shifts",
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

    /* Rounded down to a centimetre, so that the printed width is safe. */
    double far_percent = vg_shifted(&review->viewing, basis->depth.far);
    double widest_m = floor(100 * vg_widest_screen_m(far_percent, review->viewing.eyes_m)) / 100;

    json_t *advice =
        vg_json_rig_advice(review, review->shots.items[basis->deepest_shot].depth, subject_of(assessment, basis).text);

    /* The rig's sentences move in among the others, which come last. */
    /* clang-format off */
    json_t *text = json_pack("{so sO sO so so}",
        "caution", caution_text(basis),
        "rig", json_object_get(json_object_get(advice, "text"), "rig"),
        "convergence", json_object_get(json_object_get(advice, "text"), "convergence"),
        "shift", shift_text(review, basis),
        "screen", screen_text(widest_m));
    json_object_del(advice, "text");

    return vg_json_join(advice, json_pack("{so so so so so sb so sn so}",
        "shot", vg_assessment_shot_number(assessment, basis->deepest_shot),
        "shift_percent", vg_json_number(basis->shift_percent, 2),
        "shift_px", vg_json_number(vg_review_pixels(review, basis->shift_percent), 1),
        "score_after_shift", vg_json_number(basis->score_after_shift, 2),
        "score_after_shot_shifts", vg_json_number(basis->score_after_shot_shifts, 2),
        "fits_after_shift", fits_after_shift(review, basis),
        "widest_screen_m", vg_json_number(widest_m, 2),
        "withheld",
        "text", text));
    /* clang-format on */
}
