#include "daemon/scheduler/erase.h"

#include "api/json/json.h"
#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/log.h"
#include "daemon/scheduler/job.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <uuid.h>

enum { RETENTION_EVERY_MS = 60000, RETENTION_BATCH = 50 };

/* The row goes first, so that a crash leaves only strays. If a full disk stops that, the files go first. */
struct erasure {
    struct vg_engine *engine;
    char id[VG_JOB_ID_SIZE], folder[PATH_MAX], spool[PATH_MAX];
    bool row_gone, files_gone;
    struct vg_work_item chore;
    vg_job_callback *done;
    void *context;
};

static void on_row_deleted(void *context, const struct vg_error *error);

static void finish(struct erasure *erasure, const struct vg_error *error)
{
    if (error && !erasure->engine->stopping)
        vg_log(LOG_WARNING, erasure->id, "not deleted: %s", error->detail);
    if (erasure->done)
        erasure->done(erasure->context, erasure->id, error);
    free(erasure);
}

static enum vg_status remove_folders(void *context, struct vg_error *error)
{
    struct erasure *erasure = context;
    return vg_folder_remove(erasure->folder, error) ? error->status : vg_folder_remove(erasure->spool, error);
}

static void on_folders_removed(void *context, const struct vg_error *error)
{
    struct erasure *erasure = context;
    erasure->files_gone = true;
    if (error || erasure->row_gone)
        finish(erasure, error);
    else
        vg_store_delete(erasure->engine->store, erasure->id, on_row_deleted, erasure);
}

static void on_row_deleted(void *context, const struct vg_error *error)
{
    struct erasure *erasure = context;
    erasure->row_gone = !error;
    if (!error) {
        vg_log(LOG_INFO, erasure->id, "deleted");
        vg_announce(erasure->engine, VG_JOB_DELETED, erasure->id);
    }
    if (erasure->files_gone || (error && error->status != VG_DISK_FULL))
        finish(erasure, error);
    else
        vg_work_queue_add(&erasure->engine->lane, &erasure->chore, remove_folders, on_folders_removed, erasure);
}

static struct erasure *erasure_new(struct vg_engine *engine, const char *id, const char *spool)
{
    struct erasure *erasure = calloc(1, sizeof *erasure);
    if (!erasure)
        return NULL;
    erasure->engine = engine;
    snprintf(erasure->id, sizeof erasure->id, "%s", id);
    snprintf(erasure->spool, sizeof erasure->spool, "%s", spool);
    vg_job_folder(engine, id, erasure->folder);
    return erasure;
}

void vg_erase(struct vg_engine *engine, const char *id, const char *spool, vg_job_callback *done, void *context)
{
    struct erasure *erasure = erasure_new(engine, id, spool);
    if (!erasure) {
        done(context, id, &(struct vg_error){ VG_NO_MEMORY, "out of memory" });
        return;
    }
    erasure->done = done;
    erasure->context = context;
    vg_store_delete(engine->store, id, on_row_deleted, erasure);
}

void vg_erase_folders(struct vg_engine *engine, const char *id, const char *spool)
{
    struct erasure *erasure = erasure_new(engine, id, spool);
    if (!erasure)
        return;
    erasure->row_gone = true;
    /* Not in a lane, which a stop closes: an upload that the stop cut short should still go. */
    vg_work_start(engine->loop, &erasure->chore, remove_folders, on_folders_removed, erasure);
}

static void on_retired(void *context, const char *id, const struct vg_error *error)
{
    (void)id;
    struct vg_engine *engine = context;
    if (--engine->retiring == 0 && !error)
        engine->retention_due_ms = 0; /* there may be more */
}

void vg_erase_expired(struct vg_engine *engine)
{
    int days = engine->settings->retention_days;
    if (days <= 0 || engine->retiring > 0 || uv_now(engine->loop) < engine->retention_due_ms)
        return;
    engine->retention_due_ms = uv_now(engine->loop) + RETENTION_EVERY_MS;
    json_t *before = vg_json_time(vg_now_s() - 86400.0 * days), *rows = NULL, *row;
    struct vg_error error;
    if (vg_store_ended_before(engine->store, json_string_value(before), RETENTION_BATCH, &rows, &error))
        vg_log(LOG_WARNING, NULL, "retention: %s", error.detail);
    size_t i;
    json_array_foreach(rows, i, row) {
        char spool[PATH_MAX];
        const char *id = vg_json_get_text(row, "id");
        engine->retiring++;
        vg_erase(engine, id, vg_path_join(spool, engine->spool_dir, id), on_retired, engine);
    }
    json_decref(rows);
    json_decref(before);
}

/* The next entry that is named as we name folders. Anything else is not ours. */
static const char *next_id(DIR *folder)
{
    uuid_t parsed;
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (uuid_parse(entry->d_name, parsed) == 0)
            return entry->d_name;
    return NULL;
}

static enum vg_status sweep(struct vg_engine *engine, const char *parent, bool ended_jobs_own, struct vg_error *error)
{
    DIR *folder = opendir(parent);
    if (!folder)
        return vg_fail_errno(error, "cannot open the folder %s", parent);
    enum vg_status status = VG_OK;
    for (const char *id; !status && (id = next_id(folder));) {
        json_t *rows = NULL;
        if (vg_job_find(engine, id) || (ended_jobs_own && (status = vg_store_has(engine->store, id, &rows, error))))
            continue;
        char path[PATH_MAX];
        if (json_array_size(rows) == 0 && vg_folder_remove(vg_path_join(path, parent, id), error))
            vg_log(LOG_WARNING, NULL, "%s", error->detail);
        json_decref(rows);
    }
    closedir(folder);
    return status;
}

enum vg_status vg_erase_strays(struct vg_engine *engine, struct vg_error *error)
{
    return sweep(engine, engine->spool_dir, false, error) ? error->status
                                                          : sweep(engine, engine->jobs_dir, true, error);
}

enum vg_status vg_erase_check_orphans(const struct vg_engine *engine, const char *store_path, struct vg_error *error)
{
    struct stat store;
    DIR *folder = stat(store_path, &store) == 0 && store.st_size > 0 ? NULL : opendir(engine->jobs_dir);
    bool orphans = next_id(folder);
    if (folder)
        closedir(folder);
    if (orphans)
        return vg_fail(error, VG_STORE_DAMAGED,
                       "%.300s is missing or empty, but %.300s holds results; restore it, or remove that folder",
                       store_path, engine->jobs_dir);
    return VG_OK;
}
