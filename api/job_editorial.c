#include "api/job_editorial.h"

static enum vg_status parse(const json_t *texts, const char *name, json_t **value, struct vg_error *error)
{
    const char *text = json_string_value(json_object_get(texts, name));
    if (!text || *value)
        return VG_OK;

    json_error_t syntax;
    *value = json_loads(text, 0, &syntax);
    if (*value)
        return VG_OK;
    if (json_error_code(&syntax) == json_error_out_of_memory)
        return vg_fail_memory(error);
    return vg_fail(error, VG_STORE_DAMAGED, "the job's stored %s cannot be read; restore jobs.db from a backup", name);
}

enum vg_status vg_job_editorial_parse(struct vg_job_editorial *editorial, struct vg_error *error)
{
    if (parse(editorial->texts, "edit", &editorial->edit, error))
        return error->status;
    return parse(editorial->texts, "waivers", &editorial->waivers, error);
}

void vg_job_editorial_free(struct vg_job_editorial *editorial)
{
    json_decref(editorial->texts);
    json_decref(editorial->edit);
    json_decref(editorial->waivers);
    *editorial = (struct vg_job_editorial){ 0 };
}
