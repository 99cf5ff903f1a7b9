/* The task "overlay": draws overlay-N.png in the "folder" of a finished verification, for the hypothesis "index".
 *
 * A verification saves only its first few overlays, since each takes longer to encode than its camera does to test. Any
 * other is drawn when it is asked for, from the saved view and report. */
#pragma once

#include "cli/worker/task.h"

enum vg_status vg_task_overlay(struct vg_task *task, struct vg_error *error);
