/* The band in which divergence only warns, and what other limits make of it. */
#include "api/report/profiles.h"
#include "core/judge/engine/detect.h"
#include "tests/support/film.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

/* Divergence begins at 0.63 %. One degree spans 0.2094 m from 12 m, so it is reached at 2.724 %. */
static const struct vg_viewing CINEMA = { .width_m = 10, .distance_m = 12, .eyes_m = 0.063 };
/* Comfort ends at 2.475 %, before divergence at 6.189 %. */
static const struct vg_viewing TV = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063 };

enum { SECOND = 25, FRAMES = 4 * SECOND };

static struct vg_profile profile;

static void use_profile(const char *name, const char *text)
{
    struct vg_error error;
    if (text)
        write_text(scratch("%s.conf", name), text);
    cr_assert(!vg_profile_load(&profile, name, scratch("."), &error), "%s", error.detail);
}

/* The findings of a shot with this far disparity, as in "too-far fail, divergence warn". */
static const char *findings_of(struct vg_viewing viewing, float far, int frames)
{
    static struct vg_record film[FRAMES];
    film_shot(film, 0, frames, -0.5F, far);

    struct vg_error error;
    struct vg_review review = { .records = film, .count = frames, .profile = &profile, .viewing = viewing };
    cr_assert(!vg_review_open(&review, &error) && !vg_detect_findings(&review, NULL, &error));

    const char *list = "";
    for (int i = 0; i < review.findings.count; i++)
        list = text_of("%s%s%s %s", list, i ? ", " : "", vg_finding_types[review.findings.items[i].type]->name,
                       vg_grade_name(review.findings.items[i].severity));
    vg_review_close(&review);
    return list;
}

Test(divergence, in_a_cinema_it_warns_up_to_one_degree_and_is_never_also_too_far)
{
    use_profile("default", NULL);
    cr_expect_str_eq(findings_of(CINEMA, 0.62F, FRAMES), "");
    cr_expect_str_eq(findings_of(CINEMA, 0.64F, FRAMES), "divergence warn");
    cr_expect_str_eq(findings_of(CINEMA, 2.71F, FRAMES), "divergence warn");
    cr_expect_str_eq(findings_of(CINEMA, 2.74F, FRAMES), "divergence fail");

    /* The limits that the report echoes agree. */
    cr_expect_float_eq(vg_bounds_for(&profile, vg_finding_type_index("divergence"), &CINEMA).fail, 2.724, 0.001);
    cr_expect_float_eq(vg_bounds_for(&profile, vg_finding_type_index("too-far"), &CINEMA).fail, 2.724, 0.001);
}

Test(divergence, where_comfort_ends_first_it_fails_at_once)
{
    use_profile("default", NULL);
    cr_expect_str_eq(findings_of(TV, 3, FRAMES), "too-far warn");
    cr_expect_str_eq(findings_of(TV, 6.18F, FRAMES), "too-far fail");
    cr_expect_str_eq(findings_of(TV, 6.2F, FRAMES), "divergence fail");

    /* From 4 m, comfort ends at 1.68 % of a 3 m screen, and too-far would not fail until 2.52 %. */
    struct vg_viewing projector = { .width_m = 3, .distance_m = 4, .eyes_m = 0.063 };
    cr_expect_str_eq(findings_of(projector, 2.11F, FRAMES), "divergence fail");
}

Test(divergence, one_line_of_a_profile_removes_the_band_or_narrows_it)
{
    use_profile("strict", "divergence { fail = 1x }");
    cr_expect_str_eq(findings_of(CINEMA, 0.62F, FRAMES), "");
    cr_expect_str_eq(findings_of(CINEMA, 0.64F, FRAMES), "divergence fail");
    cr_expect_str_eq(findings_of(CINEMA, 2, FRAMES), "divergence fail");

    /* Half a degree is reached at 1.677 %. */
    use_profile("half", "divergence { fail = 0.5deg }");
    cr_expect_str_eq(findings_of(CINEMA, 1.66F, FRAMES), "divergence warn");
    cr_expect_str_eq(findings_of(CINEMA, 1.69F, FRAMES), "divergence fail");
}

Test(divergence, a_depth_budget_still_holds_inside_the_band)
{
    use_profile("broadcast", NULL);
    cr_expect_str_eq(findings_of(CINEMA, 1.9F, FRAMES), "divergence warn");
    cr_expect_str_eq(findings_of(CINEMA, 2.4F, 2 * SECOND), "divergence warn");
    cr_expect_str_eq(findings_of(CINEMA, 2.4F, 4 * SECOND), "too-far fail, divergence warn");
    cr_expect_str_eq(findings_of(CINEMA, 3, FRAMES), "divergence fail");

    use_profile("budget", "too-far { warn = 1% fail = 1.5% }");
    cr_expect_str_eq(findings_of(CINEMA, 1.2F, FRAMES), "divergence warn");
    cr_expect_str_eq(findings_of(CINEMA, 1.6F, FRAMES), "too-far fail, divergence warn");
}

Test(divergence, a_multiple_of_the_far_limit_gives_way_only_if_it_lies_in_the_band)
{
    use_profile("early", "too-far { warn = 0.8x }");
    cr_expect_str_eq(findings_of(CINEMA, 0.55F, FRAMES), "too-far warn");
    cr_expect_str_eq(findings_of(CINEMA, 2, FRAMES), "divergence warn");

    use_profile("comfort", "too-far { fail = 1x }");
    cr_expect_str_eq(findings_of(CINEMA, 2, FRAMES), "too-far fail, divergence warn");

    use_profile("off", "divergence { warn = never fail = never }");
    cr_expect_str_eq(findings_of(CINEMA, 1, FRAMES), "too-far fail");
}
