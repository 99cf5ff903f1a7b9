/* Verification jobs: testing a 3D model against one view. The worker writes the results into the job's folder, and the
 * job's `kind_data` holds the best hypothesis. */
#include "daemon/kinds/sources.h"

static const char *const sources[] = { "image", "model", "cameras", "features", "visibility", NULL };

static enum vg_status admit(struct vg_job *job, const char *spool, struct vg_error *error)
{
    job->frames_total = 1;
    return vg_sources_admit_files(job, spool, "", error);
}

static json_t *task(struct vg_job *job, struct vg_frame_range frames)
{
    (void)frames;
    char folder[PATH_MAX];
    return json_pack("{ss ss}", "task", "verify", "folder", vg_job_folder(job->engine, job->id, folder));
}

static void message(struct vg_job *job, const struct vg_message *received, json_t *body)
{
    if (received->type == VG_MESSAGE_DONE)
        json_object_set(job->kind_data, "best", json_object_get(body, "best"));
}

static void describe(const struct vg_job *job, json_t *document)
{
    json_object_update_new(document, json_deep_copy(job->kind_data));
}

const struct vg_kind vg_verification_kind = {
    .name = "verification",
    .sources = sources,
    .outputs = VG_OUTPUT_FILES,
    .pool = VG_POOL_LOCAL,
    .admit = admit,
    .task = task,
    .message = message,
    .describe = describe,
};
