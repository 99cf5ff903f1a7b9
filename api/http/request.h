/* One request, from its headers to its reply, as a chain of steps.
 *
 * A step does one of three things: it sets a reply, it fails, which becomes a problem document, or it suspends the
 * connection and names the next step. A suspended connection cannot end, so the request outlives whatever it awaits. */
#pragma once

#include "api/http/service.h"
#include "api/report/view.h"
#include "api/sha256.h"

struct vg_request;
typedef enum vg_status vg_step(struct vg_request *request, struct vg_error *error);

struct vg_request {
    struct vg_server *server;
    struct MHD_Connection *connection;
    const char *method, *path;

    /* From the path, the query and the credentials. */
    const struct vg_route *route;
    const struct vg_view *view;
    char id[VG_JOB_ID_SIZE];
    int64_t frame;
    json_t *query;
    char token_digest[VG_SHA256_SIZE];
    struct vg_identity identity;

    /* The steps' own. */
    struct vg_job_view job;
    void *state;
    void (*release)(struct vg_request *request);
    /* Takes some of the body and returns how much. It may suspend only if that is not all. NULL discards the body. */
    size_t (*receive)(struct vg_request *request, const char *bytes, size_t size);

    vg_step *next;
    struct vg_error error; /* once set, the reply is a problem */
    struct MHD_Response *response;
    unsigned status;
    bool received; /* the whole body has come */
    uint64_t began_ms, may_discard;

    /* While it waits. */
    enum { VG_ACTIVE, VG_SUSPENDED, VG_SLEEPING } activity;
    unsigned watched, news; /* bits by vg_job_event's type */
    uint64_t wake_ms;
    enum vg_request_lane lane;
    vg_step *work;
    uv_work_t worker;
    TAILQ_ENTRY(vg_request) in_server, in_lane;
};

/* The library's callbacks. */
enum MHD_Result vg_request_serve(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                                 const char *version, const char *body, size_t *body_size, void **context);
void vg_request_end(void *server, struct MHD_Connection *connection, void **context,
                    enum MHD_RequestTerminationCode code);

/* NULL if absent. */
const char *vg_request_header(const struct vg_request *request, const char *name);
/* The length that the body claims, or -1 if it comes in chunks. */
int64_t vg_request_length(const struct vg_request *request);

/* Fills `job` from `id`, afresh. */
enum vg_status vg_request_find_job(struct vg_request *request, struct vg_error *error);

/* Waiting. Each suspends the connection and returns VG_OK; `next` runs afterwards, unless `error` is set by then. */

/* Until vg_request_resume(). */
enum vg_status vg_request_suspend(struct vg_request *request, vg_step *next);
void vg_request_resume(struct vg_request *request);
/* A vg_job_callback whose context is a suspended request: keeps the id or the error, and resumes. */
void vg_request_job_done(void *context, const char *id, const struct vg_error *error);

/* While `work` runs on another thread, where it may touch the request alone. */
enum vg_status vg_request_work(struct vg_request *request, enum vg_request_lane lane, vg_step *work, vg_step *next);

/* Until the loop's clock reaches `wake_ms`, the job has news that is `watched`, or the request is in vain. */
enum vg_status vg_request_sleep(struct vg_request *request, uint64_t wake_ms, vg_step *next);
/* Whether the client has hung up, or the server is stopping. */
bool vg_request_in_vain(const struct vg_request *request);

/* Wake those whose time has come, and, as the jobs' listener with the server for context, those that watch a job. */
void vg_requests_sweep(struct vg_server *server);
void vg_requests_notify(void *context, const struct vg_job_event *event);
