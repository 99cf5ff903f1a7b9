/* Tells a fault of this machine from a fault of the job, so that the daemon can let the job wait. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>

/* VG_UNAVAILABLE if no file can be opened, or if one of `shares`, an array of folders, is not mounted. */
enum vg_status vg_machine_check(const json_t *shares, struct vg_error *error);
