/* A job's frames on disk: append-only files in a folder of their own. This is the writer, and reader.h has the readers.
 *
 * Records, which are all that judging reads, are kept apart from maps and pictures. Both streams are cut into segments,
 * so that a live job can delete old ones. A frame's index is its position in the archive, from 0. */
#pragma once

#include "core/record/reader.h"

/* Used by one thread at a time. */
struct vg_archive;

/* Opens the archive in an existing folder, to append after its last intact frame. The first `trusted` frames are known
 * to have reached the disk. The rest are checked, and the archive is truncated at the first that is torn, which must
 * not happen while it has readers. */
enum vg_status vg_archive_open(struct vg_archive **archive, const char *folder, int64_t trusted,
                               struct vg_error *error);
int64_t vg_archive_count(const struct vg_archive *archive);
void vg_archive_close(struct vg_archive *archive);

/* If the last segment has an older layout, it is first upgraded, atomically. After a failure the archive holds what it
 * held before, and the frame can be appended again. */
enum vg_status vg_archive_append(struct vg_archive *archive, const struct vg_record *record,
                                 const struct vg_packed_pictures *pictures, struct vg_error *error);

/* Empties an archive that nobody has open, and leaves the folder's other files. */
enum vg_status vg_archive_erase(const char *folder, struct vg_error *error);

/* Makes durable what has been appended from frame `first` on. It is slow, and may run beside the writer. */
enum vg_status vg_archive_sync(const char *folder, int64_t first, struct vg_error *error);

/* Deletes the segments that lie entirely before these indexes, but never the last one. May run beside the writer. */
void vg_archive_expire(const char *folder, int64_t records_before, int64_t pictures_before);
