/* What the routes that read a job's results share. The request's job has been found. */
#pragma once

#include "api/http/request.h"

/* `kind` is "file", "live" or "verification". */
bool vg_request_job_is(const struct vg_request *request, const char *kind);

/* Borrows from the request. `options` are the job's, merged with the query. */
struct vg_result vg_request_result(const struct vg_request *request, const json_t *options);

/* Refuses a verification. */
enum vg_status vg_request_need_frames(const struct vg_request *request, struct vg_error *error);
