#include "daemon/store/disk.h"

#include <sys/statvfs.h>

int64_t vg_disk_free_bytes(const char *path)
{
    struct statvfs disk;
    return statvfs(path, &disk) || disk.f_blocks == 0 ? -1 : (int64_t)(disk.f_bavail * disk.f_frsize);
}

enum vg_status vg_disk_check(int64_t free_bytes, const char *what, int64_t bytes, int64_t reserve_bytes,
                             struct vg_error *error)
{
    if (free_bytes < 0 || (free_bytes > 0 && free_bytes - reserve_bytes >= bytes))
        return VG_OK;

    const double megabyte = 1 << 20;
    return vg_fail(error, VG_DISK_FULL,
                   "the disk for %s is full: %.1f MB are free, and %.1f MB are needed with the reserve; delete jobs or "
                   "make room",
                   what, (double)free_bytes / megabyte, ((double)bytes + (double)reserve_bytes) / megabyte);
}
