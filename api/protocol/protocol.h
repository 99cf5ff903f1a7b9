/* The protocol between the daemon and a `vergence worker`, whether that runs locally or through srun.
 *
 * On its stdin the worker reads lines of JSON. The first is the task:
 *
 *   {"task": "measure", "plan": {...}, "from": 0, "count": 100}
 *   {"task": "live", "allowed_hosts": [...], "elapsed_s": 0, "known_good": false}
 *   {"task": "verify", "folder": "where its files go"}
 *
 * The tasks "render", "subtitles", "edit" and "overlay" are described in cli/worker.
 *
 * `from` is a frame's index in the job. Without `count` it measures to the end. Without `plan` it probes first, so a
 * count of 0 is a probe alone. It may then have "edit", the stored edit as JSON text, which must fit the clip.
 *
 * Every task also has "options", and may have "roots" (the folders that it may read),
 * "shares" (the folders that must be mounted), "threads", "max_threads" (by default, the cores that it may run on),
 * "memory_limit_mb" and "nice". Later lines are
 * {"threads": N}, a new share of the cores; {"paused": true}, which holds a task that reports progress; or
 * {"key_frame": true}, after frames were dropped. The worker exits when stdin ends, so none outlives its daemon.
 *
 * On its stdout it writes messages: a header, then `size` bytes. The last is VG_MESSAGE_DONE or VG_MESSAGE_FAILED. A
 * worker that ends without one has crashed, and one that sends nothing for `worker_stall_s` has hung. */
#pragma once

#include "core/record/pictures.h"
#include "core/record/record.h"

#include <jansson.h>

/* Every body but a frame's is a JSON object. */
enum vg_message_type {
    /* {}: the task has been read, or long work is advancing. {"share": PATH}: the worker is about to touch that path,
     * which may hang. {"read_blocked": BOOLEAN}: a call to open or read the source has not returned, or has. */
    VG_MESSAGE_HEARTBEAT = 1,
    VG_MESSAGE_PROGRESS, /* {"done", "total"}, in frames, from a task that sends no VG_MESSAGE_FRAME */
    /* {"input", "warnings", "frames_total", "plan"}: what was opened; a live task sends one for each connection. The
     * plan follows a probe. It is opaque to the daemon, which hands it to later workers. */
    VG_MESSAGE_INPUT,
    VG_MESSAGE_FRAME,  /* the record's size as a uint32_t, the record, and its packed pictures; in order */
    VG_MESSAGE_SIGNAL, /* {"signal": "connecting | live | stalled | lost", "detail", "frames_dropped"} */
    VG_MESSAGE_FAILED, /* {"code", "detail"}, and "wait": true if the fault is the machine's */
    VG_MESSAGE_DONE,   /* the task's result, for its kind of job; a file's last range has the final "warnings" */
};

enum { VG_MAX_MESSAGE_BYTES = 128 << 20 };

struct vg_message {
    enum vg_message_type type;
    const uint8_t *data;
    size_t size;
};

/* Sending blocks, and any thread may do it. It releases `body`; NULL means out of memory. */
enum vg_status vg_message_send(FILE *out, enum vg_message_type type, json_t *body, struct vg_error *error);
enum vg_status vg_message_send_frame(FILE *out, const struct vg_record *record,
                                     const struct vg_packed_pictures *pictures, struct vg_error *error);

/* An incremental parser, which accepts the bytes in pieces of any size. Starts zeroed. */
struct vg_message_reader {
    uint8_t *buffer;
    size_t capacity, start, end;

    /* How much other output may precede the first message, as a Slurm TaskProlog's does. That message clears it. */
    size_t preamble_budget;
};

enum vg_status vg_message_feed(struct vg_message_reader *reader, const void *bytes, size_t size,
                               struct vg_error *error);

/* Gives the next complete message, valid until the next feed, or one of type 0 if more bytes are needed. */
enum vg_status vg_message_next(struct vg_message_reader *reader, struct vg_message *message, struct vg_error *error);
void vg_message_reader_free(struct vg_message_reader *reader);

/* Unpacks a VG_MESSAGE_FRAME that vg_message_next() gave, widening a shorter record. `pictures` borrows its bytes. */
void vg_message_frame(const struct vg_message *message, struct vg_record *record, struct vg_packed_pictures *pictures);
