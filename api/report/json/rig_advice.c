#include "api/report/json/rig_advice.h"

#include "api/json/json.h"
#include "core/judge/advice/rig.h"
#include "core/judge/wording.h"

/* Between these scales, the baseline is not worth changing. */
static const double MIN_RIGHT_SCALE = 0.98, MAX_RIGHT_SCALE = 1.1;
/* Nearer than this, a centimetre of convergence is a large part of the margin, so millimetres are given. */
static const double CLOSE_UP_M = 3;

static const struct {
    const char *name, *words; /* in JSON, and after the distance in a sentence */
} distance_bases[] = {
    [VG_FROM_CONVERGENCE] = { "present-convergence", " m from the rig" },
    [VG_FAR_AT_INFINITY] = { "far-at-infinity", " m from the rig, if the farthest point is at infinity" },
    [VG_CAMERAS_PARALLEL] = { "cameras-parallel", " m from the rig, if the cameras are now parallel" },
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

    const char *lead = depth.far > review->allowed.far ? "Making the cameras parallel brings it nearer; then"
                                                       : "To leave the scene as it is,";
    return json_sprintf("%s %s reduce the baseline to %g %% of what it is%s.", distance.text, lead,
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

json_t *vg_json_rig_advice(const struct vg_review *review, struct vg_depth_range depth, const char *subject,
                           bool is_cured)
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
