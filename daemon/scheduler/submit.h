/* From a draft to a job that is on disk. These implement the members of struct vg_jobs with the same names. */
#pragma once

#include "api/jobs.h"

enum vg_status vg_jobs_draft(struct vg_jobs *jobs, int64_t upload_bytes, struct vg_draft *draft,
                             struct vg_error *error);
enum vg_status vg_jobs_check_disk_space(struct vg_jobs *jobs, struct vg_error *error);
void vg_jobs_submit(struct vg_jobs *jobs, const struct vg_draft *draft, const struct vg_submission *submission,
                    vg_job_callback *done, void *context);
