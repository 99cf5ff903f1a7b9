/* The only way that media files are opened: regular files only, checked against the media roots by their real path. */
#pragma once

#include "core/util/status.h"

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A path, with the roots that it must stay under. Its strings are borrowed. */
struct vg_location {
    const char *path;
    const char *name;         /* for messages, which never show a full path */
    const char *const *roots; /* as in vg_input */
};

struct vg_file {
    int descriptor;
    int64_t size;
};

/* The location's name is the last component of `path`. */
struct vg_location vg_location_from_path(const char *path, const char *const *roots);

/* The same, with `name` in its place unless that is NULL. */
static inline struct vg_location vg_location_named(const char *path, const char *name, const char *const *roots)
{
    return name ? (struct vg_location){ path, name, roots } : vg_location_from_path(path, roots);
}

/* Closing a file that failed to open is harmless. */
enum vg_status vg_file_open(const struct vg_location *location, struct vg_file *file, struct vg_error *error);
void vg_file_close(struct vg_file *file);

/* Returns the number of bytes read, which is less than `size` only at the end of the file, or -1 with errno set. */
int64_t vg_file_read(const struct vg_file *file, int64_t offset, void *bytes, size_t size);

/* Applies the same check against the roots. The caller closes the folder with closedir. */
enum vg_status vg_folder_open(const struct vg_location *location, DIR **folder, struct vg_error *error);

/* For a file that differs from what its probe found. */
#define vg_fail_changed(error, name)                                                                                   \
    vg_fail(error, VG_UNREADABLE, "%s has changed since the job began; submit it again", name)

#define vg_fail_encrypted(error, name)                                                                                 \
    vg_fail(error, VG_UNSUPPORTED, "%s is an encrypted DCP, and no key (KDM) can be given; export it unencrypted", name)
