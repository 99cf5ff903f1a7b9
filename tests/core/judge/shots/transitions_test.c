/* Dissolves and wipes between generated pictures, and motion that resembles them. */
#include "core/judge/engine/detect.h"
#include "core/measure/evidence/gather.h"
#include "tests/support/records.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>

enum { WIDTH = 192, HEIGHT = 108, FRAMES = 32, FIRST_MIXED = 10, MIXED = 12, PAN_PX = 5 };
enum edit { DISSOLVE, WIPE, IRIS, PAN, HALF_COVERED };

static struct vg_record records[FRAMES];
static struct vg_profile profile;
static struct vg_review review;

static double progress_at(int frame)
{
    return fmin(fmax((frame - FIRST_MIXED + 1.0) / (MIXED + 1), 0), 1);
}

static int level_at(enum edit edit, const struct vg_picture scenes[2], double progress, int x, int y)
{
    int first = vg_row(&scenes[0].y, y)[x], second = vg_row(&scenes[1].y, y)[x];

    if (edit == DISSOLVE)
        return (int)lrint(first + progress * (second - first));
    if (edit == PAN)
        return vg_row(&scenes[0].y, y)[x + lrint(progress * MIXED * PAN_PX)];
    if (edit == IRIS)
        return hypot(2 * x - WIDTH + 1, 2 * y - HEIGHT + 1) < progress * hypot(WIDTH, HEIGHT) ? second : first;
    return x < progress * (edit == WIPE ? WIDTH : 0.6 * WIDTH) ? second : first;
}

/* Only the scene signatures come from the pictures. The first scene lies from 0 to 2 % and the second from -2 to 0 %.
 * An iris has the depths of both. Other mixed frames have depths that neither has, as false matches would give. */
static void film(enum edit edit, unsigned seed)
{
    struct vg_error error;
    struct vg_gatherer *gatherer;
    struct vg_picture scenes[2];
    struct scene_frame frames[2];

    for (int i = 0; i < 2; i++) {
        scene_draw(&(struct scene){ .width = 2 * WIDTH, .height = HEIGHT, .seed = seed + i }, 0, VG_LEFT, &scenes[i]);
        scene_frame_open(&frames[i], &(struct scene){ .width = WIDTH, .height = HEIGHT }, 0);
    }
    cr_assert(!vg_gatherer_open(&gatherer, &frames->frame.format, &error));

    for (int i = 0; i < FRAMES; i++) {
        struct scene_frame *frame = &frames[i % 2];
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                vg_row(&frame->eyes[VG_LEFT].picture.y, y)[x] = level_at(edit, scenes, progress_at(i), x, y);
        scene_frame_refresh(frame);

        struct vg_record gathered = { 0 };
        struct vg_history history = { { i ? frames[(i - 1) % 2].frame.small : NULL } };
        frame->depth.reason = VG_REASON_NO_MATCH;
        cr_assert(!vg_evidence_gather(gatherer, &frame->frame, &history, &frame->depth, &gathered, &error));

        records[i] = edit == IRIS ? record_of_planes(i, -2, 0.5F, 2) : record_of_planes(i, -6, 0.5F, 6);
        if (progress_at(i) == 0)
            records[i] = record_of_planes(i, 0, 0.5F, 2);
        if (progress_at(i) == 1)
            records[i] = record_of_planes(i, -2, 0.5F, 0);
        records[i].evidence.signature = gathered.evidence.signature;
    }

    vg_gatherer_close(gatherer);
    for (int i = 0; i < 2; i++) {
        vg_picture_free(&scenes[i]);
        scene_frame_close(&frames[i]);
    }
}

/* On a television, whose comfortable range is -2.475 to +2.475 %. */
static void judge(void)
{
    struct vg_error error;
    vg_review_close(&review);
    vg_profile_init(&profile);
    review = (struct vg_review){
        .records = records,
        .count = FRAMES,
        .profile = &profile,
        .viewing = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235 },
    };
    cr_assert(!vg_review_open(&review, &error) && !vg_detect_findings(&review, NULL, &error));
}

static void finish(void)
{
    vg_review_close(&review);
}

TestSuite(transitions, .fini = finish);

Test(transitions, a_dissolve_or_a_wipe_parts_two_shots_and_its_frames_count_for_neither)
{
    for (enum edit edit = DISSOLVE; edit <= IRIS; edit++)
        for (unsigned seed = 1; seed < 9; seed += 2) {
            film(edit, seed);
            judge();
            cr_assert_eq(review.shots.count, 2, "edit %d, seed %u", edit, seed);

            const struct vg_shot *first = &review.shots.items[0], *second = &review.shots.items[1];
            cr_expect(first->mixed_after + second->mixed_before <= MIXED + 5, "few sound frames are left out");
            cr_expect(first->depth.near == 0 && first->depth.far == 2, "edit %d, seed %u", edit, seed);
            cr_expect(second->depth.near == -2 && second->depth.far == 0, "edit %d, seed %u", edit, seed);
            cr_expect_eq(review.findings.count, 0);
        }
}

Test(transitions, a_pan_or_something_that_covers_most_of_the_view_hides_nothing)
{
    for (enum edit edit = PAN; edit <= HALF_COVERED; edit++)
        for (unsigned seed = 1; seed < 9; seed += 2) {
            film(edit, seed);
            judge();
            cr_expect(review.shots.count == 1 && review.shots.items->depth.near == -6, "edit %d, seed %u", edit, seed);
        }
}

Test(transitions, a_missing_eye_is_found_inside_a_dissolve)
{
    film(DISSOLVE, 1);
    records[15].reason = VG_REASON_NO_MATCH;
    records[17].reason = VG_REASON_ONE_EYE_BLACK;
    judge();

    cr_assert_eq(review.findings.count, 1);
    cr_expect(review.findings.items->first == 17 && review.findings.items->severity == VG_FAIL);
}
