/* How a worker is started, and what it is told. Nothing that a user gave is in the command. */
#pragma once

#include "daemon/scheduler/ranges.h"

struct vg_command {
    const char *words[VG_MAX_SRUN_ARGUMENTS + 16];
    char name[64], cpus[32];
};

/* Returns the command's words. */
const char *const *vg_task_command(const struct vg_run *run, struct vg_command *command);

/* The first line of api/protocol/protocol.h. NULL when out of memory. */
json_t *vg_task_line(const struct vg_range *range);
