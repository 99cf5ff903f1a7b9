#include "daemon/scheduler/run.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "daemon/kinds/registry.h"
#include "daemon/log.h"
#include "daemon/store/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DISK_RETRY_MS = 1000,
    SPEED_WINDOW_MS = 10000,  /* the speed is taken over one to two of these */
    MIN_SPEED_WINDOW_MS = 200 /* over less, it would be noise */
};

struct vg_run *vg_run_new(struct vg_engine *engine, struct vg_job *job)
{
    struct vg_run *run = job ? malloc(sizeof *run) : NULL;
    if (!run) {
        vg_job_free(job);
        return NULL;
    }

    char folder[PATH_MAX];
    *run = (struct vg_run){ .job = job,
                            .engine = engine,
                            .folder = strdup(vg_job_folder(engine, job->id, folder)),
                            .priority = (int)vg_json_get_number(job->options, "priority", 0),
                            .ranges = TAILQ_HEAD_INITIALIZER(run->ranges) };

    job->engine = engine;
    job->kind = vg_kind_find(job->kind_name, job->options);
    job->kind_state = job->kind->state_size ? calloc(1, job->kind->state_size) : NULL;
    if (!run->folder || (job->kind->state_size && !job->kind_state)) {
        vg_run_free(run);
        return NULL;
    }
    return run;
}

void vg_run_remove_range(struct vg_run *run, struct vg_run_range *range)
{
    TAILQ_REMOVE(&run->ranges, range, link);
    run->range_count--;
    vg_inbox_clear(&range->inbox);
    free(range);
}

void vg_run_free(struct vg_run *run)
{
    if (!run)
        return;

    for (struct vg_run_range *range = TAILQ_FIRST(&run->ranges), *next; range; range = next) {
        next = TAILQ_NEXT(range, link);
        vg_run_remove_range(run, range);
    }
    vg_archive_close(run->writer.archive);

    json_decref(run->shares);
    vg_job_editorial_free(&run->criteria.editorial);
    free(run->totals);
    free(run->folder);
    vg_job_free(run->ended_job);
    vg_job_free(run->job);
    free(run);
}

void vg_run_end(struct vg_run *run, enum vg_job_state outcome)
{
    if (!run->ending) {
        run->ending = true;
        run->outcome = outcome;
        run->retry_ms = 0;
    }
    vg_engine_wake(run->engine);
}

void vg_run_fail(struct vg_run *run, const struct vg_error *error)
{
    if (!run->failure.status)
        run->failure = *error;
    vg_run_end(run, VG_JOB_FAILED);
    run->outcome = VG_JOB_FAILED;
}

void vg_run_set_blocked(struct vg_run *run, const struct vg_error *error)
{
    struct vg_job *job = run->job;
    enum vg_status before = job->blocked_by.status;
    job->blocked_by = error ? *error : (struct vg_error){ 0 };
    run->retry_ms = job->blocked_by.status == VG_DISK_FULL ? uv_now(run->engine->loop) + DISK_RETRY_MS : 0;

    if (job->blocked_by.status != before && !run->engine->stopping) {
        vg_log(error ? LOG_WARNING : LOG_INFO, job->id, "%s%s", error ? "waiting: " : "going on",
               job->blocked_by.detail);
        vg_job_notify_changed(job);
    }
}

void vg_run_retry_later(struct vg_run *run, const struct vg_error *error)
{
    vg_run_set_blocked(run, error);
    run->retry_ms = uv_now(run->engine->loop) + DISK_RETRY_MS;
}

void vg_run_count_from(struct vg_run *run, int64_t frames)
{
    run->job->frames_received = frames;
    run->samples[0] = (struct vg_speed_sample){ .frames = frames };
}

void vg_run_sample_speed(struct vg_run *run)
{
    struct vg_speed_sample now = { uv_now(run->engine->loop), run->job->frames_received };

    /* The clock starts at the first frame, so that probing and queueing in Slurm do not count. */
    if (!run->samples[0].time_ms && now.frames > run->samples[0].frames) {
        run->samples[0] = run->samples[1] = now;
    } else if (run->samples[0].time_ms && now.time_ms - run->samples[1].time_ms >= SPEED_WINDOW_MS) {
        run->samples[0] = run->samples[1];
        run->samples[1] = now;
    }
}

double vg_run_frames_per_s(const struct vg_run *run)
{
    uint64_t window_ms = uv_now(run->engine->loop) - run->samples[0].time_ms;
    if (!run->samples[0].time_ms || window_ms < MIN_SPEED_WINDOW_MS)
        return NAN;
    return 1000.0 * (double)(run->job->frames_received - run->samples[0].frames) / (double)window_ms;
}

struct vg_job *vg_run_current_job(struct vg_run *run)
{
    struct vg_job *job = run->job;
    job->frames_per_s = vg_run_frames_per_s(run);

    /* While the run is opening, another thread owns the totals. */
    if (run->phase > VG_RUN_OPENING && run->totals) {
        struct vg_summary summary = vg_totals_summary(run->totals);
        json_decref(job->summary);
        job->summary = vg_json_summary(&summary, &run->totals->viewing);
        vg_warn_of_damage(job->warnings, &summary);
    }
    return job;
}

static void on_saved(void *context, const struct vg_error *error)
{
    (void)error;
    ((struct vg_engine *)context)->revision++;
}

void vg_run_save(struct vg_run *run)
{
    vg_store_update(run->engine->store, vg_run_current_job(run), on_saved, run->engine);
}

void vg_run_answer_waiters(struct vg_run *run, const struct vg_error *error)
{
    vg_waiters_answer(&run->waiters, run->job->id, error);
}
