/* Upgrading a database of version 1, and the writes to the current one. The tests work on a copy of tests/formats/1,
 * whose three jobs are changed by SQL into the states that it lacks. */
#include "daemon/kinds/registry.h"
#include "daemon/store/migrations.h"
#include "daemon/store/store.h"
#include "tests/support/stand_in.h"

#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#define FILE_JOB "d8541066-e67a-4edc-9d8f-c8aceb43a33a"

static const char *const members_since_version_1[] = {
    "measured", "files", "batch", "previous", "edit", "reasons", NULL
};

static struct vg_error error;

static const char *copy_version_1(void)
{
    run("cp", "-r", "--no-preserve=mode", source_path("tests/formats/1/state"), scratch("state"));
    return scratch("state/jobs.db");
}

static int append_row(void *context, int count, char **values, char **names)
{
    (void)names;
    const char **text = context;
    for (int i = 0; i < count; i++)
        *text = text_of("%s%s\n", *text, values[i] ? values[i] : "NULL");
    return 0;
}

/* Returns the values that the SQL selects, one on each line. */
static const char *query(const char *path, const char *sql)
{
    sqlite3 *database;
    const char *text = "";
    cr_assert(sqlite3_open(path, &database) == SQLITE_OK);
    cr_assert(sqlite3_exec(database, sql, append_row, &text, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(database));
    sqlite3_close(database);
    return text;
}

static struct vg_database *open_store(const char *path)
{
    struct vg_database *store;
    cr_assert(!vg_database_open(&store, uv_default_loop(), path, &error), "%s", error.detail);
    return store;
}

static void upgrade(const char *path)
{
    vg_database_close(open_store(path));
}

/* Upgrades the database, and expects the API to show each job as version 1 had stored it for showing. */
static void expect_same_jobs_after_upgrade(const char *path, const char *shown_lines)
{
    struct vg_database *store = open_store(path);
    int count = 0;
    for (const char *line = shown_lines; *line; line = strchr(line, '\n') + 1, count++) {
        json_t *before = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
        struct vg_job *job = vg_store_find(store, text_at(before, "id"), &error);
        cr_assert(job != NULL, "%s", error.detail);

        json_t *after = vg_job_describe(job);
        for (const char *const *added = members_since_version_1; *added; added++)
            json_object_del(after, *added);
        json_object_update_missing(json_object_get(before, "viewing"), json_object_get(after, "viewing"));
        cr_expect(json_equal(before, after), "%s", line);
        json_decref(before);
        json_decref(after);
        vg_job_free(job);
    }

    cr_expect_eq(count, 3);
    vg_database_close(store);
}

Test(migrations, a_new_database_and_an_upgraded_one_have_the_same_schema)
{
    const char *old = copy_version_1(), *new = scratch("new.db");
    upgrade(old);
    upgrade(new);

    const char *schema = "SELECT sql FROM sqlite_master ORDER BY name; PRAGMA auto_vacuum; PRAGMA journal_mode";
    cr_expect_str_eq(query(old, schema), query(new, schema));
    cr_expect_str_eq(query(old, "PRAGMA user_version; PRAGMA integrity_check; PRAGMA foreign_key_check"),
                     text_of("%d\nok\n", VG_FORMAT_VERSION));
}

Test(migrations, ended_jobs_are_shown_as_before)
{
    const char *path = copy_version_1();
    query(path, "UPDATE sqlite_sequence SET seq = 40");
    expect_same_jobs_after_upgrade(path, query(path, "SELECT shown FROM jobs"));
    cr_expect_str_eq(query(path, "SELECT name, seq FROM sqlite_sequence"), "jobs\n40\n");
}

Test(migrations, live_jobs_queued_jobs_webhooks_and_keys_lose_nothing)
{
    const char *path = copy_version_1();
    query(path, "UPDATE jobs SET webhook_due = 1798758400, key = 'k', fingerprint = 'f', shown = json_set(shown,"
                "  '$.kind', 'live', '$.ended_at', '2027-03-01T00:00:00.999Z',"
                "  '$.live', json_object('signal', 'ended', 'detail', NULL, 'frames_dropped', 7, 'reading_age_s', NULL,"
                "    'oldest_frame', 8192),"
                "  '$.webhook', json_object('state', 'pending', 'attempts', 3, 'detail', 'it answered 500')),"
                "  kept = json_set(kept, '$.masked', json('true'), '$.synced', 2, '$.spool', '/shared',"
                "    '$.mark', json_object('time_s', 0.5, 'frames', 9)) WHERE sequence = 1;"
                "UPDATE jobs SET state = 'queued', verdict = NULL, ended_at = NULL, shown = json_set(shown,"
                "  '$.state', 'queued', '$.started_at', NULL, '$.ended_at', NULL, '$.summary', NULL, '$.verdict', NULL,"
                "  '$.error', NULL), kept = json_remove(kept, '$.started_s') WHERE sequence = 2;"
                "UPDATE jobs SET shown = json_set(shown, '$.best', NULL) WHERE sequence = 3");
    expect_same_jobs_after_upgrade(path, query(path, "SELECT shown FROM jobs"));

    cr_expect_str_eq(query(path, "SELECT webhook_due_s, idempotency_key, fingerprint, secret_count, frames_synced,"
                                 " spool_dir, kind_data, json_extract(options, '$.clip') FROM jobs WHERE sequence = 1"),
                     "1798758400\nk\nf\n1\n2\n/shared\n{\"time_s\":0.5,\"frames\":9}\nclip.mp4\n");
}

Test(migrations, keys_in_stored_urls_are_masked_for_showing_and_kept_for_use)
{
    const char *path = copy_version_1();
    query(path, "UPDATE jobs SET name = 'rtsp://rig/s3cret', shown = json_set(shown, '$.kind', 'live', '$.options',"
                "  json_object('left', 'rtsp://rig/s3cret', 'webhook', 'https://s3cret@hooks/s3cret')),"
                "  kept = json_set(kept, '$.options.webhook', 'https://s3cret@hooks/s3cret') WHERE sequence = 1");
    upgrade(path);

    cr_expect_str_eq(
        query(path, "SELECT name, public_options, json_extract(options, '$.webhook') FROM jobs WHERE sequence = 1"),
        "rtsp://rig/***\n{\"left\":\"rtsp://rig/***\",\"webhook\":\"https://***@hooks/***\"}\n"
        "https://s3cret@hooks/s3cret\n");
}

static const char *plan_of(const char *layout, const char *left_flip, const char *right_flip, const char *tracks)
{
    return text_of("{\"rate\":23.976023976023978,\"reading\":{\"packing\":{\"layout\":%s,\"flips\":[%s,%s]},"
                   "\"tracks\":[%s]}}",
                   layout, left_flip, right_flip, tracks);
}

Test(migrations, plans_get_names_for_their_enum_values_and_keep_the_rest)
{
    static const char *const layouts[] = {
        NULL,       "sbs",      "tb", "frame-packed", "frame-alternate", "row-interleaved", "column-interleaved",
        "separate", "multiview"
    };
    static const char *const flips[] = { "\"none\"", "\"horizontal\"", "\"vertical\"", "\"both\"" };
    static const char *const tracks[][2] = {
        { "{\"kind\":0}", "{\"kind\":\"video\"}" },
        { "{\"kind\":1},{\"kind\":2}", "{\"kind\":\"still\"},{\"kind\":\"sequence\"}" },
        { "{\"kind\":2},{\"kind\":0}", "{\"kind\":\"sequence\"},{\"kind\":\"video\"}" },
    };

    const char *path = copy_version_1(), *expected = "";
    for (int i = 1; i <= 8; i++) {
        int left = i % 4, right = i / 2 % 4;
        const char *numbered = plan_of(text_of("%d", i), text_of("%d", left), text_of("%d", right), tracks[i % 3][0]);
        query(path, text_of("INSERT INTO jobs (id, name, state, shown, kept)"
                            "  SELECT '%d', name, 'running', shown, kept FROM jobs WHERE sequence = 1;"
                            "INSERT INTO plans VALUES ('%d', '%s')",
                            i, i, numbered));
        expected = text_of("%s%s\n", expected,
                           plan_of(text_of("\"%s\"", layouts[i]), flips[left], flips[right], tracks[i % 3][1]));
    }

    upgrade(path);
    cr_expect_str_eq(query(path, "SELECT plan FROM plans ORDER BY id"), expected);
    cr_expect_str_eq(query(path, "PRAGMA foreign_keys = ON; DELETE FROM jobs; SELECT count(*) FROM plans"), "0\n");
}

static int steps_before_kill;

static int kill_when_due(void *unused)
{
    (void)unused;
    return --steps_before_kill == 0 ? raise(SIGKILL) : 0;
}

/* The small cache makes SQLite write to the log in the middle of a transaction. */
static int arm_kill(sqlite3 *connection)
{
    sqlite3_exec(connection, "PRAGMA cache_size = 1", NULL, NULL, NULL);
    sqlite3_progress_handler(connection, 1, kill_when_due, NULL);
    return SQLITE_OK;
}

/* Upgrades in a child process, which is killed after some steps of SQLite's virtual machine. */
static bool upgrade_is_killed(const char *path, int steps)
{
    pid_t child = fork();
    if (child == 0) {
        struct vg_database *store;
        steps_before_kill = steps;
        sqlite3_auto_extension((void (*)(void))arm_kill);
        _exit(vg_database_open(&store, NULL, path, &error));
    }

    int status;
    cr_assert(waitpid(child, &status, 0) == child && (WIFSIGNALED(status) || WEXITSTATUS(status) == VG_OK));
    return WIFSIGNALED(status);
}

Test(migrations, an_upgrade_that_is_killed_at_any_point_loses_nothing)
{
    const char *path = copy_version_1(), *shown = query(path, "SELECT shown FROM jobs");
    int kills = 0;
    for (bool killed = true; killed; kills += killed) {
        run("rm", "-r", scratch("state"));
        killed = upgrade_is_killed(copy_version_1(), 1 + 70 * kills);
        expect_same_jobs_after_upgrade(path, shown);
    }
    cr_expect_gt(kills, 5);
}

Test(migrations, a_job_of_a_kind_that_a_later_release_stored_fails_and_says_so)
{
    const char *path = copy_version_1();
    upgrade(path);
    query(path, "UPDATE jobs SET kind_name = 'hologram', state = 'queued', ended_ms = 0 WHERE id = '" FILE_JOB "'");

    struct daemon service = { .words = { "--worker-program", idle_worker() } };
    daemon_start(&service);
    const json_t *job = daemon_finish(&service, FILE_JOB);
    cr_expect_str_eq(text_at(job, "error.code"), "store-too-new");
    cr_expect(strstr(text_at(job, "error.detail"), "hologram"));
    daemon_stop(&service);
}

Test(migrations, a_webhook_attempt_and_a_stale_copy_of_the_job_undo_no_other_change)
{
    const char *path = copy_version_1();
    struct vg_database *store = open_store(path);
    struct vg_job *stale = vg_store_find(store, FILE_JOB, &error);
    query(path, "UPDATE jobs SET verdict = 'warn', webhook_state = 'pending', webhook_attempts = 4");

    struct vg_webhook_attempt attempt = { .state = VG_WEBHOOK_DELIVERED, .verdict = "warn" };
    vg_store_add_webhook_attempt(store, FILE_JOB, attempt, NULL, NULL);
    vg_store_update(store, stale, NULL, NULL);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);

    cr_expect_str_eq(query(path, "SELECT verdict, webhook_state, webhook_attempts FROM jobs WHERE sequence = 1"),
                     "warn\ndelivered\n5\n");
    vg_job_free(stale);
    vg_database_close(store);
}

Test(migrations, a_verdict_that_was_reached_before_a_change_of_waivers_is_not_stored)
{
    const char *path = copy_version_1(), *outcome = "SELECT verdict, ended_ms > 0 FROM jobs WHERE sequence = 1";
    struct vg_database *store = open_store(path);
    struct vg_job *stale = vg_store_find(store, FILE_JOB, &error);
    query(path, "INSERT INTO waivers (job, id, lineage, waiver) VALUES ('" FILE_JOB "', 'w', '', '{}')");

    vg_store_save_verdict(store, stale, NULL, NULL);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    cr_expect_str_eq(query(path, outcome), "NULL\n1\n");

    query(path, "UPDATE jobs SET ended_ms = 0");
    vg_store_update(store, stale, NULL, NULL);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    cr_expect_str_eq(query(path, outcome), "NULL\n0\n");

    stale->waiver_revision++;
    vg_store_update(store, stale, NULL, NULL);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    cr_expect_str_eq(query(path, outcome), "fail\n1\n");
    vg_job_free(stale);
    vg_database_close(store);
}
