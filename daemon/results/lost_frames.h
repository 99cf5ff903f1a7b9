/* Ended jobs whose frames are no longer on the disk. They fail, but that is not stored, so the verdict comes back with
 * the frames. */
#pragma once

#include "daemon/job/context.h"

/* Whether the job has ended, and some of its frames are gone. */
bool vg_job_has_lost_frames(const struct vg_engine *engine, const struct vg_job *job);

/* Returns the same, and if so gives this copy of the job the verdict "fail" and a warning. */
bool vg_job_fail_if_lost(const struct vg_engine *engine, struct vg_job *job);

/* Brings `engine->lost.ids` up to date. This implements the member of struct vg_jobs with the same name. */
void vg_jobs_find_lost(struct vg_jobs *jobs, vg_job_callback *done, void *context);
