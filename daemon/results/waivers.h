/* A job's edit and waivers. These implement the members of struct vg_jobs with the same names. */
#pragma once

#include "api/jobs.h"

enum vg_status vg_jobs_find_editorial(struct vg_jobs *jobs, const char *id, struct vg_job_editorial *editorial,
                                      struct vg_error *error);
void vg_jobs_add_waiver(struct vg_jobs *jobs, const char *id, json_t *waiver, vg_job_callback *done, void *context);
void vg_jobs_withdraw_waiver(struct vg_jobs *jobs, const char *id, json_t *withdrawal, vg_job_callback *done,
                             void *context);
