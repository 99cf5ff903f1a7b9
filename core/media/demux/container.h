/* A video file opened with FFmpeg's demuxer. The demuxer reads through our descriptor, and can open nothing else. */
#pragma once

#include "core/media/demux/index.h"
#include "core/media/io/file.h"

#include <libavformat/avformat.h>
#include <stdatomic.h>

/* FFmpeg holds pointers into it, so it must not be moved while open. */
struct vg_container {
    struct vg_location location;
    struct vg_file file;
    AVIOContext *io;
    AVFormatContext *format;
    int64_t position; /* of the next read, in bytes */
    int read_errno;
    atomic_bool demux_error; /* the Matroska demuxer skipped data; see workarounds/log_capture.h */
    bool skip_payload;       /* reads succeed without fetching bytes; see workarounds/mov_skip_payload.h */
};

/* Close the container even if this fails. Closing a zeroed one is harmless. */
enum vg_status vg_container_open(struct vg_container *container, const struct vg_location *location,
                                 struct vg_error *error);
void vg_container_close(struct vg_container *container);

/* Reopens the file, which is the only reliable way back to the first packet. Fails unless it still has `stream`. */
enum vg_status vg_container_rewind(struct vg_container *container, int stream, struct vg_error *error);

/* Whether `name`, such as "mov", is one of the demuxer's names. */
bool vg_container_is(const struct vg_container *container, const char *name);

/* Reads the next packet of `stream`, and discards those of other streams. Sets `*ended` when there is none. */
enum vg_status vg_container_read(struct vg_container *container, int stream, AVPacket *packet, bool *ended,
                                 struct vg_error *error);

/* Seeks to `from` and reads forward to `target`, which it leaves in `packet`. Returns false if it was not found. */
bool vg_container_seek(struct vg_container *container, int stream, struct vg_seek_point from,
                       struct vg_seek_point target, AVPacket *packet);

/* The timestamp by which a seek point identifies its packet. */
static inline int64_t vg_packet_timestamp(const AVPacket *packet)
{
    return packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
}
