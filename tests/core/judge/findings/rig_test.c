/* A shot's rig from the fits of its frames, and the findings and fixes that follow from it. */
#include "core/judge/engine/detect.h"
#include "core/judge/findings/shared/rig_estimate.h"
#include "core/judge/wording.h"
#include "tests/support/film.h"
#include "tests/support/planned.h"

#include <criterion/criterion.h>
#include <string.h>

enum { FRAMES = 5000, SHOT = 200 };
static struct vg_record film[FRAMES];
static struct vg_profile profile;
static struct vg_review review;

static void start(void)
{
    film_shot(film, 0, FRAMES, -1, 1);
    vg_profile_init(&profile);
}

static void finish(void)
{
    vg_review_close(&review);
}

TestSuite(shot_rig, .init = start, .fini = finish);

/* Returns how many findings the first SHOT frames have. */
static int judge(void)
{
    struct vg_error error;
    vg_review_close(&review);
    review = (struct vg_review){
        .records = film,
        .count = SHOT,
        .profile = &profile,
        .viewing = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235 },
    };
    cr_assert(!vg_review_open(&review, &error) && !vg_detect_findings(&review, NULL, &error));

    struct vg_solution solution = plan_review(&review);
    vg_solution_free(&solution);
    return review.findings.count;
}

static const struct vg_finding *only_finding(const char *type)
{
    cr_assert_eq(judge(), 1);
    cr_assert_eq(review.findings.items->type, vg_finding_type_index(type));
    return review.findings.items;
}

static bool fix_has(const struct vg_finding *finding, const char *words)
{
    struct vg_phrase fix = vg_finding_fix(finding);
    return strstr(fix.text, words) != NULL;
}

Test(shot_rig, the_estimate_is_the_middle_and_the_spread_holds_68_percent_however_long_the_shot)
{
    uint64_t seed = 1;
    for (int i = 0; i < FRAMES; i++)
        film[i].rig.zoom_percent = random_between(&seed, 1, 3);

    for (int count = 1000; count <= FRAMES; count += 2000) {
        struct vg_rig_estimate estimate = vg_rig_estimate_of(film, count, VG_RIG_ZOOM);
        cr_expect_float_eq(estimate.value, 2, 0.1);
        cr_expect_float_eq(estimate.spread, 0.68, 0.06);
    }
}

Test(shot_rig, confident_frames_outweigh_a_majority_of_poor_ones_and_unmeasured_ones_count_for_nothing)
{
    for (int i = 0; i < SHOT; i++) {
        film[i].confidence = i % 3 ? 0.3F : 0.9F;
        film[i].rig.rotation_deg = i % 3 ? 3 : 1;
    }
    cr_expect_eq(vg_rig_estimate_of(film, SHOT, VG_RIG_ROTATION).value, 1);

    film[0].reason = VG_REASON_NO_MATCH;
    cr_expect(isnan(vg_rig_estimate_of(film, 1, VG_RIG_ROTATION).value));
}

Test(shot_rig, a_fixed_rig_that_fits_poorly_is_one_error_with_a_rough_fix)
{
    uint64_t seed = 2;
    for (int i = 0; i < SHOT; i++) {
        film[i].confidence = 0.3F;
        film[i].rig.rotation_deg = random_between(&seed, 3, 5);
        film[i].rig.zoom_percent = random_between(&seed, -2, 2);
        film[i].keystone_percent = i % 4 ? 0 : -2;
    }

    const struct vg_finding *finding = only_finding("rotation");
    cr_expect_float_eq(finding->reading.value, 4, 0.2);
    cr_expect(fix_has(finding, "by about 4 degrees") && fix_has(finding, "uncertain"));
}

Test(shot_rig, a_fixed_rig_that_fits_well_gets_an_exact_fix)
{
    uint64_t seed = 3;
    for (int i = 0; i < SHOT; i++) {
        film[i].confidence = 0.9F;
        film[i].rig.rotation_deg = random_between(&seed, 0.61, 0.63);
    }

    const struct vg_finding *finding = only_finding("rotation");
    cr_expect(fix_has(finding, "by 0.62 degrees") && !fix_has(finding, "uncertain"));
}

Test(shot_rig, one_poor_frame_supports_no_decimals)
{
    film[0].confidence = 0.3F;
    film[0].rig.rotation_deg = 3.98F;
    cr_expect_eq(vg_rig_estimate_decimals(vg_rig_estimate_of(film, 1, VG_RIG_ROTATION)), 0);
}

Test(shot_rig, a_knock_within_a_shot_is_found_at_its_frames_even_at_low_confidence)
{
    for (int tenths = 3; tenths <= 9; tenths += 3) {
        for (int i = 0; i < SHOT; i++) {
            film[i].confidence = tenths / 10.0F;
            film[i].rig.vertical_percent = i >= 150 && i < 170 ? 0.6F : 0.05F;
        }

        const struct vg_finding *finding = only_finding("vertical-misalignment");
        cr_expect(finding->first == 150 && finding->last == 169);
        cr_expect_float_eq(finding->reading.value, 0.6, 1e-6);
    }
}

Test(shot_rig, keystone_is_found_unless_it_is_slight)
{
    for (int i = 0; i < SHOT; i++)
        film[i].keystone_percent = 0.45F;
    cr_expect_eq(judge(), 0);

    for (int i = 0; i < SHOT; i++)
        film[i].keystone_percent = 1.2F;
    cr_expect(fix_has(only_finding("keystone"), "by 1.20 % of the height: its right corners inward"));
}
