#include "core/media/live/decode_thread.h"

#include "core/media/decode/decoder.h"

#include <stdlib.h>

enum {
    MAX_QUEUED_PACKETS = 1024,
    MAX_QUEUED_BYTES = 64 << 20,
    SLICE_THREADS = 4,
    HISTORY_SIZE = 64, /* more packets than any decoder holds back */
};

struct queued_packet {
    AVPacket *packet;
    double arrival_s;
    bool follows_skip; /* the packets before it were discarded */
};

struct sent_packet {
    int64_t pts;
    bool damaged, reference_damaged;
};

struct vg_decode_thread {
    struct vg_frame_queue *output;
    const AVStream *stream;
    pthread_t id;

    /* Only the thread uses these. */
    AVCodecContext *decoder;
    AVFrame *frame;
    atomic_bool damage_reported;
    bool awaiting_key_frame;                  /* at the start, and after a damaged or discarded packet */
    struct sent_packet history[HISTORY_SIZE]; /* a ring */
    int64_t sent_count;

    /* The output's lock guards the rest. */
    struct queued_packet queue[MAX_QUEUED_PACKETS]; /* a ring */
    int first, count;
    int64_t bytes;
    bool stopping;
    struct vg_error failure;
};

static struct queued_packet dequeue(struct vg_decode_thread *self)
{
    struct queued_packet oldest = self->queue[self->first];

    self->first = (self->first + 1) % MAX_QUEUED_PACKETS;
    self->count--;
    self->bytes -= oldest.packet->size;
    return oldest;
}

static void clear_queue(struct vg_decode_thread *self)
{
    while (self->count) {
        AVPacket *packet = dequeue(self).packet;
        av_packet_free(&packet);
    }
}

/* The packet's timestamp is replaced by its serial number, by which its frame finds its entry in the history. */
static void send_to_decoder(struct vg_decode_thread *self, AVPacket *packet)
{
    struct sent_packet *sent = &self->history[self->sent_count % HISTORY_SIZE];
    sent->pts = packet->pts;
    sent->reference_damaged = self->awaiting_key_frame && !(packet->flags & AV_PKT_FLAG_KEY);
    packet->pts = self->sent_count++;
    packet->dts = AV_NOPTS_VALUE;

    self->damage_reported = packet->flags & AV_PKT_FLAG_CORRUPT;
    sent->damaged = vg_decoder_send(self->decoder, packet, &self->damage_reported) < 0 || self->damage_reported;
    self->awaiting_key_frame = sent->damaged || sent->reference_damaged;
}

/* A frame counts as arriving with the packet that releases it, which with B-frames is a later one than its own.
 * A failure is left in `error`. */
static void decode(struct vg_decode_thread *self, struct queued_packet input, struct vg_error *error)
{
    if (input.follows_skip) {
        avcodec_flush_buffers(self->decoder);
        self->awaiting_key_frame = true;
    }
    if (input.packet->size == 0) /* The decoder would read it as the end of the stream. */
        return;
    send_to_decoder(self, input.packet);

    AVFrame *frame = self->frame;
    while (!error->status && avcodec_receive_frame(self->decoder, frame) >= 0) {
        struct sent_packet *sent = &self->history[(uint64_t)frame->pts % HISTORY_SIZE];
        bool damaged = sent->damaged || frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;

        /* Not every codec flags its key packets, so an intact I-frame from the latest packet counts as one. */
        if (!damaged && frame->pict_type == AV_PICTURE_TYPE_I && frame->pts == self->sent_count - 1)
            self->awaiting_key_frame = sent->reference_damaged = false;
        frame->pts = sent->pts;

        pthread_mutex_lock(&self->output->sync->lock);
        vg_frame_queue_push(self->output, frame, self->stream, damaged || sent->reference_damaged, input.arrival_s,
                            error);
        pthread_mutex_unlock(&self->output->sync->lock);
    }
}

static void *run(void *argument)
{
    struct vg_decode_thread *self = argument;
    struct vg_live_sync *sync = self->output->sync;
    struct vg_error error = { 0 };

    pthread_mutex_lock(&sync->lock);
    while (!self->stopping && !self->failure.status) {
        if (!self->count) {
            vg_live_sync_wait(sync);
            continue;
        }
        struct queued_packet input = dequeue(self);

        pthread_mutex_unlock(&sync->lock);
        decode(self, input, &error);
        av_packet_free(&input.packet);
        pthread_mutex_lock(&sync->lock);
        self->failure = error;
    }
    pthread_mutex_unlock(&sync->lock);
    return NULL;
}

enum vg_status vg_decode_thread_send(struct vg_decode_thread *thread, AVPacket *packet, struct vg_error *error)
{
    struct vg_live_sync *sync = thread->output->sync;
    double now_s = vg_monotonic_s();
    pthread_mutex_lock(&sync->lock);

    bool behind = thread->count && now_s - thread->queue[thread->first].arrival_s > VG_LIVE_MAX_WAIT_S;
    bool skip = (behind && packet->flags & AV_PKT_FLAG_KEY) || thread->count == MAX_QUEUED_PACKETS ||
                thread->bytes > MAX_QUEUED_BYTES;
    if (skip)
        clear_queue(thread);

    thread->queue[(thread->first + thread->count++) % MAX_QUEUED_PACKETS] =
        (struct queued_packet){ packet, now_s, skip };
    thread->bytes += packet->size;
    *error = thread->failure;

    pthread_cond_broadcast(&sync->changed);
    pthread_mutex_unlock(&sync->lock);
    return error->status;
}

static enum vg_status open_decoder(struct vg_decode_thread *self, struct vg_error *error)
{
    /* Frame threads would each delay the output by a frame, so only slice threads are used. */
    struct vg_decoder_params params = {
        .stream = self->stream->codecpar,
        .name = self->output->name,
        .threads = SLICE_THREADS,
    };
    if (!self->frame || av_dict_set(&params.options, "thread_type", "slice", 0) < 0)
        return vg_fail_memory(error);

    enum vg_status status = vg_decoder_open(&params, &self->decoder, error);
    av_dict_free(&params.options);
    if (status == VG_UNSUPPORTED || status == VG_UNREADABLE)
        vg_error_set(error, status, "%s sends video that cannot be decoded (%s); set it to H.264, HEVC or MJPEG",
                     params.name, avcodec_get_name(params.stream->codec_id));
    return status;
}

static void free_thread(struct vg_decode_thread *self)
{
    clear_queue(self);
    avcodec_free_context(&self->decoder);
    av_frame_free(&self->frame);
    free(self);
}

enum vg_status vg_decode_thread_start(struct vg_frame_queue *output, const AVStream *stream,
                                      struct vg_decode_thread **thread, struct vg_error *error)
{
    struct vg_decode_thread *self = malloc(sizeof *self);
    if (!self)
        return vg_fail_memory(error);
    *self = (struct vg_decode_thread){
        .output = output,
        .stream = stream,
        .frame = av_frame_alloc(),
        .awaiting_key_frame = true,
    };

    enum vg_status status = open_decoder(self, error);
    if (!status && pthread_create(&self->id, NULL, run, self) != 0)
        status = vg_fail(error, VG_NO_MEMORY, "cannot start a thread");

    if (status)
        free_thread(self);
    else
        *thread = self;
    return status;
}

void vg_decode_thread_stop(struct vg_decode_thread *thread)
{
    struct vg_live_sync *sync = thread->output->sync;

    pthread_mutex_lock(&sync->lock);
    thread->stopping = true;
    pthread_cond_broadcast(&sync->changed);
    pthread_mutex_unlock(&sync->lock);

    pthread_join(thread->id, NULL);
    free_thread(thread);
}
