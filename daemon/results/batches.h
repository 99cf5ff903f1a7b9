/* Batches. One exists for as long as a job has its label. */
#pragma once

#include "daemon/job/context.h"

/* Refuses one more job in a batch that is at its limit. */
enum vg_status vg_batch_check_room(const struct vg_engine *engine, const char *label, struct vg_error *error);

/* These implement the members of struct vg_jobs with the same names. */
enum vg_status vg_jobs_list_batches(struct vg_jobs *jobs, const json_t *query, json_t **page, struct vg_error *error);
enum vg_status vg_jobs_find_batch(struct vg_jobs *jobs, const char *label, json_t **batch, struct vg_error *error);
