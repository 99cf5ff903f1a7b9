/* Webhook delivery, with retries.
 *
 * A webhook becomes due in the transaction that stores its job's end, so it is called at least once, whatever happens
 * next. Each call has its own thread, so that a receiver that does not answer cannot use up libuv's pool. */
#pragma once

#include "daemon/job/context.h"

/* Whether the API still shows the job as unfinished. Its webhook waits until then, since the receiver may ask. */
typedef bool vg_job_is_unfinished(struct vg_engine *engine, const char *id);

enum vg_status vg_webhooks_open(struct vg_engine *engine, vg_job_is_unfinished *is_unfinished, struct vg_error *error);
void vg_webhooks_send_due(struct vg_engine *engine);
/* Call it after the loop has finished. */
void vg_webhooks_close(struct vg_engine *engine);
