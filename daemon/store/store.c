#include "daemon/store/store.h"

#include "api/json/json.h"
#include "core/util/arithmetic.h"
#include "daemon/job/label.h"
#include "daemon/store/search.h"

#include <stdlib.h>

/* A page is built on the loop, so its size is bounded. */
enum { DEFAULT_PAGE_ROWS = 50, MAX_PAGE_ROWS = 500 };

/* Whether a job counts in its batch. */
#define IS_LATEST_VERSION "NOT EXISTS (SELECT 1 FROM jobs AS later WHERE later.supersedes = jobs.id)"

/* An id may come from a URL, so it need not be UTF-8. */
static json_t *id_parameter(const char *id)
{
    return json_pack("{so}", "id", vg_json_text(id));
}

enum vg_status vg_fail_no_job(const char *id, struct vg_error *error)
{
    return vg_fail(error, VG_NOT_FOUND, "there is no job %.64s; it may have been deleted", id);
}

struct vg_job *vg_store_find(struct vg_database *store, const char *id, struct vg_error *error)
{
    json_t *row = vg_database_read_row(store, "SELECT * FROM jobs WHERE id = :id", id_parameter(id), error);
    struct vg_job *job = NULL;

    if (json_is_null(row))
        vg_fail_no_job(id, error);
    else if (row && !(job = vg_job_from_row(row)))
        vg_error_set(error, VG_NO_MEMORY, "out of memory");

    json_decref(row);
    return job;
}

json_t *vg_store_identity(struct vg_database *store, struct vg_error *error)
{
    return vg_database_read_row(store, "SELECT name FROM identity", json_object(), error);
}

json_t *vg_store_find_id(struct vg_database *store, const char *id, struct vg_error *error)
{
    return vg_database_read_row(store, "SELECT kind_name, ended_ms, frames_synced, id FROM jobs WHERE id = :id",
                                id_parameter(id), error);
}

json_t *vg_store_find_key(struct vg_database *store, const char *key, struct vg_error *error)
{
    return vg_database_read_row(store, "SELECT id, fingerprint FROM jobs WHERE idempotency_key = :key",
                                json_pack("{ss}", "key", key), error);
}

json_t *vg_store_find_plan(struct vg_database *store, const char *id, struct vg_error *error)
{
    return vg_database_read_row(store, "SELECT plan FROM plans WHERE id = :id", id_parameter(id), error);
}

json_t *vg_store_next_unjudged(struct vg_database *store, int64_t after, struct vg_error *error)
{
    return vg_database_read_row(store,
                                "SELECT sequence, id FROM jobs WHERE ended_ms > 0 AND verdict IS NULL"
                                " AND summary IS NOT NULL AND sequence > :after ORDER BY sequence LIMIT 1",
                                json_pack("{sI}", "after", (json_int_t)after), error);
}

json_t *vg_store_count(struct vg_database *store, enum vg_job_state state, struct vg_error *error)
{
    return vg_database_read_row(store, "SELECT count(*) AS count FROM jobs WHERE state = :state",
                                json_pack("{ss}", "state", vg_job_state_names[state]), error);
}

json_t *vg_store_unfinished(struct vg_database *store, struct vg_error *error)
{
    return vg_database_read(store, "SELECT * FROM jobs WHERE state IN ('queued', 'running') ORDER BY sequence",
                            json_object(), error);
}

/* The text as `convert` gives it, or JSON's null for NULL. NULL when out of memory. */
static json_t *converted(const char *text, char *(*convert)(const char *text))
{
    if (!text)
        return json_null();

    char *result = convert(text);
    json_t *value = result ? vg_json_text(result) : NULL;
    free(result);
    return value;
}

int vg_store_page_limit(const json_t *query)
{
    return vg_min((int)vg_json_get_number(query, "limit", DEFAULT_PAGE_ROWS), MAX_PAGE_ROWS);
}

/* The parameters that every paged query has. */
static json_t *page_parameters(const json_t *query, json_t *lost, int limit)
{
    json_int_t from = (json_int_t)vg_json_get_number(query, "from", 0);
    return json_pack("{sI si sO?}", "from", from ? from : (json_int_t)INT64_MAX, "limit", limit, "lost", lost);
}

/* The search scans the narrow index `listing`, and reads whole rows only for the page that it returns. */
json_t *vg_store_page(struct vg_database *store, const json_t *query, json_t *lost, int limit, struct vg_error *error)
{
    json_t *texts = json_pack("{so so}", "search", converted(vg_json_get_text(query, "search"), vg_search_fold),
                              "batch", converted(vg_json_get_text(query, "batch"), vg_label_normalize));
    json_t *page = vg_json_join(page_parameters(query, lost, limit), texts);

    return vg_database_read(store,
                            "SELECT * FROM jobs WHERE sequence IN ("
                            "  SELECT sequence FROM jobs INDEXED BY listing WHERE sequence <= :from"
                            "  AND (:state IS NULL OR state = :state)"
                            "  AND (:verdict IS NULL OR verdict = :verdict"
                            "    OR :verdict = 'fail' AND id IN (SELECT value FROM json_each(:lost)))"
                            "  AND (:measured IS NULL OR iif(:measured, frames_done > 0,"
                            "    frames_done = 0 AND state NOT IN ('queued', 'running')))"
                            "  AND (:batch IS NULL OR batch = :batch)"
                            "  AND (:search IS NULL OR id = :search OR has_words(search_text, :search))"
                            "  ORDER BY sequence DESC LIMIT :limit) ORDER BY sequence DESC",
                            vg_json_join(query ? json_deep_copy(query) : json_object(), page), error);
}

/* The page is chosen first, so that only its own jobs are counted. */
json_t *vg_store_batches(struct vg_database *store, const json_t *query, json_t *lost, int limit,
                         struct vg_error *error)
{
    return vg_database_read(
        store,
        "SELECT batch AS name, count(*) AS jobs, max(sequence) AS newest, max(max(created_ms, ended_ms)) AS updated_ms,"
        "  sum(shown IS 'pass') AS pass, sum(shown IS 'warn') AS warn, sum(shown IS 'fail') AS fail,"
        "  sum(shown IS NULL) AS pending"
        " FROM (SELECT batch, sequence, created_ms, ended_ms,"
        "    iif(id IN (SELECT value FROM json_each(:lost)), 'fail', verdict) AS shown"
        "  FROM jobs INDEXED BY batches WHERE " IS_LATEST_VERSION " AND batch IN ("
        "    SELECT batch FROM jobs WHERE batch IS NOT NULL"
        "    GROUP BY batch HAVING max(sequence) <= :from ORDER BY max(sequence) DESC LIMIT :limit))"
        " GROUP BY batch ORDER BY newest DESC",
        page_parameters(query, lost, limit), error);
}

json_t *vg_store_batch_jobs(struct vg_database *store, const char *label, struct vg_error *error)
{
    return vg_database_read(store,
                            "SELECT id FROM jobs WHERE batch = :batch AND " IS_LATEST_VERSION " ORDER BY sequence",
                            json_pack("{so}", "batch", vg_json_text(label)), error);
}

json_t *vg_store_count_batch(struct vg_database *store, const char *label, struct vg_error *error)
{
    return vg_database_read_row(store, "SELECT count(*) AS count FROM jobs WHERE batch = :batch",
                                json_pack("{ss}", "batch", label), error);
}

json_t *vg_store_not_failed(struct vg_database *store, int64_t after, int limit, struct vg_error *error)
{
    return vg_database_read(store,
                            "SELECT sequence, id, kind_name, frames_done FROM jobs WHERE sequence > :after"
                            " AND ended_ms > 0 AND verdict IS NOT 'fail' ORDER BY sequence LIMIT :limit",
                            json_pack("{sI si}", "after", (json_int_t)after, "limit", limit), error);
}

json_t *vg_store_ended_before(struct vg_database *store, int64_t time_ms, int limit, struct vg_error *error)
{
    return vg_database_read(
        store, "SELECT * FROM jobs WHERE ended_ms > 0 AND ended_ms < :time_ms AND webhook_due_s IS NULL LIMIT :limit",
        json_pack("{sI si}", "time_ms", (json_int_t)time_ms, "limit", limit), error);
}

json_t *vg_store_webhooks_due(struct vg_database *store, int64_t now_s, int limit, struct vg_error *error)
{
    return vg_database_read(store,
                            "SELECT * FROM jobs WHERE webhook_due_s <= :now_s ORDER BY webhook_due_s LIMIT :limit",
                            json_pack("{sI si}", "now_s", (json_int_t)now_s, "limit", limit), error);
}

/* A job that asks for another range than the version before does not supersede it, since a fault may lie outside.
 *
 * Waivers are copied by the write itself, so none is copied after it was withdrawn. A render has the frames of
 * its source, but in another version a waiver must be placed anew. */
void vg_store_add(struct vg_database *store, const struct vg_job *job, vg_done_callback *done, void *context)
{
    const char *earlier = job->previous ? job->previous : vg_json_get_text(job->origin, "job");
    json_t *more = json_pack("{sO? ss? ss? ss?}", "edit", job->edit, "earlier", earlier, "first_frame",
                             vg_json_get_text(job->options, "first_frame"), "last_frame",
                             vg_json_get_text(job->options, "last_frame"));

    vg_database_write(store,
                      "INSERT INTO jobs (id, name, kind_name, options, public_options, secret_count,"
                      "  spool_dir, idempotency_key, fingerprint, state, created_ms, frames_total, warnings,"
                      "  kind_data, webhook_state, origin, batch, previous, edit_name, search_text)"
                      " VALUES (:id, :name, :kind_name, :options, :public_options, :secret_count,"
                      "  :spool_dir, :idempotency_key, :fingerprint, :state, :created_ms, :frames_total, :warnings,"
                      "  :kind_data, :webhook_state, :origin, :batch, :previous, :edit_name,"
                      "  search_text(:name, :options))"
                      " ON CONFLICT (idempotency_key) DO NOTHING;"

                      "UPDATE jobs SET supersedes = (SELECT id FROM jobs WHERE id = :previous AND batch = :batch"
                      "  AND (:first_frame IS NULL OR :first_frame = json_extract(options, '$.first_frame'))"
                      "  AND (:last_frame IS NULL OR :last_frame = json_extract(options, '$.last_frame')))"
                      " WHERE id = :id AND :previous IS NOT NULL;"

                      "INSERT INTO edits SELECT id, :edit FROM jobs WHERE id = :id AND :edit IS NOT NULL;"

                      "INSERT INTO waivers (job, id, lineage, waiver)"
                      " SELECT :id, id, lineage || ' ' || :id, iif(:previous IS NULL, waiver,"
                      "   json_set(waiver, '$.carried_from', job, '$.first_frame', NULL, '$.last_frame', NULL))"
                      " FROM waivers WHERE job = :earlier AND json_extract(waiver, '$.withdrawn_at') IS NULL"
                      "  AND EXISTS (SELECT 1 FROM jobs WHERE jobs.id = :id) ORDER BY sequence",
                      vg_json_join(vg_job_to_row(job), more), done, context);
}

void vg_store_update(struct vg_database *store, const struct vg_job *job, vg_done_callback *done, void *context)
{
    vg_database_write(
        store,
        "UPDATE jobs SET state = :state, started_ms = :started_ms, ended_ms = :ended_ms,"
        "  frames_done = :frames_done, frames_total = :frames_total, frames_synced = :frames_synced,"
        "  frames_dropped = :frames_dropped, oldest_frame = :oldest_frame,"
        "  input = :input, summary = :summary, warnings = :warnings, kind_data = :kind_data,"
        "  verdict = :verdict, reasons = :reasons, error = :error,"
        "  webhook_due_s = CASE WHEN :ended_ms > 0 AND webhook_state = 'pending' THEN :ended_ms / 1000 END"
        " WHERE id = :id AND ended_ms = 0 AND (:ended_ms = 0 OR waiver_revision = :waiver_revision)",
        vg_job_to_row(job), done, context);
}

void vg_store_save_verdict(struct vg_database *store, const struct vg_job *job, vg_done_callback *done, void *context)
{
    vg_database_write(
        store,
        "UPDATE jobs SET verdict = :verdict, reasons = :reasons, warnings = :warnings"
        " WHERE id = :id AND ended_ms = :ended_ms AND waiver_revision = :waiver_revision;"

        "UPDATE jobs SET webhook_state = 'pending', webhook_attempts = 0, webhook_due_s = ended_ms / 1000"
        " WHERE id = :id AND changes() > 0 AND webhook_state != 'none' AND webhook_verdict IS NOT verdict",
        vg_job_to_row(job), done, context);
}

void vg_store_reset(struct vg_database *store, const char *id, vg_done_callback *done, void *context)
{
    vg_database_write(store,
                      "UPDATE jobs SET state = 'queued', started_ms = 0, ended_ms = 0,"
                      "  frames_done = 0, frames_total = -1, frames_synced = 0,"
                      "  input = NULL, summary = NULL, warnings = '[]', kind_data = '{}',"
                      "  verdict = NULL, reasons = NULL, error = NULL,"
                      "  webhook_state = iif(webhook_state = 'none', 'none', 'pending'), webhook_attempts = 0,"
                      "  webhook_detail = NULL, webhook_due_s = NULL"
                      " WHERE id = :id",
                      id_parameter(id), done, context);
}

void vg_store_requeue(struct vg_database *store)
{
    vg_database_write(store, "UPDATE jobs SET state = 'queued' WHERE state = 'running'", json_object(), NULL, NULL);
}

void vg_store_save_plan(struct vg_database *store, const struct vg_job *job, vg_done_callback *done, void *context)
{
    vg_database_write(store, "INSERT OR REPLACE INTO plans SELECT id, :plan FROM jobs WHERE id = :id",
                      json_pack("{ss sO}", "id", job->id, "plan", job->plan), done, context);
}

void vg_store_add_webhook_attempt(struct vg_database *store, const char *id, struct vg_webhook_attempt attempt,
                                  vg_done_callback *done, void *context)
{
    json_t *parameters =
        json_pack("{ss so sI ss?}", "state", vg_webhook_state_names[attempt.state], "detail",
                  vg_json_text(attempt.detail), "retry_s", (json_int_t)attempt.retry_s, "verdict", attempt.verdict);

    /* A job that was retried or judged meanwhile has its call to come. */
    vg_database_write(store,
                      "UPDATE jobs SET webhook_state = :state, webhook_attempts = webhook_attempts + 1,"
                      "  webhook_verdict = :verdict,"
                      "  webhook_detail = :detail, webhook_due_s = CASE WHEN :state = 'pending' THEN :retry_s END"
                      " WHERE id = :id AND ended_ms > 0 AND verdict IS :verdict",
                      vg_json_join(id_parameter(id), parameters), done, context);
}

void vg_store_delete(struct vg_database *store, const char *id, vg_done_callback *done, void *context)
{
    vg_database_write(store, "DELETE FROM jobs WHERE id = :id", id_parameter(id), done, context);
}
