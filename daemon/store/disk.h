/* Free space on a disk. */
#pragma once

#include "core/util/status.h"

#include <stdint.h>

/* -1 if the file system does not report it. It may block. */
int64_t vg_disk_free_bytes(const char *path);

/* VG_DISK_FULL if writing `bytes` would leave less than `reserve_bytes`. `what` names the disk in the message. */
enum vg_status vg_disk_check(int64_t free_bytes, const char *what, int64_t bytes, int64_t reserve_bytes,
                             struct vg_error *error);
