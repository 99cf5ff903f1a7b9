/* Receiving a request's body: its fields become options in the query, and its files go to the spool.
 *
 * The loop only gathers the body into batches. They are parsed and written on another thread, so a slow disk slows its
 * own upload and nothing else. */
#pragma once

#include "api/http/form/form.h"
#include "api/http/request/request.h"

enum { VG_UPLOAD_BATCH_BYTES = 256 << 10 };

struct vg_upload_params {
    const char *main_file;       /* see struct vg_parts; NULL for a body of options alone, which has no draft */
    const char *document_member; /* see struct vg_form */
    int64_t max_bytes;           /* 0 for a body of footage, which `max_upload_mb` limits */
};

struct vg_upload {
    struct vg_form form;
    struct vg_draft draft;

    /* The rest is private. */
    struct vg_upload_params params;
    struct vg_jobs *jobs;
    bool owns_draft; /* until it is submitted */
    vg_step *check;
    struct vg_work_item closing;
    int64_t size, max_size;
    size_t batch_size;
    char batch[VG_UPLOAD_BATCH_BYTES];
};

/* For a route's `begin`. Sets `request->upload`. */
enum vg_status vg_upload_begin(struct vg_request *request, const struct vg_upload_params *params,
                               struct vg_error *error);

/* Once the body has arrived: parses the rest of it and runs `check`, both on another thread, and then runs `next`. */
enum vg_status vg_upload_finish(struct vg_request *request, vg_step *check, vg_step *next);

/* The path of the main file in the spool. NULL if none was uploaded, even if its option names one. */
const char *vg_upload_main_path(const struct vg_upload *upload);

/* The draft, which is the caller's to submit. Otherwise its files are removed when the request ends. */
const struct vg_draft *vg_upload_take_draft(struct vg_upload *upload);

/* Does nothing if the request has no upload. */
void vg_upload_close(struct vg_request *request);
