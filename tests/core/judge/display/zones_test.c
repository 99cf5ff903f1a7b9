/* The flat screen's limits, the zones and score of a frame, and the summary of many. */
#include "core/judge/verdict/summary.h"
#include "core/util/arithmetic.h"
#include "tests/support/random.h"
#include "tests/support/records.h"

#include <criterion/criterion.h>

static const struct vg_viewing tv = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235 };
static const struct vg_viewing cinema = { .width_m = 10, .distance_m = 12, .eyes_m = 0.063, .k = 0.7235 };

Test(zones, a_television_is_comfortable_over_two_fifths_of_the_eye_separation)
{
    /* 63 mm of 1018 is 6.1886 %, and 0.2 dioptres from 2 m is 0.4 of that. */
    struct vg_limits limits = vg_limits_for(&tv);
    cr_expect_float_eq(limits.divergence_percent, 6.1886, 1e-4);
    cr_expect_float_eq(limits.near_percent, -2.4754, 1e-4);
    cr_expect_float_eq(limits.far_percent, 2.4754, 1e-4);
}

Test(zones, a_cinema_has_no_uncomfortable_band_behind_the_screen)
{
    /* 63 mm of a 10 m screen is 0.63 %; from 12 m, comfort reaches that far, and to -1.512 % in front. */
    struct vg_limits limits = vg_limits_for(&cinema);
    cr_expect_eq(vg_zone_of(&limits, 0.62), VG_ZONE_CVR);
    cr_expect_eq(vg_zone_of(&limits, 0.64), VG_ZONE_DIV);
    cr_expect_eq(vg_zone_of(&limits, -1.51), VG_ZONE_CVR);
    cr_expect_eq(vg_zone_of(&limits, -1.52), VG_ZONE_NCVR);
}

Test(zones, every_zone_agrees_with_the_distance_at_which_the_point_is_seen)
{
    uint64_t seed = 1;
    int wrong = 0;
    for (int trial = 0; trial < 20000; trial++) {
        struct vg_viewing viewing = { .width_m = random_between(&seed, 0.3, 20),
                                      .distance_m = random_between(&seed, 0.4, 20),
                                      .eyes_m = random_between(&seed, 0.05, 0.07) };
        /* Equation 1 gives the distance, and equations 5 and 6 hold it within 0.2 dioptres of the screen's. */
        double span_m = random_between(&seed, -0.3, 0.1);
        double seen_m = viewing.eyes_m * viewing.distance_m / (viewing.eyes_m - span_m);
        enum vg_zone zone = fabs(1 / seen_m - 1 / viewing.distance_m) < 0.2 ? VG_ZONE_CVR : VG_ZONE_NCVR;
        if (seen_m < 0)
            zone = VG_ZONE_DIV;

        struct vg_limits limits = vg_limits_for(&viewing);
        wrong += vg_zone_of(&limits, 100 * span_m / viewing.width_m) != zone;
    }
    cr_expect_eq(wrong, 0);
}

Test(zones, shares_are_those_of_the_samples_to_within_a_cell)
{
    uint64_t seed = 2;
    for (int trial = 0; trial < 200; trial++) {
        struct vg_viewing viewing = tv;
        viewing.shift_percent = random_between(&seed, -3, 3);
        struct vg_limits limits = vg_limits_for(&viewing);

        struct vg_sample samples[50];
        double weights[3] = { 0 }, total = 0;
        int count = 1 + random_below(&seed, VG_COUNT(samples));
        for (int i = 0; i < count; i++) {
            samples[i] = (struct vg_sample){ (random_below(&seed, 180) - 90) / 10.0F, random_between(&seed, 0.1, 9) };
            weights[vg_zone_of(&limits, samples[i].disparity_percent + viewing.shift_percent)] += samples[i].weight;
            total += samples[i].weight;
        }

        struct vg_distribution distribution;
        vg_distribution_from_samples(&distribution, samples, count);
        struct vg_zones zones = vg_zones_of(&distribution, &viewing);
        cr_assert_float_eq(zones.cvr, weights[VG_ZONE_CVR] / total, 0.004);
        cr_assert_float_eq(zones.div, weights[VG_ZONE_DIV] / total, 0.002);
        cr_assert_float_eq(zones.cvr + zones.ncvr + zones.div, 1, 1e-12);
    }
}

Test(zones, a_tiny_area_of_divergence_is_not_rounded_away)
{
    struct vg_record record = record_of_planes(0, 0, 0.999F, 1);
    cr_expect_float_eq(vg_zones_of(&record.distribution, &cinema).div, 0.001, 0.00025);
}

Test(zones, a_maps_extremes_are_percentiles_of_its_measured_pixels)
{
    /* A ramp of 2,000 steps, with as many pixels again of black bars. */
    int16_t steps[4000];
    for (int i = 0; i < 4000; i++)
        steps[i] = (int16_t)(i < 2000 ? i - 500 : VG_NOT_MEASURED);
    struct vg_distribution distribution;
    struct vg_error error;
    cr_assert(!vg_distribution_from_map(&distribution, &(struct vg_map){ 100, 40, steps }, 0, &error));
    cr_expect_float_eq(distribution.near, -490.5, 1);
    cr_expect_float_eq(distribution.median, 499.5, 1);
    cr_expect_float_eq(distribution.far, 1489.5, 1);
    cr_expect_float_eq(vg_distribution_below(&distribution, 0), 0.25, 0.0021); /* half a cell */
}

Test(zones, a_frame_is_judged_with_the_shift_applied_and_an_unmeasured_one_has_no_numbers)
{
    /* Shifted by -2 %, a quarter of the area is at -3 %, which is uncomfortable, and the rest at -1 %. */
    struct vg_viewing shifted = tv;
    shifted.shift_percent = -2;
    struct vg_record record = record_of_planes(0, -1, 0.25F, 1);

    struct vg_judged_frame frame = vg_judge_frame(&record, &shifted);
    cr_expect(frame.near_percent == -3 && frame.median_percent == -1 && frame.far_percent == -1);
    cr_expect_float_eq(frame.zones.ncvr, 0.25, 0.0021); /* half a cell */
    cr_expect_float_eq(frame.score, 75 + 25 * 0.7235, 0.06);

    record.reason = VG_REASON_NO_MATCH;
    frame = vg_judge_frame(&record, &shifted);
    cr_expect(isnan(frame.score) && isnan(frame.zones.cvr) && isnan(frame.near_percent) && isnan(frame.far_percent));
}

Test(summary, a_clip_is_the_mean_of_its_scored_frames_and_the_extremes_of_their_depths)
{
    /* On a television: 100; 100 (0.5 + 0.5 k) = 86.175; unscored; and 100 (0.1 + 0) = 10. */
    struct vg_record records[] = { record_of_planes(0, -1, 0.3F, 1),
                                   record_of_planes(1, -4, 0.5F, 0),
                                   { .reason = VG_REASON_DAMAGED },
                                   record_of_planes(3, 0, 0.1F, 7) };
    struct vg_summary summary;
    struct vg_error error;
    cr_assert(!vg_summarise(records, VG_COUNT(records), &tv, &summary, &error));
    cr_expect(summary.frames == 4 && summary.scored == 3 && summary.damaged == 1 && summary.lowest_frame == 3);
    cr_expect_float_eq(summary.score, (100 + 86.175 + 10) / 3, 0.01);
    cr_expect_float_eq(summary.near_percent, -4, 1e-9);
    cr_expect_float_eq(summary.median_percent, 1, 1e-9);
    cr_expect_float_eq(summary.far_percent, 7, 1e-9);

    cr_assert(!vg_summarise(records + 2, 1, &tv, &summary, &error));
    cr_expect(isnan(summary.score) && isnan(summary.near_percent) && isnan(summary.median_percent));
}
