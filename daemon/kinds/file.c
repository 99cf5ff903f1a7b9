/* File jobs: measuring a clip or an image sequence. The first worker probes it, and later workers reuse that plan. */
#include "daemon/kinds/file.h"

#include "api/json/json.h"
#include "daemon/kinds/sources.h"
#include "daemon/store/editorial.h"

static enum vg_status admit(struct vg_job *job, const char *spool, struct vg_error *error)
{
    return vg_sources_admit_files(job, spool, ", or an rtsp:// URL", error);
}

json_t *vg_file_task(struct vg_job *job, struct vg_frame_range frames)
{
    json_t *count = frames.end == INT64_MAX ? NULL : json_integer(frames.end - frames.next);
    return json_pack("{ss sO* sI so*}", "task", "measure", "plan", job->plan, "from", (json_int_t)frames.next, "count",
                     count);
}

/* The worker that probes the clip also checks that the edit fits it. */
static json_t *task(struct vg_job *job, struct vg_frame_range frames)
{
    if (!job->edit_name || job->plan)
        return vg_file_task(job, frames);

    struct vg_job_editorial editorial = { 0 };
    vg_store_find_editorial(job->engine->store, job->id, &editorial, &(struct vg_error){ 0 });
    json_t *edit = json_pack("{sO}", "edit", json_object_get(editorial.texts, "edit"));
    vg_job_editorial_free(&editorial);
    return vg_json_join(vg_file_task(job, frames), edit);
}

void vg_file_message(struct vg_job *job, const struct vg_message *received, json_t *body)
{
    /* The end of the clip can show more than the probe did, such as a sequence that has grown. */
    if (received->type == VG_MESSAGE_DONE && json_is_array(json_object_get(body, "warnings"))) {
        json_decref(job->warnings);
        job->warnings = json_incref(json_object_get(body, "warnings"));
    }

    if (received->type != VG_MESSAGE_INPUT || !json_is_object(json_object_get(body, "plan")))
        return;
    job->plan = json_incref(json_object_get(body, "plan"));
    job->frames_total = json_integer_value(json_object_get(body, "frames_total"));
}

const struct vg_kind vg_file_kind = {
    .name = "file",
    .sources = vg_clip_sources,
    .outputs = VG_OUTPUT_FRAMES,
    .pool = VG_POOL_RANGES,
    .admit = admit,
    .task = task,
    .message = vg_file_message,
};
