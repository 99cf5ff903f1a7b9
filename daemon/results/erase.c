#include "daemon/results/erase.h"

#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/kinds/registry.h"
#include "daemon/log.h"
#include "daemon/store/store.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { RETENTION_INTERVAL_MS = 60000, RETENTION_PAGE_JOBS = 50, SECONDS_PER_DAY = 86400 };

/* The folders are deleted before the row. So results without a row are never ones that someone asked to delete, and a
 * full disk has room again by the time that the database needs it. */
struct deletion {
    struct vg_engine *engine;
    char id[VG_JOB_ID_SIZE];
    char spool[PATH_MAX]; /* empty if it has no uploads */
    bool has_row;
    struct vg_claim claim;
    struct vg_work_item work;
    vg_job_callback *done;
    void *context;
};

static void finish(struct deletion *deletion, const struct vg_error *error)
{
    vg_claim_release(&deletion->claim);
    if (error && !deletion->engine->stopping)
        vg_log(LOG_WARNING, deletion->id, "not deleted: %s", error->detail);
    if (deletion->done)
        deletion->done(deletion->context, deletion->id, error);
    free(deletion);
}

/* Runs on another thread. */
static enum vg_status delete_folders(void *context, struct vg_error *error)
{
    struct deletion *deletion = context;
    char folder[PATH_MAX];
    if (*deletion->spool && vg_folder_remove(deletion->spool, error))
        return error->status;
    return vg_folder_remove(vg_job_folder(deletion->engine, deletion->id, folder), error);
}

static void on_row_deleted(void *context, const struct vg_error *error)
{
    struct deletion *deletion = context;
    if (!error) {
        vg_log(LOG_INFO, deletion->id, "deleted");
        vg_engine_notify(deletion->engine, (struct vg_job_event){ .type = VG_JOB_DELETED, .id = deletion->id });
    }
    finish(deletion, error);
}

static void on_folders_deleted(void *context, const struct vg_error *error)
{
    struct deletion *deletion = context;
    if (error || !deletion->has_row)
        finish(deletion, error);
    else
        vg_store_delete(deletion->engine->store, deletion->id, on_row_deleted, deletion);
}

static struct deletion *deletion_new(struct deletion initial, const char *id, const char *spool)
{
    struct deletion *deletion = malloc(sizeof *deletion);
    if (deletion) {
        *deletion = initial;
        snprintf(deletion->id, sizeof deletion->id, "%s", id);
        snprintf(deletion->spool, sizeof deletion->spool, "%s", spool ? spool : "");
        vg_claim_take(deletion->engine, &deletion->claim, deletion->id);
    }
    return deletion;
}

void vg_erase(struct vg_engine *engine, const struct vg_job *job, vg_job_callback *done, void *context)
{
    char path[PATH_MAX];
    const char *spool = vg_job_holds_uploads(job) ? vg_job_spool(engine, job, path) : NULL;

    struct deletion *deletion = deletion_new(
        (struct deletion){ .engine = engine, .has_row = true, .done = done, .context = context }, job->id, spool);
    if (deletion)
        vg_work_queue_add(spool ? &engine->spool_queue : &engine->disk_queue, &deletion->work, delete_folders,
                          on_folders_deleted, deletion);
    else
        done(context, job->id, &(struct vg_error){ VG_NO_MEMORY, "out of memory" });
}

void vg_erase_draft(struct vg_jobs *jobs, const struct vg_draft *draft)
{
    struct deletion *deletion = deletion_new((struct deletion){ .engine = vg_engine_of(jobs) }, draft->id,
                                             draft->has_uploads ? draft->spool : NULL);

    if (!deletion)
        return;

    /* A shutdown closes the disk's queue, and a draft that it cut short should still be removed. */
    if (draft->has_uploads)
        vg_work_queue_add(&deletion->engine->spool_queue, &deletion->work, delete_folders, on_folders_deleted,
                          deletion);
    else
        vg_work_start(deletion->engine->loop, &deletion->work, delete_folders, on_folders_deleted, deletion);
}

enum vg_status vg_erase_results(const struct vg_job *job, const char *folder, struct vg_error *error)
{
    DIR *listing = vg_folder_make(folder, error) ? NULL : opendir(folder);
    if (!listing)
        return vg_fail_errno(error, "cannot open the folder %s", folder);

    const char *const *kept = job->kind->given_files;
    enum vg_status status = VG_OK;
    for (const struct dirent *entry; !status && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        char path[PATH_MAX];
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !(kept && vg_name_index(kept, name, -1) >= 0))
            status = vg_folder_remove(vg_path_join(path, folder, name), error);
    }

    closedir(listing);
    return status;
}

static void on_expired_job_erased(void *context, const char *id, const struct vg_error *error)
{
    (void)id;
    struct vg_engine *engine = context;
    if (--engine->retention_deletions == 0 && !error)
        engine->retention_due_ms = 0; /* there may be another page */
}

void vg_erase_expired(struct vg_engine *engine)
{
    int days = engine->settings->retention_days;
    if (days <= 0 || engine->retention_deletions > 0 || uv_now(engine->loop) < engine->retention_due_ms)
        return;
    engine->retention_due_ms = uv_now(engine->loop) + RETENTION_INTERVAL_MS;

    struct vg_error error;
    double cutoff_s = vg_now_s() - (double)days * SECONDS_PER_DAY;
    json_t *rows = vg_store_ended_before(engine->store, (int64_t)(1000 * cutoff_s), RETENTION_PAGE_JOBS, &error);
    if (!rows)
        vg_log(LOG_WARNING, NULL, "retention: %s", error.detail);

    for (size_t i = 0; i < json_array_size(rows); i++) {
        struct vg_job *job = vg_job_from_row(json_array_get(rows, i));
        if (job && !vg_is_claimed(engine, job->id)) {
            engine->retention_deletions++;
            vg_erase(engine, job, on_expired_job_erased, engine);
        }
        vg_job_free(job);
    }
    json_decref(rows);
}
