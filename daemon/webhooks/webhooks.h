/* Webhooks. That one is due is stored with the job's end, so it is called at least once, whatever happens next.
 * Each call has a thread of its own: a receiver that does not answer must not use up libuv's. */
#pragma once

#include "daemon/scheduler/state.h"

enum vg_status vg_webhooks_open(struct vg_engine *engine, struct vg_error *error);
void vg_webhooks_send_due(struct vg_engine *engine);
/* After the loop has run dry. */
void vg_webhooks_close(struct vg_engine *engine);
