/* The "measure" task: measures a range of a clip, probing the clip first unless the request has a plan. */
#pragma once

#include "cli/worker/task.h"

enum vg_status vg_task_measure(struct vg_task *task, struct vg_error *error);
