/* The "live" task: measures a feed segment by segment, while a second thread reports the state of its signal. */
#pragma once

#include "cli/worker/task.h"

enum vg_status vg_task_live(struct vg_task *task, struct vg_error *error);
