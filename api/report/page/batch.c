#include "api/report/page/batch.h"

#include "api/report/page/html.h"

enum vg_status vg_batch_page_write(const json_t *batch, FILE *out, struct vg_error *error)
{
    if (!batch)
        return vg_fail_memory(error);

    vg_html(out, batch, "<!DOCTYPE html>\n<meta charset=utf-8><h1>{name}: {verdict}</h1><ul>");
    const json_t *rows = json_object_get(batch, "jobs");
    for (size_t i = 0; i < json_array_size(rows); i++)
        vg_html(out, json_array_get(rows, i), "<li>{name}: {verdict}");
    fputs("</ul>\n", out);

    return ferror(out) ? vg_fail_errno(error, "cannot write the batch's page") : VG_OK;
}
