#include "cli/worker/machine.h"

#include <dirent.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>

static bool has_entries(DIR *folder)
{
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return true;
    return false;
}

/* Where a share is not mounted, its mount point is an empty folder, and the folders below that are missing. */
static enum vg_status check_share(const char *path, struct vg_error *error)
{
    DIR *folder = opendir(path);
    if (!folder && (errno == EACCES || errno == ENOTDIR)) /* it is there, though it cannot be listed */
        return VG_OK;
    if (!folder && (errno == EMFILE || errno == ENFILE))
        return vg_fail(error, VG_UNAVAILABLE, "the worker can open no more files: %s", strerror(errno));

    const char *cause = folder ? "it is empty" : strerror(errno);
    bool mounted = folder && has_entries(folder);
    if (folder)
        closedir(folder);

    if (mounted)
        return VG_OK;
    return vg_fail(error, VG_UNAVAILABLE, "%.400s seems not to be mounted (%s); the job goes on once it is", path,
                   cause);
}

enum vg_status vg_machine_check(const json_t *shares, struct vg_error *error)
{
    for (size_t i = 0; i < json_array_size(shares); i++) {
        const char *path = json_string_value(json_array_get(shares, i));
        if (path && check_share(path, error))
            return error->status;
    }
    return VG_OK;
}
