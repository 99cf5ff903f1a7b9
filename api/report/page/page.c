#include "api/report/page/page.h"

#include "api/json/json.h"
#include "api/options/viewing.h"
#include "api/report/json/report.h"
#include "api/report/json/verdict.h"
#include "api/report/page/chart.h"
#include "api/report/page/common.h"
#include "api/report/page/findings.h"
#include "api/report/page/html.h"
#include "api/report/page/shots.h"
#include "api/report/page/waivers.h"
#include "api/report/second_screen.h"
#include "core/util/arithmetic.h"

#include <string.h>

/* One of the page's one or two screens. */
struct screen {
    const struct vg_assessment *assessment;
    const json_t *report;
};

static const json_t *viewing_of(const struct screen *screen)
{
    return json_object_get(screen->report, "viewing");
}

static void write_outages(FILE *out, const json_t *outages)
{
    double seconds = 0;
    for (size_t i = 0; i < json_array_size(outages); i++)
        seconds += vg_json_get_number(json_array_get(outages, i), "seconds", 0);

    if (seconds > 0)
        fprintf(out, " &middot; <b>%zu %s, %.1f s lost</b>", json_array_size(outages),
                json_array_size(outages) == 1 ? "outage" : "outages", seconds);
}

static void write_title(FILE *out, const struct vg_result *result, const json_t *report)
{
    const json_t *input = vg_result_input(result);
    const char *name = vg_json_get_text(result->job, "name");
    bool is_still = vg_json_get_number(json_object_get(report, "summary"), "frames", 0) == 1;

    vg_page_begin(out, "stereo report", name ? name : "Clip");
    vg_html(out, report,
            is_still ? "<p class=facts>One frame"
                     : "<p class=facts>{first_timecode} to {last_timecode} &middot; {summary.frames} frames");
    if (vg_input_is_vr180(input))
        vg_html(out, input,
                " &middot; {source_eye_width} &times; {source_eye_height} an eye &middot; VR180, measured over the "
                "middle {measured_fov_deg.horizontal:0}&deg; &times; {measured_fov_deg.vertical:0}&deg;");
    else if (json_object_get(input, "eye_width"))
        vg_html(out, input, " &middot; {eye_width} &times; {eye_height} an eye");

    write_outages(out, json_object_get(report, "outages"));
    fputs("</p></header>\n", out);
}

static void write_depth_figures(FILE *out, const struct screen *screen)
{
    const json_t *summary = json_object_get(screen->report, "summary");
    if (!vg_is_headset(&screen->assessment->review.viewing)) {
        vg_html(out, screen->report,
                "<div><dt>Nearest<dd>{summary.disparity_percent.near:+2} %"
                "<small>comfortable to {viewing.limits_percent.near:+2} %</small></div>"
                "<div><dt>Farthest<dd>{summary.disparity_percent.far:+2} %"
                "<small>comfortable to {viewing.limits_percent.far:+2} %</small></div>");
        return;
    }

    fputs("<div><dt>Nearest<dd>", out);
    vg_page_nearest(out, summary);
    vg_html(out, screen->report,
            "<small>{summary.disparity_deg.near:+2}&deg;; comfortable from {viewing.near_limit_m:2} m</small></div>"
            "<div><dt>Farthest<dd>{summary.disparity_deg.far:+2}&deg;"
            "<small>comfortable to {viewing.limits_deg.far:+2}&deg;</small></div>");
}

/* The verdict with its reasons, what it was judged for, and the main figures. */
static void write_verdict(FILE *out, const struct screen *screen)
{
    const json_t *report = screen->report;
    bool has_waived = screen->assessment->review.waived > 0;

    fputs("<div>", out);
    vg_page_verdict(out, report, viewing_of(screen),
                    has_waived ? "All that is over the profile's limits is waived."
                               : "Nothing is over the profile's limits.");
    fputs("<p class=facts>Judged for ", out);
    vg_page_screen(out, viewing_of(screen));

    vg_html(out, report,
            ", by the profile <b>{profile.name}</b>.</p><dl class=figures>"
            "<div><dt>Shots that fail<dd>{counts.shots.fail} of {counts.shots.total}"
            "<small>{counts.shots.warn} with warnings only</small></div>");
    if (has_waived)
        vg_html(out, report, "<div><dt>Waived<dd>{counts.waived}<small>of {counts.findings.total} found</small></div>");
    write_depth_figures(out, screen);

    vg_html(out, report,
            "<div><dt>Comfortable area<dd>{summary.zones.cvr:%} %<small>{summary.zones.ncvr:%} % uncomfortable, "
            "{summary.zones.div:%}&nbsp;% diverging</small></div>"
            "<div><dt>Comfort score<dd>{summary.score:1}<small>lowest frame {summary.lowest_score:1}</small></div>");
    vg_html(out, report,
            json_is_true(json_object_get(json_object_get(report, "summary"), "low_confidence"))
                ? "<div><dt>Confidence<dd class=low>{summary.confidence:2}<small>low: figures are rough</small></div>"
                : "<div><dt>Confidence<dd>{summary.confidence:2}<small>of 1</small></div>");
    fputs("</dl></div>\n", out);
}

static void write_advice(FILE *out, const json_t *report)
{
    static const struct {
        const char *member, *markup;
    } lines[] = {
        { "caution", "<dt>Caution<dd><b>{caution}</b>" },
        { "shift", "<dt>In post<dd>{shift}" },
        { "adjustment", "<dt>In the file<dd>{adjustment}" },
        { "rig", "<dt>On the rig<dd>{rig}" },
        { "convergence", " {convergence}" },
        { "screen", "<dt>Screens<dd>{screen}" },
    };
    const json_t *text = json_object_get(json_object_get(report, "advice"), "text");
    if (!text)
        return;

    fputs("<section><h2>Advice on depth</h2><dl class=advice>", out);
    for (size_t i = 0; i < VG_COUNT(lines); i++)
        if (vg_json_get_text(text, lines[i].member))
            vg_html(out, text, lines[i].markup);
    fputs("</dl></section>\n", out);
}

static void write_threshold(FILE *out, const json_t *rule, const char *member, const char *symbol)
{
    double size = vg_json_get_number(rule, member, NAN);

    if (isnan(size) || size == 0)
        fputs(size == 0 ? "<td>always" : "<td>never", out);
    else
        fprintf(out, "<td>%s%.3g%s", size < 0 ? "&minus;" : "", fabs(size), symbol);
}

static void write_profile(FILE *out, const struct vg_review *review, const json_t *report)
{
    const json_t *profile = json_object_get(report, "profile"), *rules = json_object_get(profile, "rules");
    vg_html(out, profile,
            "<section class=limits><h2>Limits of the profile {name}</h2><p class=note>{description}</p>"
            "<table><thead><tr><th>Finding<th>Warns<th>Fails<th>Duration</thead>\n");

    for (size_t type = 0; type < json_array_size(rules); type++) {
        const json_t *rule = json_array_get(rules, type);
        const char *symbol = vg_finding_unit(vg_finding_types[type], vg_display_of(&review->viewing)).symbol;
        if (symbol && strcmp(symbol, " degrees") == 0)
            symbol = "&deg;";

        vg_html(out, rule, "<tr><td>{title}");
        write_threshold(out, rule, "warn", symbol);
        write_threshold(out, rule, "fail", symbol);

        fputs("<td>", out);
        if (vg_json_get_number(rule, "allow_s", 0) > 0)
            vg_html(out, rule, "Allowed for {allow_s} s. ");
        if (json_is_number(json_object_get(rule, "fail_after_s")))
            vg_html(out, rule, "Fails after {fail_after_s} s.");
        fputc('\n', out);
    }
    fputs("</table></section>\n", out);
}

static enum vg_status write_details(FILE *out, const struct screen *screen, struct vg_error *error)
{
    const struct vg_assessment *assessment = screen->assessment;

    vg_page_chart(out, &assessment->review);
    write_advice(out, screen->report);
    if (vg_page_findings(out, assessment, json_object_get(screen->report, "findings"), error))
        return error->status;

    vg_page_waivers(out, screen->report);
    vg_page_shots(out, screen->report);
    write_profile(out, &assessment->review, screen->report);
    return VG_OK;
}

static void write_footer(FILE *out, const struct screen *screens, int count)
{
    bool headset = false, flat = false;
    for (int i = 0; i < count; i++) {
        headset |= vg_is_headset(&screens[i].assessment->review.viewing);
        flat |= !vg_is_headset(&screens[i].assessment->review.viewing);
    }

    fputs("<footer>", out);
    if (flat)
        fputs("On a screen, depth is the disparity between the eyes, in percent of the picture's width; negative is in "
              "front of the screen. ",
              out);
    if (headset)
        fputs("In a headset, depth is the angle between the eyes' lines of sight; zero is infinity, and negative is "
              "nearer. ",
              out);
    fputs(
        "The score is 100 when the whole picture is in the comfortable range. It says nothing of the other faults, so "
        "the verdict comes from the findings. Confidence rises with the share of the picture that is matched between "
        "the eyes.</footer></body></html>\n",
        out);
}

/* The screens come in the order of the page. */
static enum vg_status write_screens(FILE *out, const struct screen *screens, int count, struct vg_error *error)
{
    write_title(out, screens->assessment->result, screens->report);
    fputs("<div class=screens>", out);
    for (int i = 0; i < count; i++)
        write_verdict(out, &screens[i]);
    fputs("</div>\n", out);

    for (int i = 0; i < count; i++) {
        if (count > 1) {
            vg_html(out, screens[i].report, "<h1 class=part><span class='tag {verdict}'>{verdict}</span> ");
            vg_page_screen_name(out, viewing_of(&screens[i]));
            fputs("</h1>\n", out);
        }
        if (write_details(out, &screens[i], error))
            return error->status;
    }

    vg_page_rigs(out, screens->report);
    write_footer(out, screens, count);
    return VG_OK;
}

/* `second` may be NULL. */
static enum vg_status write_report(const struct vg_assessment *first, const struct vg_assessment *second, FILE *out,
                                   struct vg_error *error)
{
    json_t *report;
    if (vg_report_with_second(first, second, &report, error))
        return error->status;

    struct screen screens[2] = { { first, report }, { second, json_object_get(report, "second") } };
    if (second && vg_json_second_is_worse(report)) {
        screens[0] = screens[1];
        screens[1] = (struct screen){ first, report };
    }
    enum vg_status status = write_screens(out, screens, second ? 2 : 1, error);

    json_decref(report);
    return status;
}

static enum vg_status write_page(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    struct vg_second_screen second;
    bool failed = vg_second_screen_open(&second, assessment->result, error) ||
                  write_report(assessment, second.assessment, out, error);

    vg_second_screen_close(&second);
    return failed ? error->status : VG_OK;
}

enum vg_status vg_page_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_page, "the report", out, error);
}
