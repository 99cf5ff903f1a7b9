#include "core/judge/wording.h"

#include <ctype.h>
#include <string.h>

static const double SAME_BASELINE_SHARE = 0.1; /* of the eye separation */
static const double FARTHEST_TOLD_M = 20;      /* 0.18 degrees, which is about twice the error of measuring */

static const char DOUBT[] = " It is a small area that neither the next frames nor the other eye confirm.";

static struct vg_phrase limit_clause(const struct vg_finding *finding)
{
    const struct vg_finding_type *type = vg_finding_types[finding->type];
    const char *symbol = vg_unit_of(finding).symbol;
    if (!symbol || finding->limit == 0)
        return (struct vg_phrase){ "" };

    const char *lead = finding->severity == VG_FAIL && !finding->sustained ? "fails from" : "the limit is";
    const struct vg_viewing *viewing = &finding->review->viewing;
    if (type->display_limit == VG_NEAR_LIMIT && vg_is_headset(viewing))
        return vg_phrase(" (%s %s)", lead,
                         vg_distance_words(vg_distance_m(viewing, vg_in_percent(finding, finding->limit))).text);

    struct vg_phrase limit = type->display_limit == VG_NO_DISPLAY_LIMIT ? vg_phrase("%.3g", fabs(finding->limit))
                                                                        : vg_phrase("%+.3g", finding->limit);

    /* A unit that is a word loses its plural "s", as in "1 degree". */
    bool singular = fabs(fabs(finding->limit) - 1) < 1e-6 && !strpbrk(symbol, "%/");
    return vg_phrase(" (%s %s%.*s)", lead, limit.text, (int)strlen(symbol) - singular, symbol);
}

/* A type's own rule may fail a finding that is shorter than the profile allows. */
static struct vg_phrase duration_clause(const struct vg_finding *finding)
{
    double fail_after_s = finding->review->profile->rules[finding->type].fail_after_s;

    if (finding->sustained && finding->chain_s > fail_after_s)
        return vg_phrase(", for longer than the %g s allowed", fail_after_s);
    return (struct vg_phrase){ "" };
}

/* A figure from frames that are poorly matched comes with a caveat. */
static struct vg_phrase confidence_sentence(const struct vg_finding *finding)
{
    double confidence = finding->review->takes.items[finding->first_take].confidence;
    bool has_figure = vg_unit_of(finding).name;

    if (has_figure && vg_confidence_is_low(confidence))
        return vg_phrase(" Confidence is low (%.2f), so the figure is rough.", confidence);
    return (struct vg_phrase){ "" };
}

static const struct vg_placed_waiver *waiver_at(const struct vg_finding *finding, int64_t frame)
{
    int64_t in_job = finding->review->first + frame;
    return vg_waiver_over(&finding->review->editorial, finding->type, in_job, in_job, finding->reading.value);
}

/* Why a finding counts although a waiver is on it or next to it. */
static struct vg_phrase waiver_sentence(const struct vg_finding *finding)
{
    if (finding->waiver)
        return (struct vg_phrase){ "" };

    const struct vg_placed_waiver *waiver = waiver_at(finding, finding->worst);
    if (waiver && !vg_waiver_covers_value(waiver, finding->reading.value))
        return vg_phrase(" That is worse than the %+g%s that is waived.", waiver->up_to, vg_unit_of(finding).symbol);
    if (waiver || waiver_at(finding, finding->first - 1) || waiver_at(finding, finding->last + 1))
        return vg_phrase(" It runs beyond the frames that are waived.");
    return (struct vg_phrase){ "" };
}

struct vg_phrase vg_finding_detail(const struct vg_finding *finding)
{
    const struct vg_finding_type *type = vg_finding_types[finding->type];
    struct vg_phrase what = type->describe ? type->describe(finding) : vg_phrase("%s", type->description);

    if (vg_finding_varies(finding))
        what = vg_phrase("At worst, %c%s", tolower(what.text[0]), what.text + 1);
    return vg_phrase("%s%s%s.%s%s%s", what.text, limit_clause(finding).text, duration_clause(finding).text,
                     finding->doubtful ? DOUBT : "", confidence_sentence(finding).text, waiver_sentence(finding).text);
}

static struct vg_phrase own_fix(const struct vg_finding *finding)
{
    const struct vg_finding_type *type = vg_finding_types[finding->type];
    struct vg_phrase planned = type->describe_correction ? type->describe_correction(finding) : vg_phrase("%s", "");
    if (*planned.text && finding->planned.cures)
        return planned;

    struct vg_phrase rest = type->suggest_fix ? type->suggest_fix(finding) : vg_phrase("%s", type->fix);
    return *planned.text ? vg_phrase("%s That is not enough. %s", planned.text, rest.text) : rest;
}

/* Matching the eyes can bring out faults of depth, which have no findings of their own to say what is then done. */
static struct vg_phrase convergence_after(const struct vg_finding *finding)
{
    const struct vg_planned_fix *planned = &finding->planned;
    bool is_shifted = vg_finding_is_shifted(finding), is_masked = vg_finding_is_masked(finding);
    if (vg_finding_types[finding->type]->remedy == VG_BY_CONVERGENCE || (!is_shifted && !is_masked))
        return (struct vg_phrase){ "" };
    if (finding->first_take != finding->last_take || vg_finding_is_rough(finding))
        return vg_phrase(" Then converge as the corrections do.");

    struct vg_phrase shift = vg_shift_clause(&finding->review->viewing, planned->shift_percent);
    if (!is_masked)
        return vg_phrase(" Then %s.", shift.text);
    return vg_phrase(" Then %s%s%s.", is_shifted ? shift.text : "", is_shifted ? ", and " : "",
                     vg_mask_clause(planned->mask_percent).text);
}

struct vg_phrase vg_finding_fix(const struct vg_finding *finding)
{
    if (finding->waiver)
        return vg_phrase("None is needed: it is waived, and the corrections leave it alone.");
    return vg_phrase("%s%s", own_fix(finding).text, convergence_after(finding).text);
}

struct vg_phrase vg_planned_shift_words(const struct vg_viewing *viewing)
{
    return vg_phrase("the %s of %+.2f", viewing->shift_is_from_file ? "file's disparity adjustment" : "planned shift",
                     vg_in_display_unit(viewing, VG_DISPARITY, viewing->shift_percent));
}

struct vg_phrase vg_planned_shift_clause(const struct vg_viewing *viewing)
{
    if (viewing->shift_percent == 0)
        return (struct vg_phrase){ "" };
    return vg_phrase(" from as shot, in place of %s", vg_planned_shift_words(viewing).text);
}

/* Sliding a VR180 picture along the horizon turns it about the vertical. Turning the two apart sends the scene back. */
static struct vg_phrase turn_clause(double low_deg, double high_deg, bool is_keyed)
{
    if (is_keyed)
        return vg_phrase("key the yaw between the eyes as the corrections do, between %+.2f and %+.2f degrees", low_deg,
                         high_deg);
    return vg_phrase("yaw the eyes' pictures %s by %.2f degrees in all", low_deg > 0 ? "apart" : "together",
                     fabs(low_deg));
}

struct vg_phrase vg_shift_clause(const struct vg_viewing *viewing, const double shift_percent[2])
{
    const char *unit = vg_display_of(viewing)->units[VG_DISPARITY].words;
    struct vg_phrase planned = vg_planned_shift_clause(viewing);
    double low = vg_in_display_unit(viewing, VG_DISPARITY, shift_percent[0]);
    double high = vg_in_display_unit(viewing, VG_DISPARITY, shift_percent[1]);
    bool is_keyed = fabs(high - low) >= 0.005;

    if (!is_keyed && low == 0)
        return vg_phrase("leave the shot unshifted%s", planned.text);
    if (viewing->field.is_vr180)
        return vg_phrase("%s%s", turn_clause(low, high, is_keyed).text, planned.text);
    if (is_keyed)
        return vg_phrase("key the shot's shift as the corrections do, between %+.2f and %+.2f %s%s", low, high, unit,
                         planned.text);
    return vg_phrase("shift the shot %s by %.2f %s%s", low > 0 ? "back" : "forward", fabs(low), unit, planned.text);
}

struct vg_phrase vg_mask_clause(const double percent[VG_SIDES])
{
    if (percent[VG_SIDE_LEFT] > 0 && percent[VG_SIDE_RIGHT] > 0)
        return vg_phrase("float the window by %.1f %% on the left and %.1f %% on the right", percent[VG_SIDE_LEFT],
                         percent[VG_SIDE_RIGHT]);

    enum vg_side side = percent[VG_SIDE_LEFT] > 0 ? VG_SIDE_LEFT : VG_SIDE_RIGHT;
    return vg_phrase("float the window by %.1f %% on the %s", percent[side], side == VG_SIDE_LEFT ? "left" : "right");
}

struct vg_phrase vg_shot_label(const struct vg_review *review, int64_t shot)
{
    const char *name = review->shots.items[shot].name;
    return name ? vg_phrase("%s", name) : vg_phrase("Shot %d", (int)shot + 1);
}

struct vg_phrase vg_distance_words(double distance_m)
{
    /* Two digits, and no zero at their end. */
    return vg_phrase(distance_m < 10 ? "%.2g m" : "%.0f m", distance_m);
}

/* What appears at one distance to the eyes was at another from cameras that are not as far apart as they are. */
static struct vg_phrase camera_distance_sentence(const struct vg_review *review, double distance_m)
{
    double ratio = review->rig_setup.baseline_mm / 1000 / review->viewing.eyes_m;
    if (!(fabs(ratio - 1) > SAME_BASELINE_SHARE))
        return (struct vg_phrase){ "" };

    return vg_phrase(" With a baseline of %.3g mm, that is %s from the camera.", review->rig_setup.baseline_mm,
                     vg_distance_words(ratio * distance_m).text);
}

struct vg_phrase vg_distance_advice(const struct vg_review *review, struct vg_depth_range depth)
{
    double nearest_m = vg_distance_m(&review->viewing, depth.near);
    double limit_m = vg_distance_m(&review->viewing, review->allowed.near);
    struct vg_phrase limit = vg_distance_words(limit_m), from_camera = camera_distance_sentence(review, limit_m);

    if (nearest_m > FARTHEST_TOLD_M)
        return vg_phrase("Nothing is nearer than %g m; things may come as near as %s.%s", FARTHEST_TOLD_M, limit.text,
                         from_camera.text);

    struct vg_phrase nearest = vg_distance_words(nearest_m);
    if (strcmp(nearest.text, limit.text) == 0)
        return vg_phrase("The nearest thing is at the limit, %s; keep it farther away.%s", limit.text,
                         from_camera.text);
    return vg_phrase("The nearest thing is at %s; %s %s.%s", nearest.text,
                     nearest_m <= limit_m ? "keep it beyond" : "it may come as near as", limit.text, from_camera.text);
}

struct vg_phrase vg_sentence(struct vg_phrase clause)
{
    return vg_phrase("%c%s.", toupper(clause.text[0]), clause.text + 1);
}
