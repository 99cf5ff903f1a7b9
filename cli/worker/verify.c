/* The worker's "verify" task. */
#include "api/json/json.h"
#include "cli/shared/verify_job.h"
#include "cli/worker/worker.h"

#include <string.h>

enum vg_status vg_task_verify(struct vg_task *task, struct vg_error *error)
{
    const char *folder = vg_json_get_text(task->request, "folder");
    if (!folder)
        return vg_fail(error, VG_BAD_REQUEST, "a verify task needs a folder for its files");

    struct vg_verify_paths paths = vg_verify_paths_of(task->options);
    const char *name = vg_json_get_text(task->options, "name");
    struct vg_verify_job job = { 0 };
    enum vg_status status = vg_verify_job_run(&job, &paths, task->roots, task->options, error);
    if (!status)
        status = vg_verify_job_save(&job, folder, name ? name : basename(paths.image), error);
    if (!status && (json_object_set(task->members, "best", json_object_get(job.report, "best")) ||
                    json_object_set(task->members, "input", json_object_get(job.report, "input"))))
        status = vg_fail_memory(error);
    vg_verify_job_free(&job);
    return status;
}
