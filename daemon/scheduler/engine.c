#include "daemon/scheduler/engine.h"

#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/log.h"
#include "daemon/results/batches.h"
#include "daemon/results/erase.h"
#include "daemon/results/lost_frames.h"
#include "daemon/results/space.h"
#include "daemon/results/spool.h"
#include "daemon/results/verdicts.h"
#include "daemon/results/waivers.h"
#include "daemon/scheduler/metrics.h"
#include "daemon/scheduler/orphans.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/ranges.h"
#include "daemon/scheduler/requests.h"
#include "daemon/scheduler/retry.h"
#include "daemon/scheduler/running.h"
#include "daemon/scheduler/submit.h"
#include "daemon/store/store.h"
#include "daemon/webhooks/webhooks.h"
#include "daemon/workers/short_tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    TICK_MS = 250,      /* the resolution of retries and timeouts */
    DISK_THREADS = 3,   /* for checkpoints, judging and deleting */
    UPLOAD_THREADS = 2, /* for hashing and syncing uploads */
    SPOOL_THREADS = 2,  /* for removing them */
    MEDIA_THREADS = 1,  /* for looking for a retried job's sources */
};

static const struct vg_jobs jobs_interface = {
    .draft = vg_jobs_draft,
    .check_disk_space = vg_jobs_check_disk_space,
    .abandon = vg_erase_draft,
    .submit = vg_jobs_submit,
    .find = vg_jobs_find,
    .find_editorial = vg_jobs_find_editorial,
    .list = vg_jobs_list,
    .list_batches = vg_jobs_list_batches,
    .find_batch = vg_jobs_find_batch,
    .find_lost = vg_jobs_find_lost,
    .revision = vg_jobs_revision,
    .stop = vg_jobs_stop,
    .retry = vg_jobs_retry,
    .remove = vg_jobs_remove,
    .add_waiver = vg_jobs_add_waiver,
    .withdraw_waiver = vg_jobs_withdraw_waiver,
    .run_task = vg_jobs_run_task,
    .write_metrics = vg_metrics_write,
};

static void schedule(uv_async_t *wake)
{
    struct vg_engine *engine = wake->data;
    vg_short_tasks_advance(engine);

    struct vg_run *queued;
    for (struct vg_run *run = TAILQ_FIRST(&engine->running), *next; run; run = next) {
        /* A free Slurm step goes to a queued job rather than to another range of a less urgent one. */
        while (run->remote && (queued = vg_queue_next_remote(engine, run)))
            vg_run_start(queued);

        next = TAILQ_NEXT(run, link);
        vg_run_advance(run);
    }

    while ((queued = vg_queue_next_local(engine)) || (queued = vg_queue_next_remote(engine, NULL)))
        vg_run_start(queued);
}

static void on_tick(uv_timer_t *tick)
{
    struct vg_engine *engine = tick->data;
    engine->revision += !TAILQ_EMPTY(&engine->running); /* speeds and ages change with time alone */

    vg_engine_wake(engine);
    vg_webhooks_send_due(engine);
    vg_erase_expired(engine);
    vg_space_sample_if_due(engine);
    vg_verdicts_catch_up(engine);
}

static enum vg_status lock_state_dir(struct vg_engine *engine, const char *state_dir, struct vg_error *error)
{
    if (!realpath(state_dir, engine->state_dir) ||
        (engine->lock = open(engine->state_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return vg_fail_errno(error, "cannot open the state directory %s", state_dir);

    if (flock(engine->lock, LOCK_EX | LOCK_NB) == 0)
        return VG_OK;
    if (errno == EWOULDBLOCK)
        return vg_fail(error, VG_CONFLICT, "another vergenced is using %s; stop it, or give another state directory",
                       state_dir);
    return vg_fail_errno(error, "cannot lock the state directory %s, which must be on a local disk", state_dir);
}

static enum vg_status open_store(struct vg_engine *engine, struct vg_error *error)
{
    char path[PATH_MAX];
    vg_path_join(engine->jobs_dir, engine->state_dir, "jobs");

    if (vg_orphans_check_database(engine, vg_path_join(path, engine->state_dir, "jobs.db"), error) ||
        vg_database_open(&engine->store, engine->loop, path, error))
        return error->status;

    /* Jobs are kept out of the results by their real path. */
    if (vg_folder_make(engine->jobs_dir, error))
        return error->status;
    if (!realpath(vg_path_join(path, engine->state_dir, "jobs"), engine->jobs_dir))
        return vg_fail_errno(error, "cannot open the folder %s", path);
    return VG_OK;
}

/* A job resumes after the intact frames in its archive, or from the start if it has none. An archive that cannot be
 * recovered now fails its job when that is next opened. */
static void recover(struct vg_run *run)
{
    struct vg_job *job = run->job;
    job->state = VG_JOB_QUEUED;
    if (vg_job_is_writing(job))
        return;

    job->frames_done = job->frames_synced;
    struct vg_error error;
    if (job->kind->outputs & VG_OUTPUT_FRAMES &&
        vg_checkpoint_recover(run->folder, job->frames_synced, &job->frames_done, &error))
        vg_log(LOG_WARNING, job->id, "%s", error.detail);
}

static enum vg_status load_queue(struct vg_engine *engine, struct vg_error *error)
{
    json_t *rows = vg_store_unfinished(engine->store, error);
    enum vg_status status = rows ? VG_OK : error->status;

    for (size_t i = 0; !status && i < json_array_size(rows); i++) {
        struct vg_run *run = vg_run_new(engine, vg_job_from_row(json_array_get(rows, i)));
        if (vg_queue_add(run))
            recover(run);
        else
            status = vg_fail_memory(error);
    }

    json_decref(rows);
    return status;
}

static enum vg_status take_first_settings(struct vg_engine *engine, const struct vg_engine_settings *settings,
                                          struct vg_error *error)
{
    struct vg_settings_copy *copy = vg_engine_copy_settings(engine, settings, error);
    if (!copy)
        return error->status;

    vg_engine_reload(engine, copy);
    return VG_OK;
}

static bool is_unfinished(struct vg_engine *engine, const char *id)
{
    return vg_queue_find(engine, id);
}

static enum vg_status start_scheduling(struct vg_engine *engine, struct vg_error *error)
{
    if (uv_async_init(engine->loop, &engine->wake, schedule))
        return vg_fail(error, VG_UNAVAILABLE, "cannot start the scheduler");
    uv_timer_init(engine->loop, &engine->tick);
    uv_timer_start(&engine->tick, on_tick, 0, TICK_MS);

    engine->stopping = false;
    vg_store_requeue(engine->store);
    return VG_OK;
}

enum vg_status vg_engine_open(struct vg_engine **opened, uv_loop_t *loop, const struct vg_engine_settings *settings,
                              struct vg_error *error)
{
    struct vg_engine *engine = *opened = malloc(sizeof *engine);
    if (!engine)
        return vg_fail_memory(error);

    *engine = (struct vg_engine){ .jobs = jobs_interface,
                                  .loop = loop,
                                  .revision = (uint64_t)(vg_now_s() * 1e6), /* above that of any earlier daemon */
                                  .stopping = true, /* so that nothing touches the loop until start-up has succeeded */
                                  .has_spool_setting = settings->spool_dir,
                                  .lock = -1,
                                  .spool_space.free_bytes = -1,
                                  .running = TAILQ_HEAD_INITIALIZER(engine->running),
                                  .short_tasks = TAILQ_HEAD_INITIALIZER(engine->short_tasks),
                                  .wake.data = engine,
                                  .tick.data = engine };
    vg_work_queue_init(&engine->disk_queue, loop, DISK_THREADS);
    vg_work_queue_init(&engine->upload_queue, loop, UPLOAD_THREADS);
    vg_work_queue_init(&engine->spool_queue, loop, SPOOL_THREADS);
    vg_work_queue_init(&engine->media_queue, loop, MEDIA_THREADS);
    for (int pool = 0; pool < VG_POOL_COUNT; pool++)
        TAILQ_INIT(&engine->queues[pool]);

    bool spool_answers = false;
    if (lock_state_dir(engine, settings->state_dir, error) || open_store(engine, error) ||
        vg_spool_open(engine, settings->spool_dir, &spool_answers, error) ||
        take_first_settings(engine, settings, error) || vg_webhooks_open(engine, is_unfinished, error) ||
        vg_orphans_sort_results(engine, error) || load_queue(engine, error))
        return error->status;

    if (spool_answers) {
        if (vg_orphans_remove_uploads(engine, error))
            return error->status;
        vg_space_open(engine);
    }
    return start_scheduling(engine, error);
}

struct vg_jobs *vg_engine_jobs(struct vg_engine *engine)
{
    return &engine->jobs;
}

struct vg_settings_copy *vg_engine_copy_settings(const struct vg_engine *engine,
                                                 const struct vg_engine_settings *settings, struct vg_error *error)
{
    char secret_path[PATH_MAX];
    return vg_settings_copy_new(settings, vg_path_join(secret_path, engine->state_dir, "webhook-secret"), error);
}

void vg_engine_reload(struct vg_engine *engine, struct vg_settings_copy *copy)
{
    copy->older = engine->settings_copies;
    engine->settings_copies = copy;
    engine->settings = &copy->values;
    engine->retention_due_ms = 0;
}

void vg_engine_stop(struct vg_engine *engine)
{
    if (engine->stopping)
        return;
    engine->stopping = true;

    uv_close((uv_handle_t *)&engine->wake, NULL);
    uv_close((uv_handle_t *)&engine->tick, NULL);
    vg_work_queue_close(&engine->disk_queue);
    vg_work_queue_close(&engine->upload_queue);
    vg_work_queue_close(&engine->media_queue);
    vg_short_tasks_advance(engine);

    struct vg_error error;
    vg_fail_stopping(&error);
    for (struct vg_run *run = TAILQ_FIRST(&engine->running); run; run = TAILQ_NEXT(run, link)) {
        vg_ranges_dismiss_workers(run);
        if (!run->ending)
            vg_run_save(run);
        vg_run_answer_waiters(run, &error);
    }
}

static void release_runs(struct vg_run_list *list)
{
    while (!TAILQ_EMPTY(list))
        vg_queue_release(TAILQ_FIRST(list), NULL);
}

void vg_engine_close(struct vg_engine *engine)
{
    release_runs(&engine->running);
    for (int pool = 0; pool < VG_POOL_COUNT; pool++)
        release_runs(&engine->queues[pool]);

    json_decref(engine->lost.ids);
    vg_webhooks_close(engine);
    vg_database_close(engine->store);
    vg_settings_copies_free(engine->settings_copies);
    if (engine->lock >= 0)
        close(engine->lock);
    free(engine);
}
