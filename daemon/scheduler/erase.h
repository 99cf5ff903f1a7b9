/* Deleting jobs: on request, and by retention. */
#pragma once

#include "daemon/job/context.h"

/* Deletes the row and the folders of a job that is not running. `spool` is NULL if it has no uploads. */
void vg_erase(struct vg_engine *engine, const char *id, const char *spool, vg_job_callback *done, void *context);
/* Deletes the folders of a draft, which has no row. */
void vg_erase_draft(struct vg_jobs *jobs, const struct vg_draft *draft);

/* Applies the retention setting. Call it on every tick; it acts once a minute. */
void vg_erase_expired(struct vg_engine *engine);
