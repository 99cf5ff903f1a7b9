/* Jobs in memory. */
#pragma once

#include "daemon/scheduler/state.h"

extern const char *const vg_kind_names[VG_KINDS];

/* Takes its own references. The job is not yet in any list. NULL when out of memory. */
struct vg_job *vg_job_new(struct vg_engine *engine, json_t *shown, json_t *kept);
struct vg_job *vg_job_find(struct vg_engine *engine, const char *id);
/* Takes it out of the engine, calls its waiters with `error`, and frees it. */
void vg_job_free(struct vg_job *job, const struct vg_error *error);

enum vg_status vg_job_add_waiter(struct vg_job *job, vg_job_callback *done, void *context, struct vg_error *error);
void vg_job_answer_waiters(struct vg_job *job, const struct vg_error *error);

/* As the API shows it now, sharing nothing. NULL when out of memory. */
json_t *vg_job_describe(const struct vg_job *job);

/* Each returns `path`. `kept` may be NULL. */
char *vg_job_folder(const struct vg_engine *engine, const char *id, char path[PATH_MAX]);
char *vg_job_spool(const struct vg_engine *engine, const char *id, const json_t *kept, char path[PATH_MAX]);

/* Tells the routes of a VG_JOB_CHANGED or a VG_JOB_DELETED. */
void vg_announce(struct vg_engine *engine, int type, const char *id);
enum vg_status vg_fail_no_job(const char *id, struct vg_error *error);
