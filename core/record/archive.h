/* A job's frames on disk: append-only files in a folder of their own.
 *
 * Records, which are all that judging reads, lie apart from maps and pictures. Both streams are cut into segments, so
 * that a live job can let old ones go. A frame's index is its place in the archive, from 0. Any number of readers, in
 * any thread, may work beside the one writer. */
#pragma once

#include "core/record/pictures.h"
#include "core/record/record.h"

/* Writing, by one thread at a time. */
struct vg_archive;

/* Opens the archive in an existing folder, to go on after its last whole frame. The first `trusted` frames are known to
 * have reached the disk; the rest are checked, and cut at the first that is torn. That must not happen beside readers.
 */
enum vg_status vg_archive_open(struct vg_archive **archive, const char *folder, int64_t trusted,
                               struct vg_error *error);
int64_t vg_archive_count(const struct vg_archive *archive);

/* After a failure the archive is as it was, and the frame can be appended again. */
enum vg_status vg_archive_append(struct vg_archive *archive, const struct vg_record *record,
                                 const struct vg_packed *pictures, struct vg_error *error);
void vg_archive_close(struct vg_archive *archive);

/* Empties an archive that nobody has open, and leaves the folder's other files. */
enum vg_status vg_archive_erase(const char *folder, struct vg_error *error);

/* Makes durable what has been appended from frame `first` on. Slow; may run beside the writer. */
enum vg_status vg_archive_sync(const char *folder, int64_t first, struct vg_error *error);

/* Deletes the segments that lie wholly before these indexes; never the last one. May run beside the writer. */
void vg_archive_expire(const char *folder, int64_t records_before, int64_t pictures_before);

/* Reading: a run of checked records, mapped into memory. */
struct vg_records {
    const struct vg_record *items; /* items[0] is frame `first` */
    int64_t first, count;
    int64_t oldest, total; /* the archive holds frames `oldest` to `total - 1` */
    void *mapping;
    size_t mapping_size;
};

/* Maps those of the frames from `first` to `first + limit - 1` that the archive holds, which may be none. */
enum vg_status vg_records_open(struct vg_records *records, const char *folder, int64_t first, int64_t limit,
                               struct vg_error *error);
enum vg_status vg_records_open_all(struct vg_records *records, const char *folder, struct vg_error *error);
void vg_records_close(struct vg_records *records);

/* One frame. VG_NOT_FOUND if it is not there yet, and VG_EXPIRED if its record or its pictures have been let go. */
enum vg_status vg_archive_read(const char *folder, int64_t index, struct vg_record *record, struct vg_packed *pictures,
                               struct vg_error *error);

/* Likewise, for a frame whose record is at hand. */
enum vg_status vg_archive_read_pictures(const char *folder, int64_t index, const struct vg_record *record,
                                        struct vg_packed *pictures, struct vg_error *error);
