#include "daemon/scheduler/queue.h"

#include "core/util/arithmetic.h"
#include "daemon/kinds/sources.h"

#include <search.h>
#include <string.h>

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct vg_run *)a)->job->id, ((const struct vg_run *)b)->job->id);
}

static int compare_key(const void *id, const void *run)
{
    return strcmp(id, ((const struct vg_run *)run)->job->id);
}

static bool ranks_above(const struct vg_run *a, const struct vg_run *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->sequence < b->sequence;
}

static struct vg_run_list *list_of(const struct vg_run *run)
{
    return run->phase == VG_RUN_QUEUED ? &run->engine->queues[run->job->kind->pool] : &run->engine->running;
}

int *vg_queue_counter(const struct vg_run *run)
{
    return vg_run_is_real_time(run) ? &run->engine->real_time_count : &run->engine->queued_count;
}

/* A real-time job counts against its limit until it ends, and any other only until it starts. */
static bool is_counted(const struct vg_run *run)
{
    return run->phase == VG_RUN_QUEUED || vg_run_is_real_time(run);
}

static void link_run(struct vg_run *run)
{
    struct vg_run *previous = TAILQ_LAST(list_of(run), vg_run_list);
    while (previous && ranks_above(run, previous))
        previous = TAILQ_PREV(previous, vg_run_list, link);

    if (previous)
        TAILQ_INSERT_AFTER(list_of(run), previous, run, link);
    else
        TAILQ_INSERT_HEAD(list_of(run), run, link);
    *vg_queue_counter(run) += is_counted(run);
    vg_engine_wake(run->engine);
}

static void unlink_run(struct vg_run *run)
{
    TAILQ_REMOVE(list_of(run), run, link);
    *vg_queue_counter(run) -= is_counted(run);
    vg_engine_wake(run->engine);
}

enum vg_status vg_queue_check_room(const struct vg_engine *engine, bool real_time, struct vg_error *error)
{
    if (engine->stopping)
        return vg_fail_stopping(error);
    if (real_time && engine->real_time_count >= engine->settings->max_live_jobs)
        return vg_fail(error, VG_QUEUE_FULL, "%d live jobs are running, which is the limit; stop one first",
                       engine->real_time_count);
    if (!real_time && engine->queued_count >= engine->settings->max_queued_jobs)
        return vg_fail(error, VG_QUEUE_FULL, "the queue is full, with %d jobs; try again later", engine->queued_count);
    return VG_OK;
}

bool vg_queue_add(struct vg_run *run)
{
    if (!run || !tsearch(run, &run->engine->runs_by_id, compare_ids)) {
        vg_run_free(run);
        return false;
    }

    run->shares = vg_sources_shares(run->job);
    run->sequence = run->engine->next_sequence++;
    link_run(run);
    return true;
}

struct vg_run *vg_queue_find(struct vg_engine *engine, const char *id)
{
    struct vg_run **found = tfind(id, &engine->runs_by_id, compare_key);
    return found ? *found : NULL;
}

void vg_queue_release(struct vg_run *run, const struct vg_error *error)
{
    tdelete(run, &run->engine->runs_by_id, compare_ids);
    unlink_run(run);
    vg_run_answer_waiters(run, error);
    vg_run_free(run);
}

void vg_queue_dequeue(struct vg_run *run)
{
    unlink_run(run);
    run->phase = VG_RUN_OPENING;
    run->remote = run->engine->settings->slurm && run->job->kind->pool == VG_POOL_RANGES;
    link_run(run);
}

/* A job that waits for a share has a place only during an attempt, so that jobs from elsewhere can run. */
static bool holds_a_place(const struct vg_run *run)
{
    return !run->ending && (!run->awaits_share || (run->worker_count > 0 && !run->share_hangs));
}

/* Counts the running jobs that hold one of the `workers` slots and come before `stop`, which is NULL for all. */
static int count_slots_held(const struct vg_engine *engine, const struct vg_run *stop)
{
    int count = 0;
    for (const struct vg_run *run = TAILQ_FIRST(&engine->running); run != stop; run = TAILQ_NEXT(run, link))
        count += !vg_run_is_real_time(run) && !run->remote && holds_a_place(run);
    return count;
}

/* Real-time jobs divide all the cores among them, since a late frame is lost. Each is assumed to keep one core busy,
 * and the rest are divided among the other jobs, with any remainder going to those that rank highest. */
int vg_queue_threads_for(const struct vg_run *run)
{
    const struct vg_engine *engine = run->engine;
    if (run->remote)
        return engine->settings->slurm_cpus;
    if (vg_run_is_real_time(run))
        return vg_max(1, engine->settings->threads / vg_max(1, engine->real_time_count));

    int cores = engine->settings->threads - engine->real_time_count;
    int jobs = vg_max(1, count_slots_held(engine, NULL));
    bool gets_remainder = count_slots_held(engine, run) < cores % jobs;
    return vg_max(1, cores / jobs + gets_remainder);
}

struct vg_slurm_usage vg_queue_slurm_usage(const struct vg_engine *engine)
{
    struct vg_slurm_usage usage = { 0 };
    const struct vg_run *run;
    TAILQ_FOREACH(run, &engine->running, link) {
        if (run->remote && holds_a_place(run)) {
            usage.steps += vg_max(1, run->worker_count);
            usage.ranges += run->range_count;
        }
    }
    return usage;
}

bool vg_queue_may_add_worker(const struct vg_run *run)
{
    const struct vg_engine *engine = run->engine;
    if (run->worker_count == 0 && holds_a_place(run))
        return true;
    if (run->remote)
        return vg_queue_slurm_usage(engine).steps < engine->settings->slurm_max_steps;
    return count_slots_held(engine, NULL) < engine->settings->workers;
}

const struct vg_run *vg_queue_held_by(const struct vg_run *queued)
{
    const struct vg_run *run;
    TAILQ_FOREACH(run, &queued->engine->running, link)
        if (run->awaits_share && !run->awaits_file && !run->ending && json_equal(run->shares, queued->shares))
            return run;
    return NULL;
}

static struct vg_run *first_ready(struct vg_engine *engine, enum vg_job_pool pool)
{
    struct vg_run *run = TAILQ_FIRST(&engine->queues[pool]);
    while (run && vg_queue_held_by(run))
        run = TAILQ_NEXT(run, link);
    return run;
}

struct vg_run *vg_queue_next_remote(struct vg_engine *engine, const struct vg_run *rival)
{
    if (!engine->settings->slurm || vg_queue_slurm_usage(engine).steps >= engine->settings->slurm_max_steps)
        return NULL;

    struct vg_run *first = first_ready(engine, VG_POOL_RANGES);
    return first && (!rival || ranks_above(first, rival)) ? first : NULL;
}

struct vg_run *vg_queue_next_local(struct vg_engine *engine)
{
    if (!TAILQ_EMPTY(&engine->queues[VG_POOL_REAL_TIME]))
        return TAILQ_FIRST(&engine->queues[VG_POOL_REAL_TIME]);
    if (count_slots_held(engine, NULL) >= engine->settings->workers)
        return NULL;

    struct vg_run *local = first_ready(engine, VG_POOL_LOCAL);
    struct vg_run *ranged = engine->settings->slurm ? NULL : first_ready(engine, VG_POOL_RANGES);
    return !ranged || (local && ranks_above(local, ranged)) ? local : ranged;
}
