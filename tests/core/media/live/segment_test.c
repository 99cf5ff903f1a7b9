/* Pairing the frames of two cameras, from queues that are filled by hand. */
#include "core/media/live/segment.h"

#include "core/util/arithmetic.h"

#include <criterion/criterion.h>

static const double INTERVAL_S = 0.04;

/* Queues eight frames that never go stale. The one with the `marked` number is damaged, so that it can be recognised.
 */
static void fill_queue(struct vg_frame_queue *queue, double first_s, int marked)
{
    queue->clock.interval_s = INTERVAL_S;
    for (int i = 0; i < 8; i++) {
        AVFrame *frame = av_frame_alloc();
        frame->format = AV_PIX_FMT_GRAY8;
        frame->width = frame->height = 16;
        cr_assert(av_frame_get_buffer(frame, 0) == 0);

        queue->frames[queue->count++] = (struct vg_live_frame){
            .frame = frame,
            .damaged = i == marked,
            .arrival_s = vg_monotonic_s() + 1000,
            .time_s = first_s + i * INTERVAL_S,
            .number = i,
        };
    }
}

/* Reads up to the pair that holds the marked frame, and returns its time. */
static double time_of_marked_pair(struct vg_source *source)
{
    for (;;) {
        struct vg_pair *pair;
        struct vg_error error;
        cr_assert(!source->read(source, &pair, &error) && pair);

        bool marked = pair->damaged;
        double time_s = pair->moment.time_s;
        pair->release(pair);
        if (marked)
            return time_s;
    }
}

Test(live_segment, each_left_frame_pairs_with_the_right_one_nearest_in_time)
{
    static const struct {
        double right_start_s;
        int offset, partner; /* the left frame that goes with right frame 3 */
    } cases[] = { { 0, 0, 3 }, { 0.015, 0, 3 }, { 0.025, 0, 4 }, { -0.09, 0, 1 }, { 0.12, 0, 6 }, { 0, 2, 1 } };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        struct vg_feed feed = {
            .params = { .input.right_offset_frames = cases[i].offset, .duration_s = vg_monotonic_s() + 60 },
            .sync = { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER },
            .camera_count = 2,
        };
        fill_queue(&feed.cameras[VG_LEFT].queue, 10, -1);
        fill_queue(&feed.cameras[VG_RIGHT].queue, 10 + cases[i].right_start_s, 3);

        struct vg_live_segment segment;
        vg_live_segment_init(&segment, &feed);
        double time_s = time_of_marked_pair(vg_live_segment_open(&segment));
        cr_expect(fabs(time_s - (10 + cases[i].partner * INTERVAL_S)) < 1e-6, "case %zu", i);

        for (int eye = 0; eye < VG_EYES; eye++)
            vg_frame_queue_reset(&feed.cameras[eye].queue);
    }
}
