/* Deleting jobs: on request, by retention, and what a crash left behind. */
#pragma once

#include "daemon/scheduler/state.h"

/* Deletes the row and the folders of a job that no longer runs. */
void vg_erase(struct vg_engine *engine, const char *id, const char *spool, vg_job_callback *done, void *context);
/* For a draft, which has no row. */
void vg_erase_folders(struct vg_engine *engine, const char *id, const char *spool);

/* Called often; acts once a minute. */
void vg_erase_expired(struct vg_engine *engine);

/* At the start, once the unfinished jobs are in memory: removes folders that no job owns. It blocks. */
enum vg_status vg_erase_strays(struct vg_engine *engine, struct vg_error *error);
/* VG_STORE_DAMAGED if there are results with no store at all, which would otherwise be taken for strays. */
enum vg_status vg_erase_check_orphans(const struct vg_engine *engine, const char *store_path, struct vg_error *error);
