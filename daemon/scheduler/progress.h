/* The members of a job that change with every frame, worked out when someone asks. */
#pragma once

#include "daemon/scheduler/run.h"

/* Those worth storing: the frame counts, the summary and its warning. */
void vg_progress_write(const struct vg_run *run, json_t *shown);
/* Those that hold only now: speed, time left, what it waits for, and the age of a live reading. */
void vg_progress_write_pace(const struct vg_run *run, json_t *shown);

/* Called often, to keep the speed recent. */
void vg_progress_sample(struct vg_run *run);
/* Over the last 10 to 20 seconds; NAN until it can be told. */
double vg_progress_frames_per_s(const struct vg_run *run);
