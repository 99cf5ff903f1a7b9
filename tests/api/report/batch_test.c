/* Many results judged together, and the producer's page. */
#include "api/report/json/batch.h"
#include "api/report/page/batch.h"
#include "tests/api/report/documents.h"

#include <sys/stat.h>

static struct vg_batch batch = { .name = "night <1>" };

static void finish_batch(void)
{
    vg_batch_free(&batch);
    finish();
}

TestSuite(batch_report, .fini = finish_batch);

static void add_job(const char *folder, json_t *job, const char *options)
{
    json_t *values = json_loads(options, 0, NULL);
    struct vg_result result = { .folder = folder, .job = job, .options = values };
    cr_assert(!vg_batch_add(&batch, &result, &error), "%s", error.detail);

    json_decref(job);
    json_decref(values);
    json_decref(latest);
    latest = vg_batch_json(&batch);
}

/* One shot of two seconds. A television warns from -2.475 %; on a giant screen, 1.9 % turns the eyes out by a degree.
 */
static void add_clip(const char *name, float near, float far, const char *options)
{
    film_shot(film, 0, 50, near, far);
    cr_assert(mkdir(scratch("%s", name), 0700) == 0);
    store_in(scratch("%s", name), 50);
    add_job(scratch("%s", name), json_pack("{ss ss}", "state", "done", "name", name), options);
}

static const char *page(void)
{
    FILE *out = fopen(scratch("page"), "we");
    cr_assert(out && !vg_batch_page_write(latest, out, &error));
    fclose(out);
    return read_text(scratch("page"));
}

Test(batch_report, it_totals_the_verdicts_and_says_why_each_shot_fails)
{
    add_clip("sound", -1, 1, "{}");
    cr_expect(is("verdict", "pass") && !at("reasons.0") && is("jobs.0.viewing.screen", "tv"));

    add_clip("close", -3, 1, "{}");
    add_clip("<pop>", -9, 1, "{}");
    cr_expect(is("verdict", "fail") && about("counts.pass", 1) && about("counts.warn", 1) && about("counts.fail", 1));
    cr_expect(!at("jobs.1.failing_shots.0") && is("jobs.2.failing_shots.0.last_timecode", "00:00:01:24"));
    cr_expect(says("jobs.2.failing_shots.0.reasons.0", "Too near") && says("jobs.2.failing_shots.0.reasons.0", "9.0"));

    const char *html = page(), *failing = strstr(html, "&lt;pop&gt;");
    cr_expect(strstr(html, "night &lt;1&gt;") && strstr(html, "1 of 3 jobs fails.") && !strstr(html, "<pop>"));
    cr_expect(failing && failing < strstr(html, ">close") && strstr(html, ">close") < strstr(html, ">sound"));
}

Test(batch_report, it_does_not_pass_while_a_job_is_pending_or_without_jobs)
{
    latest = vg_batch_json(&batch);
    cr_expect(is("verdict", "warn") && strstr(page(), "no jobs"));

    add_clip("sound", -1, 1, "{}");
    add_job(scratch("nowhere"), json_pack("{ss}", "state", "queued"), "{}");
    cr_expect(is("verdict", "warn") && about("counts.pending", 1) && json_is_null(at("jobs.1.verdict")));
}

Test(batch_report, a_job_that_cannot_be_judged_fails_with_the_cause)
{
    add_clip("sound", -1, 1, "{\"profile\": \"gone\"}");
    add_job(NULL, json_pack("{ss s{ss ss}}", "state", "failed", "error", "code", "not-stereo", "detail", "one eye"),
            "{}");

    cr_expect(about("counts.fail", 2) && says("jobs.0.reasons.0.detail", "gone"));
    cr_expect(is("jobs.1.reasons.0.code", "not-stereo") && strstr(page(), "one eye"));
}

Test(batch_report, a_second_screen_is_judged_too_and_leads_the_page_if_it_is_worse)
{
    add_clip("deep", -1, 2.2F, "{\"second_screen\": \"giant\"}");
    cr_expect(is("verdict", "pass") && is("second.verdict", "fail") && is("overall_verdict", "fail"));
    cr_expect(says("jobs.0.second.failing_shots.0.reasons.0", "Divergence"));

    const char *html = page();
    cr_expect(strstr(html, "'verdict fail'") && strstr(html, "'verdict fail'") < strstr(html, "'verdict pass'"));
}

Test(batch_report, only_a_job_that_is_judged_otherwise_gives_its_own_screen)
{
    add_clip("odd", -1, 0.5F, "{\"screen\": \"cinema\"}");
    add_clip("first", -1, 1, "{}");
    add_clip("second", -1, 1, "{}");

    const char *html = page(), *exception = strstr(html, "For a screen 10 m wide");
    cr_expect(strstr(html, "otherwise, judged for a screen 1.018 m") && !strstr(html, "For a screen 1.018"));
    cr_expect(exception && exception > strstr(html, ">odd") && exception < strstr(html, ">first"));
}

Test(batch_report, a_thousand_failing_jobs_make_a_small_page)
{
    add_clip("pop", -9, 1, "{}");
    json_t *job = json_loads(DONE, 0, NULL);
    struct vg_result result = { .folder = scratch("pop"), .job = job };
    for (int i = 1; i < 1000; i++)
        cr_assert(!vg_batch_add(&batch, &result, &error));

    json_decref(job);
    json_decref(latest);
    latest = vg_batch_json(&batch);
    cr_expect(about("counts.fail", 1000) && at("jobs.999.failing_shots.0") && strlen(page()) < 1000000);
}
