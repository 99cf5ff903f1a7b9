#include "daemon/results/waivers.h"

#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "daemon/log.h"
#include "daemon/results/verdicts.h"
#include "daemon/store/editorial.h"
#include "daemon/store/store.h"

#include <stdlib.h>

/* A waiver that is being added or withdrawn. It is stored, and then each job that holds it is judged again. */
struct change {
    struct vg_engine *engine;
    char job_id[VG_JOB_ID_SIZE];
    json_t *waiver;   /* or the withdrawal, which also has its id */
    const char *what; /* for the log */
    json_t *holders;
    size_t judged;
    vg_job_callback *done;
    void *context;
};

enum vg_status vg_jobs_find_editorial(struct vg_jobs *jobs, const char *id, struct vg_job_editorial *editorial,
                                      struct vg_error *error)
{
    return vg_store_find_editorial(vg_engine_of(jobs)->store, id, editorial, error);
}

static void finish(struct change *change, const struct vg_error *error)
{
    change->done(change->context, change->job_id, error);
    json_decref(change->waiver);
    json_decref(change->holders);
    free(change);
}

/* The change stands even if a job cannot be judged now. That job has no verdict until the daemon catches up. */
static void judge_next_holder(void *context, const char *id, const struct vg_error *error)
{
    (void)id, (void)error;
    struct change *change = context;
    const char *holder = vg_json_get_text(json_array_get(change->holders, change->judged++), "job");
    if (holder)
        vg_verdict_renew(change->engine, holder, judge_next_holder, change);
    else
        finish(change, NULL);
}

static void on_stored(void *context, const struct vg_error *error)
{
    struct change *change = context;
    struct vg_engine *engine = change->engine;
    if (error) {
        finish(change, error);
        return;
    }

    engine->revision++;
    struct vg_error failure;
    const char *waiver_id = vg_json_get_text(change->waiver, "id");
    change->holders = vg_store_waiver_holders(engine->store, change->job_id, waiver_id, &failure);

    if (json_array_size(change->holders) > 0) {
        vg_log(LOG_INFO, change->job_id, "waiver %s %s", waiver_id, change->what);
        judge_next_holder(change, NULL, NULL);
        return;
    }

    if (change->holders)
        vg_error_set(&failure, VG_NOT_FOUND, "the job has no waiver %.64s; /v1/jobs/%s/waivers lists them", waiver_id,
                     change->job_id);
    finish(change, &failure);
}

static enum vg_status adopt_stored_waiver(struct change *change, struct vg_error *error)
{
    json_t *row = vg_store_find_same_waiver(change->engine->store, change->job_id, change->waiver, error);
    if (!row)
        return error->status;
    if (json_is_null(row))
        return vg_fail_no_job(change->job_id, error);

    int failed = json_object_update(change->waiver, json_object_get(row, "waiver"));
    json_decref(row);
    return failed ? vg_fail_memory(error) : VG_OK;
}

/* Of requests that repeat one another, the store took only the first. */
static void on_added(void *context, const struct vg_error *error)
{
    struct vg_error failure;
    if (!error && adopt_stored_waiver(context, &failure))
        error = &failure;
    on_stored(context, error);
}

/* Answers and returns NULL when out of memory. */
static struct change *change_new(struct change initial, const char *job_id, json_t *waiver)
{
    struct change *change = malloc(sizeof *change);
    if (!change) {
        initial.done(initial.context, job_id, &(struct vg_error){ VG_NO_MEMORY, "out of memory" });
        return NULL;
    }

    *change = initial;
    snprintf(change->job_id, sizeof change->job_id, "%s", job_id);
    change->waiver = json_incref(waiver);
    return change;
}

static enum vg_status check_room(struct vg_engine *engine, const char *id, struct vg_error *error)
{
    json_t *row = vg_store_count_waivers(engine->store, id, error);
    if (!row)
        return error->status;

    bool full = json_integer_value(json_object_get(row, "count")) >= VG_MAX_WAIVERS;
    json_decref(row);
    return full ? vg_fail(error, VG_CONFLICT, "the job has %d waivers, which is the limit", VG_MAX_WAIVERS) : VG_OK;
}

void vg_jobs_add_waiver(struct vg_jobs *jobs, const char *id, json_t *waiver, vg_job_callback *done, void *context)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    struct vg_error error;
    if (check_room(engine, id, &error)) {
        done(context, id, &error);
        return;
    }

    struct change *change =
        change_new((struct change){ .engine = engine, .what = "signed", .done = done, .context = context }, id, waiver);
    if (change)
        vg_store_add_waiver(engine->store, id, waiver, on_added, change);
}

void vg_jobs_withdraw_waiver(struct vg_jobs *jobs, const char *id, json_t *withdrawal, vg_job_callback *done,
                             void *context)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    struct change *change = change_new(
        (struct change){ .engine = engine, .what = "withdrawn", .done = done, .context = context }, id, withdrawal);
    if (change)
        vg_store_withdraw_waiver(engine->store, id, withdrawal, on_stored, change);
}
