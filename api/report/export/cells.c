#include "api/report/export/cells.h"

#include <string.h>

void vg_write_text_cell(FILE *out, const char *text)
{
    if (!text)
        return;

    bool looks_like_formula = *text && strchr("=+-@\t\r", *text);
    fputs(looks_like_formula ? "\"'" : "\"", out);

    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        fprintf(out, "%.*s\"\"", (int)(quote - text), text);
    fprintf(out, "%s\"", text);
}

void vg_write_cell(FILE *out, const json_t *value)
{
    if (json_is_string(value))
        vg_write_text_cell(out, json_string_value(value));
    else if (json_is_number(value))
        fprintf(out, "%.15g", json_number_value(value));

    for (size_t i = 0; i < json_array_size(value); i++)
        fprintf(out, "%s%s", i ? " " : "", json_string_value(json_array_get(value, i)));
    fputc(',', out);
}

struct vg_phrase vg_display_cells(const struct vg_viewing *viewing)
{
    if (vg_is_headset(viewing))
        return vg_phrase(",,%.10g", 1000 * viewing->eyes_m);
    return vg_phrase("%.10g,%.10g,%.10g", viewing->width_m, viewing->distance_m, 1000 * viewing->eyes_m);
}

struct vg_condition_cells vg_condition_cells(const struct vg_viewing *viewing, const char *profile)
{
    struct vg_condition_cells cells = {
        .headings = vg_phrase(VG_DISPLAY_COLUMNS ",k,shift_percent,profile"),
        .before_profile =
            vg_phrase("%s,%.10g,%.10g,", vg_display_cells(viewing).text, viewing->k, viewing->shift_percent),
        .profile = profile,
    };

    if (vg_is_headset(viewing)) {
        cells.headings = vg_phrase("%s,headset_fov_deg", cells.headings.text);
        cells.after_profile = vg_phrase(",%.4g", viewing->field.fov_deg);
    }
    if (viewing->corrected) {
        cells.headings = vg_phrase("%s,corrected", cells.headings.text);
        cells.after_profile = vg_phrase("%s,true", cells.after_profile.text);
    }
    return cells;
}

void vg_end_row(FILE *out, const struct vg_condition_cells *conditions)
{
    fputs(conditions->before_profile.text, out);
    vg_write_text_cell(out, conditions->profile);
    fprintf(out, "%s\r\n", conditions->after_profile.text);
}
