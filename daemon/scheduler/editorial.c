#include "daemon/scheduler/editorial.h"

#include "api/json/json.h"
#include "api/options/table.h"
#include "daemon/job/inherit.h"
#include "daemon/job/label.h"
#include "daemon/kinds/registry.h"
#include "daemon/kinds/sources.h"
#include "daemon/results/batches.h"
#include "daemon/store/store.h"

#include <string.h>

static enum vg_status admit_batch(struct vg_job *job, struct vg_error *error)
{
    const char *label = vg_json_get_text(job->options, "batch");
    if (!label)
        return VG_OK;

    job->batch = vg_label_normalize(label);
    return job->batch ? vg_label_check(job->batch, error) : vg_fail_memory(error);
}

static enum vg_status admit_edit(struct vg_job *job, const char *spool, struct vg_error *error)
{
    if (!json_object_get(job->options, "edit"))
        return VG_OK;
    if (job->kind->outputs & VG_OUTPUT_LIVE)
        return vg_fail(error, VG_BAD_OPTION, "a live feed has no edit; leave out edit");

    json_t *name = vg_job_file_name(job->options, "edit");
    job->edit_name = name ? strdup(json_string_value(name)) : NULL;
    json_decref(name);
    return job->edit_name ? vg_sources_admit_file(job, "edit", spool, "", error) : vg_fail_memory(error);
}

enum vg_status vg_editorial_admit(struct vg_job *job, const char *spool, struct vg_error *error)
{
    const char *previous = vg_json_get_text(job->options, "previous");
    if (previous && !(job->previous = strdup(previous)))
        return vg_fail_memory(error);
    return admit_batch(job, error) ? error->status : admit_edit(job, spool, error);
}

json_t *vg_editorial_task(const struct vg_job *job, const char *spool)
{
    const char *upload = vg_sources_upload(job, "edit");
    json_t *path = upload ? json_sprintf("%s/%s", spool, upload) : json_incref(json_object_get(job->options, "edit"));
    json_t *roots = upload ? json_pack("[s]", spool) : vg_sources_push_media_roots(json_array(), job->engine);
    return json_pack("{ss so ss so}", "task", "edit", "path", path, "name", job->edit_name, "roots", roots);
}

/* A version that fell back to the default screen could pass, though nothing in it was mended. */
static enum vg_status inherit_judging(struct vg_job *job, const struct vg_job *previous, struct vg_error *error)
{
    if (!(vg_kind_find(previous->kind_name, NULL)->outputs & VG_OUTPUT_FRAMES))
        return vg_fail(error, VG_BAD_OPTION, "previous: job %s is no clip; give the id of the version before",
                       previous->id);

    bool inherited = vg_inherit_options(&job->options, vg_inherit_select(previous->options, VG_SCOPE_JUDGE)) &&
                     vg_inherit_options(&job->public_options, vg_inherit_select(previous->options, VG_SCOPE_JUDGE));
    return inherited ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_editorial_settle(struct vg_job *job, struct vg_error *error)
{
    if (job->batch && vg_batch_check_room(job->engine, job->batch, error))
        return error->status;
    if (!job->previous)
        return VG_OK;

    struct vg_job *previous = vg_store_find(job->engine->store, job->previous, error);
    if (!previous && error->status == VG_NOT_FOUND)
        return vg_fail(error, VG_BAD_OPTION, "previous: there is no job %s; give the id of the version before",
                       job->previous);
    if (!previous)
        return error->status;

    enum vg_status status = inherit_judging(job, previous, error);
    vg_job_free(previous);
    return status;
}
