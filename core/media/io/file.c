/* A path is first opened with O_PATH, which follows links but wakes no device and waits for no FIFO. The kernel then
 * says where that descriptor is, and the same descriptor is reopened for reading, so nothing can be swapped in. */
#include "core/media/io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_SIZE = 32 };

struct vg_location vg_location_of(const char *path, const char *const *roots)
{
    const char *slash = strrchr(path, '/');
    return (struct vg_location){ path, slash && slash[1] ? slash + 1 : path, roots };
}

static const char *link_to(int descriptor, char link[LINK_SIZE])
{
    snprintf(link, LINK_SIZE, "/proc/self/fd/%d", descriptor);
    return link;
}

static bool lies_under(int descriptor, const char *const *roots)
{
    char link[LINK_SIZE], real[PATH_MAX], root[PATH_MAX];
    ssize_t length = readlink(link_to(descriptor, link), real, sizeof real);
    if (length <= 0 || length == sizeof real)
        return false;
    real[length] = '\0';
    bool allowed = false;
    for (size_t longest = 0; *roots; roots++) {
        bool forbids = **roots == '!';
        if (!realpath(*roots + forbids, root))
            continue;
        size_t size = strcmp(root, "/") == 0 ? 0 : strlen(root);
        bool contains = strncmp(real, root, size) == 0 && (real[size] == '/' || real[size] == '\0');
        if (contains && 2 * size + forbids >= longest) { /* a tie goes to the one that forbids */
            longest = 2 * size + forbids;
            allowed = !forbids;
        }
    }
    return allowed;
}

/* Judges a path that leads nowhere by its nearest folder, so that a refusal does not tell what exists outside. */
static bool would_lie_under(const char *path, const char *const *roots)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        int handle = open(*folder ? folder : "/", O_PATH | O_CLOEXEC);
        if (handle >= 0) {
            bool inside = lies_under(handle, roots);
            close(handle);
            return inside;
        }
    }
    return false;
}

static enum vg_status refuse_outside(const struct vg_location *location, struct vg_error *error)
{
    return vg_fail(error, VG_PATH_REFUSED,
                   "%s is outside the media roots; upload it, or have its folder added with --media-root",
                   location->name);
}

static enum vg_status fail_to_open(const struct vg_location *location, int cause, struct vg_error *error)
{
    char why[128];
    return vg_fail(error, VG_UNREADABLE, "%s cannot be opened: %s; check its path and permissions", location->name,
                   strerror_r(cause, why, sizeof why));
}

static enum vg_status reopen(const struct vg_location *location, int handle, bool folder, struct vg_file *file,
                             struct vg_error *error)
{
    struct stat facts;
    char link[LINK_SIZE];
    if (location->roots && !lies_under(handle, location->roots))
        return refuse_outside(location, error);
    if (fstat(handle, &facts) != 0)
        return fail_to_open(location, errno, error);
    if (!folder && S_ISDIR(facts.st_mode))
        return vg_fail(error, VG_NOT_VIDEO,
                       "%s is a folder; give a file, or an image sequence as name.%%04d.exr or name.####.exr",
                       location->name);
    if (!folder && !S_ISREG(facts.st_mode))
        return vg_fail(error, VG_PATH_REFUSED, "%s is a pipe, socket or device; give a regular file", location->name);
    file->descriptor = open(link_to(handle, link), O_RDONLY | O_CLOEXEC | (folder ? O_DIRECTORY : 0));
    file->size = facts.st_size;
    return file->descriptor < 0 ? fail_to_open(location, errno, error) : VG_OK;
}

static enum vg_status open_checked(const struct vg_location *location, bool folder, struct vg_file *file,
                                   struct vg_error *error)
{
    *file = (struct vg_file){ .descriptor = -1 };
    int handle = open(location->path, O_PATH | O_CLOEXEC);
    if (handle < 0) {
        int cause = errno;
        if (location->roots && !would_lie_under(location->path, location->roots))
            return refuse_outside(location, error);
        return fail_to_open(location, cause, error);
    }
    enum vg_status status = reopen(location, handle, folder, file, error);
    close(handle);
    return status;
}

enum vg_status vg_file_open(const struct vg_location *location, struct vg_file *file, struct vg_error *error)
{
    return open_checked(location, false, file, error);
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
        ssize_t got = pread(file->descriptor, (char *)bytes + done, size - done, offset + (int64_t)done);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return -1;
        done += got > 0 ? (size_t)got : 0;
    }
    return (int64_t)done;
}

enum vg_status vg_folder_open(const struct vg_location *location, DIR **folder, struct vg_error *error)
{
    struct vg_file file;
    enum vg_status status = open_checked(location, true, &file, error);
    if (status)
        return status;
    *folder = fdopendir(file.descriptor);
    if (*folder)
        return VG_OK;
    vg_file_close(&file);
    return vg_fail_memory(error);
}
