/* The "verify" task: runs a verification, and writes its files into the request's folder. */
#pragma once

#include "cli/worker/task.h"

enum vg_status vg_task_verify(struct vg_task *task, struct vg_error *error);
