#include "core/record/segments.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NAME_DIGITS = 12 };

/* 8192 records, whose size is a multiple of 8, fill whole pages, so segments can be mapped end to end. 512 blocks of
 * VG_MAX_PACKED_BYTES keep a picture's offset within 32 bits. */
const struct vg_archive_stream vg_record_stream = { "records", 8192 }, vg_picture_stream = { "pictures", 512 };

char *vg_segment_path(char path[PATH_MAX], const char *folder, const struct vg_archive_stream *stream, int64_t frame)
{
    snprintf(path, PATH_MAX, "%s/%s-%0*" PRId64, folder, stream->name, NAME_DIGITS, vg_segment_start(stream, frame));
    return path;
}

int vg_segment_open(const char *folder, const struct vg_archive_stream *stream, int64_t frame, int flags)
{
    char path[PATH_MAX];
    return open(vg_segment_path(path, folder, stream, frame), flags | O_CLOEXEC, 0666);
}

int vg_segment_remove(const char *folder, const struct vg_archive_stream *stream, int64_t frame)
{
    char path[PATH_MAX];
    return unlink(vg_segment_path(path, folder, stream, frame));
}

/* The first frame of the segment with this file name, or -1 for any other file. */
static int64_t start_from_name(const struct vg_archive_stream *stream, const char *name)
{
    size_t length = strlen(stream->name);
    if (strncmp(name, stream->name, length) != 0 || name[length] != '-')
        return -1;

    const char *digits = name + length + 1;
    if (strspn(digits, "0123456789") != NAME_DIGITS || digits[NAME_DIGITS])
        return -1;

    int64_t start = strtoll(digits, NULL, 10);
    return start == vg_segment_start(stream, start) ? start : -1;
}

enum vg_status vg_segments_list(const char *folder, const struct vg_archive_stream *stream,
                                struct vg_segment_range *range, struct vg_error *error)
{
    *range = (struct vg_segment_range){ 0 };
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT ? VG_OK : vg_fail_errno(error, "cannot list the stored frames");

    int64_t oldest = INT64_MAX;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        int64_t start = start_from_name(stream, entry->d_name);
        if (start >= 0 && start < oldest)
            range->oldest = oldest = start;
        if (start > range->newest)
            range->newest = start;
    }

    closedir(listing);
    return VG_OK;
}

enum vg_status vg_fail_segment_open(const struct vg_archive_stream *stream, int64_t frame, struct vg_error *error)
{
    if (errno != ENOENT)
        return vg_fail_errno(error, "cannot open the stored frames");
    return vg_fail(error, VG_EXPIRED, "frame %" PRId64 " has expired: a live job keeps only its recent %s", frame,
                   stream->name);
}

enum vg_status vg_fail_damaged_frame(int64_t frame, struct vg_error *error)
{
    return vg_fail(error, VG_STORE_DAMAGED, "what was stored of frame %" PRId64 " is damaged; submit the clip again",
                   frame);
}
