/* Clock recovery, on simulated cameras at 25 frames a second. */
#include "core/media/live/frame_clock.h"

#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <math.h>

static const double INTERVAL_S = 0.04;

Test(frame_clock, times_converge_on_the_minimum_delay_whatever_the_jitter)
{
    const double min_delay_s = 0.1;

    for (uint64_t seed = 1; seed <= 20; seed++) {
        uint64_t random = seed;
        struct vg_frame_clock clock = { 0 };
        for (int frame = 0; frame < 500; frame++) {
            double captured_s = 1000 + frame * INTERVAL_S;
            double jitter_s = frame % 10 == 9 ? 0 : random_between(&random, 0, 0.03);
            vg_frame_clock_advance(&clock, (double)seed + frame * INTERVAL_S, captured_s + min_delay_s + jitter_s);

            cr_assert(clock.number == frame + 1);
            cr_assert(frame < 10 || fabs(clock.time_s - (captured_s + min_delay_s)) < 0.001, "frame %d", frame);
        }
    }
}

Test(frame_clock, lost_frames_leave_gaps_in_the_numbers)
{
    struct vg_frame_clock clock = { 0 };
    for (int frame = 0; frame < 10; frame++)
        vg_frame_clock_advance(&clock, frame ? frame * INTERVAL_S : NAN, 50 + frame * INTERVAL_S);

    vg_frame_clock_advance(&clock, 13 * INTERVAL_S, 50 + 13 * INTERVAL_S);
    cr_expect(clock.number == 14, "three were lost on the way");

    vg_frame_clock_advance(&clock, -7, 50 + 14 * INTERVAL_S);
    cr_expect(clock.number == 15, "a discontinuity in the timestamps loses none");

    vg_frame_clock_restart(&clock);
    vg_frame_clock_advance(&clock, 0, 50 + 114 * INTERVAL_S);
    cr_expect(clock.number == 115 && !vg_frame_clock_has_rate(&clock), "an outage of four seconds");
}

Test(frame_clock, a_backlog_is_stale_until_it_has_caught_up)
{
    /* Frames 10 to 60 all arrive at 2.4 s. Those up to 47 are then more than half a second late. */
    struct vg_frame_clock clock = { 0 };
    for (int frame = 0; frame < 100; frame++) {
        double timestamp_s = frame * INTERVAL_S;
        vg_frame_clock_advance(&clock, timestamp_s, frame < 10 ? timestamp_s : fmax(timestamp_s, 2.4));
        cr_assert(clock.stale == (frame >= 10 && frame <= 47), "frame %d", frame);
    }
    cr_expect(clock.number == 100);
}

Test(frame_clock, a_pause_that_the_timestamps_hide_counts_as_lost_frames)
{
    /* The camera pauses for two seconds after frame 9. For a quarter of a second, that looks like a backlog. */
    struct vg_frame_clock clock = { 0 };
    for (int frame = 0; frame < 100; frame++) {
        double timestamp_s = frame * INTERVAL_S;
        vg_frame_clock_advance(&clock, timestamp_s, frame < 10 ? timestamp_s : timestamp_s + 2);
        cr_assert(clock.stale == (frame >= 10 && frame <= 16), "frame %d", frame);
    }
    cr_expect(clock.number == 150);
}
