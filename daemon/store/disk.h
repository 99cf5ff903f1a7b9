/* Folders and files that have to survive a crash, or leave nothing behind. All of these may block. */
#pragma once

#include "core/base/status.h"

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

/* Returns `path`. */
char *vg_path_join(char path[PATH_MAX], const char *folder, const char *name);
/* What follows "folder/" in `path`, by the text alone; "" for the folder itself, and NULL for a path outside it. */
const char *vg_path_within(const char *path, const char *folder);

/* One that exists already will do. */
enum vg_status vg_folder_make(const char *path, struct vg_error *error);
/* Makes durable its files, their names, and its own name. */
enum vg_status vg_folder_sync(const char *path, struct vg_error *error);
/* With all that it holds. One that is gone already will do. */
enum vg_status vg_folder_remove(const char *path, struct vg_error *error);

/* After a crash the file is either the old one or the new one. */
enum vg_status vg_file_replace(const char *path, const void *bytes, size_t size, struct vg_error *error);

/* -1 if the file system does not say. */
int64_t vg_disk_free_bytes(const char *path);
/* VG_DISK_FULL if writing `bytes` would leave less than `reserve_bytes`. `what` names the place for people. */
enum vg_status vg_disk_check(const char *path, const char *what, int64_t bytes, int64_t reserve_bytes,
                             struct vg_error *error);
