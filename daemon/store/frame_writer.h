/* Frames on their way from workers to a job's archive, written off the event loop.
 *
 * Each range of the job has an inbox. The first range's frames go to the archive. Those of later ranges are spilled to
 * an unlinked file until their turn, so memory stays small however far ahead they are, and a crash leaves nothing.
 * Call every function on the loop's thread. */
#pragma once

#include "api/protocol/protocol.h"
#include "api/work_queue.h"
#include "core/record/archive.h"

STAILQ_HEAD(vg_frame_messages, vg_frame_message);

/* The part of a spill file that has been written and not yet read back, in bytes. */
struct vg_spill_range {
    int64_t start, end;
};

struct vg_inbox {
    struct vg_frame_messages frames;
    size_t bytes;   /* in memory, including frames that are being written */
    int spill_file; /* a descriptor, or -1 */
    struct vg_spill_range spilled;
};

struct vg_frame_writer {
    /* Set by the owner. */
    uv_loop_t *loop;
    const char *folder;
    struct vg_archive *archive;
    void (*on_frame)(void *context, const struct vg_record *record); /* for each frame that reached the archive */
    vg_done_callback *on_moved; /* after a failure, the frames that were not written are back in their inbox */
    void *context;

    /* The write in progress, while the work item is busy. */
    struct vg_work_item work;
    struct vg_inbox *inbox;
    bool to_archive;
    int64_t reserve_bytes;
    struct vg_spill_range spilled; /* a copy for the writing thread, since the loop reads the inbox's */
    struct vg_frame_messages pending, written;
};

void vg_inbox_init(struct vg_inbox *inbox);
enum vg_status vg_inbox_add(struct vg_inbox *inbox, const struct vg_message *message, struct vg_error *error);
bool vg_inbox_is_empty(const struct vg_inbox *inbox);

/* Drops all of its frames, and returns how many were in memory. It must not be called during a write. */
int64_t vg_inbox_clear(struct vg_inbox *inbox);

/* Starts writing some of the inbox's frames to the archive, or else to its spill file. The write fails if the disk has
 * less than `reserve_bytes` free. */
void vg_frame_writer_start(struct vg_frame_writer *writer, struct vg_inbox *inbox, bool to_archive,
                           int64_t reserve_bytes);
