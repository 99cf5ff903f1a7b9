/* The jobs table. A job is two JSON documents: `shown` is what the API gives, and `kept` is the engine's own.
 *
 * Reads give an array of rows, with the members named beside each. Writes call `done` once they are on disk. */
#pragma once

#include "daemon/store/database.h"

/* The format of everything in the state directory, frames included. */
enum { VG_STORE_FORMAT = 1 };

enum vg_status vg_store_open(struct vg_database **store, uv_loop_t *loop, const char *path, struct vg_error *error);

/* name: random, and this store's for life */
enum vg_status vg_store_identity(struct vg_database *store, json_t **rows, struct vg_error *error);
/* shown, kept */
enum vg_status vg_store_find(struct vg_database *store, const char *id, json_t **rows, struct vg_error *error);
/* id */
enum vg_status vg_store_has(struct vg_database *store, const char *id, json_t **rows, struct vg_error *error);
/* id, fingerprint */
enum vg_status vg_store_find_key(struct vg_database *store, const char *key, json_t **rows, struct vg_error *error);
/* plan */
enum vg_status vg_store_find_plan(struct vg_database *store, const char *id, json_t **rows, struct vg_error *error);
/* shown, kept: oldest first */
enum vg_status vg_store_unfinished(struct vg_database *store, json_t **rows, struct vg_error *error);
/* sequence, shown: newest first, by the query's from, state, verdict and search */
enum vg_status vg_store_page(struct vg_database *store, const json_t *query, int limit, json_t **rows,
                             struct vg_error *error);
/* state, count */
enum vg_status vg_store_counts(struct vg_database *store, json_t **rows, struct vg_error *error);
/* id: jobs with no webhook still to send */
enum vg_status vg_store_ended_before(struct vg_database *store, const char *time, int limit, json_t **rows,
                                     struct vg_error *error);
/* id */
enum vg_status vg_store_webhooks_due(struct vg_database *store, int64_t now_s, int limit, json_t **rows,
                                     struct vg_error *error);

/* Adds nothing if another job has the key. `key` and `fingerprint` may be NULL. */
void vg_store_add(struct vg_database *store, json_t *shown, json_t *kept, const char *key, const char *fingerprint,
                  vg_done_callback *done, void *context);
/* `webhook_due_s` is a Unix time, or 0 for none. A job that has ended loses its plan. */
void vg_store_update(struct vg_database *store, json_t *shown, json_t *kept, int64_t webhook_due_s,
                     vg_done_callback *done, void *context);
void vg_store_set_plan(struct vg_database *store, const char *id, json_t *plan);
void vg_store_delete(struct vg_database *store, const char *id, vg_done_callback *done, void *context);
