/* Making the folders that users name. */
#pragma once

#include "core/base/status.h"

#include <sys/types.h>

/* Makes the folder and its parents with `mode`, unless they exist, and checks that it can be written to. */
enum vg_status vg_folder_make_all(const char *path, mode_t mode, struct vg_error *error);
