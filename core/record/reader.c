#include "core/record/reader.h"

#include "core/record/record_file.h"
#include "core/record/segments.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

/* Sets `oldest` and `total`, and clears the rest. */
static enum vg_status count_frames(struct vg_records *records, const char *folder, struct vg_error *error)
{
    struct vg_segment_range segments;
    *records = (struct vg_records){ 0 };
    if (vg_segments_list(folder, &vg_record_stream, &segments, error))
        return error->status;

    struct vg_record_file newest;
    enum vg_status status = vg_record_file_open(&newest, folder, segments.newest, error);
    *records = (struct vg_records){ .oldest = segments.oldest, .total = newest.end };
    vg_record_file_close(&newest);
    return status == VG_EXPIRED ? VG_OK : status;
}

/* Reserves one range of addresses, and places the segments in it end to end. */
static enum vg_status map_records(struct vg_records *records, const char *folder, struct vg_error *error)
{
    int64_t base = vg_segment_start(&vg_record_stream, records->first), end = records->first + records->count;
    size_t size = (end - base) * sizeof(struct vg_record);
    struct vg_record *mapping =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return vg_fail_memory(error);

    /* Page faults are most of the cost of converting older records. */
    madvise(mapping, size, MADV_HUGEPAGE);
    records->mapping = mapping;
    records->mapping_size = size;
    records->items = mapping + (records->first - base);

    enum vg_status status = VG_OK;
    for (int64_t first = records->first; !status && first < end;) {
        struct vg_record_file file;
        status = vg_record_file_open(&file, folder, first, error);
        int64_t next = file.start + vg_record_stream.segment_frames;
        if (!status)
            status = vg_record_file_map(&file, first, next < end ? next : end, mapping + (file.start - base), error);
        vg_record_file_close(&file);
        first = next;
    }
    return status;
}

static enum vg_status try_open(struct vg_records *records, const char *folder, int64_t first, int64_t limit,
                               struct vg_error *error)
{
    enum vg_status status = count_frames(records, folder, error);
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
    /* A live job can delete a segment after we have listed it and before we open it. */
    enum vg_status status = try_open(records, folder, first, limit, error);
    return status == VG_EXPIRED ? try_open(records, folder, first, limit, error) : status;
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

enum vg_status vg_archive_read_record(const char *folder, int64_t index, struct vg_record *record,
                                      struct vg_error *error)
{
    struct vg_record_file file;
    bool failed =
        vg_record_file_open(&file, folder, index, error) || vg_record_file_read(&file, index, index + 1, record, error);
    vg_record_file_close(&file);
    return failed ? error->status : VG_OK;
}

enum vg_status vg_archive_read_pictures(const char *folder, int64_t index, const struct vg_record *record,
                                        struct vg_packed_pictures *pictures, struct vg_error *error)
{
    size_t size = record->storage.pictures_size;
    *pictures = (struct vg_packed_pictures){ 0 };
    if (size == 0)
        return VG_OK;

    int file = vg_segment_open(folder, &vg_picture_stream, index, O_RDONLY);
    if (file < 0)
        return vg_fail_segment_open(&vg_picture_stream, index, error);

    uint8_t *data = malloc(size);
    ssize_t got = data ? pread(file, data, size, record->storage.pictures_offset) : -1;
    enum vg_status status = VG_OK;
    if (got < 0)
        status = vg_fail_errno(error, "cannot read frame %" PRId64, index);
    else if ((size_t)got < size || crc32_z(0, data, size) != record->storage.pictures_crc)
        status = vg_fail_damaged_frame(index, error);
    close(file);

    if (status)
        free(data);
    else
        *pictures = (struct vg_packed_pictures){ data, size };
    return status;
}

enum vg_status vg_archive_read(const char *folder, int64_t index, struct vg_record *record,
                               struct vg_packed_pictures *pictures, struct vg_error *error)
{
    struct vg_records stored;
    *pictures = (struct vg_packed_pictures){ 0 };
    if (count_frames(&stored, folder, error))
        return error->status;
    if (index < 0 || index >= stored.total)
        return vg_fail(error, VG_NOT_FOUND, "there is no frame %" PRId64 ": the job has %" PRId64 ", counted from 0",
                       index, stored.total);

    if (vg_archive_read_record(folder, index, record, error))
        return error->status;
    return vg_archive_read_pictures(folder, index, record, pictures, error);
}
