/* A packet cannot be dropped alone, since later ones build on it. So a decoder that has fallen behind works on, which
 * soon makes up for a hiccup, until a key frame arrives to skip to. */
#include "core/media/live/decoding.h"

#include "core/media/decode/decoder.h"

#include <stdlib.h>

enum { MOST_PACKETS = 1024, MOST_BYTES = 64 << 20, SLICE_THREADS = 4 };
enum { REMEMBERED = 64 }; /* more packets than any decoder holds back */

struct arrival {
    AVPacket *packet;
    double at_s;
    bool after_skip;
};

struct vg_decoding {
    struct vg_camera *camera;
    const AVStream *stream;
    pthread_t thread;

    /* The thread's own */
    AVCodecContext *decoder;
    AVFrame *frame;
    atomic_bool damage_heard;
    bool damaged; /* from a damaged packet, or the start, to the next key frame */
    struct {
        int64_t pts;
        bool damaged, inherited;
    } sent[REMEMBERED];
    int64_t sent_count;

    /* The hub's lock guards the rest. */
    struct arrival queue[MOST_PACKETS];
    int first, count;
    int64_t bytes;
    bool stopping;
    struct vg_error failure;
};

static struct arrival dequeue(struct vg_decoding *self)
{
    struct arrival oldest = self->queue[self->first];
    self->first = (self->first + 1) % MOST_PACKETS;
    self->count--;
    self->bytes -= oldest.packet->size;
    return oldest;
}

static void empty_queue(struct vg_decoding *self)
{
    while (self->count) {
        AVPacket *packet = dequeue(self).packet;
        av_packet_free(&packet);
    }
}

/* The packet's number stands in for its timestamp, by which its frame finds it again. */
static void send_packet(struct vg_decoding *self, AVPacket *packet)
{
    int place = (int)(self->sent_count % REMEMBERED);
    self->sent[place].pts = packet->pts;
    self->sent[place].inherited = self->damaged && !(packet->flags & AV_PKT_FLAG_KEY);
    packet->pts = self->sent_count++;
    packet->dts = AV_NOPTS_VALUE;
    self->damage_heard = packet->flags & AV_PKT_FLAG_CORRUPT;
    bool refused = vg_decoder_send(self->decoder, packet, &self->damage_heard) < 0;
    self->sent[place].damaged = refused || self->damage_heard;
    self->damaged = self->sent[place].damaged || self->sent[place].inherited;
}

/* A frame counts as arriving with the packet that lets it be shown, which with B-frames is a later one than its own. */
static enum vg_status decode(struct vg_decoding *self, struct arrival arrival, struct vg_error *error)
{
    if (arrival.after_skip) {
        avcodec_flush_buffers(self->decoder);
        self->damaged = true;
    }
    if (arrival.packet->size == 0) /* it would tell the decoder that the stream has ended */
        return VG_OK;
    send_packet(self, arrival.packet);
    AVFrame *frame = self->frame;
    enum vg_status status = VG_OK;
    while (!status && avcodec_receive_frame(self->decoder, frame) >= 0) {
        int place = (int)((uint64_t)frame->pts % REMEMBERED);
        bool damaged = self->sent[place].damaged || frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;
        /* Not every codec's packets say which are key frames. */
        if (!damaged && frame->pict_type == AV_PICTURE_TYPE_I && frame->pts == self->sent_count - 1)
            self->damaged = self->sent[place].inherited = false;
        frame->pts = self->sent[place].pts;
        pthread_mutex_lock(&self->camera->hub->lock);
        status = vg_camera_show(self->camera, frame, self->stream, damaged || self->sent[place].inherited, arrival.at_s,
                                error);
        pthread_mutex_unlock(&self->camera->hub->lock);
    }
    return status;
}

static void *work(void *argument)
{
    struct vg_decoding *self = argument;
    struct vg_live_hub *hub = self->camera->hub;
    struct vg_error error;
    pthread_mutex_lock(&hub->lock);
    while (!self->stopping && !self->failure.status) {
        if (!self->count) {
            vg_live_wait(hub);
            continue;
        }
        struct arrival arrival = dequeue(self);
        pthread_mutex_unlock(&hub->lock);
        enum vg_status status = decode(self, arrival, &error);
        av_packet_free(&arrival.packet);
        pthread_mutex_lock(&hub->lock);
        if (status)
            self->failure = error;
    }
    pthread_mutex_unlock(&hub->lock);
    return NULL;
}

enum vg_status vg_decoding_feed(struct vg_decoding *decoding, AVPacket *packet, struct vg_error *error)
{
    struct arrival arrival = { .packet = packet, .at_s = vg_live_clock_s() };
    struct vg_live_hub *hub = decoding->camera->hub;
    pthread_mutex_lock(&hub->lock);
    bool behind = decoding->count && arrival.at_s - decoding->queue[decoding->first].at_s > VG_LIVE_WAIT_S;
    arrival.after_skip =
        (behind && packet->flags & AV_PKT_FLAG_KEY) || decoding->count == MOST_PACKETS || decoding->bytes > MOST_BYTES;
    if (arrival.after_skip)
        empty_queue(decoding);
    decoding->queue[(decoding->first + decoding->count++) % MOST_PACKETS] = arrival;
    decoding->bytes += packet->size;
    *error = decoding->failure;
    pthread_cond_broadcast(&hub->changed);
    pthread_mutex_unlock(&hub->lock);
    return error->status;
}

static void free_decoding(struct vg_decoding *self)
{
    empty_queue(self);
    avcodec_free_context(&self->decoder);
    av_frame_free(&self->frame);
    free(self);
}

enum vg_status vg_decoding_start(struct vg_camera *camera, const AVStream *stream, struct vg_decoding **decoding,
                                 struct vg_error *error)
{
    struct vg_decoding *self = calloc(1, sizeof *self);
    if (!self)
        return vg_fail_memory(error);
    self->camera = camera;
    self->stream = stream;
    self->damaged = true;
    self->frame = av_frame_alloc();

    /* Frame threads would each hold a frame back. */
    struct vg_decoder_params params = { .stream = stream->codecpar, .name = camera->name, .threads = SLICE_THREADS };
    enum vg_status status = self->frame && av_dict_set(&params.options, "thread_type", "slice", 0) >= 0
                                ? vg_decoder_open(&params, &self->decoder, error)
                                : vg_fail_memory(error);
    av_dict_free(&params.options);
    if (status == VG_UNSUPPORTED || status == VG_UNREADABLE)
        vg_error_set(error, status, "%s sends video that cannot be decoded (%s); set it to H.264, HEVC or MJPEG",
                     camera->name, avcodec_get_name(stream->codecpar->codec_id));
    if (!status && pthread_create(&self->thread, NULL, work, self) != 0)
        status = vg_fail(error, VG_NO_MEMORY, "cannot start a thread");
    if (status)
        free_decoding(self);
    else
        *decoding = self;
    return status;
}

void vg_decoding_stop(struct vg_decoding *decoding)
{
    struct vg_live_hub *hub = decoding->camera->hub;
    pthread_mutex_lock(&hub->lock);
    decoding->stopping = true;
    pthread_cond_broadcast(&hub->changed);
    pthread_mutex_unlock(&hub->lock);
    pthread_join(decoding->thread, NULL);
    free_decoding(decoding);
}
