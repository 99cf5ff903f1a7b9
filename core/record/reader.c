#include "core/record/archive.h"
#include "core/record/segments.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const int64_t RECORD_BYTES = sizeof(struct vg_record);

static int64_t whole_records_in(int file)
{
    struct stat status;
    int64_t count = file >= 0 && fstat(file, &status) == 0 ? status.st_size / RECORD_BYTES : 0;
    return count < vg_record_stream.segment_frames ? count : vg_record_stream.segment_frames;
}

static enum vg_status count_frames(const char *folder, int64_t *oldest, int64_t *total, struct vg_error *error)
{
    struct vg_extent extent;
    enum vg_status status = vg_stream_extent(folder, &vg_record_stream, &extent, error);
    int file = vg_segment_open(folder, &vg_record_stream, extent.newest, O_RDONLY);
    if (file < 0 && errno != ENOENT)
        status = vg_fail_errno(error, "cannot open the stored frames");
    *oldest = extent.oldest;
    *total = extent.newest + whole_records_in(file);
    if (file >= 0)
        close(file);
    return status;
}

static enum vg_status map_segment(const char *folder, int64_t start, int64_t count, void *place, struct vg_error *error)
{
    int file = vg_segment_open(folder, &vg_record_stream, start, O_RDONLY);
    if (file < 0 && errno == ENOENT)
        return vg_fail(error, VG_EXPIRED, "frame %" PRId64 " is no longer stored", start);
    if (file < 0)
        return vg_fail_errno(error, "cannot open the stored frames");
    enum vg_status status = VG_OK;
    int64_t held = whole_records_in(file);
    if (held < count)
        status = vg_fail_damaged_frame(start + held, error);
    else if (mmap(place, count * RECORD_BYTES, PROT_READ, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
        status = vg_fail_errno(error, "cannot map the stored frames");
    close(file);
    return status;
}

/* Reserves one stretch of addresses, and lays the segments over it. */
static enum vg_status map_records(struct vg_records *records, const char *folder, struct vg_error *error)
{
    int64_t base = vg_segment_start(&vg_record_stream, records->first), end = records->first + records->count;
    size_t size = (end - base) * RECORD_BYTES;
    struct vg_record *mapping = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return vg_fail_memory(error);
    records->mapping = mapping;
    records->mapping_size = size;
    records->items = mapping + (records->first - base);
    for (int64_t start = base, step = vg_record_stream.segment_frames; start < end; start += step)
        if (map_segment(folder, start, end - start < step ? end - start : step, mapping + (start - base), error))
            return error->status;
    for (int64_t i = 0; i < records->count; i++)
        if (!vg_record_is_whole(&records->items[i]))
            return vg_fail_damaged_frame(records->first + i, error);
    return VG_OK;
}

static enum vg_status open_once(struct vg_records *records, const char *folder, int64_t first, int64_t limit,
                                struct vg_error *error)
{
    *records = (struct vg_records){ 0 };
    enum vg_status status = count_frames(folder, &records->oldest, &records->total, error);
    int64_t end = limit < records->total - first ? first + limit : records->total;
    records->first = first > records->oldest ? first : records->oldest;
    records->count = end > records->first ? end - records->first : 0;
    if (!status && records->count)
        status = map_records(records, folder, error);
    if (status)
        vg_records_close(records);
    return status;
}

enum vg_status vg_records_open(struct vg_records *records, const char *folder, int64_t first, int64_t limit,
                               struct vg_error *error)
{
    /* A live job can let a segment go between our listing it and opening it. */
    enum vg_status status = open_once(records, folder, first, limit, error);
    return status == VG_EXPIRED ? open_once(records, folder, first, limit, error) : status;
}

enum vg_status vg_records_open_all(struct vg_records *records, const char *folder, struct vg_error *error)
{
    return vg_records_open(records, folder, 0, INT64_MAX, error);
}

void vg_records_close(struct vg_records *records)
{
    if (records->mapping)
        munmap(records->mapping, records->mapping_size);
    *records = (struct vg_records){ 0 };
}

enum vg_status vg_archive_read(const char *folder, int64_t index, struct vg_record *record, struct vg_packed *pictures,
                               struct vg_error *error)
{
    int64_t oldest, total;
    *pictures = (struct vg_packed){ 0 };
    enum vg_status status = count_frames(folder, &oldest, &total, error);
    if (!status && (index < 0 || index >= total))
        status = vg_fail(error, VG_NOT_FOUND, "there is no frame %" PRId64 ": the job has %" PRId64 ", counted from 0",
                         index, total);
    if (!status)
        status = vg_segment_read_record(folder, index, record, error);
    return status ? status : vg_archive_read_pictures(folder, index, record, pictures, error);
}
