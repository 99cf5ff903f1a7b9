/* The verdicts of ended jobs, which are given late if need be, and again when a job's waivers change. */
#pragma once

#include "daemon/job/context.h"

/* What a job is judged by, besides its frames. It is read on the loop, for the thread that judges. Starts zeroed. */
struct vg_criteria {
    struct vg_job_editorial editorial; /* for the owner to free */
    const char *profile_dir;
};

/* Also notes in the job which revision of its waivers these are. */
enum vg_status vg_criteria_read(struct vg_criteria *criteria, const struct vg_engine *engine, struct vg_job *job,
                                struct vg_error *error);

/* Sets the job's verdict and its reasons. If it cannot be judged, a warning says why, and it fails unless waiting can
 * mend that. It blocks. */
void vg_verdict_give(struct vg_job *job, const char *folder, struct vg_criteria *criteria);

/* Judges the job now, if it has ended and has no verdict. Calls back when the outcome is stored. */
void vg_verdict_renew(struct vg_engine *engine, const char *id, vg_job_callback *done, void *context);

/* Does so for all such jobs, as when their profile was broken. Call it on every tick. */
void vg_verdicts_catch_up(struct vg_engine *engine);
