/* Each packet is sent to the decoder with its number as its timestamp, so the index identifies each decoded frame. */
#include "core/media/decode/track.h"

#include "core/media/decode/decoder.h"
#include "core/media/decode/heic.h"
#include "core/media/demux/nal.h"
#include "core/media/demux/zeros.h"
#include "core/media/header/jpeg2000.h"
#include "core/media/workarounds/hevc_canary.h"
#include "core/util/arithmetic.h"

#include <libavutil/pixdesc.h>
#include <stdlib.h>

enum {
    MAX_PACKETS_TO_SKIP = 8,  /* decoding this many unwanted packets costs less than a seek */
    MAX_DECODER_DELAY = 256,  /* packets, after which a frame that has not come out is taken to be lost */
    INTRA_REFRESH_CYCLES = 3, /* decoded before the wanted one, since artefacts outlast a single cycle */
    MAX_PICTURE_THREADS = 2,  /* for picture files, where each thread holds an entire file and its frame */

    NO_FRAME = -1,
    END_OF_STREAM = INT_MAX,
    NO_DAMAGE = INT_MAX,
};

/* The search for damage in one group of pictures. The packets from `key` to before `unchecked` have been checked. */
struct gop {
    int key, unchecked, first_damaged;
};

struct vg_track {
    const struct vg_index *index;
    struct vg_packet_reader reader;
    struct vg_decoder_params params;
    AVCodecContext *decoder;
    struct vg_packet_status *statuses; /* of each packet */

    /* This decoder has been sent the packets from `first_packet` to before `next_packet`. Those before `next_canary`
     * have had their canaries checked. */
    int first_packet, next_canary, next_packet;
    int received_count; /* of frames from this decoder, when the index does not know their order */
    int next_frame;     /* to be returned */

    int end_packet;   /* the decoder is drained in place of being sent this one */
    bool ended_early; /* it was drained before the track's end, and can give no more */

    AVFrame *pending;   /* received from the decoder and not yet returned */
    int pending_number; /* its frame number, NO_FRAME or END_OF_STREAM */
    struct gop gop;
    AVBufferRef *hidden_stereo_tag; /* of a frame that was not presented, until the next that is */
};

/* Sets the options for both views of MV-HEVC. Returns false if memory runs out. */
static bool select_views(AVDictionary **options, const struct vg_track_plan *plan)
{
    return !plan->two_views || av_dict_set(options, "view_ids", "-1", 0) >= 0;
}

enum vg_status vg_track_open(const struct vg_location *location, const struct vg_track_plan *plan, int threads,
                             struct vg_track **track, struct vg_error *error)
{
    struct vg_track *self = malloc(sizeof *self);
    if (!self)
        return vg_fail_memory(error);

    *self = (struct vg_track){
        .index = &plan->index,
        .statuses = calloc((size_t)plan->index.packet_count, sizeof *self->statuses),
        .end_packet = plan->index.packet_count,
        .pending = av_frame_alloc(),
    };
    enum vg_status status = self->statuses && self->pending && select_views(&self->params.options, plan)
                                ? vg_packet_reader_open(&self->reader, location, plan, error)
                                : vg_fail_memory(error);
    if (status) {
        vg_track_close(self);
        return status;
    }

    /* EXR's threads share one frame, so their number needs no limit. */
    bool limit_threads = plan->kind != VG_TRACK_VIDEO && self->reader.codec->codec_id != AV_CODEC_ID_EXR;
    self->params = (struct vg_decoder_params){
        .stream = self->reader.codec,
        .name = location->name,
        .threads = limit_threads ? vg_min(threads, MAX_PICTURE_THREADS) : threads,
        .reorder_depth = plan->index.reorder_depth,
        .options = self->params.options,
        .hevc_canaries = self->reader.codec->codec_id == AV_CODEC_ID_HEVC,
    };
    *track = self;
    return VG_OK;
}

void vg_track_set_heartbeat(struct vg_track *track, struct vg_heartbeat heartbeat)
{
    track->reader.heartbeat = heartbeat;
}

enum vg_status vg_track_reduce(struct vg_track *track, int spare, int *halvings, struct vg_error *error)
{
    *halvings = 0;
    track->params.spare_halvings = spare;
    if (spare == 0 || !vg_decoder_halves(track->params.stream))
        return VG_OK;

    /* Every range asks the track's first packet, so that all decide alike. A crop counts full-size pixels. */
    if (!vg_is_cropped(track->reader.plan->crop)) {
        if (vg_packet_reader_read(&track->reader, 0, error))
            return error->status;
        const AVPacket *first = track->reader.packet;
        *halvings = vg_min(spare, vg_jpeg2000_wavelet_levels(first->data, (size_t)first->size));
    }

    track->params.spare_halvings = *halvings;
    return VG_OK;
}

static void check_canaries_before(struct vg_track *self, int packet)
{
    for (; self->next_canary < packet; self->next_canary++)
        vg_hevc_canary_check(&self->statuses[self->next_canary]);
}

/* Also resets the status of every packet that the decoder was sent. */
static void close_decoder(struct vg_track *self)
{
    avcodec_free_context(&self->decoder);
    av_buffer_unref(&self->hidden_stereo_tag);

    check_canaries_before(self, self->next_packet);
    for (int packet = self->first_packet; packet < self->next_packet; packet++)
        atomic_store(&self->statuses[packet].damaged, false);
}

void vg_track_close(struct vg_track *track)
{
    if (!track)
        return;

    close_decoder(track);
    vg_packet_reader_close(&track->reader);
    av_dict_free(&track->params.options);
    av_frame_free(&track->pending);
    free(track->statuses);
    free(track);
}

/* The packet at which decoding must start, to get that frame. */
static int key_packet(const struct vg_index *index, int frame)
{
    return index->order_unknown ? 0 : vg_max(index->packets[index->packet_of[frame]].key, 0);
}

/* Starts again at the GOP of `frame`. It opens a new decoder, since a flushed one keeps state that affects its output.
 */
static enum vg_status restart_decoder(struct vg_track *self, int frame, struct vg_error *error)
{
    close_decoder(self);
    av_frame_unref(self->pending);

    self->first_packet = self->next_canary = self->next_packet = key_packet(self->index, frame);
    self->received_count = 0;
    self->ended_early = false;
    self->next_frame = self->first_packet ? vg_index_gop_start(self->index, frame) : 0;
    self->pending_number = NO_FRAME;
    self->gop = (struct gop){ .key = INT_MIN, .first_damaged = NO_DAMAGE };
    return vg_decoder_open(&self->params, &self->decoder, error);
}

/* After the last packet, this drains the decoder. */
static enum vg_status send_next_packet(struct vg_track *self, struct vg_error *error)
{
    int number = self->next_packet;
    if (number >= self->end_packet) {
        self->ended_early = number < self->index->packet_count;
        avcodec_send_packet(self->decoder, NULL);
        return VG_OK;
    }

    enum vg_status status = vg_packet_reader_read(&self->reader, number, error);
    if (status)
        return status;

    /* Damage to a second field is recorded against the first, whose packet has the frame. */
    AVPacket *packet = self->reader.packet;
    int flags = self->index->packets[number].flags;
    atomic_bool *damaged = &self->statuses[flags & VG_PACKET_SECOND_FIELD ? vg_max(number - 1, 0) : number].damaged;
    if (flags & VG_PACKET_CORRUPT || vg_packet_has_zeroed_slice(self->reader.codec, packet) ||
        vg_packet_has_zeroed_samples(self->decoder, packet))
        atomic_store(damaged, true);

    packet->flags &= ~AV_PKT_FLAG_DISCARD; /* the index decides which frames are presented */
    packet->pts = self->next_packet++;
    packet->dts = AV_NOPTS_VALUE;

    /* Any other error shows as a frame that never comes out. With threads, it may belong to an earlier packet. */
    int result = packet->size > 0 ? vg_decoder_send(self->decoder, packet, damaged) : 0;
    av_packet_unref(packet);
    return result == AVERROR(ENOMEM) ? vg_fail_memory(error) : VG_OK;
}

/* An encoder may tag only its key frames as stereo, and a clip that was trimmed by an edit list hides its first. */
static enum vg_status pass_on_stereo_tag(struct vg_track *self, struct vg_error *error)
{
    const AVFrameSideData *own = av_frame_get_side_data(self->pending, AV_FRAME_DATA_STEREO3D);
    if (self->pending_number == NO_FRAME)
        return own && av_buffer_replace(&self->hidden_stereo_tag, own->buf) < 0 ? vg_fail_memory(error) : VG_OK;
    if (own || !self->hidden_stereo_tag)
        return VG_OK;

    if (!av_frame_new_side_data_from_buf(self->pending, AV_FRAME_DATA_STEREO3D, self->hidden_stereo_tag))
        return vg_fail_memory(error);
    self->hidden_stereo_tag = NULL;
    return VG_OK;
}

/* Numbers the frame just received, and completes the status of its packet. */
static enum vg_status handle_received_frame(struct vg_track *self, int packet, struct vg_error *error)
{
    self->pending_number = self->index->order_unknown ? self->received_count++ : self->index->packets[packet].frame;
    check_canaries_before(self, packet + 1);

    /* With inter prediction, whether decode_error_flags is set depends on the number of threads. */
    bool intra_only = self->decoder->codec_descriptor->props & AV_CODEC_PROP_INTRA_ONLY;
    if (self->pending->flags & AV_FRAME_FLAG_CORRUPT || (intra_only && self->pending->decode_error_flags))
        atomic_store(&self->statuses[packet].damaged, true);
    return pass_on_stereo_tag(self, error);
}

/* Decodes until the pending frame is `frame` or a later one, or until it is clear that `frame` will not come out. */
static enum vg_status decode_until(struct vg_track *self, int frame, struct vg_error *error)
{
    enum vg_status status = VG_OK;
    int last_packet = self->index->packet_of[frame] + MAX_DECODER_DELAY, failures = 0;

    while (!status && self->pending_number < frame && self->next_packet <= last_packet) {
        int result = avcodec_receive_frame(self->decoder, self->pending);
        int64_t packet = self->pending->pts;
        self->pending_number = NO_FRAME;

        if (result == AVERROR(ENOMEM))
            status = vg_fail_memory(error);
        else if (result == AVERROR(EAGAIN))
            status = send_next_packet(self, error);
        else if (result == AVERROR_EOF || (result < 0 && ++failures > MAX_DECODER_DELAY))
            self->pending_number = END_OF_STREAM;
        else if (result >= 0 && packet >= 0 && packet < self->next_packet)
            status = handle_received_frame(self, (int)packet, error);
    }
    return status;
}

/* Damage propagates to every later packet of the GOP. From a leading packet, which belongs to the previous GOP, it
 * reaches only the other leading packets. */
static bool is_reached_by_damage(struct vg_track *self, int packet)
{
    const struct vg_packet_entry *packets = self->index->packets;
    struct gop *gop = &self->gop;
    if (gop->key != packets[packet].key)
        *gop = (struct gop){ packets[packet].key, vg_max(packets[packet].key, 0), NO_DAMAGE };

    for (; gop->unchecked <= packet; gop->unchecked++)
        if (packets[gop->unchecked].key >= gop->key && atomic_load(&self->statuses[gop->unchecked].damaged))
            gop->first_damaged = vg_min(gop->first_damaged, gop->unchecked);
    return gop->first_damaged <= packet;
}

/* Applies what the container declares and the decoder does not know. A frame too small for the crop is left whole. */
static void apply_declarations(const struct vg_track_plan *plan, AVFrame *frame)
{
    if (plan->xyz && av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_RGB)
        frame->color_trc = AVCOL_TRC_SMPTE428;

    if (!vg_is_cropped(plan->crop))
        return;
    frame->crop_left = (size_t)plan->crop.left;
    frame->crop_top = (size_t)plan->crop.top;
    frame->crop_right = (size_t)plan->crop.right;
    frame->crop_bottom = (size_t)plan->crop.bottom;
    av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
}

/* Replaces `frame` with the next one in presentation order. */
static enum vg_status read_next_frame(struct vg_track *self, struct vg_track_frame *frame, struct vg_error *error)
{
    int number = self->next_frame++, view_count = self->reader.plan->two_views ? 2 : 1;
    vg_track_frame_free(frame);
    frame->packet = self->index->packet_of[number];

    for (int view = 0; view < view_count; view++) {
        enum vg_status status = decode_until(self, number, error);
        if (status)
            return status;
        if (self->pending_number != number)
            break;

        if (!(frame->views[view] = av_frame_alloc()))
            return vg_fail_memory(error);
        frame->packet = (int)self->pending->pts;
        av_frame_move_ref(frame->views[view], self->pending);
        apply_declarations(self->reader.plan, frame->views[view]);
        self->pending_number = NO_FRAME;
    }

    bool missing = !frame->views[view_count - 1];
    frame->damaged = is_reached_by_damage(self, frame->packet) || missing;
    if (missing)
        self->gop.first_damaged = vg_min(self->gop.first_damaged, frame->packet);
    return VG_OK;
}

static enum vg_status read_through(struct vg_track *self, int number, struct vg_track_frame *frame,
                                   struct vg_error *error)
{
    enum vg_status status = VG_OK;
    while (!status && self->next_frame <= number) {
        if (self->next_frame < number)
            vg_heartbeat_send(self->reader.heartbeat);
        status = read_next_frame(self, frame, error);
    }
    return status;
}

static enum vg_status seek(struct vg_track *self, int number, struct vg_error *error)
{
    enum vg_status status = restart_decoder(self, number, error);
    int first = self->next_frame;
    if (status || first == 0 || (status = decode_until(self, first, error)))
        return status;

    if (self->pending_number == first && self->pending->pict_type != AV_PICTURE_TYPE_P &&
        self->pending->pict_type != AV_PICTURE_TYPE_B)
        return VG_OK;

    /* With gradual intra refresh, a key frame is only a recovery point, where the picture begins to be rebuilt. */
    for (int cycle = 0; cycle < INTRA_REFRESH_CYCLES && first > 0; cycle++)
        first = vg_index_gop_start(self->index, first - 1);
    return restart_decoder(self, first, error);
}

static enum vg_status read_heic(struct vg_track *self, int number, struct vg_track_frame *frame, struct vg_error *error)
{
    bool failed = vg_packet_reader_read(&self->reader, number, error) ||
                  vg_heic_decode(self->reader.packet, self->params.name, &frame->views[0], error);

    frame->packet = number;
    frame->damaged = !frame->views[0];
    return failed ? error->status : VG_OK;
}

enum vg_status vg_track_read(struct vg_track *track, int number, struct vg_track_frame *frame, struct vg_error *error)
{
    *frame = (struct vg_track_frame){ 0 };
    if (vg_packet_reader_is_heic(&track->reader))
        return read_heic(track, number, frame, error);

    int key = key_packet(track->index, number);

    /* Damage can silently corrupt a decoder's state beyond the next key frame, so the next GOP gets a new decoder. */
    bool after_damage = track->gop.first_damaged != NO_DAMAGE && key > track->gop.key && !track->index->order_unknown;
    bool must_seek = !track->decoder || track->ended_early || after_damage || number < track->next_frame ||
                     key > track->next_packet + MAX_PACKETS_TO_SKIP;

    enum vg_status status = must_seek ? seek(track, number, error) : VG_OK;
    if (status || (status = read_through(track, number, frame, error)))
        return status;

    /* A decoder that starts in an open GOP may drop frames that it outputs when it starts one GOP earlier. */
    if (!frame->damaged || track->first_packet != key || key == 0)
        return VG_OK;

    int previous_gop_end = vg_index_gop_start(track->index, number) - 1;
    if (previous_gop_end < 0 || (status = restart_decoder(track, previous_gop_end, error)))
        return status;
    return read_through(track, number, frame, error);
}

enum vg_status vg_track_read_alone(struct vg_track *track, int number, struct vg_track_frame *frame,
                                   struct vg_error *error)
{
    /* These two hold back the most frames. FFmpeg's MPEG-2 decoder drops the timecode of a frame that is drained. */
    enum AVCodecID codec = track->params.stream->codec_id;
    bool gains = codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC;

    /* Any other frame may be presented after one whose packet comes later, which would then count as lost. */
    const struct vg_index *index = track->index;
    int packet = index->packet_of[number];
    if (gains && !index->order_unknown && index->packets[packet].key == packet &&
        vg_index_gop_start(index, number) == number) {
        bool has_second_field =
            packet + 1 < index->packet_count && index->packets[packet + 1].flags & VG_PACKET_SECOND_FIELD;
        track->end_packet = packet + 1 + has_second_field;
    }

    enum vg_status status = vg_track_read(track, number, frame, error);
    track->end_packet = index->packet_count;
    return status;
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
