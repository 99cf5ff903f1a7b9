/* The verdicts of ended jobs: giving them, late if need be, and withdrawing them when the frames are gone. */
#pragma once

#include "daemon/job/context.h"

/* Sets the job's verdict or, if it cannot be judged now, appends a warning that says why. It blocks. */
void vg_verdict_give(struct vg_job *job, const char *folder, const char *profile_dir);

/* Judges the ended jobs that have no verdict, as when their profile was broken. Call it on every tick. */
void vg_verdicts_catch_up(struct vg_engine *engine);

/* Returns whether some of an ended job's frames are gone, and if so gives this copy of it the verdict "fail" and a
 * warning. That is not stored, so the verdict comes back with the frames. */
bool vg_verdict_fail_if_lost(const struct vg_engine *engine, struct vg_job *job);
