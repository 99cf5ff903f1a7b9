/* A path is first opened with O_PATH, which follows links but neither opens a device nor blocks on a FIFO. /proc gives
 * that handle's real path, and the same handle is then reopened for reading, so the file cannot be replaced between
 * the check and its use. */
#include "core/media/io/file.h"

#include "core/media/io/file_calls.h"
#include "core/util/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROC_PATH_SIZE = 32 };

struct vg_location vg_location_from_path(const char *path, const char *const *roots)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (at[0] == '/' && at[1] && at[1] != '/')
            name = at + 1;

    return (struct vg_location){ path, name, roots };
}

static const char *proc_path(int descriptor, char path[PROC_PATH_SIZE])
{
    snprintf(path, PROC_PATH_SIZE, "/proc/self/fd/%d", descriptor);
    return path;
}

/* The longest root that contains the path decides. In a tie, a forbidding root wins. */
static bool roots_allow(const char *const *roots, const char *real_path, bool resolve_roots)
{
    bool allowed = false;
    for (size_t longest = 0; *roots; roots++) {
        char resolved[PATH_MAX];
        bool forbids = **roots == '!';
        const char *root = resolve_roots ? realpath(*roots + forbids, resolved) : *roots + forbids;
        if (!root || !vg_path_within(real_path, root))
            continue;

        if (strlen(root) > longest || (strlen(root) == longest && forbids)) {
            longest = strlen(root);
            allowed = !forbids;
        }
    }
    return allowed;
}

/* The roots are resolved only if their text does not allow the file, since any of them may be on a share that hangs. */
static bool is_allowed(int descriptor, const char *const *roots)
{
    char link[PROC_PATH_SIZE], real_path[PATH_MAX] = "";
    ssize_t length = readlink(proc_path(descriptor, link), real_path, sizeof real_path);
    if (length <= 0 || length == sizeof real_path)
        return false;

    return roots_allow(roots, real_path, false) || roots_allow(roots, real_path, true);
}

/* Checks a path that cannot be opened by its nearest existing ancestor, so that the choice of error does not reveal
 * which files exist outside the roots. */
static bool ancestor_is_allowed(const char *path, const char *const *roots)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);

    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        int handle = open(*folder ? folder : "/", O_PATH | O_CLOEXEC);
        if (handle >= 0) {
            bool allowed = is_allowed(handle, roots);
            close(handle);
            return allowed;
        }
    }
    return false;
}

static enum vg_status fail_outside_roots(const struct vg_location *location, struct vg_error *error)
{
    return vg_fail(error, VG_PATH_REFUSED,
                   "%s is outside the media roots; upload it, or have its folder added with --media-root",
                   location->name);
}

static enum vg_status fail_to_open(const struct vg_location *location, int cause, struct vg_error *error)
{
    char reason[128];
    return vg_fail(error, VG_UNREADABLE, "%s cannot be opened: %s; check its path and permissions", location->name,
                   strerror_r(cause, reason, sizeof reason));
}

static enum vg_status reopen_for_reading(const struct vg_location *location, int handle, bool folder,
                                         struct vg_file *file, struct vg_error *error)
{
    if (location->roots && !is_allowed(handle, location->roots))
        return fail_outside_roots(location, error);

    struct stat info;
    if (fstat(handle, &info) != 0)
        return fail_to_open(location, errno, error);
    if (!folder && S_ISDIR(info.st_mode))
        return vg_fail(error, VG_NOT_VIDEO, "%s is a folder; give a file", location->name);
    if (!folder && !S_ISREG(info.st_mode))
        return vg_fail(error, VG_PATH_REFUSED, "%s is a pipe, socket or device; give a regular file", location->name);

    char link[PROC_PATH_SIZE];
    file->descriptor = open(proc_path(handle, link), O_RDONLY | O_CLOEXEC | (folder ? O_DIRECTORY : 0));
    file->size = info.st_size;
    return file->descriptor < 0 ? fail_to_open(location, errno, error) : VG_OK;
}

static enum vg_status open_checked(const struct vg_location *location, bool folder, struct vg_file *file,
                                   struct vg_error *error)
{
    *file = (struct vg_file){ .descriptor = -1 };

    int handle = open(location->path, O_PATH | O_CLOEXEC);
    if (handle < 0) {
        int cause = errno;
        if (location->roots && !ancestor_is_allowed(location->path, location->roots))
            return fail_outside_roots(location, error);
        return fail_to_open(location, cause, error);
    }

    enum vg_status status = reopen_for_reading(location, handle, folder, file, error);
    close(handle);
    return status;
}

enum vg_status vg_file_open(const struct vg_location *location, struct vg_file *file, struct vg_error *error)
{
    vg_file_call_begin();
    enum vg_status status = open_checked(location, false, file, error);
    vg_file_call_end();
    return status;
}

void vg_file_close(struct vg_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

int64_t vg_file_read(const struct vg_file *file, int64_t offset, void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        vg_file_call_begin();
        ssize_t count =
            TEMP_FAILURE_RETRY(pread(file->descriptor, (char *)bytes + done, size - done, offset + (int64_t)done));
        vg_file_call_end();

        if (count < 0)
            return -1;
        if (count == 0)
            break;

        done += (size_t)count;
    }
    return (int64_t)done;
}

enum vg_status vg_folder_open(const struct vg_location *location, DIR **folder, struct vg_error *error)
{
    struct vg_file file;
    vg_file_call_begin();
    enum vg_status status = open_checked(location, true, &file, error);
    vg_file_call_end();
    if (status)
        return status;

    *folder = fdopendir(file.descriptor);
    if (!*folder) {
        vg_file_close(&file);
        return vg_fail_memory(error);
    }
    return VG_OK;
}
