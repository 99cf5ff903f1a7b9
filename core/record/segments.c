#include "core/record/segments.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { DIGITS = 12 };

/* A segment of records is a whole number of 64 KB pages, so that segments can be mapped end to end. */
const struct vg_stream vg_record_stream = { "records", 8192 }, vg_picture_stream = { "pictures", 512 };

static char *segment_path(char path[PATH_MAX], const char *folder, const struct vg_stream *stream, int64_t frame)
{
    snprintf(path, PATH_MAX, "%s/%s-%0*" PRId64, folder, stream->name, DIGITS, vg_segment_start(stream, frame));
    return path;
}

int vg_segment_open(const char *folder, const struct vg_stream *stream, int64_t frame, int flags)
{
    char path[PATH_MAX];
    return open(segment_path(path, folder, stream, frame), flags | O_CLOEXEC, 0666);
}

int vg_segment_remove(const char *folder, const struct vg_stream *stream, int64_t frame)
{
    char path[PATH_MAX];
    return unlink(segment_path(path, folder, stream, frame));
}

/* The first frame of the segment with this file name, or -1 for any other file. */
static int64_t start_from_name(const struct vg_stream *stream, const char *name)
{
    size_t length = strlen(stream->name);
    if (strncmp(name, stream->name, length) != 0 || name[length] != '-')
        return -1;
    const char *digits = name + length + 1;
    if (strspn(digits, "0123456789") != DIGITS || digits[DIGITS])
        return -1;
    int64_t start = strtoll(digits, NULL, 10);
    return start == vg_segment_start(stream, start) ? start : -1;
}

enum vg_status vg_stream_extent(const char *folder, const struct vg_stream *stream, struct vg_extent *extent,
                                struct vg_error *error)
{
    *extent = (struct vg_extent){ 0 };
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT ? VG_OK : vg_fail_errno(error, "cannot list the stored frames");
    int64_t oldest = INT64_MAX;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        int64_t start = start_from_name(stream, entry->d_name);
        if (start >= 0 && start < oldest)
            extent->oldest = oldest = start;
        if (start > extent->newest)
            extent->newest = start;
    }
    closedir(listing);
    return VG_OK;
}

uint32_t vg_record_crc(const struct vg_record *record)
{
    return crc32_z(0, (const Bytef *)record, offsetof(struct vg_record, crc));
}

uint32_t vg_packed_crc(const struct vg_packed *pictures)
{
    return crc32_z(0, pictures->data, pictures->size);
}

bool vg_record_is_whole(const struct vg_record *record)
{
    return record->crc == vg_record_crc(record) && vg_record_is_sane(record) &&
           record->pictures_size <= VG_MAX_PACKED_BYTES && record->pictures_offset <= INT64_MAX / 2;
}

enum vg_status vg_fail_damaged_frame(int64_t index, struct vg_error *error)
{
    return vg_fail(error, VG_STORE_DAMAGED, "what was stored of frame %" PRId64 " is damaged; submit the clip again",
                   index);
}

static enum vg_status read_exactly(const char *folder, const struct vg_stream *stream, int64_t index, void *bytes,
                                   size_t size, off_t offset, struct vg_error *error)
{
    int file = vg_segment_open(folder, stream, index, O_RDONLY);
    if (file < 0 && errno == ENOENT)
        return vg_fail(error, VG_EXPIRED, "frame %" PRId64 " has expired: a live job keeps only its recent %s", index,
                       stream->name);
    ssize_t got = file < 0 ? -1 : pread(file, bytes, size, offset);
    enum vg_status status = VG_OK;
    if (got < 0)
        status = vg_fail_errno(error, "cannot read frame %" PRId64, index);
    else if ((size_t)got < size)
        status = vg_fail_damaged_frame(index, error);
    if (file >= 0)
        close(file);
    return status;
}

enum vg_status vg_segment_read_record(const char *folder, int64_t index, struct vg_record *record,
                                      struct vg_error *error)
{
    *record = (struct vg_record){ 0 };
    off_t offset = index % vg_record_stream.segment_frames * (off_t)sizeof *record;
    enum vg_status status = read_exactly(folder, &vg_record_stream, index, record, sizeof *record, offset, error);
    return status || vg_record_is_whole(record) ? status : vg_fail_damaged_frame(index, error);
}

enum vg_status vg_archive_read_pictures(const char *folder, int64_t index, const struct vg_record *record,
                                        struct vg_packed *pictures, struct vg_error *error)
{
    *pictures = (struct vg_packed){ 0 };
    if (!record->pictures_size)
        return VG_OK;
    struct vg_packed read = { malloc(record->pictures_size), record->pictures_size };
    if (!read.data)
        return vg_fail_memory(error);
    enum vg_status status =
        read_exactly(folder, &vg_picture_stream, index, read.data, read.size, (off_t)record->pictures_offset, error);
    if (!status && vg_packed_crc(&read) != record->pictures_crc)
        status = vg_fail_damaged_frame(index, error);
    if (status)
        free(read.data);
    else
        *pictures = read;
    return status;
}
