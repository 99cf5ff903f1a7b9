#include "api/report/page/waivers.h"

#include "api/json/json.h"
#include "api/report/page/html.h"

void vg_page_signature(FILE *out, const json_t *waiver)
{
    if (vg_json_get_text(waiver, "by"))
        vg_html(out, waiver, " by {by}");
    if (vg_json_get_text(waiver, "created_at"))
        vg_html(out, waiver, " on <span class=time>{created_at:date}</span>");
}

static void write_waiver(FILE *out, const json_t *waiver)
{
    vg_html(out, waiver, "<tr><td><span class='tag {state}'>{state}</span><td class=time>{type}<td class=name>");
    if (vg_json_get_text(waiver, "shot_name"))
        vg_html(out, waiver, "{shot_name}");

    vg_html(out, waiver,
            "<small class=time>{first_timecode} to {last_timecode}</small>"
            "<td class=n>{up_to}<small>{unit}</small><td class=words>{note}<td>");
    vg_page_signature(out, waiver);
    if (vg_json_get_text(waiver, "carried_from"))
        fputs("<small>from an earlier version</small>", out);
    if (vg_json_get_text(waiver, "withdrawn_at"))
        vg_html(out, waiver, "<small>withdrawn by {withdrawn_by}, {withdrawn_at:date}</small>");
    fputc('\n', out);
}

void vg_page_waivers(FILE *out, const json_t *report)
{
    const json_t *waivers = json_object_get(report, "waivers");
    if (!json_array_size(waivers))
        return;

    fputs("<section><h2>Waivers</h2><p class=note>A waived finding does not count. A waiver lapses when the finding "
          "goes beyond what was signed.</p><div class=scroll><table><thead><tr><th>State<th>Finding<th>Where"
          "<th class=n>Up to<th>Why<th>Signed</thead>\n",
          out);
    for (size_t i = 0; i < json_array_size(waivers); i++)
        write_waiver(out, json_array_get(waivers, i));
    fputs("</table></div></section>\n", out);
}
