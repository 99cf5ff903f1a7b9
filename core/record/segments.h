/* The files of an archive. A segment is named after its stream and its first frame, as in records-000000008192. */
#pragma once

#include "core/record/archive.h"

struct vg_stream {
    const char *name;
    int64_t segment_frames;
};

extern const struct vg_stream vg_record_stream, vg_picture_stream;

/* The first frame of the segment that holds `frame`. */
static inline int64_t vg_segment_start(const struct vg_stream *stream, int64_t frame)
{
    return frame - frame % stream->segment_frames;
}

/* Of the segment that holds `frame`. They return as open(2) and unlink(2) do. */
int vg_segment_open(const char *folder, const struct vg_stream *stream, int64_t frame, int flags);
int vg_segment_remove(const char *folder, const struct vg_stream *stream, int64_t frame);

/* The first frames of a stream's oldest and newest segments; both 0 if it has none. */
struct vg_extent {
    int64_t oldest, newest;
};

enum vg_status vg_stream_extent(const char *folder, const struct vg_stream *stream, struct vg_extent *extent,
                                struct vg_error *error);

uint32_t vg_record_crc(const struct vg_record *record);
uint32_t vg_packed_crc(const struct vg_packed *pictures);
bool vg_record_is_whole(const struct vg_record *record);

/* VG_EXPIRED if the frame's segment is gone, and VG_STORE_DAMAGED if its checksum fails. */
enum vg_status vg_segment_read_record(const char *folder, int64_t index, struct vg_record *record,
                                      struct vg_error *error);
enum vg_status vg_fail_damaged_frame(int64_t index, struct vg_error *error);
