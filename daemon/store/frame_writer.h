/* Frames on their way from workers to a job's archive, written off the loop.
 *
 * Each range of the job has an inbox. The first range's frames go to the archive. Those of later ranges are parked in
 * a nameless file until their turn, so memory stays small however far ahead they are, and a crash leaves nothing. */
#pragma once

#include "api/protocol/protocol.h"
#include "api/work_queue.h"
#include "core/record/archive.h"

STAILQ_HEAD(vg_parcels, vg_parcel);

struct vg_inbox {
    struct vg_parcels parcels;
    size_t bytes; /* in memory, also while being written */
    int parking;  /* a descriptor, or -1 */
    int64_t parked_start, parked_end;
};

struct vg_intake {
    /* Set by the owner */
    uv_loop_t *loop;
    const char *folder;
    struct vg_archive *archive;
    void (*on_frame)(void *context, const struct vg_record *record); /* it is in the archive */
    vg_done_callback *on_moved; /* after a failure, what was not written is back in its inbox */
    void *context;

    /* The move under way, if the chore is busy */
    struct vg_work_item chore;
    struct vg_inbox *inbox;
    bool to_archive;
    int64_t reserve_bytes, parked_start, parked_end;
    struct vg_parcels batch, moved;
};

void vg_inbox_init(struct vg_inbox *inbox);
enum vg_status vg_inbox_add(struct vg_inbox *inbox, const struct vg_message *frame, struct vg_error *error);
bool vg_inbox_is_empty(const struct vg_inbox *inbox);
/* Drops what it holds, and says how many frames were in memory. Not during a move. */
int64_t vg_inbox_clear(struct vg_inbox *inbox);

/* Starts moving some of the inbox's frames, unless the disk has less than `reserve_bytes` free. */
void vg_intake_move(struct vg_intake *intake, struct vg_inbox *inbox, bool to_archive, int64_t reserve_bytes);
