#include "cli/shared/summary.h"

#include "api/json/json.h"
#include "api/options/viewing.h"
#include "cli/shared/terminal.h"
#include "cli/shared/verdict_text.h"
#include "core/judge/wording.h"
#include "core/util/arithmetic.h"

#include <math.h>

enum { MAX_FINDINGS = 10, MAX_SHOTS = 20 };

static const char IN_THE_REPORT[] = "--report DIR writes them out";

static double number(const json_t *object, const char *name)
{
    return vg_json_get_number(object, name, NAN);
}

static bool has_low_confidence(const json_t *summary)
{
    return json_is_true(json_object_get(summary, "low_confidence"));
}

static struct vg_phrase shift_words(const json_t *viewing)
{
    double shift = number(viewing, "shift_percent");
    if (json_object_get(viewing, "corrected"))
        return vg_phrase("its corrections, as predicted");
    if (vg_json_has_text(viewing, "shift_from", "file"))
        return vg_phrase("the file's disparity adjustment of %+.2f %% applied", shift);
    return shift != 0 ? vg_phrase("a planned shift of %+.2f %%", shift) : vg_phrase("no shift");
}

static struct vg_phrase screen_words(const json_t *viewing, const json_t *input)
{
    const json_t *limits = json_object_get(viewing, "limits_percent"), *angles = json_object_get(viewing, "limits_deg");
    if (!angles)
        return vg_phrase("%g m wide at %g m: comfortable from %+.2f to %+.2f %%, diverges at %+.2f %%",
                         number(viewing, "screen_width_m"), number(viewing, "viewing_distance_m"),
                         number(limits, "near"), number(limits, "far"), number(limits, "divergence"));

    struct vg_phrase field = vg_phrase("%.4g degrees wide", number(viewing, "fov_deg"));
    return vg_phrase("a headset, %s: comfortable from %s (%+.2f degrees) to %+.2f degrees",
                     vg_input_is_vr180(input) ? "VR180" : field.text,
                     vg_distance_words(number(viewing, "near_limit_m")).text, number(angles, "near"),
                     number(angles, "far"));
}

/* Of a summary or a shot, in the display's unit. A shot's median is left out. */
static struct vg_phrase depth_words(const json_t *measured, bool with_median)
{
    const json_t *angles = json_object_get(measured, "disparity_deg");
    const json_t *depth = angles ? angles : json_object_get(measured, "disparity_percent");
    const char *unit = angles ? "degrees" : "%";

    struct vg_phrase distance = { "" }, median = { "" };
    if (isfinite(number(measured, "nearest_m")))
        distance = vg_phrase(" (%s)", vg_distance_words(number(measured, "nearest_m")).text);
    if (with_median)
        median = vg_phrase(", median %+.2f %s", number(depth, "median"), unit);

    return vg_phrase("near %+.2f %s%s%s, far %+.2f %s", number(depth, "near"), unit, distance.text, median.text,
                     number(depth, "far"), unit);
}

/* A VR180 eye is remapped for measuring, so its size in the file is another member. */
static struct vg_phrase input_words(const json_t *input, const json_t *summary)
{
    const char *layout = vg_json_get_text(input, "layout");

    return vg_phrase("%s%s, %.0f x %.0f an eye, %.0f of %.0f frames scored", vg_input_is_vr180(input) ? "VR180, " : "",
                     layout ? layout : "", vg_json_get_number(input, "source_eye_width", number(input, "eye_width")),
                     vg_json_get_number(input, "source_eye_height", number(input, "eye_height")),
                     number(summary, "frames_scored"), number(summary, "frames"));
}

static void print_conditions(const json_t *job, const json_t *report, FILE *out)
{
    const json_t *input = json_object_get(job, "input"), *summary = json_object_get(job, "summary");
    const json_t *viewing = json_object_get(report, "viewing");

    vg_print_row("Clip", vg_json_get_text(job, "name"), out);
    vg_print_row("Input", input_words(input, summary).text, out);
    vg_print_row("Screen", screen_words(viewing, input).text, out);
    vg_print_row("Profile",
                 vg_phrase("%s, for eyes %g mm apart, with %s",
                           vg_json_get_text(json_object_get(report, "profile"), "name"),
                           number(viewing, "eye_separation_mm"), shift_words(viewing).text)
                     .text,
                 out);
}

static void print_scores(const json_t *summary, FILE *out)
{
    const json_t *zones = json_object_get(summary, "zones");
    if (!json_is_object(zones))
        return;

    fprintf(out, "Score     %.1f (lowest %.1f, at frame %.0f)\n", number(summary, "score"),
            number(summary, "lowest_score"), number(summary, "lowest_frame"));
    fprintf(out, "Zones     %.1f %% comfortable, %.1f %% uncomfortable, %.1f %% divergent\n",
            100 * number(zones, "cvr"), 100 * number(zones, "ncvr"), 100 * number(zones, "div"));
    vg_print_row("Depth", depth_words(summary, true).text, out);
    fprintf(out, "%*sconfidence %.2f%s\n", VG_LABEL_COLUMNS, "", number(summary, "confidence"),
            has_low_confidence(summary) ? ", which is low: the figures are rough" : "");
}

/* Ends the line. */
static void print_rig(const json_t *rig, FILE *out)
{
    static const struct {
        const char *label, *member, *headset_member;
    } axes[] = {
        { "vertical", "vertical_percent", "vertical_deg" },
        { "rotation", "rotation_deg", NULL },
        { "zoom", "zoom_percent", NULL },
        { "keystone", "keystone_percent", "keystone_deg" },
    };

    fprintf(out, "%*s", VG_LABEL_COLUMNS, "");
    for (size_t i = 0; i < VG_COUNT(axes); i++) {
        bool in_degrees = axes[i].headset_member && json_object_get(rig, axes[i].headset_member);
        const char *member = in_degrees ? axes[i].headset_member : axes[i].member;
        if (!isnan(number(rig, member)))
            fprintf(out, "%s%s %+.2f+/-%.2f%s", i ? ", " : "", axes[i].label, number(rig, member),
                    number(json_object_get(rig, "spread"), member), in_degrees ? " degrees" : "");
    }
    fputc('\n', out);
}

static double total_of(const json_t *report, const char *group)
{
    return number(json_object_get(json_object_get(report, "counts"), group), "total");
}

static void print_shot(const json_t *shot, FILE *out)
{
    fprintf(out, "Shot %-4.0f %s  ", number(shot, "number"), vg_json_get_text(shot, "first_timecode"));
    if (vg_json_get_text(shot, "name"))
        vg_print_text(vg_phrase("%s: ", vg_json_get_text(shot, "name")).text, out);

    if (!json_is_object(json_object_get(shot, "disparity_percent"))) {
        fputs("not measured\n", out);
        return;
    }
    fprintf(out, "%s, %s, confidence %.2f%s\n", vg_json_get_text(shot, "verdict"), depth_words(shot, false).text,
            number(shot, "confidence"), has_low_confidence(shot) ? " (low)" : "");
    print_rig(json_object_get(shot, "rig"), out);
}

static void print_shots(const json_t *report, FILE *out)
{
    const json_t *shots = json_object_get(report, "shots");
    if (json_array_size(shots))
        fputc('\n', out);

    for (size_t i = 0; i < json_array_size(shots) && i < MAX_SHOTS; i++)
        print_shot(json_array_get(shots, i), out);
    vg_print_rest(total_of(report, "shots") - MAX_SHOTS, IN_THE_REPORT, out);
}

static void print_findings(const json_t *report, FILE *out)
{
    const json_t *findings = json_object_get(report, "findings");

    for (size_t i = 0; i < json_array_size(findings) && i < MAX_FINDINGS; i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *note = vg_json_get_text(json_object_get(finding, "waiver"), "note");

        fputc('\n', out);
        vg_print_row(note ? "waived" : vg_json_get_text(finding, "severity"), vg_finding_heading(finding).text, out);
        vg_print_row("", vg_json_get_text(finding, "detail"), out);
        vg_print_row("", note ? vg_phrase("Note: %s", note).text : vg_json_get_text(finding, "fix"), out);
    }
    vg_print_rest(total_of(report, "findings") - MAX_FINDINGS, IN_THE_REPORT, out);
}

/* Whoever gave a waiver must learn that it did nothing on either screen. */
static void print_idle_waivers(const json_t *report, FILE *out)
{
    const json_t *on_second = json_object_get(json_object_get(report, "second"), "waivers");
    int idle = 0;
    size_t i;
    json_t *waiver;

    json_array_foreach(json_object_get(report, "waivers"), i, waiver) {
        bool lapsed = vg_json_has_text(waiver, "state", "lapsed");
        bool unused = vg_json_has_text(waiver, "state", "unused") &&
                      !vg_json_has_text(json_array_get(on_second, i), "state", "applied");
        if ((!lapsed && !unused) || ++idle > MAX_FINDINGS)
            continue;

        const char *why = lapsed ? "has lapsed: the finding is worse or longer than was signed" : "covers no finding";
        fputs(idle == 1 ? "\n" : "", out);
        vg_print_row(idle == 1 ? "Waivers" : "",
                     vg_phrase("A waiver of %s %s. Note: %s", vg_json_get_text(waiver, "type"), why,
                               vg_json_get_text(waiver, "note"))
                         .text,
                     out);
    }
    vg_print_rest(idle - MAX_FINDINGS, IN_THE_REPORT, out);
}

static void print_advice(const json_t *report, FILE *out)
{
    const char *label = "Advice", *topic;
    json_t *entry;

    json_object_foreach(json_object_get(json_object_get(report, "advice"), "text"), topic, entry)
        if (json_is_string(entry)) {
            fputs(*label ? "\n" : "", out);
            vg_print_row(label, json_string_value(entry), out);
            label = "";
        }
}

void vg_print_summary(const json_t *job, const json_t *report, FILE *out)
{
    vg_print_verdict(report, out);
    fputc('\n', out);
    print_conditions(job, report, out);
    print_scores(json_object_get(job, "summary"), out);
    print_shots(report, out);
    print_findings(report, out);
    print_idle_waivers(report, out);
    print_advice(report, out);

    const json_t *second = json_object_get(report, "second");
    if (second) {
        fputc('\n', out);
        vg_print_row("Second", screen_words(json_object_get(second, "viewing"), json_object_get(job, "input")).text,
                     out);
        print_findings(second, out);
    }
}
