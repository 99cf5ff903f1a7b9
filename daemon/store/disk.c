#include "daemon/jobs/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

char *vg_path_join(char path[PATH_MAX], const char *folder, const char *name)
{
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

const char *vg_path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    while (length > 0 && folder[length - 1] == '/')
        length--;
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

enum vg_status vg_folder_make(const char *path, struct vg_error *error)
{
    return mkdir(path, 0700) && errno != EEXIST ? vg_fail_errno(error, "cannot make the folder %s", path) : VG_OK;
}

static enum vg_status sync_entry(int folder, const char *name, struct vg_error *error)
{
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    enum vg_status status = file < 0 || fsync(file) ? vg_fail_errno(error, "cannot write to the disk") : VG_OK;
    if (file >= 0)
        close(file);
    return status;
}

enum vg_status vg_folder_sync(const char *path, struct vg_error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return vg_fail_errno(error, "cannot open the folder %s", path);
    enum vg_status status = VG_OK;
    /* The entries "." and ".." hold the names. */
    for (struct dirent *entry; !status && (entry = readdir(folder));)
        status = sync_entry(dirfd(folder), entry->d_name, error);
    closedir(folder);
    return status;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path) && errno != ENOENT ? -1 : 0;
}

enum vg_status vg_folder_remove(const char *path, struct vg_error *error)
{
    if (nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS) && errno != ENOENT)
        return vg_fail_errno(error, "cannot remove %s", path);
    return VG_OK;
}

enum vg_status vg_file_replace(const char *path, const void *bytes, size_t size, struct vg_error *error)
{
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s.new", path);
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return vg_fail_errno(error, "cannot write %s", path);
    errno = ENOSPC; /* what a short write means */
    bool written = write(file, bytes, size) == (ssize_t)size && fsync(file) == 0 && rename(draft, path) == 0;
    enum vg_status status = written ? VG_OK : vg_fail_errno(error, "cannot write %s", path);
    close(file);
    if (status) {
        unlink(draft);
        return status;
    }
    *strrchr(draft, '/') = '\0';
    return sync_entry(AT_FDCWD, draft, error);
}

int64_t vg_disk_free_bytes(const char *path)
{
    struct statvfs disk;
    return statvfs(path, &disk) || disk.f_blocks == 0 ? -1 : (int64_t)(disk.f_bavail * disk.f_frsize);
}

enum vg_status vg_disk_check(const char *path, const char *what, int64_t bytes, int64_t reserve_bytes,
                             struct vg_error *error)
{
    int64_t free_bytes = vg_disk_free_bytes(path);
    if (free_bytes < 0 || (free_bytes > 0 && free_bytes - reserve_bytes >= bytes))
        return VG_OK;
    const double megabyte = 1 << 20;
    return vg_fail(error, VG_DISK_FULL,
                   "the disk for %s is full: %.1f MB are free, and %.1f MB are needed with the reserve; delete jobs or "
                   "make room",
                   what, (double)free_bytes / megabyte, ((double)bytes + (double)reserve_bytes) / megabyte);
}
