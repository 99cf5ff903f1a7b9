#include "daemon/scheduler/submit.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/options/options.h"
#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/digest.h"
#include "daemon/kinds/sources.h"
#include "daemon/log.h"
#include "daemon/scheduler/erase.h"
#include "daemon/scheduler/job.h"
#include "daemon/scheduler/queue.h"
#include "daemon/store/disk.h"

#include <stdlib.h>
#include <string.h>
#include <uuid.h>

enum { MAX_KEY_BYTES = 255 };

struct arrival {
    struct vg_engine *engine;

    struct vg_draft draft;
    struct vg_sources sources;
    json_t *shown, *kept;
    char key[MAX_KEY_BYTES + 1], fingerprint[VG_SHA256_SIZE];
    struct vg_work_item chore;
    vg_job_callback *done;
    void *context;
};

static enum vg_status check_disks(const struct vg_engine *engine, int64_t upload_bytes, struct vg_error *error)
{
    if (vg_disk_check(engine->spool_dir, "uploads", upload_bytes, vg_reserve_bytes(engine), error))
        return error->status;
    return vg_disk_check(engine->state_dir, "results", 0, vg_reserve_bytes(engine), error);
}

static enum vg_status check_queue(const struct vg_engine *engine, enum vg_kind kind, struct vg_error *error)
{
    if (engine->stopping)
        return vg_fail_stopping(error);
    if (kind == VG_KIND_LIVE && engine->live >= engine->settings->max_live_jobs)
        return vg_fail(error, VG_QUEUE_FULL, "%d live jobs are running, which is the limit; stop one first",
                       engine->live);
    if (kind != VG_KIND_LIVE && engine->queued >= engine->settings->max_queued_jobs)
        return vg_fail(error, VG_QUEUE_FULL, "the queue is full, with %d jobs; try again later", engine->queued);
    return VG_OK;
}

enum vg_status vg_submit_draft(struct vg_jobs *jobs, int64_t upload_bytes, struct vg_draft *draft,
                               struct vg_error *error)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    /* With no upload it may be a live job or a retry, which a full queue does not stop. */
    if ((upload_bytes > 0 && check_queue(engine, VG_KIND_FILE, error)) || check_disks(engine, upload_bytes, error))
        return error->status;
    uuid_t id;
    uuid_generate_random(id);
    uuid_unparse_lower(id, draft->id);
    return vg_folder_make(vg_path_join(draft->spool, engine->spool_dir, draft->id), error);
}

enum vg_status vg_submit_check_room(struct vg_jobs *jobs, struct vg_error *error)
{
    return check_disks(vg_engine_of(jobs), 0, error);
}

void vg_submit_abandon(struct vg_jobs *jobs, const struct vg_draft *draft)
{
    vg_erase_folders(vg_engine_of(jobs), draft->id, draft->spool);
}

/* `id` is the draft's own if it became a job. */
static void answer(struct arrival *arrival, const char *id, const struct vg_error *error)
{
    if (error || strcmp(id, arrival->draft.id) != 0)
        vg_submit_abandon(&arrival->engine->jobs, &arrival->draft);
    arrival->done(arrival->context, error ? NULL : id, error);
    vg_sources_free(&arrival->sources);
    json_decref(arrival->shown);
    json_decref(arrival->kept);
    free(arrival);
}

/* Answers if the key is another job's, or cannot be looked up, and says whether it did. */
static bool answer_by_key(struct arrival *arrival)
{
    if (!*arrival->key)
        return false;
    json_t *rows;
    struct vg_error error;
    if (vg_store_find_key(arrival->engine->store, arrival->key, &rows, &error)) {
        answer(arrival, NULL, &error);
        return true;
    }
    const char *id = vg_json_get_text(json_array_get(rows, 0), "id");
    bool taken = id && strcmp(id, arrival->draft.id) != 0;
    if (taken) {
        bool same = strcmp(vg_json_get_text(json_array_get(rows, 0), "fingerprint"), arrival->fingerprint) == 0;
        vg_error_set(&error, VG_CONFLICT,
                     "this Idempotency-Key was used for job %s, with other options or files; use a new key", id);
        answer(arrival, id, same ? NULL : &error);
    }
    json_decref(rows);
    return taken;
}

static int *places_taken(struct arrival *arrival)
{
    return arrival->sources.kind == VG_KIND_LIVE ? &arrival->engine->live : &arrival->engine->queued;
}

static void on_stored(void *context, const struct vg_error *error)
{
    struct arrival *arrival = context;
    struct vg_engine *engine = arrival->engine;
    *places_taken(arrival) -= 1;
    if (error) {
        answer(arrival, NULL, error);
        return;
    }
    if (answer_by_key(arrival)) /* of two retries that raced, the store took the first */
        return;
    struct vg_job *job = vg_job_new(engine, arrival->shown, arrival->kept);
    if (job) {
        job->secrets = json_incref(arrival->sources.secrets);
        vg_queue_add(job);
    } else {
        vg_log(LOG_ERR, arrival->draft.id, "out of memory: the job is stored, and will run after a restart");
    }
    engine->counters.submitted++;
    vg_announce(engine, VG_JOB_CHANGED, arrival->draft.id);
    answer(arrival, arrival->draft.id, NULL);
}

static void on_prepared(void *context, const struct vg_error *error)
{
    struct arrival *arrival = context;
    struct vg_error refusal;
    if (!error && answer_by_key(arrival))
        return;
    if (error || check_queue(arrival->engine, arrival->sources.kind, &refusal)) {
        answer(arrival, NULL, error ? error : &refusal);
        return;
    }
    *places_taken(arrival) += 1;
    bool keyed = *arrival->key;
    vg_store_add(arrival->engine->store, arrival->shown, arrival->kept, keyed ? arrival->key : NULL,
                 keyed ? arrival->fingerprint : NULL, on_stored, arrival);
}

/* Over the options and all of each upload: a new render can have the size, the start and the end of the old one. */
static enum vg_status take_fingerprint(struct arrival *arrival, struct vg_error *error)
{
    json_t *options = json_deep_copy(arrival->sources.kept);
    enum vg_status status = VG_OK;
    for (const char *const *name = vg_source_names; *name && !status; name++) {
        char path[PATH_MAX], digest[VG_SHA256_SIZE];
        const char *text = vg_json_get_text(options, *name);
        if (!vg_source_is_upload(text))
            continue;
        status =
            vg_digest_file(vg_path_join(path, arrival->draft.spool, text), &arrival->engine->stopping, digest, error);
        if (!status && json_object_set_new(options, *name, json_string(digest)))
            status = vg_fail_memory(error);
    }
    char *text = json_dumps(options, JSON_COMPACT | JSON_SORT_KEYS);
    if (!status)
        status = vg_digest_sign(arrival->key, text, arrival->fingerprint, error);
    free(text);
    json_decref(options);
    return status;
}

static enum vg_status prepare(void *context, struct vg_error *error)
{
    struct arrival *arrival = context;
    char folder[PATH_MAX];
    if (vg_folder_make(vg_job_folder(arrival->engine, arrival->draft.id, folder), error) ||

        (*arrival->key && take_fingerprint(arrival, error)))
        return error->status;
    return arrival->sources.has_uploads ? vg_folder_sync(arrival->draft.spool, error)
                                        : vg_folder_remove(arrival->draft.spool, error);
}

static enum vg_status describe(struct arrival *arrival, struct vg_error *error)
{
    const struct vg_engine *engine = arrival->engine;
    const struct vg_sources *sources = &arrival->sources;
    bool verification = sources->kind == VG_KIND_VERIFICATION;
    struct vg_viewing viewing = vg_options_viewing(sources->kept);
    json_t *shown = arrival->shown =
        json_pack("{ss sO ss ss so sn sn sO s{si so} sn so sn sn s[] sn}", "id", arrival->draft.id, "name",
                  sources->name, "kind", vg_kind_names[sources->kind], "state", "queued", "created_at",
                  vg_json_time(vg_now_s()), "started_at", "ended_at", "options", sources->shown, "progress",
                  "frames_done", 0, "frames_total", verification ? json_integer(1) : json_null(), "input", "viewing",
                  vg_json_viewing(&viewing), "summary", "verdict", "warnings", "error");
    int failed = 0;
    if (sources->kind == VG_KIND_LIVE)
        failed |= json_object_set_new(shown, "live",
                                      json_pack("{ss sn si sn si}", "signal", "connecting", "detail", "frames_dropped",
                                                0, "reading_age_s", "oldest_frame", 0));
    if (json_object_get(sources->kept, "webhook"))
        failed |=
            json_object_set_new(shown, "webhook", json_pack("{ss si sn}", "state", "pending", "attempts", 0, "detail"));
    bool spool_outside = sources->has_uploads && engine->spool_is_set;
    arrival->kept = json_pack("{sO sb ss*}", "options", sources->kept, "masked", sources->secrets != NULL, "spool",
                              spool_outside ? engine->spool_dir : NULL);
    return failed || !shown || !arrival->kept ? vg_fail_memory(error) : VG_OK;
}

void vg_submit(struct vg_jobs *jobs, const struct vg_draft *draft, const struct vg_submission *submission,
               vg_job_callback *done, void *context)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    struct arrival *arrival = calloc(1, sizeof *arrival);
    if (!arrival) {
        vg_submit_abandon(jobs, draft);
        done(context, NULL, &(struct vg_error){ VG_NO_MEMORY, "out of memory" });
        return;
    }
    *arrival = (struct arrival){ .engine = engine,

                                 .draft = *draft,
                                 .done = done,
                                 .context = context };
    if (submission->idempotency_key)
        snprintf(arrival->key, sizeof arrival->key, "%s", submission->idempotency_key);
    struct vg_error error;
    if (vg_sources_admit(engine, submission, draft->spool, &arrival->sources, &error) || describe(arrival, &error))
        answer(arrival, NULL, &error);
    else
        vg_work_queue_add(arrival->sources.has_uploads ? &engine->upload_lane : &engine->lane, &arrival->chore, prepare,
                          on_prepared, arrival);
}
