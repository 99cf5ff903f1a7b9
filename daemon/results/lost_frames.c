#include "daemon/results/lost_frames.h"

#include "api/json/json.h"
#include "core/record/reader.h"
#include "core/record/segments.h"
#include "daemon/kinds/registry.h"
#include "daemon/store/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PAGE_JOBS = 1000, /* their rows are read on the loop */

    /* What a search found serves for this many times as long as it took, which bounds the cost of polling a large
     * store. The search of a small one takes no time to speak of, and is repeated for every request. */
    REUSE_FACTOR = 20,
    MIN_REUSED_SEARCH_MS = 50,
};

struct vg_lost_search {
    struct vg_engine *engine;
    struct vg_waiter *waiters;
    uint64_t started_ms;
    json_t *rows; /* the current page */
    json_t *ids;  /* found so far */
    struct vg_work_item work;
};

/* Goes by the files' names and sizes, so it is quick enough for a page of jobs. Only a live job's frames expire. */
static bool has_lost_frames(const struct vg_engine *engine, const char *id, const char *kind_name, int64_t frames_done)
{
    const struct vg_kind *kind = vg_kind_find(kind_name, NULL);
    if (frames_done == 0 || !(kind->outputs & VG_OUTPUT_FRAMES))
        return false;

    char folder[PATH_MAX];
    struct vg_records stored;
    enum vg_status status = vg_records_open(&stored, vg_job_folder(engine, id, folder), 0, 0, &(struct vg_error){ 0 });
    if (status)
        return status == VG_STORE_DAMAGED;

    bool lost = stored.total < frames_done || (stored.oldest > 0 && kind->pool != VG_POOL_REAL_TIME);
    for (int64_t frame = stored.oldest; !lost && frame < stored.total; frame += vg_record_stream.segment_frames) {
        char path[PATH_MAX];
        lost = access(vg_segment_path(path, folder, &vg_record_stream, frame), F_OK) != 0 && errno == ENOENT;
    }

    vg_records_close(&stored);
    return lost;
}

bool vg_job_has_lost_frames(const struct vg_engine *engine, const struct vg_job *job)
{
    return job->ended_ms && has_lost_frames(engine, job->id, job->kind_name, job->frames_done);
}

bool vg_job_fail_if_lost(const struct vg_engine *engine, struct vg_job *job)
{
    if (!vg_job_has_lost_frames(engine, job))
        return false;

    const char *code = "frames-lost";
    const char *detail =
        "frames that the job measured are no longer stored; restore its folder in the state directory, "
        "or submit the clip again";
    vg_job_set_failing(job, code, detail);
    json_array_append_new(job->warnings, json_pack("{ss ss}", "code", code, "detail", detail));
    return true;
}

/* Runs on another thread. */
static enum vg_status check_page(void *context, struct vg_error *error)
{
    struct vg_lost_search *search = context;
    for (size_t i = 0; i < json_array_size(search->rows); i++) {
        const json_t *row = json_array_get(search->rows, i);
        bool lost = has_lost_frames(search->engine, vg_json_get_text(row, "id"), vg_json_get_text(row, "kind_name"),
                                    json_integer_value(json_object_get(row, "frames_done")));
        if (lost && json_array_append(search->ids, json_object_get(row, "id")))
            return vg_fail_memory(error);
    }
    return VG_OK;
}

static void keep_findings(const struct vg_lost_search *search)
{
    struct vg_engine *engine = search->engine;
    engine->revision += !json_equal(engine->lost.ids, search->ids);
    json_decref(engine->lost.ids);
    engine->lost.ids = json_incref(search->ids);

    uint64_t took_ms = uv_now(engine->loop) - search->started_ms;
    engine->lost.fresh_until_ms = took_ms < MIN_REUSED_SEARCH_MS ? 0 : uv_now(engine->loop) + REUSE_FACTOR * took_ms;
}

static void finish(struct vg_lost_search *search, const struct vg_error *error)
{
    if (!error)
        keep_findings(search);
    search->engine->lost.current = NULL;
    vg_waiters_answer(&search->waiters, NULL, error);

    json_decref(search->rows);
    json_decref(search->ids);
    free(search);
}

static void check_next_page(void *context, const struct vg_error *error)
{
    struct vg_lost_search *search = context;
    if (error || (search->rows && json_array_size(search->rows) < PAGE_JOBS)) {
        finish(search, error);
        return;
    }

    int64_t after = json_integer_value(json_object_get(json_array_get(search->rows, PAGE_JOBS - 1), "sequence"));
    struct vg_error failure;
    json_decref(search->rows);
    search->rows = vg_store_not_failed(search->engine->store, after, PAGE_JOBS, &failure);

    if (search->rows)
        vg_work_queue_add(&search->engine->disk_queue, &search->work, check_page, check_next_page, search);
    else
        finish(search, &failure);
}

void vg_jobs_find_lost(struct vg_jobs *jobs, vg_job_callback *done, void *context)
{
    static const struct vg_error no_memory = { VG_NO_MEMORY, "out of memory" };
    struct vg_engine *engine = vg_engine_of(jobs);
    if (uv_now(engine->loop) < engine->lost.fresh_until_ms) {
        done(context, NULL, NULL);
        return;
    }

    if (engine->lost.current) {
        if (!vg_waiters_add(&engine->lost.current->waiters, done, context))
            done(context, NULL, &no_memory);
        return;
    }

    struct vg_lost_search *search = calloc(1, sizeof *search);
    if (!search || !vg_waiters_add(&search->waiters, done, context)) {
        free(search);
        done(context, NULL, &no_memory);
        return;
    }

    search->engine = engine;
    search->started_ms = uv_now(engine->loop);
    search->ids = json_array();
    engine->lost.current = search;
    check_next_page(search, search->ids ? NULL : &no_memory);
}
