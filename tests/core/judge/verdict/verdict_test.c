/* The verdict, from a review and the facts about its job. */
#include "core/judge/verdict/verdict.h"

#include "core/judge/engine/detect.h"
#include "tests/support/film.h"

#include <criterion/criterion.h>

enum { FRAMES = 100 };
static struct vg_record film[FRAMES];

static void start(void)
{
    film_shot(film, 0, FRAMES, -1, 1);
}

TestSuite(verdict, .init = start);

/* The grade and the reasons' codes, as in "warn: cancelled findings". */
static struct vg_phrase verdict_on(int count, struct vg_job_facts job)
{
    struct vg_error error;
    struct vg_profile profile;
    vg_profile_init(&profile);
    struct vg_review review = {
        .records = film,
        .count = count,
        .profile = &profile,
        .viewing = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235 },
    };
    struct vg_verdict verdict = { 0 };
    cr_assert(!vg_review_open(&review, &error) && !vg_detect_findings(&review, NULL, &error) &&
              !vg_verdict_decide(&review, &job, &verdict, &error));

    struct vg_phrase text = vg_phrase("%s:", vg_grade_name(verdict.grade));
    for (int i = 0; i < verdict.reasons.count; i++)
        text = vg_phrase("%s %s", text.text, verdict.reasons.items[i].code);

    free(verdict.reasons.items);
    vg_review_close(&review);
    return text;
}

static void expect_verdict(int count, struct vg_job_facts job, const char *expected)
{
    struct vg_phrase actual = verdict_on(count, job);
    cr_expect_str_eq(actual.text, expected);
}

Test(verdict, a_job_with_no_frames_fails_unless_it_is_still_waiting_for_them)
{
    expect_verdict(FRAMES, (struct vg_job_facts){ .done = true }, "pass:");
    expect_verdict(0, (struct vg_job_facts){ .done = true }, "fail: mostly-unmeasurable");
    expect_verdict(0, (struct vg_job_facts){ .active = true }, "warn: unfinished");
}

Test(verdict, failures_come_before_warnings_and_the_worst_sets_the_grade)
{
    struct vg_source_warning warning = { .code = "unpaired" };
    struct vg_job_facts job = { .cancelled = true, .warnings = &warning, .warning_count = 1 };

    /* A television warns from -2.475 % and fails from -3.713 %. */
    film_depth(film, 10, 5, -3, 0.2F, 1);
    expect_verdict(FRAMES, job, "warn: cancelled unpaired findings");

    film_depth(film, 80, 5, -4, 0.2F, 1);
    expect_verdict(FRAMES, job, "fail: findings cancelled unpaired findings");
}
