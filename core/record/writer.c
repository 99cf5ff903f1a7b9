/* A frame's pictures are written before its record, so a reader that sees the record finds them. */
#include "core/record/archive.h"
#include "core/record/segments.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The segment of a stream that is being appended to. */
struct tail {
    const struct vg_stream *stream;
    int file;
    int64_t start;
};

struct vg_archive {
    char *folder;
    int64_t count;
    off_t pictures_end; /* of the last frame, within its segment */
    struct tail records, pictures;
};

static off_t next_record_offset(const struct vg_archive *archive)
{
    return archive->count % vg_record_stream.segment_frames * (off_t)sizeof(struct vg_record);
}

static off_t next_pictures_offset(const struct vg_archive *archive)
{
    return archive->count % vg_picture_stream.segment_frames ? archive->pictures_end : 0;
}

/* Drops everything in a stream from the given frame, which lies at `offset` in its segment. */
static enum vg_status cut(const char *folder, const struct vg_stream *stream, int64_t frame, off_t offset,
                          struct vg_error *error)
{
    struct vg_extent extent;
    enum vg_status status = vg_stream_extent(folder, stream, &extent, error);
    for (int64_t start = extent.newest; start > frame; start -= stream->segment_frames)
        vg_segment_remove(folder, stream, start);
    int file = vg_segment_open(folder, stream, frame, O_WRONLY);
    if (file < 0 ? errno != ENOENT : ftruncate(file, offset) != 0)
        status = vg_fail_errno(error, "cannot cut off a torn frame");
    if (file >= 0)
        close(file);
    return status;
}

enum vg_status vg_archive_erase(const char *folder, struct vg_error *error)
{
    return cut(folder, &vg_record_stream, 0, 0, error) ? error->status : cut(folder, &vg_picture_stream, 0, 0, error);
}

/* Counts on from `archive->count` while frames are whole. */
static enum vg_status pass_whole_frames(struct vg_archive *archive, int64_t oldest_pictures, struct vg_error *error)
{
    for (;; archive->count++) {
        struct vg_record record;
        struct vg_packed pictures = { 0 };
        enum vg_status status = vg_segment_read_record(archive->folder, archive->count, &record, error);
        if (!status && archive->count >= oldest_pictures)
            status = vg_archive_read_pictures(archive->folder, archive->count, &record, &pictures, error);
        free(pictures.data);
        if (status)
            return status == VG_EXPIRED || status == VG_STORE_DAMAGED ? VG_OK : status;
        archive->pictures_end = (off_t)(record.pictures_offset + record.pictures_size);
    }
}

static enum vg_status recover(struct vg_archive *archive, int64_t trusted, struct vg_error *error)
{
    struct vg_extent records, pictures;
    if (vg_stream_extent(archive->folder, &vg_record_stream, &records, error) ||
        vg_stream_extent(archive->folder, &vg_picture_stream, &pictures, error))
        return error->status;

    /* The last trusted frame tells where the pictures end. If it is not whole after all, trust nothing. */
    int64_t last_trusted = trusted > records.oldest ? trusted - 1 : records.oldest;
    archive->count = last_trusted;
    enum vg_status status = pass_whole_frames(archive, pictures.oldest, error);
    if (!status && archive->count == last_trusted) {
        archive->count = records.oldest;
        status = pass_whole_frames(archive, pictures.oldest, error);
    }
    if (!status)
        status = cut(archive->folder, &vg_record_stream, archive->count, next_record_offset(archive), error);
    if (!status)
        status = cut(archive->folder, &vg_picture_stream, archive->count, next_pictures_offset(archive), error);
    return status;
}

enum vg_status vg_archive_open(struct vg_archive **archive, const char *folder, int64_t trusted, struct vg_error *error)
{
    struct vg_archive *made = malloc(sizeof *made);
    *archive = NULL;
    if (!made)
        return vg_fail_memory(error);
    *made = (struct vg_archive){ .folder = strdup(folder),
                                 .records = { &vg_record_stream, -1, 0 },
                                 .pictures = { &vg_picture_stream, -1, 0 } };
    enum vg_status status = made->folder ? recover(made, trusted, error) : vg_fail_memory(error);
    if (status)
        vg_archive_close(made);
    else
        *archive = made;
    return status;
}

int64_t vg_archive_count(const struct vg_archive *archive)
{
    return archive->count;
}

static void close_tail(struct tail *tail)
{
    if (tail->file >= 0)
        close(tail->file);
    tail->file = -1;
}

static bool write_at(const struct vg_archive *archive, struct tail *tail, const void *bytes, size_t size, off_t offset)
{
    if (tail->start != vg_segment_start(tail->stream, archive->count))
        close_tail(tail);
    if (tail->file < 0) {
        tail->start = vg_segment_start(tail->stream, archive->count);
        tail->file = vg_segment_open(archive->folder, tail->stream, archive->count, O_WRONLY | O_CREAT);
    }
    for (size_t done = 0; tail->file >= 0 && done < size;) {
        ssize_t written = pwrite(tail->file, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (written < 0)
            return false;
        done += written;
    }
    return tail->file >= 0;
}

enum vg_status vg_archive_append(struct vg_archive *archive, const struct vg_record *record,
                                 const struct vg_packed *pictures, struct vg_error *error)
{
    off_t offset = next_pictures_offset(archive);
    struct vg_record stored = *record;
    stored.pictures_offset = offset;
    stored.pictures_size = pictures->size;
    stored.pictures_crc = vg_packed_crc(pictures);
    stored.crc = vg_record_crc(&stored);
    if (!write_at(archive, &archive->pictures, pictures->data, pictures->size, offset) ||
        !write_at(archive, &archive->records, &stored, sizeof stored, next_record_offset(archive)))
        return vg_fail_errno(error, "cannot store a frame");
    archive->pictures_end = offset + (off_t)pictures->size;
    archive->count++;
    return VG_OK;
}

void vg_archive_close(struct vg_archive *archive)
{
    if (!archive)
        return;
    close_tail(&archive->records);
    close_tail(&archive->pictures);
    free(archive->folder);
    free(archive);
}

/* Closes the file. One that does not exist has expired, or was never needed. */
static enum vg_status sync_file(int file, struct vg_error *error)
{
    bool failed = file < 0 ? errno != ENOENT : fsync(file) != 0;
    enum vg_status status = failed ? vg_fail_errno(error, "cannot write the frames to disk") : VG_OK;
    if (file >= 0)
        close(file);
    return status;
}

static enum vg_status sync_stream(const char *folder, const struct vg_stream *stream, int64_t first,
                                  struct vg_error *error)
{
    struct vg_extent extent;
    enum vg_status status = vg_stream_extent(folder, stream, &extent, error);
    int64_t start = first > extent.oldest ? vg_segment_start(stream, first) : extent.oldest;
    for (; !status && start <= extent.newest; start += stream->segment_frames)
        status = sync_file(vg_segment_open(folder, stream, start, O_RDONLY), error);
    return status;
}

enum vg_status vg_archive_sync(const char *folder, int64_t first, struct vg_error *error)
{
    if (sync_stream(folder, &vg_picture_stream, first, error) || sync_stream(folder, &vg_record_stream, first, error))
        return error->status;
    return sync_file(open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), error);
}

static void expire_stream(const char *folder, const struct vg_stream *stream, int64_t before)
{
    struct vg_extent extent;
    struct vg_error ignored; /* the extent is then empty, and the next call tries again */
    vg_stream_extent(folder, stream, &extent, &ignored);
    for (int64_t start = extent.oldest; start < extent.newest && start + stream->segment_frames <= before;
         start += stream->segment_frames)
        vg_segment_remove(folder, stream, start);
}

void vg_archive_expire(const char *folder, int64_t records_before, int64_t pictures_before)
{
    expire_stream(folder, &vg_picture_stream, pictures_before);
    expire_stream(folder, &vg_record_stream, records_before);
}
