/* Reading an archive, of any format version. Any number of readers, on any threads, may work beside its one writer.
 * Reading never changes a file. */
#pragma once

#include "core/record/pictures.h"
#include "core/record/record.h"

/* Consecutive records, checked and read-only. */
struct vg_records {
    const struct vg_record *items; /* items[0] is frame `first` */
    int64_t first, count;
    int64_t oldest, total; /* the archive holds frames `oldest` to `total - 1` */
    void *mapping;
    size_t mapping_size;
};

/* Opens those of the frames from `first` to `first + limit - 1` that the archive holds, which may be none. */
enum vg_status vg_records_open(struct vg_records *records, const char *folder, int64_t first, int64_t limit,
                               struct vg_error *error);
enum vg_status vg_records_open_all(struct vg_records *records, const char *folder, struct vg_error *error);
void vg_records_close(struct vg_records *records);

/* One frame. VG_NOT_FOUND if it is not there yet, and VG_EXPIRED if its record or its pictures have been deleted. */
enum vg_status vg_archive_read(const char *folder, int64_t index, struct vg_record *record,
                               struct vg_packed_pictures *pictures, struct vg_error *error);

/* The two halves of that, for a frame that is known to have been stored. */
enum vg_status vg_archive_read_record(const char *folder, int64_t index, struct vg_record *record,
                                      struct vg_error *error);
enum vg_status vg_archive_read_pictures(const char *folder, int64_t index, const struct vg_record *record,
                                        struct vg_packed_pictures *pictures, struct vg_error *error);
