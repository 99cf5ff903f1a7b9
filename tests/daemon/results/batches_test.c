/* Batches in the daemon, and the search of the list. */
#include "tests/support/stand_in.h"

static struct daemon service;

static void start(void)
{
    stand_in_start(&service, (struct footage){ .frames = 4 });
}

static void stop(void)
{
    daemon_stop(&service);
}

TestSuite(batch_routes, .init = start, .fini = stop);
TestSuite(job_search, .init = start, .fini = stop);

static struct reply ask(const char *script, const char *label)
{
    return daemon_call(&service, "/v1/jobs", .json = stand_in_request(script, text_of(", \"batch\": \"%s\"", label)));
}

static const char *measure(const char *label)
{
    return text_at(daemon_finish(&service, accepted_id(ask(":", label))), "id");
}

static size_t count_listed(const char *query)
{
    return json_array_size(json_at(daemon_get(&service, "/v1/jobs?%s", query), "jobs"));
}

Test(batch_routes, a_label_may_have_spaces_slashes_and_accents_in_either_form)
{
    const char *first = measure("Été 1/2");
    measure(" E\\u0301te\\u0301 1/2 ");
    measure("Été 1");

    json_t *batch = daemon_get(&service, "/v1/batches/%s", "E%CC%81te%CC%81%201%2F2");
    cr_expect_str_eq(text_at(batch, "name"), "Été 1/2");
    cr_expect_eq(json_array_size(json_at(batch, "jobs")), 2);
    cr_expect_str_eq(text_at(batch, "jobs.0.id"), first);
    cr_expect_eq(count_listed("batch=%C3%89t%C3%A9+1%2F2"), 2);

    struct reply page = daemon_call(&service, "/v1/batches/%C3%89t%C3%A9%201%2F2/report.html");
    cr_expect(page.status == 200 && strstr(page.body, "Été 1/2"));
    cr_expect_str_eq(header_of(page, "Content-Disposition"),
                     "inline; filename=\"Ete_1_2-report.html\"; filename*=UTF-8''%C3%89t%C3%A9%201_2-report.html");

    expect_problem(daemon_call(&service, "/v1/batches/other"), 404, "other");
    expect_problem(daemon_call(&service, "/v1/batches/%C3%89t%C3%A9%201?profile=none"), 400, "none");
    expect_problem(ask(":", " "), 400, "empty");
    expect_problem(ask(":", ".."), 400, "another label");
    expect_problem(ask(":", "a/report.html"), 400, "another label");
}

Test(batch_routes, every_job_of_a_long_batch_is_judged_and_one_that_runs_is_pending)
{
    enum { JOBS = 18 }; /* more than are judged in one turn */
    const char *last = NULL;
    for (int i = 0; i < JOBS; i++)
        last = accepted_id(ask(":", "long"));
    for (int tries = 0; count_listed("state=done") < JOBS;)
        poll_delay(&tries, "the batch");
    accepted_id(ask("gate never", "long"));
    measure("newer");

    /* Shifted by 15 %, every frame diverges on a TV. */
    json_t *batch = daemon_get(&service, "/v1/batches/long?shift_percent=15");
    cr_expect(number_at(batch, "counts.fail") == JOBS && number_at(batch, "counts.pending") == 1);
    cr_expect_str_eq(text_at(batch, "jobs.17.id"), last);

    json_t *page = daemon_get(&service, "/v1/batches?limit=1");
    cr_expect_str_eq(text_at(page, "batches.0.name"), "newer");
    page = daemon_get(&service, "/v1/batches?limit=1&from=%.0f", number_at(page, "next"));
    cr_expect(number_at(page, "batches.0.jobs") == JOBS + 1 && number_at(page, "batches.0.counts.pending") == 1);
    cr_expect(json_is_null(json_at(page, "next")));
}

Test(batch_routes, a_job_that_lost_its_frames_fails_its_batch_and_a_deleted_one_leaves_it)
{
    const char *id = measure("b");
    cr_assert_eq(number_at(daemon_get(&service, "/v1/batches"), "batches.0.counts.fail"), 0);

    cr_assert(rename(scratch("state/jobs/%s", id), scratch("away")) == 0);
    cr_expect_eq(number_at(daemon_get(&service, "/v1/batches"), "batches.0.counts.fail"), 1);
    cr_expect_str_eq(text_at(daemon_get(&service, "/v1/batches/b"), "verdict"), "fail");

    daemon_call(&service, text_of("/v1/jobs/%s", id), "DELETE");
    cr_expect(!json_at(daemon_get(&service, "/v1/batches"), "batches.0"));
    cr_expect_eq(daemon_call(&service, "/v1/batches/b").status, 404);
}

/* Shifted by 15 %, every frame diverges on a TV. */
static const char FAILING[] = ", \"shift_percent\": 15";

static const char *measure_version(const char *label, const char *previous, const char *members)
{
    members = text_of(", \"batch\": \"%s\"%s", label, members);
    if (previous)
        members = text_of("%s, \"previous\": \"%s\"", members, previous);
    return text_at(daemon_finish(&service, daemon_submit(&service, .json = stand_in_request(":", members))), "id");
}

/* Of the batch "b", which must be the newest, by both routes. */
static void expect_counts(int jobs, int failing)
{
    json_t *listed = json_at(daemon_get(&service, "/v1/batches"), "batches.0");
    cr_expect_eq(number_at(listed, "jobs"), jobs);
    cr_expect_eq(number_at(listed, "counts.fail"), failing);

    json_t *batch = daemon_get(&service, "/v1/batches/b");
    cr_expect_eq(json_array_size(json_at(batch, "jobs")), (size_t)jobs);
    cr_expect_eq(number_at(batch, "counts.fail"), failing);
}

Test(batch_routes, only_the_latest_version_that_is_left_counts)
{
    const char *first = measure_version("b", NULL, FAILING);
    const char *second = measure_version("b", first, FAILING);
    expect_counts(1, 1);

    const char *mended = measure_version("b", second, "");
    expect_counts(1, 0);
    cr_expect_eq(count_listed("batch=b"), 3);

    daemon_call(&service, text_of("/v1/jobs/%s", second), "DELETE");
    expect_counts(1, 0);
    daemon_call(&service, text_of("/v1/jobs/%s", mended), "DELETE");
    expect_counts(1, 1);
}

Test(batch_routes, a_version_in_another_batch_or_of_another_range_hides_no_failure)
{
    const char *whole = measure_version("b", NULL, FAILING);
    measure_version("other", whole, "");
    measure_version("b", whole, ", \"first_frame\": 1");
    const char *start = measure_version("b", whole, text_of(", \"last_frame\": 3%s", FAILING));
    expect_counts(3, 2);

    measure_version("b", start, ", \"last_frame\": 2");
    expect_counts(4, 2);
    measure_version("b", start, ", \"last_frame\": \"3\"");
    expect_counts(4, 1);
}

Test(batch_routes, a_version_is_judged_for_the_display_of_the_one_before_unless_it_names_another)
{
    /* 3.5 % of a 10 m screen, from 2 m, is 0.35 / (0.063 * 2) = 2.8 dioptres from it: far too near. */
    const char *first = measure_version(
        "b", NULL, ", \"screen_width_m\": 10, \"viewing_distance_m\": 2, \"k\": 0.5, \"shift_percent\": 0.1");
    const char *second = measure_version("b", first, "");
    expect_counts(1, 1);
    cr_expect(!json_at(daemon_get(&service, "/v1/jobs/%s", second), "options.shift_percent"));

    json_t *third = daemon_get(&service, "/v1/jobs/%s", measure_version("b", second, ", \"screen\": \"tv\""));
    expect_counts(1, 0);
    cr_expect_eq(number_at(third, "options.k"), 0.5);
}

Test(job_search, it_finds_every_word_in_any_case_or_form_and_in_either_eye)
{
    const char *left = write_text(scratch("E\u0301cole \"night\" L.mov"), "x");
    const char *right = write_text(scratch("Straße_right.mov"), "x");
    const char *id =
        daemon_submit(&service, .form = { text_of("left=@%s", left), text_of("right=@%s", right), "name=: Reel 1" });
    stand_in_submit(&service, ": reel 2");

    cr_expect_str_eq(text_at(daemon_get(&service, "/v1/jobs/%s", id), "files.left"), "E\u0301cole \"night\" L.mov");
    const char *const finding[] = { "night+",      "+1++REEL",      "%C3%A9cole",       "%C3%89COLE",      "ecole",
                                    "%22night%22", "strasse_right", "L.mov%C2%A0right", text_of("%s+", id) };
    for (size_t i = 0; i < sizeof finding / sizeof *finding; i++)
        cr_expect_eq(count_listed(text_of("search=%s", finding[i])), 1, "%s", finding[i]);

    cr_expect_eq(count_listed("search=reel"), 2);
    cr_expect_eq(count_listed("search=+"), 2);
    cr_expect_eq(count_listed("search=night+2"), 0);
}
