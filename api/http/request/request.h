/* One request, handled from its headers to its reply as a chain of steps.
 *
 * A step does one of three things: it sets a reply (reply.h), it fails, which becomes a problem document, or it
 * suspends the connection and names the next step (waiting.h). libmicrohttpd cannot end a suspended connection, so the
 * request outlives whatever it waits for. */
#pragma once

#include "api/http/request/server_state.h"
#include "api/report/view.h"
#include "api/sha256.h"

/* A frame's index in a path or a header. More digits would not be exact in JSON. */
enum { VG_MAX_INDEX_DIGITS = 15 };

typedef enum vg_status vg_step(struct vg_request *request, struct vg_error *error);

struct vg_request {
    struct vg_server *server;
    struct MHD_Connection *connection;
    const char *method, *path;
    uint64_t started_ms;
    TAILQ_ENTRY(vg_request) link;

    /* From the route and the path. */
    const char *pattern; /* NULL if no route matches */
    unsigned scopes;     /* the options that it may have */
    const struct vg_view *view;
    char id[VG_JOB_ID_SIZE];
    int64_t frame;
    const char *label; /* a batch's; it lies in `path`, and is not terminated */
    size_t label_length;

    /* From the query and the credentials. */
    json_t *query;
    char token_digest[VG_SHA256_SIZE];
    struct vg_identity identity;

    /* The handler's own. */
    struct vg_job_view job;
    struct vg_upload *upload; /* see upload.h; NULL for a route that reads no body */
    void *state;
    void (*free_state)(struct vg_request *request);
    /* Consumes some of the body and returns how much. It may suspend only if that is not all. NULL discards the body.
     */
    size_t (*receive)(struct vg_request *request, const char *bytes, size_t size);

    /* Its progress, and its reply. */
    vg_step *next;
    bool body_complete;
    uint64_t discard_budget; /* bytes of an unwanted body that will still be read */
    struct vg_error error;   /* once set, the reply is a problem document */
    struct MHD_Response *response;
    unsigned status;
    struct vg_download *download; /* see download.h; part of `state`, or NULL */

    /* While it waits. */
    enum { VG_ACTIVE, VG_SUSPENDED, VG_SLEEPING } activity;
    unsigned watched_events, pending_events; /* a bit for each type of vg_job_event */
    uint64_t wake_ms;
    vg_step *work;
    struct vg_work_item work_item;
};

/* NULL if absent. */
const char *vg_request_header(const struct vg_request *request, const char *name);

/* The body's declared length, or -1 if it is chunked. */
int64_t vg_request_length(const struct vg_request *request);

/* Whether the method is GET or HEAD. */
bool vg_request_is_read(const struct vg_request *request);

/* The path's last segment. */
const char *vg_request_basename(const struct vg_request *request);

/* Fills or refreshes `job` from `id`, with the query merged into its options. */
enum vg_status vg_request_find_job(struct vg_request *request, struct vg_error *error);

/* The same for another job. The caller frees `view`, which it has zeroed, even if this fails. */
enum vg_status vg_request_find_other(const struct vg_request *request, const char *id, struct vg_job_view *view,
                                     struct vg_error *error);

/* Adds the edit and the waivers to a job that has been found. They are parsed before it is judged. */
enum vg_status vg_request_find_editorial(const struct vg_request *request, struct vg_job_view *view,
                                         struct vg_error *error);

/* A job's results, which borrow from the view. */
struct vg_result vg_request_result_of(const struct vg_request *request, const struct vg_job_view *view);
/* Those of the request's own job, for the work of vg_request_judge(). */
struct vg_result vg_request_result(const struct vg_request *request);

/* A `free_state` for a state that is a json_t, or NULL. */
void vg_request_free_json(struct vg_request *request);

/* vg_request_find_job() for a route that needs all of the job's frames. */
enum vg_status vg_request_find_whole_job(struct vg_request *request, struct vg_error *error);

/* Refuses a job that has no frames to make a view from; with `whole`, also one that has lost some. */
enum vg_status vg_request_check_frames(const struct vg_request *request, bool whole, struct vg_error *error);
