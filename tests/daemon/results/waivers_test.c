/* Waivers in the daemon: that stored verdicts follow them, and what becomes of them as jobs come and go. */
#include "tests/support/stand_in.h"

#include <sqlite3.h>

/* Shifted by -1 %, the stand-in's frames lie at -4.5 % and then at -1 %. The first half fails on a TV, as too near. */
static const char POP_OUT[] = "{\"type\": \"too-near\", \"first_frame\": 0, \"last_frame\": 4, \"up_to\": -4.6,"
                              " \"note\": \"meant\"}";

static struct daemon service;

static void start(void)
{
    stand_in_start(&service, (struct footage){ .frames = 10 });
}

static void stop(void)
{
    daemon_stop(&service);
}

TestSuite(waiver_routes, .init = start, .fini = stop);

static const char *submit(const char *script, const char *previous)
{
    const char *members = text_of(", \"shift_percent\": -1, \"batch\": \"b\"%s",
                                  previous ? text_of(", \"previous\": \"%s\"", previous) : "");
    return daemon_submit(&service, .json = stand_in_request(script, members));
}

static const char *measure(const char *previous)
{
    return text_at(daemon_finish(&service, submit(":", previous)), "id");
}

/* Returns the waiver's id. */
static const char *waive(const char *id)
{
    struct reply reply = daemon_call(&service, text_of("/v1/jobs/%s/waivers", id), .json = POP_OUT);
    cr_assert_eq(reply.status, 201, "%s", reply.body);
    return text_at(reply.json, "id");
}

static struct reply withdraw(const char *id, const char *waiver)
{
    return daemon_call(&service, text_of("/v1/jobs/%s/waivers/%s", id, waiver), "DELETE");
}

static bool fails(const char *id)
{
    const char *verdict = text_at(daemon_get(&service, "/v1/jobs/%s", id), "verdict");
    cr_assert_str_not_empty(verdict);
    return strcmp(verdict, "fail") == 0;
}

static json_t *first_waiver(const char *id)
{
    return json_at(daemon_get(&service, "/v1/jobs/%s/waivers", id), "waivers.0");
}

Test(waiver_routes, the_job_the_list_and_the_batch_follow_a_waiver_and_its_withdrawal_at_once)
{
    const char *id = measure(NULL);
    struct reply before = daemon_call(&service, "/v1/jobs?verdict=fail");
    cr_assert_str_eq(text_at(before.json, "jobs.0.id"), id);
    cr_expect_str_eq(text_at(before.json, "jobs.0.reasons.0.severity"), "fail");

    const char *waiver = waive(id), *cached = text_of("If-None-Match: %s", header_of(before, "ETag"));
    struct reply after = daemon_call(&service, "/v1/jobs?verdict=fail", .headers = { cached });
    cr_expect(after.status == 200 && !json_at(after.json, "jobs.0") && !fails(id));
    cr_expect_eq(number_at(daemon_get(&service, "/v1/batches"), "batches.0.counts.fail"), 0);
    cr_expect_eq(number_at(daemon_get(&service, "/v1/batches/b"), "counts.fail"), 0);
    cr_expect_str_eq(text_at(first_waiver(id), "by"), "admin");

    cr_expect_eq(withdraw(id, waiver).status, 204);
    cr_expect_str_eq(text_at(daemon_get(&service, "/v1/jobs?verdict=fail"), "jobs.0.id"), id);
    json_t *record = first_waiver(id);
    cr_expect_str_eq(text_at(record, "state"), "withdrawn");
    cr_expect_str_eq(text_at(record, "withdrawn_by"), "admin");

    cr_expect_eq(withdraw(id, waiver).status, 204);
    cr_expect(json_equal(first_waiver(id), record), "the first withdrawal is the one on record");
    expect_problem(withdraw(id, "other"), 404, "no waiver other");
}

Test(waiver_routes, a_request_that_is_sent_again_signs_no_second_waiver_until_the_first_is_withdrawn)
{
    const char *id = measure(NULL), *path = text_of("/v1/jobs/%s/waivers", id);
    struct reply first = daemon_call(&service, path, .json = POP_OUT);
    struct reply again = daemon_call(&service, path, .json = POP_OUT);
    cr_expect(again.status == 201 && json_equal(first.json, again.json), "%s", again.body);
    cr_expect_str_eq(header_of(again, "Location"), header_of(first, "Location"));

    withdraw(id, text_at(first.json, "id"));
    cr_expect(fails(id));

    const char *second = waive(id);
    cr_expect_str_neq(second, text_at(first.json, "id"));
    cr_expect_str_eq(waive(id), second);
    cr_expect(!fails(id));

    daemon_call(&service, path,
                .form = { "type=too-near", "first_frame=0", "last_frame=4", "up_to=-4.7", "note=meant" });
    cr_expect_eq(json_array_size(json_at(daemon_get(&service, "%s", path), "waivers")), 3);
}

Test(waiver_routes, a_waiver_and_a_withdrawal_each_outlast_a_kill)
{
    const char *id = measure(NULL), *waiver = waive(id);
    daemon_end(&service, SIGKILL);
    daemon_start(&service);
    cr_expect(!fails(id));

    withdraw(id, waiver);
    daemon_end(&service, SIGKILL);
    daemon_start(&service);
    cr_expect(fails(id));
}

Test(waiver_routes, a_crash_between_a_withdrawal_and_the_new_verdict_leaves_no_old_one)
{
    const char *id = measure(NULL);
    waive(id);
    daemon_stop(&service);

    sqlite3 *database;
    cr_assert_eq(sqlite3_open(scratch("state/jobs.db"), &database), SQLITE_OK);
    const char *sql = "UPDATE waivers SET waiver = json_set(waiver, '$.withdrawn_at', '2027-01-01T00:00:00.000Z')";
    cr_assert_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);

    daemon_start(&service);
    const char *verdict = text_at(daemon_get(&service, "/v1/jobs/%s", id), "verdict");
    cr_expect(!*verdict || strcmp(verdict, "fail") == 0, "%s", verdict);
    await_text(&service, id, "verdict", "fail");
}

Test(waiver_routes, a_withdrawal_reaches_later_versions_past_a_deleted_one_but_no_earlier_one)
{
    const char *first = measure(NULL), *waiver = waive(first);
    const char *second = measure(first), *third = measure(second), *fourth = measure(third);
    cr_expect(!fails(second) && !fails(fourth));
    cr_expect_str_eq(text_at(first_waiver(third), "carried_from"), second);

    cr_assert_eq(daemon_call(&service, text_of("/v1/jobs/%s", third), "DELETE").status, 204);
    expect_problem(daemon_call(&service, text_of("/v1/jobs/%s/comparison", fourth)), 410, "deleted");
    cr_expect(json_at(daemon_get(&service, "/v1/jobs/%s/comparison?previous=%s", fourth, first), "remaining.0"));

    cr_expect_eq(withdraw(second, waiver).status, 204);
    cr_expect(!fails(first) && fails(second) && fails(fourth));
    cr_expect(!first_waiver(measure(second)), "a withdrawn waiver is not carried");
}

Test(waiver_routes, a_running_job_ends_by_the_waivers_that_it_has_then_and_a_retry_keeps_them)
{
    const char *first = measure(NULL), *waiver = waive(first);
    const char *running = submit("frames 6; gate go", first);
    await_frames(&service, running, 6);
    withdraw(first, waiver);
    open_gate("go");
    cr_expect_str_eq(text_at(daemon_finish(&service, running), "verdict"), "fail");

    const char *stopped = submit("frames 6; gate again", NULL);
    await_frames(&service, stopped, 6);
    waive(stopped);
    daemon_call(&service, text_of("/v1/jobs/%s/stop", stopped), "POST");
    open_gate("again");
    write_text(scratch("media/clip.mov"), "");
    cr_assert_eq(daemon_call(&service, text_of("/v1/jobs/%s/retry", stopped), "POST").status, 202);
    daemon_finish(&service, stopped);
    cr_expect(!fails(stopped));
}

Test(waiver_routes, a_withdrawal_while_the_frames_are_away_leaves_the_verdict_to_come_back_with_them)
{
    const char *id = measure(NULL), *spare = waive(id);
    daemon_call(&service, text_of("/v1/jobs/%s/waivers", id),
                .form = { "type=too-near", "first_frame=0", "last_frame=4", "up_to=-5", "note=x" });
    const char *verdict = text_at(daemon_finish(&service, id), "verdict");

    cr_assert(rename(scratch("state/jobs/%s", id), scratch("away")) == 0);
    cr_expect(withdraw(id, spare).status == 204 && fails(id));
    cr_assert(rename(scratch("away"), scratch("state/jobs/%s", id)) == 0);
    await_text(&service, id, "verdict", verdict);
}

Test(waiver_routes, bad_requests_are_refused_and_store_nothing)
{
    const char *id = measure(NULL), *path = text_of("/v1/jobs/%s/waivers", id);
    expect_problem(daemon_call(&service, path, .json = "{\"type\": \"too-near\"}"), 400, "up_to");
    expect_problem(daemon_call(&service, path, .json = "{\"by\": \"someone else\"}"), 400, "no option \"by\"");
    expect_problem(daemon_call(&service, path, .file = write_text(scratch("note"), "Let it pass")), 400, "JSON");
    cr_expect(!first_waiver(id) && fails(id));

    expect_problem(daemon_call(&service, text_of("/v1/jobs/%s/comparison", id)), 409, "without previous");
    expect_problem(daemon_call(&service, "/v1/jobs", .json = stand_in_request(":", ", \"previous\": \"v1\"")), 400,
                   "no job v1");

    struct reply form =
        daemon_call(&service, path, .form = { "type=too-near", "first_frame=0", "last_frame=4", "up_to=-5", "note=x" });
    cr_expect(form.status == 201 && !fails(id));
}
