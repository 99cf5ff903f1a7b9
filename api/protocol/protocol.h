/* What the daemon and a `vergence worker` say to each other, whether it runs here or through srun.
 *
 * On its stdin the worker reads lines of JSON. The first is the task:
 *
 *   {"task": "measure", "options": {...}, "roots": [...], "threads": 2, "plan": {...}, "from": 0, "count": 100}
 *   {"task": "live", "options": {...}, "allowed_hosts": [...], "threads": 2, "elapsed_s": 0, "known_good": false}
 *   {"task": "verify", "options": {...}, "roots": [...], "folder": "where its files go"}
 *
 * `from` is a frame's index in the job. Without `count` it measures to the end. Without `plan` it probes first, so a
 * count of 0 is a probe alone. Any task may have "memory_limit_mb", "nice" and "max_threads" (default: the cores that
 * it may run on). Later lines are {"threads": N}, to share the cores anew. When stdin ends the worker exits, so none
 * outlives its daemon.
 *
 * On its stdout it writes messages: a header, then `size` bytes. The last is VG_MESSAGE_DONE or VG_MESSAGE_FAILED; a
 * worker that ends without one has crashed. */
#pragma once

#include "core/record/pictures.h"
#include "core/record/record.h"

#include <jansson.h>

enum vg_message_type {
    VG_MESSAGE_PLAN = 1, /* JSON, opaque to the daemon: to be handed to later ranges */
    VG_MESSAGE_INPUT,    /* JSON {"input", "warnings", "frames_total"}; after the plan, and on each live connection */
    VG_MESSAGE_FRAME,    /* a record, then its packed pictures; frames come in order */
    VG_MESSAGE_SIGNAL,   /* JSON {"signal": "connecting | live | stalled | lost", "detail", "frames_dropped"} */
    VG_MESSAGE_ALIVE,    /* empty: the task was read, or a long probe is making progress */
    VG_MESSAGE_FAILED,   /* JSON {"code", "detail"} */
    VG_MESSAGE_DONE,     /* JSON: members to add to the job, often none */
};

enum { VG_MAX_MESSAGE_BYTES = 128 << 20 };

struct vg_message {
    enum vg_message_type type;
    const uint8_t *data;
    size_t size;
};

/* Writing blocks, and any thread may do it. */
enum vg_status vg_message_send(FILE *out, enum vg_message_type type, json_t *body_to_release, struct vg_error *error);
enum vg_status vg_message_send_frame(FILE *out, const struct vg_record *record, const struct vg_packed *pictures,
                                     struct vg_error *error);

/* Reading takes bytes as they come, in any pieces. Starts zeroed. */
struct vg_message_reader {
    uint8_t *buffer;
    size_t capacity, start, end;
};

enum vg_status vg_message_feed(struct vg_message_reader *reader, const void *bytes, size_t size,
                               struct vg_error *error);

/* Gives the next whole message, valid until the next feed, or one of type 0 if more bytes are needed. */
enum vg_status vg_message_next(struct vg_message_reader *reader, struct vg_message *message, struct vg_error *error);
void vg_message_reader_free(struct vg_message_reader *reader);

/* The parts of a VG_MESSAGE_FRAME. `pictures` borrows the message's bytes. */
void vg_message_frame(const struct vg_message *message, struct vg_record *record, struct vg_packed *pictures);
