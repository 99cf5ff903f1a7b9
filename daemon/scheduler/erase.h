/* Deleting jobs: on request, by retention, and the folders that a crash left behind. */
#pragma once

#include "daemon/job/context.h"

/* Deletes the row and the folders of a job that is not running. */
void vg_erase(struct vg_engine *engine, const char *id, const char *spool, vg_job_callback *done, void *context);
/* Deletes the folders of a draft, which has no row. */
void vg_erase_draft(struct vg_jobs *jobs, const struct vg_draft *draft);

/* Applies the retention setting. Call it on every tick; it acts once a minute. */
void vg_erase_expired(struct vg_engine *engine);

/* These two are for start-up, and block. The first gives VG_STORE_DAMAGED if there are results but no database, since
 * they would all be taken for orphans. The second removes the folders that no job owns, once the queue is loaded. */
enum vg_status vg_erase_check_database(const struct vg_engine *engine, const char *path, struct vg_error *error);
enum vg_status vg_erase_orphan_dirs(struct vg_engine *engine, struct vg_error *error);
