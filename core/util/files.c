#include "core/base/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum vg_status vg_folder_make_all(const char *path, mode_t mode, struct vg_error *error)
{
    if (!*path)
        return vg_fail(error, VG_BAD_OPTION, "a folder's name is empty");
    char start[PATH_MAX];
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        snprintf(start, sizeof start, "%.*s", (int)(end - path), path);
        if (access(start, F_OK) != 0 && mkdir(start, mode) != 0 && errno != EEXIST)
            return vg_fail_errno(error, "cannot make the folder %s", start);
    }
    snprintf(start, sizeof start, "%s/", path); /* with the slash, a file will not do */
    return access(start, W_OK | X_OK) == 0 ? VG_OK : vg_fail_errno(error, "cannot write to the folder %s", path);
}
