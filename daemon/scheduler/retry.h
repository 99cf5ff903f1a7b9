/* Running a failed or cancelled job again. This implements the member of struct vg_jobs with the same name. */
#pragma once

#include "api/jobs.h"

void vg_jobs_retry(struct vg_jobs *jobs, const char *id, vg_job_callback *done, void *context);
