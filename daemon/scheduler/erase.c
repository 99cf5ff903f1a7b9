#include "daemon/scheduler/erase.h"

#include "api/json/json.h"
#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/log.h"
#include "daemon/scheduler/queue.h"
#include "daemon/store/store.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <uuid.h>

enum { RETENTION_INTERVAL_MS = 60000, RETENTION_BATCH = 50, SECONDS_PER_DAY = 86400 };

/* The row is deleted first, so that a crash leaves only orphan folders. If a full disk prevents that, the folders are
 * deleted first. */
struct deletion {
    struct vg_engine *engine;
    char id[VG_JOB_ID_SIZE], spool[PATH_MAX];
    bool row_deleted, folders_deleted;
    struct vg_work_item work;
    vg_job_callback *done;
    void *context;
};

static void on_row_deleted(void *context, const struct vg_error *error);

static void finish(struct deletion *deletion, const struct vg_error *error)
{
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
    if (vg_folder_remove(vg_job_folder(deletion->engine, deletion->id, folder), error))
        return error->status;
    return vg_folder_remove(deletion->spool, error);
}

static void on_folders_deleted(void *context, const struct vg_error *error)
{
    struct deletion *deletion = context;
    deletion->folders_deleted = true;

    if (error || deletion->row_deleted)
        finish(deletion, error);
    else
        vg_store_delete(deletion->engine->store, deletion->id, on_row_deleted, deletion);
}

static void on_row_deleted(void *context, const struct vg_error *error)
{
    struct deletion *deletion = context;
    deletion->row_deleted = !error;
    if (!error) {
        vg_log(LOG_INFO, deletion->id, "deleted");
        vg_engine_notify(deletion->engine, (struct vg_job_event){ .type = VG_JOB_DELETED, .id = deletion->id });
    }

    if (deletion->folders_deleted || (error && error->status != VG_DISK_FULL))
        finish(deletion, error);
    else
        vg_work_queue_add(&deletion->engine->disk_queue, &deletion->work, delete_folders, on_folders_deleted, deletion);
}

static struct deletion *deletion_new(struct deletion initial, const char *id, const char *spool)
{
    struct deletion *deletion = malloc(sizeof *deletion);
    if (deletion) {
        *deletion = initial;
        snprintf(deletion->id, sizeof deletion->id, "%s", id);
        snprintf(deletion->spool, sizeof deletion->spool, "%s", spool);
    }
    return deletion;
}

void vg_erase(struct vg_engine *engine, const char *id, const char *spool, vg_job_callback *done, void *context)
{
    struct deletion *deletion =
        deletion_new((struct deletion){ .engine = engine, .done = done, .context = context }, id, spool);
    if (deletion)
        vg_store_delete(engine->store, id, on_row_deleted, deletion);
    else
        done(context, id, &(struct vg_error){ VG_NO_MEMORY, "out of memory" });
}

void vg_erase_draft(struct vg_jobs *jobs, const struct vg_draft *draft)
{
    struct deletion *deletion =
        deletion_new((struct deletion){ .engine = vg_engine_of(jobs), .row_deleted = true }, draft->id, draft->spool);

    /* A shutdown closes the work queues, and an upload that it cut short should still be removed. */
    if (deletion)
        vg_work_start(deletion->engine->loop, &deletion->work, delete_folders, on_folders_deleted, deletion);
}

static void on_expired_job_erased(void *context, const char *id, const struct vg_error *error)
{
    (void)id;
    struct vg_engine *engine = context;
    if (--engine->retention_deletions == 0 && !error)
        engine->retention_due_ms = 0; /* there may be another batch */
}

void vg_erase_expired(struct vg_engine *engine)
{
    int days = engine->settings->retention_days;
    if (days <= 0 || engine->retention_deletions > 0 || uv_now(engine->loop) < engine->retention_due_ms)
        return;
    engine->retention_due_ms = uv_now(engine->loop) + RETENTION_INTERVAL_MS;

    struct vg_error error;
    double cutoff_s = vg_now_s() - (double)days * SECONDS_PER_DAY;
    json_t *rows = vg_store_ended_before(engine->store, (int64_t)(1000 * cutoff_s), RETENTION_BATCH, &error);
    if (!rows)
        vg_log(LOG_WARNING, NULL, "retention: %s", error.detail);

    for (size_t i = 0; i < json_array_size(rows); i++) {
        char spool[PATH_MAX];
        const char *id = vg_json_get_text(json_array_get(rows, i), "id");
        engine->retention_deletions++;
        vg_erase(engine, id, vg_path_join(spool, engine->spool_dir, id), on_expired_job_erased, engine);
    }
    json_decref(rows);
}

/* The next entry whose name is a UUID. Anything else in the folder is not ours. */
static const char *next_id(DIR *folder)
{
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (uuid_parse(entry->d_name, (uuid_t){ 0 }) == 0)
            return entry->d_name;
    return NULL;
}

static enum vg_status remove_orphans(struct vg_engine *engine, const char *parent, bool keep_ended_jobs,
                                     struct vg_error *error)
{
    DIR *folder = opendir(parent);
    if (!folder)
        return vg_fail_errno(error, "cannot open the folder %s", parent);

    enum vg_status status = VG_OK;
    for (const char *id; !status && (id = next_id(folder));) {
        json_t *row = keep_ended_jobs ? vg_store_find_id(engine->store, id, error) : NULL;
        bool owned = json_is_object(row) || vg_queue_find(engine, id);

        char path[PATH_MAX];
        if (keep_ended_jobs && !row)
            status = error->status;
        else if (!owned && vg_folder_remove(vg_path_join(path, parent, id), error))
            vg_log(LOG_WARNING, NULL, "%s", error->detail);
        json_decref(row);
    }

    closedir(folder);
    return status;
}

enum vg_status vg_erase_orphan_dirs(struct vg_engine *engine, struct vg_error *error)
{
    if (remove_orphans(engine, engine->spool_dir, false, error))
        return error->status;
    return remove_orphans(engine, engine->jobs_dir, true, error);
}

enum vg_status vg_erase_check_database(const struct vg_engine *engine, const char *path, struct vg_error *error)
{
    struct stat database;
    DIR *folder = stat(path, &database) == 0 && database.st_size > 0 ? NULL : opendir(engine->jobs_dir);
    bool has_results = next_id(folder);
    if (folder)
        closedir(folder);

    if (has_results)
        return vg_fail(error, VG_STORE_DAMAGED,
                       "%.300s is missing or empty, but %.300s holds results; restore it, or remove that folder", path,
                       engine->jobs_dir);
    return VG_OK;
}
