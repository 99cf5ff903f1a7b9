#include "cli/fix_result.h"

#include "api/json/corrections.h"
#include "api/json/json.h"
#include "api/report/json/prediction.h"
#include "cli/shared/render_json.h"
#include "cli/shared/terminal.h"
#include "cli/shared/verdict_text.h"

enum { MAX_LISTED_FINDINGS = 5 };

json_t *vg_fix_result_json(const struct vg_render *render, const struct vg_corrections *corrections,
                           const json_t *predicted, const json_t *report)
{
    json_int_t corrected = 0;
    for (int i = 0; i < corrections->shots.count; i++)
        corrected += vg_shot_is_corrected(corrections, &corrections->shots.items[i]);

    /* clang-format off */
    return vg_json_join(vg_json_against_prediction(predicted, report), json_pack("{so sI so}",
        "output", vg_render_output_json(render),
        "shots_corrected", corrected,
        "corrections", vg_json_corrections(corrections)));
    /* clang-format on */
}

static void print_output(const json_t *result, FILE *out)
{
    const json_t *output = json_object_get(result, "output");
    size_t i;
    json_t *entry;

    fprintf(out, "%-*s", VG_LABEL_COLUMNS, "Wrote");
    json_array_foreach(json_object_get(output, "files"), i, entry) {
        fputs(i ? " and " : "", out);
        vg_print_text(json_string_value(entry), out);
    }
    if (json_object_get(output, "first_number"))
        fprintf(out, ", from number %.0f", vg_json_get_number(output, "first_number", 0));

    double shots = vg_json_get_number(result, "shots_corrected", 0);
    fprintf(out, ": %s, %s, %.1f MB, with %.0f shot%s corrected\n", vg_json_get_text(output, "codec"),
            vg_json_get_text(output, "pixel_format"), vg_json_get_number(output, "bytes", 0) / 1e6, shots,
            shots == 1 ? "" : "s");

    json_array_foreach(json_object_get(output, "notes"), i, entry)
        fprintf(out, "%*sNote: %s.\n", VG_LABEL_COLUMNS, "", vg_json_get_text(entry, "detail"));
}

static void print_comparison(const json_t *result, FILE *out)
{
    fprintf(out, "%-*s", VG_LABEL_COLUMNS, "Predicted");
    vg_print_text(vg_json_get_text(result, "predicted_verdict"), out);
    fputs(json_is_true(json_object_get(result, "as_predicted")) ? ", as measured\n" : ", but measured otherwise\n",
          out);

    const json_t *findings = json_object_get(result, "unpredicted");
    size_t count = json_array_size(findings);
    for (size_t i = 0; i < count && i < MAX_LISTED_FINDINGS; i++)
        vg_print_row("", vg_phrase("Not predicted: %s", vg_finding_heading(json_array_get(findings, i)).text).text,
                     out);
    if (count > MAX_LISTED_FINDINGS)
        fprintf(out, "%*sand %zu more\n", VG_LABEL_COLUMNS, "", count - MAX_LISTED_FINDINGS);
}

void vg_fix_result_print(const json_t *result, FILE *out)
{
    fputc('\n', out);
    if (vg_json_get_text(result, "predicted_verdict"))
        print_comparison(result, out);
    print_output(result, out);
}
