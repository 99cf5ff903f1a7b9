#include "daemon/store/store.h"

#include "api/json/json.h"

/* Listing and searching scan the narrow index `listing`, and touch the documents only for the page that they give. */
static const char schema[] =
    "CREATE TABLE identity (name TEXT NOT NULL);"
    "INSERT INTO identity VALUES (lower(hex(randomblob(8))));"
    "CREATE TABLE jobs (sequence INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL,"
    "  state TEXT NOT NULL, verdict TEXT, ended_at TEXT, webhook_due INTEGER, key TEXT UNIQUE, fingerprint TEXT,"
    "  shown TEXT NOT NULL, kept TEXT NOT NULL);"
    "CREATE INDEX listing ON jobs (sequence, state, verdict, name, id);"
    "CREATE INDEX states ON jobs (state);"
    "CREATE INDEX endings ON jobs (ended_at) WHERE ended_at IS NOT NULL;"
    "CREATE INDEX webhooks ON jobs (webhook_due) WHERE webhook_due IS NOT NULL;"
    "CREATE TABLE plans (id TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE, plan TEXT NOT NULL);"
    "CREATE TRIGGER ending AFTER UPDATE ON jobs WHEN new.ended_at IS NOT NULL"
    "  BEGIN DELETE FROM plans WHERE id = new.id; END";

enum vg_status vg_store_open(struct vg_database **store, uv_loop_t *loop, const char *path, struct vg_error *error)
{
    return vg_database_open(store, loop, path, VG_STORE_FORMAT, schema, error);
}

enum vg_status vg_store_identity(struct vg_database *store, json_t **rows, struct vg_error *error)
{
    return vg_database_read(store, "SELECT name FROM identity", json_array(), rows, error);
}

enum vg_status vg_store_find(struct vg_database *store, const char *id, json_t **rows, struct vg_error *error)
{
    return vg_database_read(store, "SELECT shown AS json_shown, kept AS json_kept FROM jobs WHERE id = ?",
                            json_pack("[o]", vg_json_text(id)), rows, error);
}

enum vg_status vg_store_has(struct vg_database *store, const char *id, json_t **rows, struct vg_error *error)
{
    return vg_database_read(store, "SELECT id FROM jobs WHERE id = ?", json_pack("[s]", id), rows, error);
}

enum vg_status vg_store_find_key(struct vg_database *store, const char *key, json_t **rows, struct vg_error *error)
{
    return vg_database_read(store, "SELECT id, fingerprint FROM jobs WHERE key = ?", json_pack("[s]", key), rows,
                            error);
}

enum vg_status vg_store_find_plan(struct vg_database *store, const char *id, json_t **rows, struct vg_error *error)
{
    return vg_database_read(store, "SELECT plan AS json_plan FROM plans WHERE id = ?", json_pack("[s]", id), rows,
                            error);
}

enum vg_status vg_store_unfinished(struct vg_database *store, json_t **rows, struct vg_error *error)
{
    return vg_database_read(store,
                            "SELECT shown AS json_shown, kept AS json_kept FROM jobs"
                            " WHERE state IN ('queued', 'running') ORDER BY sequence",
                            json_array(), rows, error);
}

enum vg_status vg_store_page(struct vg_database *store, const json_t *query, int limit, json_t **rows,
                             struct vg_error *error)
{
    json_int_t from = (json_int_t)vg_json_get_number(query, "from", 0);
    return vg_database_read(
        store,
        "SELECT sequence, shown AS json_shown FROM jobs WHERE sequence IN ("
        "  SELECT sequence FROM jobs INDEXED BY listing WHERE sequence <= ?1"
        "  AND (?2 IS NULL OR state = ?2) AND (?3 IS NULL OR verdict = ?3)"
        "  AND (?4 IS NULL OR id = ?4 OR name LIKE"
        "    '%' || replace(replace(replace(?4, '!', '!!'), '%', '!%'), '_', '!_') || '%' ESCAPE '!')"
        "  ORDER BY sequence DESC LIMIT ?5) ORDER BY sequence DESC",
        json_pack("[I s? s? s? i]", from ? from : (json_int_t)INT64_MAX, vg_json_get_text(query, "state"),
                  vg_json_get_text(query, "verdict"), vg_json_get_text(query, "search"), limit),
        rows, error);
}

enum vg_status vg_store_counts(struct vg_database *store, json_t **rows, struct vg_error *error)
{
    return vg_database_read(store, "SELECT state, count(*) AS count FROM jobs GROUP BY state", json_array(), rows,
                            error);
}

enum vg_status vg_store_ended_before(struct vg_database *store, const char *time, int limit, json_t **rows,
                                     struct vg_error *error)
{
    return vg_database_read(store, "SELECT id FROM jobs WHERE ended_at < ? AND webhook_due IS NULL LIMIT ?",
                            json_pack("[s i]", time, limit), rows, error);
}

enum vg_status vg_store_webhooks_due(struct vg_database *store, int64_t now_s, int limit, json_t **rows,
                                     struct vg_error *error)
{
    return vg_database_read(store, "SELECT id FROM jobs WHERE webhook_due <= ? ORDER BY webhook_due LIMIT ?",
                            json_pack("[I i]", (json_int_t)now_s, limit), rows, error);
}

void vg_store_add(struct vg_database *store, json_t *shown, json_t *kept, const char *key, const char *fingerprint,
                  vg_done_callback *done, void *context)
{
    vg_database_write(store,
                      "INSERT INTO jobs (id, name, state, shown, kept, key, fingerprint) VALUES (?, ?, ?, ?, ?, ?, ?)"
                      " ON CONFLICT (key) DO NOTHING",
                      json_pack("[s s s O O s? s?]", vg_json_get_text(shown, "id"), vg_json_get_text(shown, "name"),
                                vg_json_get_text(shown, "state"), shown, kept, key, fingerprint),
                      done, context);
}

void vg_store_update(struct vg_database *store, json_t *shown, json_t *kept, int64_t webhook_due_s,
                     vg_done_callback *done, void *context)
{
    vg_database_write(store,
                      "UPDATE jobs SET state = ?, verdict = ?, ended_at = ?, webhook_due = nullif(?, 0), shown = ?,"
                      " kept = ? WHERE id = ?",
                      json_pack("[s s? s? I O O s]", vg_json_get_text(shown, "state"),
                                vg_json_get_text(shown, "verdict"), vg_json_get_text(shown, "ended_at"),
                                (json_int_t)webhook_due_s, shown, kept, vg_json_get_text(shown, "id")),
                      done, context);
}

void vg_store_set_plan(struct vg_database *store, const char *id, json_t *plan)
{
    /* A plan that fails to be stored is only probed again. */
    vg_database_write(store, "INSERT OR REPLACE INTO plans SELECT id, ? FROM jobs WHERE id = ?",
                      json_pack("[O s]", plan, id), NULL, NULL);
}

void vg_store_delete(struct vg_database *store, const char *id, vg_done_callback *done, void *context)
{
    vg_database_write(store, "DELETE FROM jobs WHERE id = ?", json_pack("[s]", id), done, context);
}
