/* The files of an archive. It has two streams, records and pictures, and each is cut into segments of a fixed number
 * of frames. A segment's file is named after its stream and its first frame, as in records-000000008192. */
#pragma once

#include "core/util/status.h"

#include <limits.h>
#include <stdint.h>

struct vg_archive_stream {
    const char *name;
    int64_t segment_frames;
};

extern const struct vg_archive_stream vg_record_stream, vg_picture_stream;

/* The first frame of the segment that holds `frame`. */
static inline int64_t vg_segment_start(const struct vg_archive_stream *stream, int64_t frame)
{
    return frame - frame % stream->segment_frames;
}

/* These act on the segment that holds `frame`. They return `path`, and what open(2) and unlink(2) return. */
char *vg_segment_path(char path[PATH_MAX], const char *folder, const struct vg_archive_stream *stream, int64_t frame);
int vg_segment_open(const char *folder, const struct vg_archive_stream *stream, int64_t frame, int flags);
int vg_segment_remove(const char *folder, const struct vg_archive_stream *stream, int64_t frame);

/* The first frames of a stream's oldest and newest segments. Both are 0 if it has none. */
struct vg_segment_range {
    int64_t oldest, newest;
};

enum vg_status vg_segments_list(const char *folder, const struct vg_archive_stream *stream,
                                struct vg_segment_range *range, struct vg_error *error);

/* For a segment that could not be opened, by errno. A missing one gives VG_EXPIRED. */
enum vg_status vg_fail_segment_open(const struct vg_archive_stream *stream, int64_t frame, struct vg_error *error);
enum vg_status vg_fail_damaged_frame(int64_t frame, struct vg_error *error);
