#include "daemon/scheduler/engine.h"

#include "api/json/json.h"
#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/log.h"
#include "daemon/scheduler/erase.h"
#include "daemon/scheduler/job.h"
#include "daemon/scheduler/metrics.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/ranges.h"
#include "daemon/scheduler/requests.h"
#include "daemon/scheduler/submit.h"
#include "daemon/webhooks/webhooks.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum { TICK_MS = 250, LANE_PLACES = 3, UPLOAD_LANE_PLACES = 2 };

static enum vg_status lock_state(struct vg_engine *engine, const char *state_dir, struct vg_error *error)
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
    if (vg_erase_check_orphans(engine, vg_path_join(path, engine->state_dir, "jobs.db"), error) ||
        vg_store_open(&engine->store, engine->loop, path, error))
        return error->status;
    return vg_folder_make(engine->jobs_dir, error);
}

/* On shared storage each store has a folder of its own, so that no daemon sweeps away another's uploads. */
static enum vg_status open_spool(struct vg_engine *engine, const char *spool_dir, struct vg_error *error)
{
    if (!spool_dir)
        return vg_folder_make(vg_path_join(engine->spool_dir, engine->state_dir, "spool"), error);
    char real[PATH_MAX];
    json_t *rows;
    if (vg_folder_make(spool_dir, error))
        return error->status;
    if (!realpath(spool_dir, real))
        return vg_fail_errno(error, "cannot open the spool %s", spool_dir);
    if (vg_store_identity(engine->store, &rows, error))
        return error->status;
    snprintf(engine->spool_dir, PATH_MAX, "%s/vergence-%s", real, vg_json_get_text(json_array_get(rows, 0), "name"));
    json_decref(rows);
    engine->spool_is_set = true;
    return vg_folder_make(engine->spool_dir, error);
}

/* An archive that cannot be recovered now fails its job when that is next opened. */
static void recover_frames(struct vg_job *job)
{
    char folder[PATH_MAX];
    int64_t count = (int64_t)vg_json_get_number(job->kept, "synced", 0);
    struct vg_error error;
    if (vg_checkpoint_recover(vg_job_folder(job->engine, job->id, folder), count, &count, &error))
        vg_log(LOG_WARNING, job->id, "%s", error.detail);
    json_object_set_new(json_object_get(job->shown, "progress"), "frames_done", json_integer(count));
}

static enum vg_status load_unfinished(struct vg_engine *engine, struct vg_error *error)
{
    json_t *rows, *row;
    enum vg_status status = vg_store_unfinished(engine->store, &rows, error);
    size_t i;
    json_array_foreach(rows, i, row) {
        struct vg_job *job = vg_job_new(engine, json_object_get(row, "shown"), json_object_get(row, "kept"));
        if (!job) {
            status = vg_fail_memory(error);
            break;
        }
        vg_queue_add(job);
        if (job->kind != VG_KIND_VERIFICATION)
            recover_frames(job);
    }
    json_decref(rows);
    return status;
}

static void requeue_running(struct vg_engine *engine)
{
    struct vg_job *job;
    for (int kind = 0; kind < VG_KINDS; kind++) {
        TAILQ_FOREACH(job, &engine->queues[kind], link) {
            if (!json_object_get(job->kept, "started_s"))
                continue;
            json_object_set_new(job->shown, "state", json_string("queued"));
            vg_store_update(engine->store, job->shown, job->kept, 0, NULL, NULL);
        }
    }
}

static void on_tick(uv_timer_t *tick)
{
    struct vg_engine *engine = tick->data;
    engine->revision += !TAILQ_EMPTY(&engine->running); /* speeds and ages change with time alone */
    vg_queue_wake(engine);
    vg_webhooks_send_due(engine);
    vg_erase_expired(engine);
}

static void start_up(struct vg_engine *engine)
{
    uv_idle_init(engine->loop, &engine->wake);
    uv_timer_init(engine->loop, &engine->tick);
    engine->wake.data = engine->tick.data = engine;
    engine->stopping = false;
    requeue_running(engine);
    uv_timer_start(&engine->tick, on_tick, 0, TICK_MS);
}

enum vg_status vg_engine_open(struct vg_engine **opened, uv_loop_t *loop, const struct vg_engine_settings *settings,
                              struct vg_error *error)
{
    struct vg_engine *engine = *opened = calloc(1, sizeof *engine);
    if (!engine)
        return vg_fail_memory(error);
    engine->jobs = (struct vg_jobs){ .draft = vg_submit_draft,
                                     .check_room = vg_submit_check_room,
                                     .abandon = vg_submit_abandon,
                                     .submit = vg_submit,
                                     .find = vg_request_find,
                                     .list = vg_request_list,
                                     .revision = vg_request_revision,
                                     .stop = vg_request_stop,
                                     .remove = vg_request_remove,
                                     .write_metrics = vg_metrics_write };
    engine->loop = loop;
    engine->lock = -1;
    engine->stopping = true; /* so that nothing touches the loop until all is well */
    engine->revision = (uint64_t)(vg_now_s() * 1e6);
    vg_work_queue_init(&engine->lane, loop, LANE_PLACES);
    vg_work_queue_init(&engine->upload_lane, loop, UPLOAD_LANE_PLACES);
    TAILQ_INIT(&engine->running);
    for (int kind = 0; kind < VG_KINDS; kind++)
        TAILQ_INIT(&engine->queues[kind]);

    if (lock_state(engine, settings->state_dir, error) || open_store(engine, error) ||
        open_spool(engine, settings->spool_dir, error) || vg_engine_reload(engine, settings, error) ||
        vg_webhooks_open(engine, error) || load_unfinished(engine, error) || vg_erase_strays(engine, error)) {
        vg_engine_close(engine);
        *opened = NULL;
        return error->status;
    }
    start_up(engine);
    return VG_OK;
}

struct vg_jobs *vg_engine_jobs(struct vg_engine *engine)
{
    return &engine->jobs;
}

enum vg_status vg_engine_reload(struct vg_engine *engine, const struct vg_engine_settings *settings,
                                struct vg_error *error)
{
    char path[PATH_MAX];
    if (vg_settings_push(&engine->settings_copies, settings, vg_path_join(path, engine->state_dir, "webhook-secret"),
                         error))
        return error->status;
    engine->settings = &engine->settings_copies->values;
    engine->retention_due_ms = 0;
    return VG_OK;
}

void vg_engine_stop(struct vg_engine *engine)
{
    if (engine->stopping)
        return;
    engine->stopping = true;
    uv_close((uv_handle_t *)&engine->wake, NULL);
    uv_close((uv_handle_t *)&engine->tick, NULL);
    vg_work_queue_close(&engine->lane);
    vg_work_queue_close(&engine->upload_lane);
    struct vg_error error;
    vg_fail_stopping(&error);
    struct vg_job *job;
    TAILQ_FOREACH(job, &engine->running, link) {
        vg_ranges_dismiss(job->run);
        if (!job->run->outcome)
            vg_run_save(job->run);
        vg_job_answer_waiters(job, &error);
    }
}

static void free_jobs(struct vg_job_list *list)
{
    for (struct vg_job *job = TAILQ_FIRST(list), *next; job; job = next) {
        next = TAILQ_NEXT(job, link);
        vg_job_free(job, NULL);
    }
}

void vg_engine_close(struct vg_engine *engine)
{
    if (!engine)
        return;
    free_jobs(&engine->running);
    for (int kind = 0; kind < VG_KINDS; kind++)
        free_jobs(&engine->queues[kind]);
    vg_webhooks_close(engine);
    vg_database_close(engine->store);
    vg_settings_free(engine->settings_copies);
    if (engine->lock >= 0)
        close(engine->lock);
    free(engine);
}
