/* `vergence calibrate` on generated clips, whose ratings are computed from a known k. */
#include "tests/support/boxes.h"
#include "tests/support/daemon.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define TRUE_K 0.6

/* From 2 m, a screen 1.4 m wide is comfortable within 1.8 %, and diverges from 4.5 %. */
#define SCREEN "--screen-width-m", "1.4", "--viewing-distance-m", "2"

#define calibrate(...)                                                                                                 \
    run(built_path("vergence"), "calibrate", "--layout", "sbs", "--plot", scratch("plot.svg"), __VA_ARGS__)

static double true_score(const struct scene *scene)
{
    double sum = 0;
    for (int row = 0; row < 100; row++) {
        for (int column = 0; column < 100; column++) {
            double percent = scene_disparity(scene, 0, (column + 0.5) / 100, (row + 0.5) / 100);
            if (fabs(percent) < 1.8)
                sum += 1;
            else if (percent < 4.5)
                sum += TRUE_K;
        }
    }
    return sum / 10000;
}

/* A far backdrop, a wall at the screen and a box in front of it. The scenes differ in how much of each they show, so
 * the share that diverges is independent of the share that is uncomfortable. */
static const char *write_study(int scenes, int baselines)
{
    FILE *table = fopen(scratch("ratings.csv"), "w");
    cr_assert(table);
    fputs("clip,scene,mos\n", table);

    for (int number = 0; number < scenes; number++) {
        for (int baseline = 1; baseline <= baselines; baseline++) {
            double horizon = 0.2 + 0.06 * number;
            struct scene scene = {
                .width = 256,
                .height = 144,
                .seed = number + 1,
                .backdrop_percent = 1.28 * baseline,
                .boxes = { { .y = horizon, .width = 1, .height = 1 - horizon },
                           { 0.15, 0.6, 0.25 + 0.1 * (number * 5 % 6), 0.4, .disparity_percent = -0.72 * baseline } },
            };
            scene_write_y4m(&scene, VG_EYES, 1, scratch("%d-%d.y4m", number, baseline));
            fprintf(table, "%d-%d.y4m,scene %d,%.3f\n", number, baseline, number, 1 + 4 * true_score(&scene));
        }
    }

    cr_assert(fclose(table) == 0);
    return scratch("ratings.csv");
}

Test(calibrate_command, it_recovers_the_k_that_made_the_ratings_of_six_scenes_at_five_baselines)
{
    struct outcome outcome = calibrate(write_study(6, 5), SCREEN, "--json");
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);

    json_t *result = json_loads(outcome.out, 0, NULL);
    cr_expect_float_eq(number_at(result, "k.mean"), TRUE_K, 0.03, "%s", outcome.out);
    cr_expect(number_at(result, "splits") == 15 && number_at(result, "pcc.mean") > 0.99);
    cr_expect(number_at(result, "nrmse.mean") < 0.03 && json_array_size(json_at(result, "clips")) == 30);
    cr_expect(strstr(read_text(scratch("plot.svg")), "5-5.y4m"));
    json_decref(result);
}

Test(calibrate_command, where_no_clip_diverges_it_says_so_and_prints_no_k)
{
    struct outcome outcome = calibrate(write_study(3, 3), SCREEN);
    cr_expect(outcome.status == 0 && strstr(outcome.out, "every k correlates equally") && strstr(outcome.out, "\nPCC"),
              "%s%s", outcome.out, outcome.err);
    cr_expect(!strstr(outcome.out, "\nk ") && !strstr(read_text(scratch("plot.svg")), "k ="));
}

Test(calibrate_command, a_clip_is_scored_with_its_own_disparity_adjustment)
{
    /* All of it is at +1 %, which an adjustment of +5 % takes past divergence. */
    static struct bytes boxes;
    size_t vexu = begin_box(&boxes, "vexu"), eyes = begin_box(&boxes, "eyes");
    append_box(&boxes, "cmfy", 16, AV_RB32("dadj"), 0, 500);
    end_box(&boxes, eyes);
    end_box(&boxes, vexu);

    struct scene scene = { .width = 256, .height = 144, .backdrop_percent = 1 };
    add_boxes(scene_write_clip(&scene, 1, scratch("spatial.mp4")), "avc1", &boxes);
    const char *table = write_study(3, 3);
    write_text(table, text_of("%sspatial.mp4,scene 0,1\n", read_text(table)));

    struct outcome outcome = calibrate(table, SCREEN, "--json");
    json_t *result = json_loads(outcome.out, 0, NULL);
    cr_expect_gt(number_at(result, "clips.9.zones.div"), 0.99, "%s%s", outcome.out, outcome.err);
    json_decref(result);
}

Test(calibrate_command, a_missing_clip_is_named_by_its_row)
{
    struct outcome outcome =
        calibrate(write_text(scratch("t.csv"), "clip,scene,mos\n\na.mov,a,1\nb.mov,b,2\nc.mov,c,3\n"));
    cr_expect(outcome.status == 1 && strstr(outcome.err, "row 3 (a.mov)"), "%s", outcome.err);
}
