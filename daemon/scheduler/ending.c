#include "daemon/scheduler/ending.h"

#include "api/json/json.h"
#include "api/report/view.h"
#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/kinds/live.h"
#include "daemon/log.h"
#include "daemon/scheduler/erase.h"
#include "daemon/scheduler/job.h"
#include "daemon/scheduler/progress.h"
#include "daemon/scheduler/queue.h"
#include "daemon/webhooks/webhooks.h"

#include <inttypes.h>
#include <string.h>

/* Where an upload lay is no business of the user's. */
static void hide_spool(char *detail, const char *spool)
{
    size_t length = strlen(spool);
    for (char *found; (found = strstr(detail, spool));) {
        const char *rest = found + length + (found[length] == '/');
        memmove(found, rest, strlen(rest) + 1);
    }
}

static json_t *describe_end(struct vg_run *run)
{
    json_t *ending = json_deep_copy(run->job->shown);
    if (!ending)
        return NULL;
    vg_progress_write(run, ending);
    json_object_set_new(ending, "state", json_string(run->outcome));
    json_object_set_new(ending, "ended_at", vg_json_time(vg_now_s()));
    if (run->failure.status) {
        hide_spool(run->failure.detail, run->spool);
        json_object_set_new(ending, "error", vg_json_error(&run->failure));
    }
    if (run->job->kind == VG_KIND_LIVE)
        vg_live_write_end(ending);
    return ending;
}

/* A job that cannot be judged, as when its profile has gone, keeps its frames and has no verdict. */
static void add_verdict(struct vg_run *run)
{
    struct vg_result result = { .folder = run->folder,
                                .job = run->ending,
                                .options = json_object_get(run->ending, "options"),
                                .profile_dir = run->profile_dir };
    json_t *members;
    struct vg_error error;
    if (vg_result_judge(&result, &members, &error)) {
        json_array_append_new(json_object_get(run->ending, "warnings"), vg_json_error(&error));
        return;
    }
    /* The summary stays the run's own, which also covers frames that have expired. */
    json_object_set(run->ending, "verdict", json_object_get(members, "verdict"));
    json_decref(members);
}

static enum vg_status sync_and_judge(void *context, struct vg_error *error)
{
    struct vg_run *run = context;
    enum vg_status status = vg_folder_sync(run->folder, error);
    if (!status && run->intake.archive)
        add_verdict(run);
    return run->failure.status ? VG_OK : status;
}

static void on_judged(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    vg_queue_wake(run->job->engine);
    /* After a failed sync the kernel may have dropped the frames, so trying again would prove nothing. */
    if (error)
        vg_run_fail(run, error);
    else
        run->phase = VG_STORING;
}

static void on_stored(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    run->storing = false;
    vg_queue_wake(run->job->engine);
    vg_run_set_obstacle(run, error);
    if (!error) {
        run->phase = VG_CLEARING;
        return;
    }
    run->retry_ms = uv_now(run->job->engine->loop) + 1000;
    if (!run->job->doomed)
        vg_job_answer_waiters(run->job, error);
}

static enum vg_status remove_uploads(void *context, struct vg_error *error)
{
    struct vg_run *run = context;
    return vg_folder_remove(run->spool, error);
}

static void count_and_log(const struct vg_run *run)
{
    struct vg_counters *counters = &run->job->engine->counters;
    if (run->failure.status) {
        counters->failed[run->failure.status]++;
        vg_log(LOG_WARNING, run->job->id, "failed: %s", run->failure.detail);
        return;
    }
    *(strcmp(run->outcome, "done") == 0 ? &counters->done : &counters->cancelled) += 1;
    vg_log(LOG_INFO, run->job->id, "%s, with %" PRId64 " frames", run->outcome, run->count);
}

static void on_cleared(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    struct vg_engine *engine = run->job->engine;
    if (error)
        vg_log(LOG_WARNING, run->job->id, "%s", error->detail);
    if (run->job->doomed) {
        vg_queue_wake(engine);
        return;
    }
    count_and_log(run);
    char id[VG_JOB_ID_SIZE];
    memcpy(id, run->job->id, sizeof id);
    bool has_webhook = json_object_get(run->ending, "webhook");
    vg_job_free(run->job, NULL);
    vg_announce(engine, VG_JOB_CHANGED, id);
    if (has_webhook)
        vg_webhooks_send_due(engine);
}

static void on_erased(void *context, const char *id, const struct vg_error *error)
{
    (void)id;
    struct vg_run *run = context;
    vg_job_free(run->job, error);
}

void vg_ending_advance(struct vg_run *run)
{
    struct vg_job *job = run->job;
    struct vg_engine *engine = job->engine;
    if (job->doomed) {
        run->storing = true;
        vg_erase(engine, job->id, run->spool, on_erased, run);
    } else if (run->phase == VG_JUDGING) {
        json_decref(run->ending);
        run->ending = describe_end(run);
        run->profile_dir = engine->settings->profile_dir;
        if (run->ending)
            vg_work_queue_add(&engine->lane, &run->chore, sync_and_judge, on_judged, run);
    } else if (run->phase == VG_STORING) {
        run->storing = true;
        int64_t due_s = json_object_get(run->ending, "webhook") ? (int64_t)vg_now_s() : 0;
        vg_store_update(engine->store, run->ending, job->kept, due_s, on_stored, run);
    } else {
        vg_work_queue_add(&engine->lane, &run->chore, remove_uploads, on_cleared, run);
    }
}
