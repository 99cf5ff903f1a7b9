/* The ways in which a request waits without blocking the loop.
 *
 * Each suspends the connection and returns VG_OK. The step `next` runs afterwards, unless the request has failed. */
#pragma once

#include "api/http/request/request.h"

/* Waits for vg_request_job_done(). */
enum vg_status vg_request_suspend(struct vg_request *request, vg_step *next);
/* A vg_job_callback whose context is a suspended request. Stores the id or the error, and resumes. */
void vg_request_job_done(void *context, const char *id, const struct vg_error *error);

/* Waits while `work` runs on another thread, where it may change nothing but the request. */
enum vg_status vg_request_work(struct vg_request *request, enum vg_http_queue queue, vg_step *work, vg_step *next);
/* The same for work that judges the request's job, which then has its edit and waivers. It may fail at once. */
enum vg_status vg_request_judge(struct vg_request *request, enum vg_http_queue queue, vg_step *work, vg_step *next,
                                struct vg_error *error);

/* Waits until the loop's clock reaches `wake_ms`, the job has one of `watched_events`, or the request is abandoned. */
enum vg_status vg_request_sleep(struct vg_request *request, uint64_t wake_ms, vg_step *next);

/* Whether the client has disconnected, or the server is stopping. */
bool vg_request_is_abandoned(const struct vg_request *request);

/* Wakes the requests whose sleep is over, and cancels the pending work of abandoned ones. */
void vg_requests_sweep(struct vg_server *server);

/* The jobs' listener, with the server as its context. Wakes the requests that watch for the event. */
void vg_requests_notify(void *context, const struct vg_job_event *event);
