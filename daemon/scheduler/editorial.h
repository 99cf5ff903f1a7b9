/* What a submission says of a job's place in a production: its batch, its edit, and the version before it.
 *
 * The edit is read once, by a worker, and stored with the job. So its file is no source, and need not last. */
#pragma once

#include "daemon/kinds/kind.h"

/* Checks what the options alone decide, and sets the job's members from them. An uploaded edit is in `spool`. */
enum vg_status vg_editorial_admit(struct vg_job *job, const char *spool, struct vg_error *error);

/* The short task that reads an admitted job's `edit` option. Its result is the job's edit. NULL when out of memory. */
json_t *vg_editorial_task(const struct vg_job *job, const char *spool);

/* Checks what depends on other jobs, and takes the options for judging from the version before, as defaults. Call it
 * just before the job is stored. */
enum vg_status vg_editorial_settle(struct vg_job *job, struct vg_error *error);
