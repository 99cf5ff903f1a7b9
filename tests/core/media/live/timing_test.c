#include "core/media/live/feed.h"

#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <math.h>

Test(feed_timing, times_settle_on_the_least_delay_whatever_the_jitter)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        uint64_t random = seed;
        struct vg_cadence cadence = { 0 };
        for (int frame = 0; frame < 500; frame++) {
            double taken_s = 1000 + frame * 0.04, jitter_s = frame % 10 == 9 ? 0 : random_between(&random, 0, 0.03);
            vg_cadence_advance(&cadence, (double)seed + frame * 0.04, taken_s + 0.1 + jitter_s);
            cr_assert(cadence.number == frame + 1);
            cr_assert(frame < 10 || fabs(cadence.time_s - (taken_s + 0.1)) < 0.001, "frame %d", frame);
        }
    }
}

Test(feed_timing, frames_that_never_came_leave_gaps_in_the_numbers)
{
    struct vg_cadence cadence = { 0 };
    for (int frame = 0; frame < 10; frame++)
        vg_cadence_advance(&cadence, frame ? frame * 0.04 : NAN, 50 + frame * 0.04);
    vg_cadence_advance(&cadence, 13 * 0.04, 50 + 13 * 0.04);
    cr_expect(cadence.number == 14, "three were lost on the way");
    vg_cadence_advance(&cadence, -7, 50 + 14 * 0.04);
    cr_expect(cadence.number == 15, "a leap of the timestamps loses none");
    vg_cadence_break(&cadence);
    vg_cadence_advance(&cadence, 0, 50 + 114 * 0.04);
    cr_expect(cadence.number == 115 && !vg_cadence_is_known(&cadence), "an outage of four seconds");
}

Test(feed_timing, a_backlog_is_no_news_but_a_pause_is_got_over)
{
    for (int paused = 0; paused < 2; paused++) {
        /* Nothing arrives for two seconds after frame 9. Then comes all that was held up, or the camera goes on. */
        struct vg_cadence cadence = { 0 };
        for (int frame = 0; frame < 100; frame++) {
            double stamp_s = frame * 0.04, arrival_s = frame < 10 ? stamp_s : paused ? stamp_s + 2 : fmax(stamp_s, 2.4);
            vg_cadence_advance(&cadence, stamp_s, arrival_s);
            cr_assert(cadence.backlog == (frame >= 10 && frame <= (paused ? 16 : 47)), "%d, frame %d", paused, frame);
        }
        cr_expect(cadence.number == (paused ? 150 : 100));
    }
}

/* Gives a camera pictures at 25 a second that never go stale. The one with the `marked` number is damaged. */
static void fill(struct vg_camera *camera, double first_s, int marked)
{
    camera->cadence.interval_s = 0.04;
    for (int i = 0; i < 8; i++) {
        AVFrame *frame = av_frame_alloc();
        frame->format = AV_PIX_FMT_GRAY8;
        frame->width = frame->height = 16;
        cr_assert(av_frame_get_buffer(frame, 0) == 0);
        camera->pictures[camera->picture_count++] =
            (struct vg_live_picture){ frame, i == marked, vg_live_clock_s() + 1000, first_s + i * 0.04, i };
    }
}

Test(feed_timing, each_left_frame_pairs_with_the_right_one_nearest_in_time)
{
    static const struct {
        double right_start_s;
        int offset, partner; /* the left frame that goes with right frame 3 */
    } cases[] = { { 0, 0, 3 }, { 0.015, 0, 3 }, { 0.025, 0, 4 }, { -0.09, 0, 1 }, { 0.12, 0, 6 }, { 0, 2, 1 } };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        static struct vg_live live;
        live = (struct vg_live){ .params = { .input.right_offset_frames = cases[i].offset,
                                             .duration_s = vg_live_clock_s() + 60 },
                                 .hub = { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER },
                                 .camera_count = 2,
                                 .take = { .live = &live, .interval_s = 0.04, .counter = { 0, 25, 1, 0 } } };
        fill(&live.cameras[VG_LEFT], 10, -1);
        fill(&live.cameras[VG_RIGHT], 10 + cases[i].right_start_s, 3);
        vg_take_begin(&live.take);
        for (bool found = false; !found;) {
            struct vg_pair *pair;
            struct vg_error error;
            cr_assert(!live.take.source.read(&live.take.source, &pair, &error) && pair);
            found = pair->damaged;
            cr_expect(!found || fabs(pair->moment.time_s - (10 + cases[i].partner * 0.04)) < 1e-6, "case %zu", i);
            pair->release(pair);
        }
        for (int eye = 0; eye < VG_EYES; eye++)
            while (live.cameras[eye].picture_count)
                vg_camera_drop(&live.cameras[eye]);
    }
}
