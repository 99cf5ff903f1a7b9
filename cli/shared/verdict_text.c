#include "cli/shared/verdict_text.h"

#include "api/json/json.h"
#include "api/report/json/verdict.h"
#include "cli/shared/terminal.h"

#include <math.h>
#include <string.h>

enum { MAX_SHOTS = 10, MAX_FINDINGS = 20 };

static double count_of(const json_t *document, const char *group, const char *name)
{
    const json_t *counts = json_object_get(document, "counts");
    return vg_json_get_number(group ? json_object_get(counts, group) : counts, name, 0);
}

static struct vg_phrase screen_name(const json_t *viewing)
{
    const char *preset = vg_json_get_text(viewing, "screen");
    if (preset)
        return vg_phrase("%s", preset);
    return vg_phrase("a %g m screen at %g m", vg_json_get_number(viewing, "screen_width_m", NAN),
                     vg_json_get_number(viewing, "viewing_distance_m", NAN));
}

static void print_reasons(const json_t *judged, FILE *out)
{
    size_t i;
    json_t *reason;
    json_array_foreach(json_object_get(judged, "reasons"), i, reason)
        vg_print_row("", vg_json_get_text(reason, "detail"), out);
}

/* As in "fail for cinema, with 1 finding waived". */
static struct vg_phrase verdict_words(const json_t *judged, const json_t *viewing)
{
    struct vg_phrase words = vg_phrase("%s", vg_json_get_text(judged, "verdict"));
    if (viewing)
        words = vg_phrase("%s for %s", words.text, screen_name(viewing).text);

    double waived = count_of(judged, NULL, "waived");
    if (waived > 0)
        words = vg_phrase("%s, with %.0f finding%s waived", words.text, waived, waived == 1 ? "" : "s");
    return words;
}

/* The document and its second screen, the worse first. The other is NULL if there is only one. */
static void order_screens(const json_t *document, const json_t *screens[2])
{
    bool second_is_worse = vg_json_second_is_worse(document);

    screens[second_is_worse] = document;
    screens[!second_is_worse] = json_object_get(document, "second");
}

void vg_print_verdict(const json_t *document, FILE *out)
{
    const json_t *screens[2];
    order_screens(document, screens);

    for (int i = 0; i < 2 && screens[i]; i++) {
        vg_print_row(i ? "Also" : "Verdict", verdict_words(screens[i], json_object_get(screens[i], "viewing")).text,
                     out);
        print_reasons(screens[i], out);
    }
}

static void print_failing_shots(const json_t *judged, FILE *out)
{
    const json_t *shots = json_object_get(judged, "failing_shots");

    for (size_t i = 0; i < json_array_size(shots) && i < MAX_SHOTS; i++) {
        const json_t *shot = json_array_get(shots, i), *reasons = json_object_get(shot, "reasons");
        const char *name = vg_json_get_text(shot, "name");
        struct vg_phrase label =
            name ? vg_phrase("%s", name) : vg_phrase("Shot %.0f", vg_json_get_number(shot, "number", 0));

        for (size_t k = 0; k < json_array_size(reasons); k++)
            vg_print_row("",
                         vg_phrase("%s, at %s: %s", label.text, vg_json_get_text(shot, "first_timecode"),
                                   json_string_value(json_array_get(reasons, k)))
                             .text,
                         out);
    }
    vg_print_rest(count_of(judged, "shots", "fail") - fmin((double)json_array_size(shots), MAX_SHOTS),
                  "--json lists them", out);
}

static void print_totals(const json_t *batch, FILE *out)
{
    const json_t *screens[2];
    order_screens(batch, screens);

    for (int i = 0; i < 2 && screens[i]; i++) {
        struct vg_phrase which = { "" };
        if (screens[1])
            which = vg_phrase(" on the %s screen", screens[i] == batch ? "first" : "second");

        vg_print_row(i ? "Also" : "Verdict",
                     vg_phrase("%s%s: %.0f pass, %.0f warn, %.0f fail", vg_json_get_text(screens[i], "verdict"),
                               which.text, count_of(screens[i], NULL, "pass"), count_of(screens[i], NULL, "warn"),
                               count_of(screens[i], NULL, "fail"))
                         .text,
                     out);
    }
    vg_print_row("Batch", vg_json_get_text(batch, "name"), out);
}

static void print_clip(const json_t *row, FILE *out)
{
    const json_t *screens[2];
    order_screens(row, screens);

    fputc('\n', out);
    for (int i = 0; i < 2 && screens[i]; i++) {
        struct vg_phrase words = verdict_words(screens[i], json_object_get(screens[i], "viewing"));
        if (i == 0)
            vg_print_row(vg_json_get_text(screens[i], "verdict"),
                         vg_phrase("%s: %s", vg_json_get_text(row, "name"), words.text).text, out);
        else
            vg_print_row("", vg_phrase("Also %s", words.text).text, out);

        /* A clip that cannot be read fails for the same reason on both. */
        if (i == 0 || !json_equal(json_object_get(screens[0], "reasons"), json_object_get(screens[1], "reasons")))
            print_reasons(screens[i], out);
        print_failing_shots(screens[i], out);
    }
}

void vg_print_batch(const json_t *batch, FILE *out)
{
    static const char *const worst_first[] = { "fail", "warn", "pass", NULL };
    print_totals(batch, out);

    for (const char *const *verdict = worst_first; *verdict; verdict++) {
        size_t i;
        json_t *row;
        json_array_foreach(json_object_get(batch, "jobs"), i, row)
            if (strcmp(vg_json_overall_verdict(row), *verdict) == 0)
                print_clip(row, out);
    }
}

struct vg_phrase vg_finding_heading(const json_t *finding)
{
    const char *shot = vg_json_get_text(finding, "shot_name");
    return vg_phrase("%s%s%s, %s to %s", vg_json_get_text(finding, "title"), shot ? " in " : "", shot ? shot : "",
                     vg_json_get_text(finding, "first_timecode"), vg_json_get_text(finding, "last_timecode"));
}

/* As in "fail at -7.00, was warn at -2.10". */
static struct vg_phrase change_words(const json_t *finding)
{
    bool is_waived = json_is_object(json_object_get(finding, "waiver"));
    struct vg_phrase now = vg_phrase("%s%s", is_waived ? "waived" : vg_json_get_text(finding, "severity"),
                                     vg_phrase_if_known(" at ", vg_json_get_number(finding, "value", NAN), 2, "").text);

    const char *before = vg_json_get_text(finding, "previous_severity");
    if (!before)
        return now;
    return vg_phrase("%s, was %s%s", now.text, before,
                     vg_phrase_if_known(" at ", vg_json_get_number(finding, "previous_value", NAN), 2, "").text);
}

static void print_changes(const json_t *comparison, const char *kind, const char *label, FILE *out)
{
    const json_t *findings = json_object_get(comparison, kind);
    if (json_array_size(findings))
        fputc('\n', out);

    for (size_t i = 0; i < json_array_size(findings) && i < MAX_FINDINGS; i++) {
        const json_t *finding = json_array_get(findings, i);
        vg_print_row(i ? "" : label,
                     vg_phrase("%s: %s", vg_finding_heading(finding).text, change_words(finding).text).text, out);
    }
    vg_print_rest(count_of(comparison, NULL, kind) - MAX_FINDINGS, "--json lists them", out);
}

static void print_version(const char *label, const json_t *version, const json_t *viewing, FILE *out)
{
    vg_print_row(
        label, vg_phrase("%s: %s", verdict_words(version, viewing).text, vg_json_get_text(version, "name")).text, out);
    print_reasons(version, out);
}

void vg_print_comparison(const json_t *comparison, FILE *out)
{
    print_version("Verdict", json_object_get(comparison, "current"), json_object_get(comparison, "viewing"), out);
    print_version("Previous", json_object_get(comparison, "previous"), NULL, out);

    struct vg_phrase totals = vg_phrase("%.0f new, %.0f remaining, %.0f fixed", count_of(comparison, NULL, "new"),
                                        count_of(comparison, NULL, "remaining"), count_of(comparison, NULL, "fixed"));
    double unchecked = count_of(comparison, NULL, "unchecked");
    if (unchecked > 0)
        totals =
            vg_phrase("%s, and %.0f where this version lacks the shot or was not measured", totals.text, unchecked);
    vg_print_row("Findings", totals.text, out);

    print_changes(comparison, "new", "New", out);
    print_changes(comparison, "remaining", "Remaining", out);
    print_changes(comparison, "fixed", "Fixed", out);
    print_changes(comparison, "unchecked", "Unchecked", out);
}
