/* Submitting a job.
 *
 * The loop only gathers the body into batches. They are parsed and written on another thread, so a slow disk slows its
 * own upload and nothing else. */
#pragma once

#include "api/http/request/request.h"

/* One of these runs before the body. */
vg_step vg_begin_job, vg_begin_verification;

vg_step vg_post_submission;
