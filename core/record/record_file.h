/* The layout of one segment of records, in every version of the format.
 *
 *     version 2   a header of 4096 bytes, which states the version and the record size, and then the records
 *     version 1   no header, and records of 1152 bytes that end in their storage fields
 *
 * Records that have this build's layout are mapped in place. Any others are converted as they are read. */
#pragma once

#include "core/record/record.h"

#include <sys/types.h>

/* The header is padded with zeros to a page, so that the records after it can be mapped. */
enum { VG_SEGMENT_HEADER_BYTES = 4096 };

/* A read-only view of a segment as it was when it was opened. */
struct vg_record_file {
    int descriptor;
    uint32_t version, record_size;
    int64_t start, end; /* it holds the frames from `start` to `end - 1` */
};

/* Opens the segment that holds `frame`. VG_EXPIRED if there is none, and the file then reads as empty. Close it
 * whatever this returns. */
enum vg_status vg_record_file_open(struct vg_record_file *file, const char *folder, int64_t frame,
                                   struct vg_error *error);
void vg_record_file_close(const struct vg_record_file *file);

/* Whether the file has the layout that this build writes. */
bool vg_record_file_is_current(const struct vg_record_file *file);

/* Where a frame's record begins, in bytes. */
off_t vg_record_file_offset(const struct vg_record_file *file, int64_t frame);

/* Checks the frames from `first` to `end - 1`, and copies them to `records` in this build's layout. */
enum vg_status vg_record_file_read(const struct vg_record_file *file, int64_t first, int64_t end,
                                   struct vg_record *records, struct vg_error *error);

/* Likewise, but without a copy if the layout allows it. `segment` is the place of the file's first record: page-aligned
 * anonymous memory, which may be replaced by a read-only mapping of the file. */
enum vg_status vg_record_file_map(const struct vg_record_file *file, int64_t first, int64_t end,
                                  struct vg_record *segment, struct vg_error *error);

/* Atomically replaces the segment with one in this build's layout that holds its frames before `end`, or creates an
 * empty one. */
enum vg_status vg_record_file_upgrade(const struct vg_record_file *file, const char *folder, int64_t end,
                                      struct vg_error *error);

/* The value of `storage.crc` for a record of `size` bytes. */
uint32_t vg_record_crc(const void *record, size_t size);
