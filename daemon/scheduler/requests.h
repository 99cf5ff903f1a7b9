/* Finding, listing, stopping and deleting jobs. These implement the members of struct vg_jobs with the same names. */
#pragma once

#include "api/jobs.h"

enum vg_status vg_jobs_find(struct vg_jobs *jobs, const char *id, struct vg_job_view *view, struct vg_error *error);
enum vg_status vg_jobs_list(struct vg_jobs *jobs, const json_t *query, json_t **page, struct vg_error *error);
uint64_t vg_jobs_revision(struct vg_jobs *jobs);
void vg_jobs_stop(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context);
void vg_jobs_remove(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context);
