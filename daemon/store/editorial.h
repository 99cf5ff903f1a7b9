/* The SQL for edits and waivers, in the manner of store.h. vg_store_add() stores those that a job begins with.
 *
 * Any change to a job's waivers takes its verdict away, by a trigger. */
#pragma once

#include "api/job_editorial.h"
#include "daemon/store/database.h"

/* Replaces what `editorial` held. VG_NOT_FOUND if there is no such job. */
enum vg_status vg_store_find_editorial(struct vg_database *store, const char *id, struct vg_job_editorial *editorial,
                                       struct vg_error *error);

/* One row, with the `count` of the job's waivers. */
json_t *vg_store_count_waivers(struct vg_database *store, const char *id, struct vg_error *error);

/* The `job` of the waiver that the job `id` has, and of each copy that later jobs have of that one, oldest first. */
json_t *vg_store_waiver_holders(struct vg_database *store, const char *id, const char *waiver_id,
                                struct vg_error *error);

/* One row, with the job's newest `waiver` that has the same terms and signer as this one, or JSON's null. */
json_t *vg_store_find_same_waiver(struct vg_database *store, const char *id, const json_t *waiver,
                                  struct vg_error *error);

/* Adds nothing if the job is gone, or has the same waiver in force. */
void vg_store_add_waiver(struct vg_database *store, const char *id, const json_t *waiver, vg_done_callback *done,
                         void *context);

/* Marks the waiver and its copies, except those that are withdrawn already. `withdrawal` is as in api/jobs.h. */
void vg_store_withdraw_waiver(struct vg_database *store, const char *id, const json_t *withdrawal,
                              vg_done_callback *done, void *context);
