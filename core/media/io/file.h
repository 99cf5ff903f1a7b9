/* The one way that media is opened: regular files only, checked against the media roots by where they really are. */
#pragma once

#include "core/util/status.h"

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its strings are borrowed. */
struct vg_location {
    const char *path;
    const char *name;         /* what messages call it; never a whole path */
    const char *const *roots; /* as in vg_input */
};

struct vg_file {
    int descriptor;
    int64_t size;
};

/* A location named by the last part of its path. */
struct vg_location vg_location_of(const char *path, const char *const *roots);

enum vg_status vg_file_open(const struct vg_location *location, struct vg_file *file, struct vg_error *error);
void vg_file_close(struct vg_file *file);

/* Returns how many bytes were read: fewer than `size` only at the end of the file, and -1 on failure. */
int64_t vg_file_read(const struct vg_file *file, int64_t offset, void *bytes, size_t size);

#define vg_fail_changed(error, name)                                                                                   \
    vg_fail(error, VG_UNREADABLE, "%s has changed since the job began; submit it again", name)

enum vg_status vg_folder_open(const struct vg_location *location, DIR **folder, struct vg_error *error);
