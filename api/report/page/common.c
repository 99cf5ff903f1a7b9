#include "api/report/page/common.h"

#include "api/embedded.h"
#include "api/json/json.h"
#include "api/report/page/html.h"

extern const struct vg_embedded vg_page_style[];

void vg_page_begin(FILE *out, const char *kind, const char *name)
{
    fputs("<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
          "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
          "<meta http-equiv=Content-Security-Policy "
          "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
          "<title>",
          out);
    vg_html_text(out, name);
    fprintf(out, ": %s</title>\n<style>\n%s</style></head><body>\n", kind, vg_page_style->data);

    fprintf(out, "<header><p class=kicker>Vergence %s</p><h1>", kind);
    vg_html_text(out, name);
    fputs("</h1>\n", out);
}

void vg_page_screen_name(FILE *out, const json_t *viewing)
{
    if (vg_json_has_text(viewing, "screen", "tv"))
        fputs("Television", out);
    else if (vg_json_has_text(viewing, "screen", "giant"))
        fputs("Giant screen", out);
    else if (vg_json_get_text(viewing, "screen"))
        vg_html(out, viewing, "<span class=preset>{screen}</span>");
    else
        vg_html(out, viewing, "{screen_width_m} m screen");
}

static void write_shift(FILE *out, const json_t *viewing)
{
    if (json_object_get(viewing, "corrected"))
        fputs(", <b>as predicted after its corrections</b>", out);
    else if (vg_json_has_text(viewing, "shift_from", "file"))
        vg_html(out, viewing, ", <b>with the file's disparity adjustment of {shift_percent:+2} %</b>");
    else if (vg_json_get_number(viewing, "shift_percent", 0) != 0)
        vg_html(out, viewing, ", <b>with a planned shift of {shift_percent:+2} %</b>");
    else
        fputs(", with no shift", out);
}

void vg_page_screen(FILE *out, const json_t *viewing)
{
    if (json_is_number(json_object_get(viewing, "fov_deg")))
        vg_html(out, viewing, "a headset, over a field of view of {fov_deg:0}&deg;,");
    else if (vg_json_has_text(viewing, "screen", "headset"))
        fputs("a headset", out);
    else
        vg_html(out, viewing, "a screen {screen_width_m} m wide, seen from {viewing_distance_m} m");

    vg_html(out, viewing, " with eyes {eye_separation_mm} mm apart");
    write_shift(out, viewing);
}

void vg_page_nearest(FILE *out, const json_t *summary)
{
    if (json_is_number(json_object_get(summary, "nearest_m")))
        vg_html(out, summary, "{nearest_m:2} m");
    else
        fputs(json_is_object(json_object_get(summary, "disparity_deg")) ? "infinity" : "&ndash;", out);
}

void vg_page_reasons(FILE *out, const json_t *judged)
{
    const json_t *reasons = json_object_get(judged, "reasons");
    for (size_t i = 0; i < json_array_size(reasons); i++)
        vg_html(out, json_array_get(reasons, i), "<li>{detail}</li>");
}

void vg_page_verdict(FILE *out, const json_t *judged, const json_t *viewing, const char *if_none)
{
    vg_html(out, judged, "<section class='verdict {verdict}'><strong>{verdict}</strong><ul>");
    if (viewing) {
        fputs("<li class=screen>", out);
        vg_page_screen_name(out, viewing);
        fputs("</li>", out);
    }

    vg_page_reasons(out, judged);
    if (!json_array_size(json_object_get(judged, "reasons")))
        fprintf(out, "<li>%s</li>", if_none);
    fputs("</ul></section>\n", out);
}
