#include "daemon/scheduler/requests.h"

#include "api/json/json.h"
#include "core/util/arithmetic.h"
#include "daemon/scheduler/erase.h"
#include "daemon/scheduler/job.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/run.h"

#include <string.h>

/* A page is built on the loop, so its size is bounded. */
enum { DEFAULT_PAGE_JOBS = 50, MAX_PAGE_JOBS = 500 };

static enum vg_status find_stored(struct vg_engine *engine, const char *id, json_t **row, struct vg_error *error)
{
    json_t *rows;
    if (vg_store_find(engine->store, id, &rows, error))
        return error->status;
    *row = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    return *row ? VG_OK : vg_fail_no_job(id, error);
}

enum vg_status vg_request_find(struct vg_jobs *jobs, const char *id, struct vg_job_view *view, struct vg_error *error)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    struct vg_job *job = vg_job_find(engine, id);
    json_t *row = NULL;
    if (job && job->doomed)
        return vg_fail_no_job(id, error);
    if (!job && find_stored(engine, id, &row, error))
        return error->status;
    view->job = job ? vg_job_describe(job) : json_incref(json_object_get(row, "shown"));
    json_decref(row);
    view->options = json_deep_copy(json_object_get(view->job, "options"));
    view->ended = vg_json_get_text(view->job, "ended_at");
    vg_job_folder(engine, id, view->folder);
    if (view->options)
        return VG_OK;
    json_decref(view->job);
    view->job = NULL;
    return vg_fail_memory(error);
}

/* A job in memory can be a moment ahead of its row. */
static void add_to_page(struct vg_engine *engine, json_t *list, json_t *stored, const char *state)
{
    const char *id = vg_json_get_text(stored, "id");
    struct vg_job *job = id ? vg_job_find(engine, id) : NULL;
    if (!job)
        json_array_append(list, stored);
    else if (!job->doomed && (!state || strcmp(state, vg_json_get_text(job->shown, "state")) == 0))
        json_array_append_new(list, vg_job_describe(job));
}

enum vg_status vg_request_list(struct vg_jobs *jobs, const json_t *query, json_t **page, struct vg_error *error)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    int limit = vg_min((int)vg_json_get_number(query, "limit", DEFAULT_PAGE_JOBS), MAX_PAGE_JOBS);
    json_t *rows;
    if (vg_store_page(engine->store, query, limit + 1, &rows, error))
        return error->status;
    json_t *list = json_array();
    for (int i = 0; i < limit && i < (int)json_array_size(rows); i++)
        add_to_page(engine, list, json_object_get(json_array_get(rows, i), "shown"), vg_json_get_text(query, "state"));
    *page = json_pack("{so sO?}", "jobs", list, "next", json_object_get(json_array_get(rows, limit), "sequence"));
    json_decref(rows);
    return *page ? VG_OK : vg_fail_memory(error);
}

uint64_t vg_request_revision(struct vg_jobs *jobs)
{
    return vg_engine_of(jobs)->revision;
}

static void end_early(struct vg_job *job, bool doomed, vg_job_callback *done, void *context)
{
    struct vg_error error;
    if ((job->engine->stopping && vg_fail_stopping(&error)) || (!job->run && vg_queue_start(job, &error)) ||
        vg_job_add_waiter(job, done, context, &error)) {
        done(context, job->id, &error);
        return;
    }
    job->doomed |= doomed;
    job->engine->revision++;
    vg_run_end(job->run, job->kind == VG_KIND_LIVE ? "done" : "cancelled");
    vg_queue_wake(job->engine);
}

void vg_request_stop(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context)
{
    struct vg_job *job = vg_job_find(vg_engine_of(jobs), id);
    if (job) {
        end_early(job, false, done, context);
        return;
    }
    json_t *row = NULL;
    struct vg_error error;
    done(context, id, find_stored(vg_engine_of(jobs), id, &row, &error) ? &error : NULL);
    json_decref(row);
}

void vg_request_remove(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    struct vg_job *job = vg_job_find(engine, id);
    json_t *row = NULL;
    struct vg_error error;
    char spool[PATH_MAX];
    if (job)
        end_early(job, true, done, context);
    else if (find_stored(engine, id, &row, &error))
        done(context, id, &error);
    else
        vg_erase(engine, id, vg_job_spool(engine, id, json_object_get(row, "kept"), spool), done, context);
    json_decref(row);
}
