/* The SQL for jobs and their plans.
 *
 * Reads return a new value, or NULL with `error` set. Each write changes only the columns that it is about, so writers
 * cannot undo one another's changes, and calls `done` once it is on disk. */
#pragma once

#include "daemon/job/job.h"
#include "daemon/store/database.h"

/* VG_NOT_FOUND if there is no such job. */
struct vg_job *vg_store_find(struct vg_database *store, const char *id, struct vg_error *error);
enum vg_status vg_fail_no_job(const char *id, struct vg_error *error);

/* One row with the columns named here, or JSON's null if nothing matches. */
json_t *vg_store_identity(struct vg_database *store, struct vg_error *error); /* name: random, and never changed */
json_t *vg_store_find_id(struct vg_database *store, const char *id,
                         struct vg_error *error); /* kind_name, ended_ms, frames_synced, id */
json_t *vg_store_find_key(struct vg_database *store, const char *key, struct vg_error *error); /* id, fingerprint */
json_t *vg_store_find_plan(struct vg_database *store, const char *id, struct vg_error *error); /* plan */
json_t *vg_store_count(struct vg_database *store, enum vg_job_state state, struct vg_error *error); /* count */
json_t *vg_store_count_batch(struct vg_database *store, const char *label, struct vg_error *error); /* count */

/* The sequence and id of the first job past this sequence number that has ended with a summary but no verdict, or
 * JSON's null. */
json_t *vg_store_next_unjudged(struct vg_database *store, int64_t after, struct vg_error *error);

/* The sequence, id, kind_name and frames_done of the jobs past a sequence number that have ended and do not fail. */
json_t *vg_store_not_failed(struct vg_database *store, int64_t after, int limit, struct vg_error *error);

/* How many rows a page has at most, by the query's limit. */
int vg_store_page_limit(const json_t *query);

/* These two leave out a job that a later version in the same batch supersedes. The id of each job, oldest first: */
json_t *vg_store_batch_jobs(struct vg_database *store, const char *label, struct vg_error *error);
/* A page of batches: each one's name, jobs, pass, warn, fail, pending, updated_ms, and the sequence number of its
 * `newest` job, by which they are ordered and paged. `lost` is as for vg_store_page(): */
json_t *vg_store_batches(struct vg_database *store, const json_t *query, json_t *lost, int limit,
                         struct vg_error *error);

/* Arrays of rows for vg_job_from_row(). The queued and running jobs, oldest first: */
json_t *vg_store_unfinished(struct vg_database *store, struct vg_error *error);
/* Those that match the query's from, state, verdict, measured, batch and search, newest first, each with its
 * "sequence". The ids in `lost`, an array or NULL, also count as failures: */
json_t *vg_store_page(struct vg_database *store, const json_t *query, json_t *lost, int limit, struct vg_error *error);
/* Those that ended before a Unix time, and have no webhook left to call: */
json_t *vg_store_ended_before(struct vg_database *store, int64_t time_ms, int limit, struct vg_error *error);
/* Those whose webhook is due: */
json_t *vg_store_webhooks_due(struct vg_database *store, int64_t now_s, int limit, struct vg_error *error);

/* Adds the job with its edit, and with copies of the waivers in force on its previous version or on the job that it
 * renders. Adds nothing if another job has the same idempotency key. */
void vg_store_add(struct vg_database *store, const struct vg_job *job, vg_done_callback *done, void *context);

/* Saves the state, the progress and the outcome, unless the job's end is already stored. Storing the end also makes
 * the job's webhook due and, unless it is done, deletes its plan. An end is not stored if the job's waivers have
 * changed since it was judged. */
void vg_store_update(struct vg_database *store, const struct vg_job *job, vg_done_callback *done, void *context);

/* Saves the verdict and the warnings of an ended job, unless it has been retried or its waivers have changed since it
 * was read. Its webhook becomes due again if that told another verdict. */
void vg_store_save_verdict(struct vg_database *store, const struct vg_job *job, vg_done_callback *done, void *context);

/* Makes an ended job queued, as if it had never run. */
void vg_store_reset(struct vg_database *store, const char *id, vg_done_callback *done, void *context);

/* Marks the jobs that were running as queued. */
void vg_store_requeue(struct vg_database *store);

void vg_store_save_plan(struct vg_database *store, const struct vg_job *job, vg_done_callback *done, void *context);

struct vg_webhook_attempt {
    enum vg_webhook_state state; /* after the attempt */
    const char *detail;          /* why it failed, or NULL */
    int64_t retry_s;             /* the Unix time of the next attempt, if the webhook is still pending */
    const char *verdict;         /* the one that it told, or NULL */
};

void vg_store_add_webhook_attempt(struct vg_database *store, const char *id, struct vg_webhook_attempt attempt,
                                  vg_done_callback *done, void *context);

void vg_store_delete(struct vg_database *store, const char *id, vg_done_callback *done, void *context);
