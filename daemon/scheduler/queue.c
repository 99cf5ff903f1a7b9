#include "daemon/scheduler/queue.h"

#include "core/util/arithmetic.h"
#include "daemon/scheduler/ranges.h"

static bool goes_before(const struct vg_job *a, const struct vg_job *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->arrival < b->arrival;
}

static void insert_in_order(struct vg_job_list *list, struct vg_job *job)
{
    struct vg_job *before = TAILQ_LAST(list, vg_job_list);
    while (before && goes_before(job, before))
        before = TAILQ_PREV(before, vg_job_list, link);
    if (before)
        TAILQ_INSERT_AFTER(list, before, job, link);
    else
        TAILQ_INSERT_HEAD(list, job, link);
}

void vg_queue_add(struct vg_job *job)
{
    struct vg_engine *engine = job->engine;
    insert_in_order(&engine->queues[job->kind], job);
    *(job->kind == VG_KIND_LIVE ? &engine->live : &engine->queued) += 1;
    vg_queue_wake(engine);
}

void vg_queue_remove(struct vg_job *job)
{
    struct vg_engine *engine = job->engine;
    TAILQ_REMOVE(job->run ? &engine->running : &engine->queues[job->kind], job, link);
    if (job->kind == VG_KIND_LIVE)
        engine->live--;
    else if (!job->run)
        engine->queued--;
    vg_queue_wake(engine);
}

enum vg_status vg_queue_start(struct vg_job *job, struct vg_error *error)
{
    struct vg_run *run = vg_run_new(job);
    if (!run)
        return vg_fail_memory(error);
    vg_queue_remove(job);
    job->run = run;
    job->engine->live += job->kind == VG_KIND_LIVE;
    insert_in_order(&job->engine->running, job);
    return VG_OK;
}

static bool is_local_batch(const struct vg_job *job)
{
    return job->kind != VG_KIND_LIVE && !job->run->remote && !job->run->outcome;
}

static int count_local_batch(const struct vg_engine *engine)
{
    int count = 0;
    const struct vg_job *job;
    TAILQ_FOREACH(job, &engine->running, link)
        count += is_local_batch(job);
    return count;
}

/* Live jobs divide all the cores between them, since a late frame is lost. Each is reckoned to keep one busy, and the
 * rest go to the batch jobs, with any remainder to the first in order. */
int vg_queue_threads_for(const struct vg_job *job)
{
    const struct vg_engine *engine = job->engine;
    int cores = engine->settings->threads;
    if (job->kind == VG_KIND_LIVE)
        return vg_max(1, cores / vg_max(1, engine->live));
    int sharers = vg_max(1, count_local_batch(engine)), ahead = 0;
    for (const struct vg_job *each = TAILQ_FIRST(&engine->running); each != job; each = TAILQ_NEXT(each, link))
        ahead += is_local_batch(each);
    cores -= engine->live;
    return vg_max(1, cores / sharers + (ahead < cores % sharers));
}

struct vg_farm_use vg_queue_farm_use(const struct vg_engine *engine)
{
    struct vg_farm_use use = { 0 };
    const struct vg_job *job;
    TAILQ_FOREACH(job, &engine->running, link) {
        if (job->run->remote && !job->run->outcome) {
            use.steps += vg_max(1, job->run->worker_count);
            use.ranges += job->run->range_count;
        }
    }
    return use;
}

static struct vg_job *next_for_farm(struct vg_engine *engine)
{
    bool room = engine->settings->slurm && vg_queue_farm_use(engine).steps < engine->settings->slurm_max_steps;
    return room ? TAILQ_FIRST(&engine->queues[VG_KIND_FILE]) : NULL;
}

static struct vg_job *next_for_pool(struct vg_engine *engine)
{
    if (!TAILQ_EMPTY(&engine->queues[VG_KIND_LIVE]))
        return TAILQ_FIRST(&engine->queues[VG_KIND_LIVE]);
    if (count_local_batch(engine) >= engine->settings->workers)
        return NULL;
    struct vg_job *file = engine->settings->slurm ? NULL : TAILQ_FIRST(&engine->queues[VG_KIND_FILE]);
    struct vg_job *verification = TAILQ_FIRST(&engine->queues[VG_KIND_VERIFICATION]);
    return !file || (verification && goes_before(verification, file)) ? verification : file;
}

/* A job that cannot be started stays queued until the next tick. */
static bool start(struct vg_job *job)
{
    struct vg_error error;
    if (!job || vg_queue_start(job, &error))
        return false;
    vg_run_begin(job->run);
    return true;
}

static void schedule(uv_idle_t *wake)
{
    struct vg_engine *engine = wake->data;
    uv_idle_stop(wake);
    for (struct vg_job *job = TAILQ_FIRST(&engine->running), *next; job; job = next) {
        /* A free step goes to a queued job rather than to another range of a less urgent one. */
        for (struct vg_job *urgent; (urgent = TAILQ_FIRST(&engine->queues[VG_KIND_FILE]));)
            if (!job->run->remote || !goes_before(urgent, job) || !start(next_for_farm(engine)))
                break;
        next = TAILQ_NEXT(job, link);
        vg_run_advance(job->run);
    }
    while (start(next_for_pool(engine)) || start(next_for_farm(engine)))
        continue;
}

void vg_queue_wake(struct vg_engine *engine)
{
    if (!engine->stopping)
        uv_idle_start(&engine->wake, schedule);
}
