#include "daemon/results/verdicts.h"

#include "api/json/json.h"
#include "api/options/viewing.h"
#include "api/report/json/report.h"
#include "api/report/profiles.h"
#include "daemon/kinds/registry.h"
#include "daemon/log.h"
#include "daemon/results/lost_frames.h"
#include "daemon/store/editorial.h"
#include "daemon/store/store.h"

#include <stdlib.h>
#include <string.h>

/* The pause between passes over the jobs that have no verdict. */
enum { CATCH_UP_INTERVAL_MS = 2000 };

struct renewal {
    struct vg_engine *engine;
    char id[VG_JOB_ID_SIZE];
    struct vg_job *job;
    json_t *stored_warnings;
    struct vg_criteria criteria;
    struct vg_work_item work;
    vg_job_callback *done;
    void *context;
};

enum vg_status vg_criteria_read(struct vg_criteria *criteria, const struct vg_engine *engine, struct vg_job *job,
                                struct vg_error *error)
{
    if (vg_store_find_editorial(engine->store, job->id, &criteria->editorial, error))
        return error->status;

    criteria->profile_dir = engine->settings->profile_dir;
    job->waiver_revision = criteria->editorial.waiver_revision;
    return VG_OK;
}

/* Only the verdict is taken, since the job's own summary also covers frames that have expired. The profile is checked
 * first, since that costs far less than reading the frames. */
static enum vg_status judge(struct vg_job *job, const char *folder, struct vg_criteria *criteria,
                            struct vg_error *error)
{
    if (vg_profile_check(vg_json_get_text(job->public_options, "profile"), criteria->profile_dir, error) ||
        vg_job_editorial_parse(&criteria->editorial, error))
        return error->status;

    json_t *document = vg_job_describe(job), *judged = NULL;
    struct vg_result result = {
        .folder = folder,
        .job = document,
        .options = job->public_options,
        .profile_dir = criteria->profile_dir,
        .edit = criteria->editorial.edit,
        .waivers = criteria->editorial.waivers,
    };

    enum vg_status status = document ? vg_result_judge(&result, &judged, error) : vg_fail_memory(error);
    if (!status && !(job->verdict = strdup(vg_json_get_text(judged, "verdict"))))
        status = vg_fail_memory(error);
    if (!status)
        job->reasons = json_incref(json_object_get(judged, "reasons"));

    json_decref(judged);
    json_decref(document);
    return status;
}

/* Removes the warning that vg_verdict_give() appended. No warning about a source has one of these codes. */
static void remove_judging_warning(json_t *warnings)
{
    static const char *const codes[] = { "bad-profile", "bad-option", "bad-edit",      "edit-mismatch", "bad-waivers",
                                         "no-memory",   "io-failed",  "store-damaged", "store-too-new", NULL };
    size_t last = json_array_size(warnings) - 1;
    if (vg_name_index(codes, vg_json_get_text(json_array_get(warnings, last), "code"), -1) >= 0)
        json_array_remove(warnings, last);
}

/* Whether a failure to judge lies in what is stored with the job, which waiting will not mend. */
static bool is_permanent(enum vg_status status)
{
    return status == VG_STORE_DAMAGED || status == VG_BAD_EDIT || status == VG_EDIT_MISMATCH ||
           status == VG_BAD_WAIVERS;
}

void vg_verdict_give(struct vg_job *job, const char *folder, struct vg_criteria *criteria)
{
    remove_judging_warning(job->warnings);

    struct vg_error error;
    bool wrong_display = vg_viewing_check(job->public_options, job->input, &error);
    if (!wrong_display && !judge(job, folder, criteria, &error))
        return;

    if (error.status != job->error.status)
        json_array_append_new(job->warnings, vg_json_error(&error));
    if (wrong_display || is_permanent(error.status))
        vg_job_set_failing(job, vg_status_code(error.status), error.detail);
}

static void forget_job(struct renewal *renewal)
{
    vg_job_free(renewal->job);
    json_decref(renewal->stored_warnings);
    vg_job_editorial_free(&renewal->criteria.editorial);
    renewal->job = NULL;
    renewal->stored_warnings = NULL;
}

static void finish(struct renewal *renewal, const struct vg_error *error)
{
    forget_job(renewal);
    renewal->done(renewal->context, renewal->id, error);
    free(renewal);
}

static void start(struct renewal *renewal);

/* The store refuses a verdict if the waivers changed while it was being reached, so the job is looked at again. */
static void on_saved(void *context, const struct vg_error *error)
{
    struct renewal *renewal = context;
    if (error) {
        finish(renewal, error);
        return;
    }

    if (renewal->job->verdict)
        vg_log(LOG_INFO, renewal->id, "judged after its end: %s", renewal->job->verdict);
    vg_engine_notify(renewal->engine, (struct vg_job_event){ .type = VG_JOB_CHANGED, .id = renewal->id });
    start(renewal);
}

static void on_judged(void *context, const struct vg_error *error)
{
    struct renewal *renewal = context;
    if (error || (!renewal->job->verdict && json_equal(renewal->job->warnings, renewal->stored_warnings)))
        finish(renewal, error);
    else
        vg_store_save_verdict(renewal->engine->store, renewal->job, on_saved, renewal);
}

/* Runs on another thread. A job that has lost frames is shown as failing, and is judged once they are back. */
static enum vg_status judge_again(void *context, struct vg_error *error)
{
    (void)error;
    struct renewal *renewal = context;
    char folder[PATH_MAX];
    if (!vg_job_has_lost_frames(renewal->engine, renewal->job))
        vg_verdict_give(renewal->job, vg_job_folder(renewal->engine, renewal->id, folder), &renewal->criteria);
    return VG_OK;
}

static void start(struct renewal *renewal)
{
    struct vg_engine *engine = renewal->engine;
    struct vg_error error;
    forget_job(renewal);
    struct vg_job *job = renewal->job = vg_store_find(engine->store, renewal->id, &error);

    if (job && (!job->ended_ms || !job->summary || job->verdict)) {
        finish(renewal, NULL);
    } else if (!job || vg_criteria_read(&renewal->criteria, engine, job, &error)) {
        finish(renewal, &error);
    } else {
        renewal->stored_warnings = json_deep_copy(job->warnings);
        vg_work_queue_add(&engine->disk_queue, &renewal->work, judge_again, on_judged, renewal);
    }
}

void vg_verdict_renew(struct vg_engine *engine, const char *id, vg_job_callback *done, void *context)
{
    struct renewal *renewal = malloc(sizeof *renewal);
    if (!renewal) {
        done(context, id, &(struct vg_error){ VG_NO_MEMORY, "out of memory" });
        return;
    }

    *renewal = (struct renewal){ .engine = engine, .done = done, .context = context };
    snprintf(renewal->id, sizeof renewal->id, "%s", id);
    start(renewal);
}

static void on_caught_up(void *context, const char *id, const struct vg_error *error)
{
    (void)id;
    struct vg_engine *engine = context;
    engine->catch_up.busy = false;
    if (!error)
        vg_verdicts_catch_up(engine);
}

void vg_verdicts_catch_up(struct vg_engine *engine)
{
    if (engine->stopping || engine->catch_up.busy || uv_now(engine->loop) < engine->catch_up.due_ms)
        return;

    json_t *row = vg_store_next_unjudged(engine->store, engine->catch_up.after, &(struct vg_error){ 0 });
    engine->catch_up.after = json_integer_value(json_object_get(row, "sequence"));
    engine->catch_up.busy = json_is_object(row);

    if (engine->catch_up.busy)
        vg_verdict_renew(engine, vg_json_get_text(row, "id"), on_caught_up, engine);
    else
        engine->catch_up.due_ms = uv_now(engine->loop) + CATCH_UP_INTERVAL_MS;
    json_decref(row);
}
