/* The public library, used as an application would. */
#include "api/library/vergence.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

struct seen {
    int frames;
    struct vergence_score tv, cinema;
};

static int judge_two_frames(void *context, const struct vergence_frame *frame)
{
    struct seen *seen = context;
    struct vergence_message failure;
    return vergence_judge(frame, NULL, &seen->tv, &failure) ||
           vergence_judge(frame, (const char *[]){ "screen", "cinema", NULL }, &seen->cinema, &failure) ||
           ++seen->frames == 2;
}

Test(library, frames_are_scored_for_any_screen_until_the_callback_stops)
{
    /* A plane at +1.2 % is comfortable on a television, and diverges in a cinema. */
    const char *clip = scene_write_clip(&(struct scene){ .width = 320, .height = 180, .backdrop_percent = 1.2 }, 4,
                                        scratch("clip.mp4"));
    struct seen seen = { 0 };
    struct vergence_callbacks callbacks = { .frame = judge_two_frames, .context = &seen };
    struct vergence_message failure;

    cr_expect_eq(vergence_measure((const char *[]){ "clip", clip, "layout", "sbs", NULL }, &callbacks, &failure), -1);
    cr_expect_str_eq(failure.code, "interrupted");
    cr_expect(seen.frames == 2 && !seen.tv.reason && strcmp(seen.tv.timecode, "00:00:00:01") == 0);
    cr_expect_float_eq(seen.tv.median_percent, 1.2, 0.05);
    cr_expect(seen.tv.score > 99 && seen.cinema.score < 1);

    cr_expect_eq(vergence_measure((const char *[]){ "clip", clip, "layout", NULL }, &callbacks, &failure), -1);
    cr_expect(strcmp(failure.code, "bad-option") == 0 && strstr(failure.detail, "layout"));
}

static int judge_in_a_headset(void *context, const struct vergence_frame *frame)
{
    const char *headset[] = { "screen", "headset", "fov_deg", "90", NULL };
    struct vergence_message failure;
    struct vergence_score score;

    cr_expect(vergence_judge(frame, (const char *[]){ "screen", "headset", NULL }, &score, &failure) == -1 &&
              strstr(failure.detail, "fov_deg"));
    cr_expect(vergence_judge_angles(frame, NULL, context, &failure) == -1 && strstr(failure.detail, "screen=headset"));
    return vergence_judge_angles(frame, headset, context, &failure);
}

Test(library, a_headset_gives_angles_and_a_distance)
{
    /* At 90 degrees the picture is 2 wide at unit distance, so -2 % is 0.04 radians: 2.29 degrees, and 63 mm / 0.04. */
    const char *clip = scene_write_clip(&(struct scene){ .width = 320, .height = 180, .backdrop_percent = -2 }, 2,
                                        scratch("clip.mp4"));
    struct vergence_angles angles;
    struct vergence_callbacks callbacks = { .frame = judge_in_a_headset, .context = &angles };
    struct vergence_message failure;

    cr_assert_eq(vergence_measure((const char *[]){ "clip", clip, "layout", "sbs", NULL }, &callbacks, &failure), 0);
    cr_expect_float_eq(angles.median_deg, -2.29, 0.06);
    cr_expect_float_eq(angles.nearest_m, 1.575, 0.08);
}
