/* A video file under FFmpeg's demuxer, which gets our descriptor and can open nothing else. */
#pragma once

#include "core/media/demux/index.h"
#include "core/media/io/file.h"

#include <libavformat/avformat.h>
#include <stdatomic.h>

/* FFmpeg points into it, so it cannot be moved while open. */
struct vg_container {
    struct vg_location location;
    struct vg_file file;
    AVIOContext *io;
    AVFormatContext *format;
    int64_t position;
    int read_errno;
    atomic_bool stumbled; /* Matroska's demuxer has skipped what it could not parse */
    bool hollow;          /* reads leave the bytes unfetched: for listing packets whose places are all in the header */
};

/* Close it even if this fails. */
enum vg_status vg_container_open(struct vg_container *container, const struct vg_location *location,
                                 struct vg_error *error);
void vg_container_close(struct vg_container *container);

/* Opens it afresh, which is the only sure way back to the first packet. Fails unless it still has `stream`. */
enum vg_status vg_container_rewind(struct vg_container *container, int stream, struct vg_error *error);

/* Whether its demuxer goes by this name, such as "mov". */
bool vg_container_is(const struct vg_container *container, const char *name);

/* Reads the next packet of `stream`, and skips all others from now on. Sets `*ended` when there is none. */
enum vg_status vg_container_read(struct vg_container *container, int stream, AVPacket *packet, bool *ended,
                                 struct vg_error *error);

/* Seeks to `from` and reads on to `target`, which it leaves in `packet`. False if that was not met. */
bool vg_container_find(struct vg_container *container, int stream, struct vg_seek_point from,
                       struct vg_seek_point target, AVPacket *packet);
