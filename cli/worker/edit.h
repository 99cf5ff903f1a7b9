/* The task "edit": reads the EDL at "path", which messages call "name", and gives it as a job stores it. */
#pragma once

#include "cli/worker/task.h"

enum vg_status vg_task_edit(struct vg_task *task, struct vg_error *error);
