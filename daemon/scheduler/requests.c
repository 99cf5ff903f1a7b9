#include "daemon/scheduler/requests.h"

#include "api/json/json.h"
#include "daemon/kinds/registry.h"
#include "daemon/results/erase.h"
#include "daemon/results/lost_frames.h"
#include "daemon/scheduler/queue.h"
#include "daemon/store/store.h"

#include <string.h>

enum { LISTING_LIFE_MS = 30000 };

/* A queued job that is held behind another shows that one's reason. */
static struct vg_job *current_job(struct vg_run *run)
{
    if (run->phase == VG_RUN_QUEUED) {
        const struct vg_run *ahead = vg_queue_held_by(run);
        run->job->blocked_by = ahead ? ahead->job->blocked_by : (struct vg_error){ 0 };
    }
    return vg_run_current_job(run);
}

enum vg_status vg_jobs_find(struct vg_jobs *jobs, const char *id, struct vg_job_view *view, struct vg_error *error)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    struct vg_run *run = vg_queue_find(engine, id);
    if (run && run->deleting)
        return vg_fail_no_job(id, error);
    struct vg_job *job = run ? current_job(run) : vg_store_find(engine->store, id, error);
    if (!job)
        return error->status;

    *view = (struct vg_job_view){ .frames_lost = !run && vg_job_fail_if_lost(engine, job) };
    engine->revision += view->frames_lost; /* a cached listing may still show its verdict */

    view->options = json_deep_copy(job->public_options);
    view->job = view->options ? vg_job_describe(job) : NULL;
    view->outputs = vg_kind_find(job->kind_name, job->options)->outputs;
    view->ended = job->ended_ms > 0;
    vg_job_folder(engine, id, view->folder);
    if (!run)
        vg_job_free(job);

    if (view->job)
        return VG_OK;
    vg_job_view_free(view);
    return vg_fail_memory(error);
}

static bool matches(const json_t *query, const char *filter, const char *value)
{
    const char *wanted = vg_json_get_text(query, filter);
    return !wanted || (value && strcmp(wanted, value) == 0);
}

/* A job can differ from its row, by being a moment ahead of it or by having lost frames, so it is filtered again. */
static void add_to_page(struct vg_engine *engine, json_t *list, const json_t *row, const json_t *query)
{
    struct vg_run *run = vg_queue_find(engine, vg_json_get_text(row, "id"));
    struct vg_job *job = run ? current_job(run) : vg_job_from_row(row);
    if (!job || (run && run->deleting))
        return;

    if (!run)
        vg_job_fail_if_lost(engine, job);
    if (matches(query, "state", vg_job_state_names[job->state]) && matches(query, "verdict", job->verdict))
        json_array_append_new(list, vg_job_describe(job));
    if (!run)
        vg_job_free(job);
}

enum vg_status vg_jobs_list(struct vg_jobs *jobs, const json_t *query, json_t **page, struct vg_error *error)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    int limit = vg_store_page_limit(query);

    /* The extra row is where the next page starts. */
    json_t *rows = vg_store_page(engine->store, query, engine->lost.ids, limit + 1, error);
    if (!rows)
        return error->status;

    json_t *list = json_array();
    for (int i = 0; i < limit && i < (int)json_array_size(rows); i++)
        add_to_page(engine, list, json_array_get(rows, i), query);
    *page = json_pack("{so sO?}", "jobs", list, "next", json_object_get(json_array_get(rows, limit), "sequence"));
    json_decref(rows);
    return *page ? VG_OK : vg_fail_memory(error);
}

uint64_t vg_jobs_revision(struct vg_jobs *jobs)
{
    /* No event tells of frames that are lost, so a listing also grows stale with time. */
    struct vg_engine *engine = vg_engine_of(jobs);
    if (uv_now(engine->loop) >= engine->listing_expires_ms) {
        engine->listing_expires_ms = uv_now(engine->loop) + LISTING_LIFE_MS;
        engine->revision++;
    }
    return engine->revision;
}

static void end_early(struct vg_run *run, bool deleting, vg_job_callback *done, void *context)
{
    if (run->engine->stopping || !vg_waiters_add(&run->waiters, done, context)) {
        struct vg_error error;
        error.status = run->engine->stopping ? vg_fail_stopping(&error) : vg_fail_memory(&error);
        done(context, run->job->id, &error);
        return;
    }

    /* A queued job passes through the same phases as any other, but is never shown as running. */
    if (run->phase == VG_RUN_QUEUED)
        vg_queue_dequeue(run);
    run->deleting |= deleting;
    run->engine->revision++;
    vg_run_end(run, vg_run_is_real_time(run) ? VG_JOB_DONE : VG_JOB_CANCELLED);
}

static void stop_or_delete(struct vg_engine *engine, const char *id, bool deleting, vg_job_callback *done,
                           void *context)
{
    struct vg_error error;
    struct vg_run *run = vg_queue_find(engine, id);
    struct vg_job *ended = run ? NULL : vg_store_find(engine->store, id, &error);

    if (run)
        end_early(run, deleting, done, context);
    else if (ended && vg_is_claimed(engine, id))
        done(context, id, &(struct vg_error){ VG_CONFLICT, "the job is being retried or deleted; try again shortly" });
    else if (ended && deleting)
        vg_erase(engine, ended, done, context);
    else
        done(context, id, ended ? NULL : &error);
    vg_job_free(ended);
}

void vg_jobs_stop(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context)
{
    stop_or_delete(vg_engine_of(jobs), id, false, done, context);
}

void vg_jobs_remove(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context)
{
    stop_or_delete(vg_engine_of(jobs), id, true, done, context);
}
