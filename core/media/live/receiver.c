#include "core/media/live/receiver.h"

#include "core/media/live/decode_thread.h"
#include "core/media/live/rtsp.h"

/* The pause before reconnecting doubles from `min_s` to `max_s`. A connection that lasts `reset_after_s` resets it. */
static const struct {
    double min_s, max_s, reset_after_s;
} backoff = { .min_s = 0.25, .max_s = 4, .reset_after_s = 2 };

/* Returns when the connection has ended, with the reason in `error`. */
static void receive(struct vg_receiver *self, struct vg_rtsp_connection *connection, struct vg_error *error)
{
    pthread_mutex_lock(&self->queue.sync->lock);
    vg_error_set(&self->last_error, VG_UNAVAILABLE, "%s is connected, and has not yet sent a key frame",
                 self->queue.name);
    pthread_mutex_unlock(&self->queue.sync->lock);

    struct vg_decode_thread *decoder;
    if (vg_decode_thread_start(&self->queue, connection->stream, &decoder, error))
        return;

    AVPacket *packet;
    while (!vg_rtsp_read(connection, &packet, error) && !vg_decode_thread_send(decoder, packet, error))
        continue;
    vg_decode_thread_stop(decoder);
}

void *vg_receiver_run(void *argument)
{
    struct vg_receiver *self = argument;
    struct vg_live_sync *sync = self->queue.sync;
    struct vg_rtsp_connection connection = { self->params, self->url, self->queue.name, .closing = &sync->closing };
    struct vg_error error = { .status = VG_UNAVAILABLE };
    bool known_good = self->params->known_good;
    double pause_s = backoff.min_s;

    while (error.status == VG_UNAVAILABLE && !sync->closing) {
        double start_s = vg_monotonic_s();
        if (!vg_rtsp_open(&connection, known_good, &error))
            receive(self, &connection, &error);
        vg_rtsp_close(&connection);

        pthread_mutex_lock(&sync->lock);
        known_good |= self->queue.has_video;
        if (self->queue.has_video && vg_monotonic_s() - start_s > backoff.reset_after_s)
            pause_s = backoff.min_s;
        vg_frame_queue_reset(&self->queue);
        self->last_error = error;
        pthread_cond_broadcast(&sync->changed);

        double retry_s = vg_monotonic_s() + pause_s;
        while (!sync->closing && vg_monotonic_s() < retry_s)
            vg_live_sync_wait(sync);
        pthread_mutex_unlock(&sync->lock);
        pause_s = fmin(2 * pause_s, backoff.max_s);
    }
    return NULL;
}
