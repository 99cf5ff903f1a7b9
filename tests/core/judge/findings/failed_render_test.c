/* Black frames that a render failed on, against black that an editor meant. */
#include "api/report/profiles.h"
#include "core/judge/engine/detect.h"
#include "tests/support/film.h"

#include <criterion/criterion.h>

enum { FRAMES = 100, MIDDLE = 50 };
static struct vg_record film[FRAMES];

static void start(void)
{
    film_shot(film, 0, FRAMES, -1, 1);
}

TestSuite(failed_render, .init = start);

static void make_black(int first, int count)
{
    for (int i = first; i < first + count; i++) {
        film[i].reason = VG_REASON_BLACK;
        film[i].evidence.signature = (struct vg_scene_signature){ .brightness = 16, .flat_percent = 100 };
    }
}

static int black_frames_found(void)
{
    struct vg_error error;
    struct vg_profile profile;
    struct vg_review review = {
        .records = film,
        .count = FRAMES,
        .profile = &profile,
        .viewing = { .width_m = 1, .distance_m = 2, .eyes_m = 0.063 },
    };
    cr_assert(!vg_profile_load(&profile, NULL, NULL, &error) && !vg_review_open(&review, &error) &&
              !vg_detect_findings(&review, NULL, &error));

    int frames = 0;
    for (int i = 0; i < review.findings.count; i++)
        if (review.findings.items[i].type == vg_finding_type_index("black-frame"))
            frames += (int)review.findings.items[i].frames_over;

    vg_review_close(&review);
    return frames;
}

Test(failed_render, a_few_black_frames_inside_a_shot_are_found)
{
    make_black(1, 1);
    make_black(MIDDLE, 3);
    make_black(MIDDLE + 4, 1);
    cr_expect_eq(black_frames_found(), 5);
}

Test(failed_render, so_is_the_raised_black_of_a_log_encoding)
{
    make_black(MIDDLE, 1);
    film[MIDDLE].reason = VG_REASON_NO_DETAIL;
    film[MIDDLE].evidence.signature.brightness = 36;
    cr_expect_eq(black_frames_found(), 1);

    film[MIDDLE].evidence.signature.brightness = 235; /* a flash */
    cr_expect_eq(black_frames_found(), 0);
}

Test(failed_render, so_is_a_whole_chunk_unless_the_picture_after_it_only_resembles_the_one_before)
{
    make_black(20, 25);
    cr_expect_eq(black_frames_found(), 25);

    /* Two scenes that are both bright at the top, and differ in all their detail. */
    film_shot(film, 45, FRAMES - 45, -1, 1);
    for (int i = 0; i < FRAMES; i++)
        for (int cell = 0; cell < VG_THUMBNAIL_WIDTH * VG_THUMBNAIL_HEIGHT; cell++) {
            uint8_t *level = &film[i].evidence.signature.thumbnail[cell];
            *level = *level / 3 + 160 - 20 * (cell / VG_THUMBNAIL_WIDTH);
        }
    cr_expect_eq(black_frames_found(), 0);
}

Test(failed_render, black_at_the_ends_or_between_shots_is_meant)
{
    film_shot(film, MIDDLE, FRAMES - MIDDLE, -1, 1);
    make_black(0, 1);
    make_black(MIDDLE - 1, 1);
    make_black(FRAMES - 1, 1);
    cr_expect_eq(black_frames_found(), 0);
}

Test(failed_render, so_is_a_fade_through_black_of_any_length)
{
    for (int length = 2; length <= 40; length++) {
        start();
        for (int distance = 0; distance < length; distance++) {
            int contrast = 40 * distance / length;
            film[MIDDLE - distance].evidence.signature.contrast = contrast;
            film[MIDDLE + distance].evidence.signature.contrast = contrast;
            if (contrast < 2)
                make_black(MIDDLE - distance, 2 * distance + 1);
        }
        cr_expect_eq(black_frames_found(), 0, "over %d frames", length);
    }
}

Test(failed_render, and_a_gap_between_title_cards)
{
    for (int i = 0; i < FRAMES; i++)
        film[i].evidence.signature.flat_percent = 95;
    make_black(MIDDLE, 2);
    cr_expect_eq(black_frames_found(), 0);
}
