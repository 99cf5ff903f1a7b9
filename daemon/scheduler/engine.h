/* The job engine: the store, the queue and the workers, on one libuv loop. It implements api/jobs.h. */
#pragma once

#include "api/jobs.h"
#include "daemon/job/settings.h"

#include <uv.h>

struct vg_engine;

/* Locks the state directory, migrates its database, and resumes unfinished jobs. A newer database is refused
 * untouched. The engine copies the settings. Close `*opened`, unless it is NULL, even if this fails. */
enum vg_status vg_engine_open(struct vg_engine **opened, uv_loop_t *loop, const struct vg_engine_settings *settings,
                              struct vg_error *error);
struct vg_jobs *vg_engine_jobs(struct vg_engine *engine);

/* Prepares settings for a reload, on any thread. It resolves the media roots, and so blocks. NULL on failure. */
struct vg_settings_copy *vg_engine_copy_settings(const struct vg_engine *engine,
                                                 const struct vg_engine_settings *settings, struct vg_error *error);
/* Applies and takes over the copy, except for the state and spool directories. Running workers keep theirs. */
void vg_engine_reload(struct vg_engine *engine, struct vg_settings_copy *copy);

/* Ends the workers and closes the engine's handles, so that the loop can finish. Unfinished jobs resume at the next
 * start. */
void vg_engine_stop(struct vg_engine *engine);
/* Call it after the loop has finished. */
void vg_engine_close(struct vg_engine *engine);
