#include "daemon/scheduler/job.h"

#include "api/json/json.h"
#include "core/util/files.h"
#include "daemon/scheduler/progress.h"
#include "daemon/scheduler/queue.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

const char *const vg_kind_names[VG_KINDS] = { "file", "verification", "live" };

static int compare_ids(const void *a, const void *b)
{
    return strcmp(a, b);
}

struct vg_job *vg_job_new(struct vg_engine *engine, json_t *shown, json_t *kept)
{
    const char *id = vg_json_get_text(shown, "id"), *kind = vg_json_get_text(shown, "kind");
    struct vg_job *job = id && kind ? calloc(1, sizeof *job) : NULL;
    if (!job)
        return NULL;
    snprintf(job->id, sizeof job->id, "%s", id);
    if (!tsearch(job, &engine->by_id, compare_ids)) {
        free(job);
        return NULL;
    }
    while (job->kind < VG_KINDS - 1 && strcmp(kind, vg_kind_names[job->kind]) != 0)
        job->kind++;
    job->engine = engine;
    job->priority = (int)vg_json_get_number(json_object_get(kept, "options"), "priority", 0);
    job->arrival = engine->arrivals++;
    job->shown = json_incref(shown);
    job->kept = json_incref(kept);
    return job;
}

struct vg_job *vg_job_find(struct vg_engine *engine, const char *id)
{
    struct vg_job **found = tfind(id, &engine->by_id, compare_ids);
    return found ? *found : NULL;
}

void vg_job_free(struct vg_job *job, const struct vg_error *error)
{
    tdelete(job, &job->engine->by_id, compare_ids);
    vg_queue_remove(job);
    vg_job_answer_waiters(job, error);
    vg_run_free(job->run);
    json_decref(job->shown);
    json_decref(job->kept);
    json_decref(job->secrets);
    free(job);
}

enum vg_status vg_job_add_waiter(struct vg_job *job, vg_job_callback *done, void *context, struct vg_error *error)
{
    struct vg_waiter *waiter = malloc(sizeof *waiter);
    if (!waiter)
        return vg_fail_memory(error);
    *waiter = (struct vg_waiter){ done, context, job->waiters };
    job->waiters = waiter;
    return VG_OK;
}

void vg_job_answer_waiters(struct vg_job *job, const struct vg_error *error)
{
    struct vg_waiter *waiter = job->waiters;
    job->waiters = NULL;
    for (struct vg_waiter *next; waiter; waiter = next) {
        next = waiter->next;
        waiter->done(waiter->context, job->id, error);
        free(waiter);
    }
}

json_t *vg_job_describe(const struct vg_job *job)
{
    json_t *shown = json_deep_copy(job->shown);
    if (shown && job->run) {
        vg_progress_write(job->run, shown);
        vg_progress_write_pace(job->run, shown);
    }
    return shown;
}

char *vg_job_folder(const struct vg_engine *engine, const char *id, char path[PATH_MAX])
{
    return vg_path_join(path, engine->jobs_dir, id);
}

char *vg_job_spool(const struct vg_engine *engine, const char *id, const json_t *kept, char path[PATH_MAX])
{
    const char *outside = vg_json_get_text(kept, "spool");
    if (outside)
        return vg_path_join(path, outside, id);
    snprintf(path, PATH_MAX, "%s/spool/%s", engine->state_dir, id);
    return path;
}

void vg_announce(struct vg_engine *engine, int type, const char *id)
{
    engine->revision++;
    if (engine->jobs.listener)
        engine->jobs.listener(engine->jobs.listener_context, &(struct vg_job_event){ .type = type, .id = id });
}

enum vg_status vg_fail_no_job(const char *id, struct vg_error *error)
{
    return vg_fail(error, VG_NOT_FOUND, "there is no job %.64s; it may have been deleted", id);
}
