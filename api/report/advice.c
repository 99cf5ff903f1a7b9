#include "api/report/parts.h"

#include "api/json/json.h"

#include <inttypes.h>

enum { PHRASE = 160 };
static const double RIGHT_FROM = 0.98, RIGHT_TO = 1.1; /* scales at which the baseline is not worth changing */
static const double WORTHWHILE_SCORE = 0.5;

static const char *const basis_names[] = {
    [VG_FROM_CONVERGENCE] = "present-convergence",
    [VG_FAR_AT_INFINITY] = "far-at-infinity",
    [VG_CAMERAS_PARALLEL] = "cameras-parallel",
};

/* Empty where the number is not known. */
static const char *optional(char text[PHRASE], const char *before, double number, int decimals, const char *after)
{
    *text = 0;
    if (isfinite(number))
        snprintf(text, PHRASE, "%s%.*f%s", before, decimals, number, after);
    return text;
}

static json_t *baseline_text(const struct vg_rig_advice *rig, double used, const char *subject)
{
    char mm[PHRASE], lens[PHRASE];
    double scale = rig->baseline_scale;
    if (isnan(scale))
        return json_string("There is no depth here to set a baseline by.");
    if (scale >= RIGHT_FROM && scale <= RIGHT_TO)
        return json_sprintf("%s uses %.0f %% of the allowed range: the baseline is right.", subject, 100 * used);
    optional(mm, " (", rig->camera.baseline_mm, 1, " mm)");
    optional(lens, ", or keep it and change to ", rig->camera.focal_length_mm, 1, " mm lenses");
    if (scale < 1)
        return json_sprintf("%s uses %.0f %% of the allowed range. Reduce the baseline to %.0f %% of what it is%s%s.",
                            subject, 100 * used, 100 * scale, mm, lens);
    return json_sprintf("%s uses %.0f %% of the allowed range, so there is room for more. The baseline could be %.1f "
                        "times what it is%s%s.",
                        subject, 100 * used, floor(10 * scale) / 10, mm, lens);
}

static json_t *convergence_text(const struct vg_rig_advice *rig)
{
    static const char *const assumptions[] = {
        [VG_FROM_CONVERGENCE] = " m from the rig",
        [VG_FAR_AT_INFINITY] = " m from the rig, if the farthest point is at infinity",
        [VG_CAMERAS_PARALLEL] = " m from the rig, if the cameras are now parallel",
    };
    char distance[PHRASE];
    if (isnan(rig->baseline_scale))
        return json_null();
    return json_sprintf("With that baseline, converge so that the farthest point sits at %+.2f %% of the width%s.",
                        rig->target.far,
                        optional(distance, ": ", rig->camera.convergence_m, 2, assumptions[rig->basis]));
}

json_t *vg_json_rig_advice(const struct vg_assessment *assessment, struct vg_span depth, const char *subject)
{
    struct vg_span allowed = assessment->allowed;
    struct vg_rig_advice rig = vg_advise_rig(depth, allowed, &assessment->camera);
    double used = (depth.far - depth.near) / (allowed.far - allowed.near);
    /* clang-format off */
    return json_pack("{so so so so so so so ss? so s{so so}}",
        "range_used", vg_json_number(used, 3),
        "baseline_scale", vg_json_number(rig.baseline_scale, 3),
        "baseline_mm", vg_json_number(rig.camera.baseline_mm, 2),
        "near_target_percent", vg_json_number(rig.target.near, 3),
        "far_target_percent", vg_json_number(rig.target.far, 3),
        "converge_on_percent", vg_json_number(rig.converge_on_percent, 3),
        "convergence_distance_m", vg_json_number(rig.camera.convergence_m, 3),
        "convergence_basis", isnan(rig.camera.convergence_m) ? NULL : basis_names[rig.basis],
        "focal_length_mm", vg_json_number(rig.camera.focal_length_mm, 1),
        "text", "rig", baseline_text(&rig, used, subject), "convergence", convergence_text(&rig));
    /* clang-format on */
}

static bool fits_after_shift(const struct vg_assessment *assessment, const struct vg_advice_basis *basis)
{
    return basis->depth.near + basis->shift_percent > assessment->allowed.near &&
           basis->depth.far + basis->shift_percent < assessment->allowed.far;
}

static json_t *shift_text(const struct vg_assessment *assessment, const struct vg_advice_basis *basis)
{
    const struct vg_viewing *viewing = &assessment->review.viewing;
    double shift = basis->shift_percent;
    bool fits = fits_after_shift(assessment, basis);
    bool diverges = basis->depth.far + shift >= vg_limits_for(viewing).divergence_percent;
    const char *outcome = fits       ? "Everything is then within the limits."
                          : diverges ? "Part of it still diverges."
                                     : "Part of it is still outside the limits.";
    char pixels[PHRASE], each[PHRASE];
    bool each_helps = basis->score_after_shot_shifts > basis->score_after_shift + WORTHWHILE_SCORE;
    optional(each, " Shifting each shot on its own reaches ", each_helps ? basis->score_after_shot_shifts : NAN, 1,
             ".");
    if (fits && shift == 0)
        return json_sprintf("It is within the limits as shot, and needs no shift.%s", each);
    if (!fits && viewing->shift_percent == 0 && basis->score_after_shift < basis->score + WORTHWHILE_SCORE)
        return json_sprintf("No single shift brings it within the limits, or scores much better.%s", each);
    if (shift == 0)
        return json_sprintf("It scores best with no shift: %.1f.%s", basis->score_after_shift, each);
    return json_sprintf("Shift the picture %s by %.2f %% of the width%s%s, for a score of %.1f against %.1f now. %s%s",
                        shift > 0 ? "back" : "forward", fabs(shift),
                        optional(pixels,
                                 shift > 0 ? " (the right eye to the right by " : " (the right eye to the left by ",
                                 fabs(vg_assessment_pixels(assessment, shift)), 0, " px)"),
                        viewing->shift_percent != 0 ? " in place of the planned shift" : "", basis->score_after_shift,
                        basis->score, outcome, each);
}

static json_t *screen_text(double widest_m)
{
    if (isinf(widest_m))
        return json_string("Nothing is behind the screen, so no screen is wide enough to make it diverge.");
    return json_sprintf("Nothing diverges on a screen up to %.2f m wide.", widest_m);
}

/* These faults change the disparities that the advice is worked out from. */
static json_t *caution_text(unsigned types)
{
    const char *first = types & 1u << VG_FINDING_SWAPPED                              ? "Exchange the eyes"
                        : types & 1u << VG_FINDING_SYNC                               ? "Bring the eyes into sync"
                        : types & (1u << VG_FINDING_ROTATION | 1u << VG_FINDING_ZOOM) ? "Align the eyes"
                                                                                      : NULL;
    return first ? json_sprintf("%s first and measure again, as that changes the depth.", first) : json_null();
}

json_t *vg_json_advice(const struct vg_assessment *assessment, const struct vg_advice_basis *basis)
{
    if (basis->deepest_shot < 0)
        return json_null();
    const struct vg_viewing *viewing = &assessment->review.viewing;
    double widest_m = vg_widest_screen_m(basis->depth.far + viewing->shift_percent, viewing->eyes_m);
    widest_m = floor(100 * widest_m) / 100;
    char subject[PHRASE] = "The depth";
    if (basis->several_shots && !assessment->partial)
        snprintf(subject, sizeof subject, "Shot %" PRId64 ", the deepest,", basis->deepest_shot + 1);

    json_t *advice = vg_json_rig_advice(assessment, assessment->review.shots[basis->deepest_shot].depth, subject);
    /* clang-format off */
    json_t *text = vg_json_join(json_pack("{so}", "caution", caution_text(basis->types)),
                                json_incref(json_object_get(advice, "text")));
    text = vg_json_join(text, json_pack("{so so}",
        "shift", shift_text(assessment, basis),
        "screen", screen_text(widest_m)));
    json_object_del(advice, "text");
    return vg_json_join(advice, json_pack("{so so so so so sb so so}",
        "shot", assessment->partial ? json_null() : json_integer(basis->deepest_shot + 1),
        "shift_percent", vg_json_number(basis->shift_percent, 2),
        "shift_px", vg_json_number(vg_assessment_pixels(assessment, basis->shift_percent), 1),
        "score_after_shift", vg_json_number(basis->score_after_shift, 2),
        "score_after_shot_shifts", vg_json_number(basis->score_after_shot_shifts, 2),
        "fits_after_shift", fits_after_shift(assessment, basis),
        "widest_screen_m", vg_json_number(widest_m, 2),
        "text", text));
    /* clang-format on */
}
