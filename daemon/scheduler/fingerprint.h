/* A submission's fingerprint, which tells whether an idempotency key has come again with the same request.
 *
 * It covers the options and the whole of each upload, since a new render can have the size, the start and the end of
 * the old one. Stored fingerprints are compared with new ones, so the method must not change. */
#pragma once

#include "daemon/job/job.h"

/* Sets that of an admitted job, whose uploads are in `spool`. It blocks. */
enum vg_status vg_fingerprint_compute(struct vg_job *job, const char *spool, struct vg_error *error);
