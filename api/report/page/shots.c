#include "api/report/page/shots.h"

#include "api/json/json.h"
#include "api/report/json/shots.h"
#include "api/report/page/common.h"
#include "api/report/page/html.h"
#include "core/util/arithmetic.h"

static bool is_for_headset(const json_t *report)
{
    return vg_json_has_text(json_object_get(report, "viewing"), "screen", "headset");
}

static void write_label(FILE *out, const json_t *shot)
{
    vg_html(out, shot, vg_json_get_text(shot, "name") ? "<tr><td class=name>{name}" : "<tr><td>{number}");
    vg_html(out, shot, "<td class=time>{first_timecode}<small>{last_timecode}</small>");
}

static void write_depth(FILE *out, const json_t *shot, bool headset)
{
    if (!headset) {
        vg_html(out, shot,
                "<td class=n>{disparity_percent.near:+2}<td class=n>{disparity_percent.far:+2}"
                "<td class=n>{advice.shift_percent:+2}");
        return;
    }

    vg_html(out, shot, "<td class=n>{disparity_deg.near:+2}<td class=n>{disparity_deg.far:+2}<td class=n>");
    vg_page_nearest(out, shot);
}

static void write_shot(FILE *out, const json_t *shot, bool headset)
{
    write_label(out, shot);
    fputs("<td>", out);
    vg_html(out, shot, vg_json_get_text(shot, "verdict") ? "<span class='tag {verdict}'>{verdict}</span>" : "&ndash;");

    fputs("<td>", out);
    const json_t *types = json_object_get(shot, "finding_types");
    for (size_t i = 0; i < json_array_size(types); i++)
        fprintf(out, "%s%s", i ? ", " : "", json_string_value(json_array_get(types, i)));

    write_depth(out, shot, headset);
    vg_html(out, shot, "<td class=n>{advice.baseline_scale:2}<td class=n>{zones.cvr:%}<td class=n>{score:1}");

    bool is_rough = json_is_true(json_object_get(shot, "low_confidence"));
    vg_html(out, shot, is_rough ? "<td class='n low'>low {confidence:2}" : "<td class=n>{confidence:2}");
    fputc('\n', out);
}

void vg_page_shots(FILE *out, const json_t *report)
{
    const json_t *shots = json_object_get(report, "shots");
    if (!json_array_size(shots))
        return;

    fputs("<section><h2>Shots</h2>", out);
    if (json_array_size(shots) == VG_MAX_LISTED_SHOTS)
        fprintf(out, "<p class=note>Only %d are listed, failing ones first.</p>", VG_MAX_LISTED_SHOTS);

    bool headset = is_for_headset(report);
    fputs("<div class=scroll><table><thead><tr><th>Shot<th>Timecode<th>Verdict<th>Findings", out);
    fputs(headset ? "<th class=n>Near<small>degrees</small><th class=n>Far<small>degrees</small>"
                    "<th class=n>Nearest"
                  : "<th class=n>Near<small>%</small><th class=n>Far<small>%</small>"
                    "<th class=n>Best shift<small>%</small>",
          out);
    fputs("<th class=n>Baseline<small>times</small><th class=n>Comfortable<small>% of area</small><th class=n>Score"
          "<th class=n>Confidence</thead>\n",
          out);

    for (size_t i = 0; i < json_array_size(shots); i++)
        write_shot(out, json_array_get(shots, i), headset);
    fputs("</table></div></section>\n", out);
}

static void write_rig(FILE *out, const json_t *shot, bool headset)
{
    const char *const axes[] = { headset ? "vertical_deg" : "vertical_percent", "rotation_deg", "zoom_percent",
                                 headset ? "keystone_deg" : "keystone_percent" };
    const json_t *rig = json_object_get(shot, "rig");

    write_label(out, shot);
    for (size_t i = 0; i < VG_COUNT(axes); i++)
        if (json_is_number(json_object_get(rig, axes[i])))
            vg_html(out, rig,
                    vg_phrase("<td class=n>{%s:+2} <span>&plusmn; {spread.%s:2}</span>", axes[i], axes[i]).text);
        else
            fputs("<td class=n>&ndash;", out);
    vg_html(out, shot, "<td>{eye_order}\n");
}

void vg_page_rigs(FILE *out, const json_t *report)
{
    if (vg_json_get_number(json_object_get(report, "summary"), "frames_scored", 0) == 0)
        return;

    bool headset = is_for_headset(report);
    const char *unit = headset ? "degrees" : "% of height";
    fprintf(out,
            "<section class=rigs><h2>The rig in each shot</h2><p class=note>The right eye against the left, fitted "
            "from all of a shot's frames. The spread is about one standard deviation.</p>"
            "<div class=scroll><table><thead><tr><th>Shot<th>Timecode<th class=n>Lower<small>%s</small>"
            "<th class=n>Clockwise<small>degrees</small><th class=n>Larger<small>%%</small>"
            "<th class=n>Keystone<small>%s</small><th>Eye order</thead>\n",
            unit, unit);

    const json_t *shots = json_object_get(report, "shots");
    for (size_t i = 0; i < json_array_size(shots); i++)
        write_rig(out, json_array_get(shots, i), headset);
    fputs("</table></div></section>\n", out);
}
