#include "cli/worker/verify.h"

#include "api/json/json.h"
#include "cli/shared/verify_job.h"
#include "cli/worker/cpu_watch.h"

#include <string.h>

/* The limits on a verification's inputs bound its work, far below this. */
static const double MAX_CPU_S = 3600;

static enum vg_status send_results(struct vg_task *task, const json_t *report, struct vg_error *error)
{
    if (json_object_set(task->result, "best", json_object_get(report, "best")))
        return vg_fail_memory(error);

    vg_task_progress(task, 1, 1);
    return vg_message_send(task->out, VG_MESSAGE_INPUT, json_pack("{sO}", "input", json_object_get(report, "input")),
                           error);
}

enum vg_status vg_task_verify(struct vg_task *task, struct vg_error *error)
{
    const char *folder = vg_json_get_text(task->request, "folder");
    if (!folder)
        return vg_fail(error, VG_BAD_REQUEST, "a verify task needs a folder for its files");

    struct vg_verify_paths paths = vg_verify_paths_of(task->options);
    const char *name = vg_json_get_text(task->options, "name");
    struct vg_verify_job job = { 0 };

    struct vg_cpu_watch watch;
    if (vg_cpu_watch_start(&watch, task, MAX_CPU_S, error))
        return error->status;

    bool failed = vg_verify_job_run(&job, &paths, task->roots, task->options, error) ||
                  vg_verify_job_save(&job, folder, name ? name : basename(paths.image), error) ||
                  send_results(task, job.report, error);
    vg_cpu_watch_stop(&watch);
    vg_verify_job_free(&job);
    return failed ? error->status : VG_OK;
}
