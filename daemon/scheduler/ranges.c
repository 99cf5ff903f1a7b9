#include "daemon/scheduler/ranges.h"

#include "daemon/kinds/live.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/supervisor.h"

#include <stdlib.h>

/* A worker waits while its inbox holds this much. */
enum { LOCAL_INBOX_BYTES = 4 << 20, REMOTE_INBOX_BYTES = 512 << 10 };

static void remove_range(struct vg_run *run, struct vg_range *range)
{
    TAILQ_REMOVE(&run->ranges, range, link);
    run->range_count--;
    vg_inbox_clear(&range->inbox);
    free(range);
}

static bool add_range(struct vg_run *run)
{
    struct vg_range *range = calloc(1, sizeof *range);
    if (!range)
        return false;
    range->run = run;
    range->next = run->assigned;
    range->end = run->remote ? run->assigned + run->job->engine->settings->slurm_range_frames : INT64_MAX;
    if (run->plan && range->end > run->total)
        range->end = run->total;
    run->assigned = range->end;
    vg_inbox_init(&range->inbox);
    TAILQ_INSERT_TAIL(&run->ranges, range, link);
    run->range_count++;
    return true;
}

static bool all_assigned(const struct vg_run *run)
{
    return run->assigned == INT64_MAX || (run->plan && run->assigned >= run->total);
}

static void retire_first(struct vg_run *run)
{
    for (struct vg_range *first = TAILQ_FIRST(&run->ranges), *next; first; first = next) {
        next = TAILQ_NEXT(first, link);
        if (!first->finished || !vg_inbox_is_empty(&first->inbox))
            return;
        if (first->failure.status) {
            vg_run_fail(run, &first->failure);
            return;
        }
        remove_range(run, first);
    }
    if (all_assigned(run))
        vg_run_end(run, "done");
}

/* Running jobs may use half of the reserve, so that they can finish when new work is already refused. */
static void move_frames(struct vg_run *run)
{
    struct vg_engine *engine = run->job->engine;
    struct vg_range *first = TAILQ_FIRST(&run->ranges), *fullest = NULL, *range;
    if (!first || (run->outcome && (run->obstacle.status || run->remote)))
        return;
    if (uv_now(engine->loop) < run->retry_ms) {
        if (run->job->kind == VG_KIND_LIVE)
            vg_live_count_dropped(run, vg_inbox_clear(&first->inbox));
        return;
    }
    TAILQ_FOREACH(range, &run->ranges, link)
        if (range != first && range->inbox.bytes > (fullest ? fullest->inbox.bytes : 0))
            fullest = range;
    bool first_goes = !vg_inbox_is_empty(&first->inbox) && (!fullest || run->intake.inbox != &first->inbox);
    if (first_goes || fullest)
        vg_intake_move(&run->intake, first_goes ? &first->inbox : &fullest->inbox, first_goes,
                       vg_reserve_bytes(engine) / 2);
}

static bool step_is_free(const struct vg_run *run)
{
    const struct vg_engine *engine = run->job->engine;
    return run->worker_count == 0 || vg_queue_farm_use(engine).steps < engine->settings->slurm_max_steps;
}

/* Twice as many ranges as steps may be open, which bounds what is parked behind a slow one. */
static bool wants_another_range(const struct vg_run *run)
{
    const struct vg_engine *engine = run->job->engine;
    if (all_assigned(run))
        return false;
    return run->range_count == 0 || (run->plan && !run->obstacle.status && step_is_free(run) &&
                                     vg_queue_farm_use(engine).ranges < 2 * engine->settings->slurm_max_steps);
}

static void tend_workers(struct vg_run *run)
{
    uint64_t now_ms = uv_now(run->job->engine->loop);
    size_t limit = run->remote ? REMOTE_INBOX_BYTES : LOCAL_INBOX_BYTES;
    bool will_fail = false;
    struct vg_range *range;
    TAILQ_FOREACH(range, &run->ranges, link) {
        if (will_fail)
            vg_supervisor_dismiss(range);
        else if (range->worker)
            vg_supervisor_watch(range, range->inbox.bytes >= limit);
        else if (!range->finished && now_ms >= range->retry_ms && step_is_free(run))
            vg_supervisor_start(range);
        will_fail |= range->failure.status != VG_OK;
    }
    while (!will_fail && wants_another_range(run) && add_range(run))
        vg_supervisor_start(TAILQ_LAST(&run->ranges, vg_range_list));
}

void vg_ranges_advance(struct vg_run *run)
{
    if (!run->intake.chore.busy) {
        if (!run->outcome)
            retire_first(run);
        move_frames(run);
    }
    if (!run->outcome)
        tend_workers(run);
}

void vg_ranges_dismiss(struct vg_run *run)
{
    struct vg_range *range;
    TAILQ_FOREACH(range, &run->ranges, link)
        vg_supervisor_dismiss(range);
}

void vg_ranges_free(struct vg_run *run)
{
    for (struct vg_range *range = TAILQ_FIRST(&run->ranges), *next; range; range = next) {
        next = TAILQ_NEXT(range, link);
        remove_range(run, range);
    }
}
