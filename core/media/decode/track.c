/* Each packet enters the decoder with its number for a timestamp, so the index tells which frame comes out. */
#include "core/media/decode/track.h"

#include "core/media/decode/decoder.h"
#include "core/media/demux/nal.h"
#include "core/media/workarounds/hevc_canary.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    WORTH_A_SEEK = 8, /* decoding this many unwanted packets is cheaper than starting again */
    REFRESH_SWEEPS = 3,
    PICTURE_THREADS = 2, /* each holds a whole file and its frame */
};

struct vg_track {
    const struct vg_index *index;
    struct vg_packets packets;
    struct vg_decoder_params params;
    AVCodecContext *decoder;
    struct vg_fate *fates; /* of each packet */
    int first_packet, unsettled_packet, next_packet;
    int next_frame;
    AVFrame *ahead;  /* decoded and not yet taken, if it has pixels */
    int ahead_frame; /* its number; past the last frame once the decoder is drained */
    int received;

    /* The packets from `key` to before `unchecked` have been looked at for damage. */
    struct {
        int key, unchecked, first_damaged;
    } group;
};

static bool set_options(AVDictionary **options, const struct vg_track_plan *plan)
{
    return (!plan->two_views || av_dict_set(options, "view_ids", "-1", 0) >= 0) &&
           (!*plan->view.layer || av_dict_set(options, "layer", plan->view.layer, 0) >= 0);
}

enum vg_status vg_track_open(const struct vg_location *location, const struct vg_track_plan *plan, int threads,
                             struct vg_track **track, struct vg_error *error)
{
    struct vg_track *self = calloc(1, sizeof *self);
    if (!self)
        return vg_fail_memory(error);
    self->index = &plan->index;
    self->fates = calloc((size_t)plan->index.packet_count, sizeof *self->fates);
    self->ahead = av_frame_alloc();
    enum vg_status status = self->fates && self->ahead && set_options(&self->params.options, plan)
                                ? vg_packets_open(&self->packets, location, plan, error)
                                : vg_fail_memory(error);
    if (status) {
        vg_track_close(self);
        return status;
    }
    self->params.stream = self->packets.codec;
    self->params.name = location->name;
    bool pictures = plan->kind != VG_TRACK_VIDEO && self->packets.codec->codec_id != AV_CODEC_ID_EXR;
    self->params.threads = pictures ? vg_min(threads, PICTURE_THREADS) : threads;
    self->params.reorder_depth = plan->index.reorder_depth;
    self->params.get_buffer = self->packets.codec->codec_id == AV_CODEC_ID_HEVC ? vg_fate_get_buffer : NULL;
    *track = self;
    return VG_OK;
}

static void settle_before(struct vg_track *self, int packet)
{
    for (; self->unsettled_packet < packet; self->unsettled_packet++)
        vg_fate_settle(&self->fates[self->unsettled_packet]);
}

static void stop(struct vg_track *self)
{
    avcodec_free_context(&self->decoder);
    settle_before(self, self->next_packet);
    for (int packet = self->first_packet; packet < self->next_packet; packet++)
        atomic_store(&self->fates[packet].damaged, false);
}

void vg_track_close(struct vg_track *track)
{
    if (!track)
        return;
    stop(track);
    vg_packets_close(&track->packets);
    av_dict_free(&track->params.options);
    av_frame_free(&track->ahead);
    free(track->fates);
    free(track);
}

static int key_of(const struct vg_index *index, int frame)
{
    return index->order_unknown ? 0 : vg_max(index->packets[index->packet_of[frame]].key, 0);
}

/* A new decoder, since a flushed one remembers things. */
static enum vg_status start_for(struct vg_track *self, int frame, struct vg_error *error)
{
    stop(self);
    av_frame_unref(self->ahead);
    self->first_packet = self->unsettled_packet = self->next_packet = key_of(self->index, frame);
    self->next_frame = self->first_packet ? vg_index_key_frame(self->index, frame) : 0;
    self->ahead_frame = -1;
    self->received = 0;
    self->group.key = INT_MIN;
    self->group.first_damaged = INT_MAX;
    return vg_decoder_open(&self->params, &self->decoder, error);
}

static enum vg_status send_next(struct vg_track *self, struct vg_error *error)
{
    int number = self->next_packet;
    if (number == self->index->packet_count) {
        avcodec_send_packet(self->decoder, NULL);
        return VG_OK;
    }
    enum vg_status status = vg_packets_read(&self->packets, number, error);
    if (status)
        return status;
    int flags = self->index->packets[number].flags;
    atomic_bool *damaged = &self->fates[flags & VG_PACKET_SECOND_FIELD ? vg_max(number - 1, 0) : number].damaged;
    AVPacket *packet = self->packets.packet;
    if (flags & VG_PACKET_CORRUPT || vg_packet_has_hole(self->packets.codec, packet))
        atomic_store(damaged, true);
    packet->flags &= ~AV_PKT_FLAG_DISCARD; /* the index decides what is shown */
    packet->pts = self->next_packet++;
    packet->dts = AV_NOPTS_VALUE;
    /* Any other failure shows as a frame that never comes. With threads, it is not even this packet's. */
    int result = packet->size > 0 ? vg_decoder_send(self->decoder, packet, damaged) : 0;
    av_packet_unref(packet);
    return result == AVERROR(ENOMEM) ? vg_fail_memory(error) : VG_OK;
}

static void note_arrival(struct vg_track *self, int packet)
{
    const struct vg_index *index = self->index;
    self->ahead_frame = index->order_unknown ? self->received++ : index->packets[packet].frame;
    settle_before(self, packet + 1);
    /* Where frames are predicted from others, whether these flags arrive depends on the threads. */
    bool alone = self->decoder->codec_descriptor->props & AV_CODEC_PROP_INTRA_ONLY;
    if (self->ahead->flags & AV_FRAME_FLAG_CORRUPT || (alone && self->ahead->decode_error_flags))
        atomic_store(&self->fates[packet].damaged, true);
}

/* Decodes until `ahead` is `frame` or a later one, or nothing more will come. */
static enum vg_status look_ahead(struct vg_track *self, int frame, struct vg_error *error)
{
    enum { LONGEST_DELAY = 256 };
    const struct vg_index *index = self->index;
    int failures = 0;
    while (self->ahead_frame < frame && self->next_packet <= index->packet_of[frame] + LONGEST_DELAY) {
        int result = avcodec_receive_frame(self->decoder, self->ahead);
        int64_t packet = self->ahead->pts;
        enum vg_status status = VG_OK;
        self->ahead_frame = -1;
        if (result == AVERROR(ENOMEM))
            status = vg_fail_memory(error);
        else if (result == AVERROR_EOF || (result < 0 && result != AVERROR(EAGAIN) && ++failures > LONGEST_DELAY))
            self->ahead_frame = INT_MAX;
        else if (result == AVERROR(EAGAIN))
            status = send_next(self, error);
        else if (result >= 0 && packet >= 0 && packet < self->next_packet)
            note_arrival(self, (int)packet);
        if (status)
            return status;
    }
    return VG_OK;
}

/* Damage spreads to every packet stored after it, up to the next key; from a leading packet, only to those that lead.
 */
static bool inherits_damage(struct vg_track *self, int packet)
{
    const struct vg_packet_entry *packets = self->index->packets;
    int key = packets[packet].key;
    if (self->group.key != key) {
        self->group.key = key;
        self->group.unchecked = vg_max(key, 0);
        self->group.first_damaged = INT_MAX;
    }
    for (; self->group.unchecked <= packet; self->group.unchecked++)
        if (packets[self->group.unchecked].key >= key && atomic_load(&self->fates[self->group.unchecked].damaged))
            self->group.first_damaged = vg_min(self->group.first_damaged, self->group.unchecked);
    return self->group.first_damaged <= packet;
}

static enum vg_status take_next(struct vg_track *self, struct vg_track_frame *frame, struct vg_error *error)
{
    int number = self->next_frame++;
    vg_track_frame_free(frame);
    frame->packet = self->index->packet_of[number];
    bool whole = true;
    for (int view = 0; view <= self->packets.plan->two_views; view++) {
        enum vg_status status = look_ahead(self, number, error);
        if (status)
            return status;
        if (self->ahead_frame != number) {
            whole = false;
            break;
        }
        if (!(frame->views[view] = av_frame_alloc()))
            return vg_fail_memory(error);
        frame->packet = (int)self->ahead->pts;
        av_frame_move_ref(frame->views[view], self->ahead);
        self->ahead_frame = -1;
    }
    frame->damaged = inherits_damage(self, frame->packet) || !whole;
    if (!whole)
        self->group.first_damaged = vg_min(self->group.first_damaged, frame->packet);
    return VG_OK;
}

/* With gradual refresh, a key frame only begins to rebuild the picture, and traces outlast one sweep. */
static enum vg_status seek(struct vg_track *self, int number, struct vg_error *error)
{
    enum vg_status status = start_for(self, number, error);
    int first = self->next_frame;
    if (status || first == 0 || (status = look_ahead(self, first, error)))
        return status;
    bool whole = self->ahead_frame == first && self->ahead->pict_type != AV_PICTURE_TYPE_P &&
                 self->ahead->pict_type != AV_PICTURE_TYPE_B;
    for (int sweep = 0; sweep < REFRESH_SWEEPS && first > 0; sweep++)
        first = vg_index_key_frame(self->index, first - 1);
    return whole ? VG_OK : start_for(self, first, error);
}

static enum vg_status take_until(struct vg_track *self, int number, struct vg_track_frame *frame,
                                 struct vg_error *error)
{
    enum vg_status status = VG_OK;
    while (!status && self->next_frame <= number)
        status = take_next(self, frame, error);
    return status;
}

enum vg_status vg_track_read(struct vg_track *track, int number, struct vg_track_frame *frame, struct vg_error *error)
{
    *frame = (struct vg_track_frame){ 0 };
    int key = key_of(track->index, number);
    enum vg_status status = VG_OK;
    /* Damage can upset a decoder beyond the next key frame, without a sign. */
    bool upset = track->group.first_damaged != INT_MAX && key > track->group.key && !track->index->order_unknown;
    if (!track->decoder || upset || number < track->next_frame || key > track->next_packet + WORTH_A_SEEK)
        status = seek(track, number, error);
    if (status || (status = take_until(track, number, frame, error)) || !frame->damaged || track->first_packet != key)
        return status;
    /* A decoder that has only just entered an open GOP may withhold frames that a longer run gives. */
    int before = vg_index_key_frame(track->index, number) - 1;
    if (key == 0 || before < 0 || (status = start_for(track, before, error)))
        return status;
    return take_until(track, number, frame, error);
}

void vg_track_frame_free(struct vg_track_frame *frame)
{
    av_frame_free(&frame->views[0]);
    av_frame_free(&frame->views[1]);
}

const AVCodecContext *vg_track_decoder(const struct vg_track *track)
{
    return track->decoder;
}
