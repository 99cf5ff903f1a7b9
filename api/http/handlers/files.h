/* The files in a job's folder: a verification's results, and a render's clip and plan. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_verification_file, vg_get_overlay, vg_get_render_output, vg_get_applied_corrections;

/* For a verification that has been found. */
enum vg_status vg_send_verification_file(struct vg_request *request, const char *name, struct vg_error *error);
