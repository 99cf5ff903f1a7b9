#include "daemon/store/migrations.h"

/* Version 1: a job is two JSON documents, `shown` for the API and `kept` for the daemon. */
static const char to_version_1[] =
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

/* An RFC 3339 time in `shown` as Unix milliseconds, or 0 for null. The Unix epoch is Julian day 2440587.5. */
#define UNIX_MS(path) "ifnull(round((julianday(json_extract(shown, '" path "')) - 2440587.5) * 86400000), 0)"

/* The arguments of json_replace() that replace a number in a plan by the name at that index of a JSON array. */
#define TO_NAME(path, names)                                                                                           \
    "'$.reading." path "', json_extract('" names "', '$[' || json_extract(plan, '$.reading." path "') || ']')"
#define LAYOUTS                                                                                                        \
    "[\"auto\", \"sbs\", \"tb\", \"frame-packed\", \"frame-alternate\", \"row-interleaved\", \"column-interleaved\","  \
    " \"separate\", \"multiview\"]"
#define FLIPS "[\"none\", \"horizontal\", \"vertical\", \"both\"]"
#define TRACK_KINDS "[\"video\", \"still\", \"sequence\"]"

/* The arguments of json_replace() that mask the URL in a public option. */
#define MASK_URL(name) "'$." name "', origin_only(json_extract(public_options, '$." name "'))"

/* A verdict goes in the transaction that changes a waiver, so that not even a crash leaves one that is out of date. A
 * job with no summary has no frames for a waiver to cover. */
#define FORGET_VERDICT                                                                                                 \
    "UPDATE jobs SET waiver_revision = waiver_revision + 1 WHERE id = new.job;"                                        \
    "UPDATE jobs SET verdict = NULL, reasons = NULL WHERE id = new.job AND summary IS NOT NULL;"

/* Version 2: a job has a column for each member of struct vg_job, its URLs are shown by their origins only, plans hold
 * names instead of enum values, and there are batches, edits and waivers. */
/* clang-format off */
static const char to_version_2[] =
    "CREATE TABLE typed_jobs ("
    "  sequence INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, kind_name TEXT NOT NULL,"
    "  options JSON TEXT NOT NULL, public_options JSON TEXT NOT NULL,"
    "  secret_count INTEGER NOT NULL, spool_dir TEXT,"
    "  idempotency_key TEXT UNIQUE, fingerprint TEXT,"
    "  state TEXT NOT NULL, created_ms INTEGER NOT NULL,"
    "  started_ms INTEGER NOT NULL DEFAULT 0, ended_ms INTEGER NOT NULL DEFAULT 0,"
    "  frames_done INTEGER NOT NULL DEFAULT 0, frames_total INTEGER NOT NULL,"
    "  frames_synced INTEGER NOT NULL DEFAULT 0, frames_dropped INTEGER NOT NULL DEFAULT 0,"
    "  oldest_frame INTEGER NOT NULL DEFAULT 0,"
    "  input JSON TEXT, summary JSON TEXT, warnings JSON TEXT NOT NULL, kind_data JSON TEXT NOT NULL,"
    "  verdict TEXT, error JSON TEXT,"
    "  webhook_state TEXT NOT NULL, webhook_attempts INTEGER NOT NULL DEFAULT 0, webhook_detail TEXT,"
    "  webhook_due_s INTEGER, webhook_verdict TEXT, origin JSON TEXT,"
    "  batch TEXT, previous TEXT, edit_name TEXT, reasons JSON TEXT, waiver_revision INTEGER NOT NULL DEFAULT 0,"
    "  supersedes TEXT, search_text TEXT NOT NULL);"

    "INSERT INTO typed_jobs SELECT"
    "  sequence,"
    "  id, name, json_extract(shown, '$.kind'),"
    "  json_extract(kept, '$.options'), json_extract(shown, '$.options'),"
    "  ifnull(json_extract(kept, '$.masked'), 0), json_extract(kept, '$.spool'),"
    "  key, fingerprint,"
    "  state, " UNIX_MS("$.created_at") ","
       UNIX_MS("$.started_at") ", " UNIX_MS("$.ended_at") ","
    "  json_extract(shown, '$.progress.frames_done'), ifnull(json_extract(shown, '$.progress.frames_total'), -1),"
    "  ifnull(json_extract(kept, '$.synced'), 0), ifnull(json_extract(shown, '$.live.frames_dropped'), 0),"
    "  ifnull(json_extract(shown, '$.live.oldest_frame'), 0),"
    "  json_extract(shown, '$.input'), json_extract(shown, '$.summary'), json_extract(shown, '$.warnings'),"
    "  CASE WHEN json_type(shown, '$.best') IS NOT NULL THEN json_object('best', json_extract(shown, '$.best'))"
    "    ELSE ifnull(json_extract(kept, '$.mark'), '{}') END,"
    "  verdict, json_extract(shown, '$.error'),"
    "  ifnull(json_extract(shown, '$.webhook.state'), 'none'), ifnull(json_extract(shown, '$.webhook.attempts'), 0),"
    "  json_extract(shown, '$.webhook.detail'),"
    "  webhook_due, verdict, NULL,"
    "  NULL, NULL, NULL, NULL, 0,"
    "  NULL, '' FROM jobs;"

    "UPDATE typed_jobs SET public_options = json_replace(public_options, " MASK_URL("webhook") ");"
    "UPDATE typed_jobs SET name = iif(name LIKE 'rtsp://%', origin_only(name), name), public_options = json_replace("
    "  public_options, " MASK_URL("clip") ", " MASK_URL("left") ", " MASK_URL("right") ") WHERE kind_name = 'live';"
    "UPDATE typed_jobs SET search_text = search_text(name, options);"

    /* Keep the highest sequence number ever used, since clients page by it. */
    "DELETE FROM sqlite_sequence WHERE name = 'typed_jobs';"
    "UPDATE sqlite_sequence SET name = 'typed_jobs' WHERE name = 'jobs';"
    "DROP TABLE jobs;"
    "ALTER TABLE typed_jobs RENAME TO jobs;"

    "CREATE INDEX listing ON jobs (sequence, state, verdict, frames_done, batch, search_text, id);"
    "CREATE INDEX batches ON jobs (batch, sequence, verdict, created_ms, ended_ms, id) WHERE batch IS NOT NULL;"
    "CREATE INDEX versions ON jobs (supersedes) WHERE supersedes IS NOT NULL;"
    "CREATE INDEX unjudged ON jobs (sequence) WHERE ended_ms > 0 AND verdict IS NULL AND summary IS NOT NULL;"
    "CREATE INDEX states ON jobs (state);"
    "CREATE INDEX endings ON jobs (ended_ms) WHERE ended_ms > 0;"
    "CREATE INDEX webhooks ON jobs (webhook_due_s) WHERE webhook_due_s IS NOT NULL;"

    "ALTER TABLE plans RENAME TO numbered_plans;"
    "CREATE TABLE plans (id TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE, plan JSON TEXT NOT NULL);"
    "INSERT INTO plans SELECT id, json_replace(plan,"
       TO_NAME("packing.layout", LAYOUTS) ","
       TO_NAME("packing.flips[0]", FLIPS) ","
       TO_NAME("packing.flips[1]", FLIPS) ","
       TO_NAME("tracks[0].kind", TRACK_KINDS) ","
       TO_NAME("tracks[1].kind", TRACK_KINDS) ") FROM numbered_plans;"
    "DROP TABLE numbered_plans;"

    /* A job that is done keeps its plan, by which a render knows the source. */
    "CREATE TRIGGER ending AFTER UPDATE ON jobs WHEN new.state IN ('failed', 'cancelled')"
    "  BEGIN DELETE FROM plans WHERE id = new.id; END;"

    /* Deleting a version in the middle of a chain does not bring the one before it back into its batch. */
    "CREATE TRIGGER version_deleted AFTER DELETE ON jobs"
    "  BEGIN UPDATE jobs SET supersedes = old.supersedes WHERE supersedes = old.id; END;"

    "CREATE TABLE edits (id TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE, edit TEXT NOT NULL);"

    /* A waiver's copies have its id. Their `lineage` lists the jobs that it came through, which may be deleted.
     * By its `terms` a request that is sent again is known. */
    "CREATE TABLE waivers (sequence INTEGER PRIMARY KEY, job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,"
    "  id TEXT NOT NULL, lineage TEXT NOT NULL, waiver JSON TEXT NOT NULL,"
    "  terms TEXT AS (json_extract(waiver,"
    "    '$.type', '$.first_frame', '$.last_frame', '$.up_to', '$.unit', '$.note', '$.by')));"
    "CREATE INDEX waivers_by_job ON waivers (job, terms);"
    "CREATE INDEX waivers_by_id ON waivers (id);"
    "CREATE TRIGGER waiver_added AFTER INSERT ON waivers BEGIN " FORGET_VERDICT " END;"
    "CREATE TRIGGER waiver_changed AFTER UPDATE ON waivers BEGIN " FORGET_VERDICT " END";
/* clang-format on */

const char *const vg_migrations[] = { to_version_1, to_version_2 };
