/* From a draft to a job that is on disk. These are members of api/jobs.h. */
#pragma once

#include "api/jobs.h"

enum vg_status vg_submit_draft(struct vg_jobs *jobs, int64_t upload_bytes, struct vg_draft *draft,
                               struct vg_error *error);
enum vg_status vg_submit_check_room(struct vg_jobs *jobs, struct vg_error *error);
void vg_submit_abandon(struct vg_jobs *jobs, const struct vg_draft *draft);
void vg_submit(struct vg_jobs *jobs, const struct vg_draft *draft, const struct vg_submission *submission,
               vg_job_callback *done, void *context);
