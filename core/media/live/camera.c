#include "core/media/live/camera.h"

#include "core/media/decode/decoder.h"
#include "core/media/live/decoding.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const double FIRST_PAUSE_S = 0.25, LONGEST_PAUSE_S = 4;
static const double STEADY_S = 2; /* a connection that lasts so long starts the pauses afresh */

void vg_live_wait(struct vg_live_hub *hub)
{
    enum { WHILE_NS = 50000000, SECOND_NS = 1000000000 };
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long nanoseconds = now.tv_nsec + WHILE_NS;
    pthread_cond_clockwait(&hub->changed, &hub->lock, CLOCK_MONOTONIC,
                           &(struct timespec){ now.tv_sec + nanoseconds / SECOND_NS, nanoseconds % SECOND_NS });
}

struct vg_live_picture vg_camera_pop(struct vg_camera *camera)
{
    struct vg_live_picture oldest = camera->pictures[0];
    memmove(camera->pictures, camera->pictures + 1, --camera->picture_count * sizeof oldest);
    return oldest;
}

void vg_camera_drop(struct vg_camera *camera)
{
    AVFrame *frame = vg_camera_pop(camera).frame;
    av_frame_free(&frame);
}

static void end_take(struct vg_camera *camera)
{
    while (camera->picture_count)
        vg_camera_drop(camera);
    vg_cadence_break(&camera->cadence);
    camera->showing = false;
    camera->take++;
}

enum vg_status vg_camera_show(struct vg_camera *camera, AVFrame *frame, const AVStream *stream, bool damaged,
                              double arrival_s, struct vg_error *error)
{
    struct vg_frame_shape shape = camera->survey.packing.shapes[0];
    if (camera->showing && (frame->width != shape.width || frame->height != shape.height))
        end_take(camera);
    if (!camera->showing) {
        if (damaged) /* as all are until the first key frame */
            return VG_OK;
        enum vg_status status = vg_frame_size_check(camera->name, frame->width, frame->height, error);
        if (status)
            return status;
        camera->survey = (struct vg_track_survey){ .location.name = camera->name,
                                                   .plan.kind = VG_TRACK_VIDEO,
                                                   .codec = avcodec_get_name(stream->codecpar->codec_id) };
        vg_survey_frame(&camera->survey, frame, (AVRational){ 0, 1 });
        camera->showing = true;
    }

    struct vg_cadence *cadence = &camera->cadence;
    vg_cadence_advance(cadence, frame->pts == AV_NOPTS_VALUE ? NAN : (double)frame->pts * av_q2d(stream->time_base),
                       arrival_s);
    if (cadence->backlog)
        return VG_OK;
    while (camera->picture_count == VG_WAITING_PICTURES ||
           (camera->picture_count && arrival_s - camera->pictures[0].arrival_s > VG_LIVE_WAIT_S))
        vg_camera_drop(camera);
    AVFrame *kept = av_frame_alloc();
    if (!kept)
        return vg_fail_memory(error);
    av_frame_move_ref(kept, frame);
    camera->pictures[camera->picture_count++] =
        (struct vg_live_picture){ kept, damaged, arrival_s, cadence->time_s, cadence->number };
    pthread_cond_broadcast(&camera->hub->changed);
    return VG_OK;
}

/* Returns when the connection has ended, with the reason in `error`. */
static void receive(struct vg_camera *camera, struct vg_link *link, struct vg_error *error)
{
    pthread_mutex_lock(&camera->hub->lock);
    vg_error_set(&camera->trouble, VG_UNAVAILABLE, "%s is connected, and has not yet sent a key frame", camera->name);
    pthread_mutex_unlock(&camera->hub->lock);

    struct vg_decoding *decoding;
    if (vg_decoding_start(camera, link->stream, &decoding, error))
        return;
    for (bool flowing = true; flowing;) {
        AVPacket *packet = av_packet_alloc();
        flowing = packet ? !vg_link_read(link, packet, error) : !vg_fail_memory(error);
        if (flowing)
            flowing = !vg_decoding_feed(decoding, packet, error);
        else
            av_packet_free(&packet);
    }
    vg_decoding_stop(decoding);
}

static void *keep_connected(void *argument)
{
    struct vg_camera *camera = argument;
    struct vg_live_hub *hub = camera->hub;
    struct vg_link link = { .params = hub->params, .url = camera->url, .name = camera->name, .closing = &hub->closing };
    struct vg_error error = { .status = VG_UNAVAILABLE };
    bool known_good = hub->params->known_good;
    double pause_s = FIRST_PAUSE_S;
    while (error.status == VG_UNAVAILABLE && !hub->closing) {
        double began_s = vg_live_clock_s();
        if (!vg_link_open(&link, known_good, &error))
            receive(camera, &link, &error);
        vg_link_close(&link);

        pthread_mutex_lock(&hub->lock);
        known_good |= camera->showing;
        if (camera->showing && vg_live_clock_s() - began_s > STEADY_S)
            pause_s = FIRST_PAUSE_S;
        end_take(camera);
        camera->trouble = error;
        pthread_cond_broadcast(&hub->changed);
        double until_s = vg_live_clock_s() + pause_s;
        while (!hub->closing && vg_live_clock_s() < until_s)
            vg_live_wait(hub);
        pthread_mutex_unlock(&hub->lock);
        pause_s = fmin(2 * pause_s, LONGEST_PAUSE_S);
    }
    return NULL;
}

enum vg_status vg_camera_start(struct vg_camera *camera, struct vg_error *error)
{
    camera->started = pthread_create(&camera->thread, NULL, keep_connected, camera) == 0;
    return camera->started ? VG_OK : vg_fail(error, VG_NO_MEMORY, "cannot start a thread");
}

void vg_camera_join(struct vg_camera *camera)
{
    if (camera->started)
        pthread_join(camera->thread, NULL);
}
