#include "core/media/encode/sound.h"

#include "core/media/demux/container.h"
#include "core/media/encode/failure.h"
#include "core/media/encode/sound_encoder.h"
#include "core/util/list.h"

#include <libavutil/avstring.h>
#include <math.h>

static const struct {
    double preroll_s, max_skew_s, max_jump_s;
} tuning = {
    .preroll_s = 1,  /* decoded before a cut, since a packet's sound depends on the packets before it */
    .max_skew_s = 2, /* how far apart in time a file keeps neighbouring packets of two tracks */
    .max_jump_s = 1, /* a broadcast's clock that jumps further has been spliced */
};

struct track {
    int source_index;
    AVStream *stream;
    struct vg_sound_encoder *encoder; /* NULL if it is copied */

    /* In the source's time base */
    int64_t origin; /* the timestamp of the picture's first frame */
    int64_t next;   /* when the last packet ended, after `origin`; AV_NOPTS_VALUE before the first */

    int64_t last_dts, rounding; /* of the copy; the second is av_rescale_delta's state */
};

struct vg_sound {
    const struct vg_writer_params *params;
    AVFormatContext *muxer;
    struct vg_container container;
    VG_LIST(struct track) tracks;

    AVPacket *packet;      /* read, and not yet due */
    struct track *pending; /* its track; NULL if there is none */
    bool ended;
};

static const AVStream *source_stream(const struct vg_sound *self, const struct track *track)
{
    return self->container.format->streams[track->source_index];
}

static bool can_copy(const struct vg_writer_params *params, const AVCodecParameters *codec)
{
    return !params->sound.cut_at_start && av_match_name(avcodec_get_name(codec->codec_id), params->type->sound_codecs);
}

static enum vg_status open_track(struct vg_sound *self, struct track *track, struct vg_error *error)
{
    static const char *const labels[] = { "language", "title" };
    const struct vg_writer_params *params = self->params;
    const AVStream *source = source_stream(self, track);

    track->origin = llrint(params->sound.start_s / av_q2d(source->time_base));
    track->stream = avformat_new_stream(self->muxer, NULL);
    if (!track->stream)
        return vg_fail_memory(error);

    track->stream->disposition = source->disposition;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(labels); i++) {
        const AVDictionaryEntry *label = av_dict_get(source->metadata, labels[i], NULL, 0);
        if (label && av_dict_set(&track->stream->metadata, labels[i], label->value, 0) < 0)
            return vg_fail_memory(error);
    }

    if (!can_copy(params, source->codecpar))
        return vg_sound_encoder_open(params, source, self->muxer, track->stream, &track->encoder, error);

    if (avcodec_parameters_copy(track->stream->codecpar, source->codecpar) < 0)
        return vg_fail_memory(error);
    track->stream->codecpar->codec_tag = 0;
    track->stream->time_base = (AVRational){ 1, source->codecpar->sample_rate };
    return VG_OK;
}

static enum vg_status open_tracks(struct vg_sound *self, struct vg_error *error)
{
    AVFormatContext *format = self->container.format;

    for (unsigned i = 0; i < format->nb_streams; i++) {
        const AVCodecParameters *codec = format->streams[i]->codecpar;

        /* A broadcast may announce a track that it never carries. */
        bool is_sound =
            codec->codec_type == AVMEDIA_TYPE_AUDIO && codec->sample_rate > 0 && codec->ch_layout.nb_channels > 0;
        format->streams[i]->discard = is_sound ? AVDISCARD_DEFAULT : AVDISCARD_ALL;

        struct track track = { (int)i, .next = AV_NOPTS_VALUE, .last_dts = INT64_MIN, .rounding = AV_NOPTS_VALUE };
        if (is_sound && !vg_list_add(&self->tracks, track))
            return vg_fail_memory(error);
    }

    for (int i = 0; i < self->tracks.count; i++)
        if (open_track(self, &self->tracks.items[i], error))
            return error->status;
    return VG_OK;
}

enum vg_status vg_sound_open(const struct vg_writer_params *params, AVFormatContext *muxer, struct vg_sound **sound,
                             struct vg_error *error)
{
    struct vg_sound *self = *sound = malloc(sizeof *self);
    if (!self)
        return vg_fail_memory(error);

    *self = (struct vg_sound){ .params = params, .muxer = muxer, .packet = av_packet_alloc() };
    if (!self->packet)
        return vg_fail_memory(error);

    if (params->sound.location.path &&
        (vg_container_open(&self->container, &params->sound.location, error) || open_tracks(self, error)))
        return error->status;

    self->ended = self->tracks.count == 0;
    return VG_OK;
}

void vg_sound_close(struct vg_sound *sound)
{
    if (!sound)
        return;

    for (int i = 0; i < sound->tracks.count; i++)
        vg_sound_encoder_close(sound->tracks.items[i].encoder);
    free(sound->tracks.items);

    av_packet_free(&sound->packet);
    vg_container_close(&sound->container);
    free(sound);
}

/* Makes the packet's times count from the picture's first frame. As for the picture, a splice leaves no gap. */
static void retime(const struct vg_sound *self, struct track *track, AVPacket *packet)
{
    bool has_started = track->next != AV_NOPTS_VALUE;
    int64_t time = has_started ? track->next : 0, timestamp = vg_packet_timestamp(packet);

    if (timestamp != AV_NOPTS_VALUE) {
        int64_t jump = timestamp - track->origin - time;
        bool is_splice = has_started && self->container.format->iformat->flags & AVFMT_TS_DISCONT &&
                         fabs((double)jump * av_q2d(source_stream(self, track)->time_base)) > tuning.max_jump_s;
        if (is_splice)
            track->origin += jump;
        else
            time += jump;
    }

    packet->pts = packet->dts = time;
    track->next = time + packet->duration;
}

/* Sets `pending` or `ended`. */
static enum vg_status read_packet(struct vg_sound *self, struct vg_error *error)
{
    const struct vg_container *container = &self->container;

    while (!self->pending) {
        av_packet_unref(self->packet);
        int result = av_read_frame(container->format, self->packet);

        self->ended = !container->read_errno && result < 0 && (result == AVERROR_EOF || avio_feof(container->io));
        if (self->ended)
            return VG_OK;
        if (result < 0 && result != AVERROR(EAGAIN))
            return vg_fail(error, VG_UNREADABLE, "cannot read the sound of %s (%s)", container->location.name,
                           av_err2str(result));

        for (int i = 0; result >= 0 && i < self->tracks.count; i++)
            if (self->tracks.items[i].source_index == self->packet->stream_index)
                self->pending = &self->tracks.items[i];
    }

    retime(self, self->pending, self->packet);
    return VG_OK;
}

static int copy_packet(const struct vg_sound *self, struct track *track, AVPacket *packet)
{
    AVRational from = source_stream(self, track)->time_base, to = track->stream->time_base;
    AVCodecParameters *codec = track->stream->codecpar;

    /* Matroska rounds times to milliseconds. Counting samples restores them. */
    int samples = av_get_audio_frame_duration2(codec, packet->size);
    AVRational sample = { 1, codec->sample_rate };
    if (samples <= 0)
        samples = (int)av_clip64(av_rescale_q(packet->duration, from, sample), 0, INT32_MAX);
    packet->pts = packet->dts = av_rescale_delta(from, packet->dts, sample, samples, &track->rounding, to);
    packet->duration = av_rescale_q(packet->duration, from, to);

    /* Muxers refuse a packet that does not follow the one before. */
    if (packet->dts <= track->last_dts)
        packet->pts = packet->dts = track->last_dts + 1;
    track->last_dts = packet->dts;

    packet->stream_index = track->stream->index;
    packet->pos = -1;
    return av_interleaved_write_frame(self->muxer, packet);
}

static int write_packet(const struct vg_sound *self, struct track *track, double time_s)
{
    const struct vg_excerpt *source = &self->params->sound;
    if (source->cut_at_end && time_s >= source->duration_s)
        return 0;

    if (!track->encoder)
        return copy_packet(self, track, self->packet);

    bool is_needed = (double)track->next * av_q2d(source_stream(self, track)->time_base) >= -tuning.preroll_s;
    return is_needed ? vg_sound_encoder_send(track->encoder, self->packet) : 0;
}

static enum vg_status write_packets(struct vg_sound *self, double until_s, struct vg_error *error)
{
    while (!self->ended) {
        if (!self->pending && read_packet(self, error))
            return error->status;
        if (!self->pending)
            break;

        double time_s = (double)self->packet->pts * av_q2d(source_stream(self, self->pending)->time_base);
        if (time_s > until_s)
            break;

        vg_heartbeat_send(self->params->heartbeat);
        int result = write_packet(self, self->pending, time_s);
        self->pending = NULL;
        if (result < 0)
            return vg_fail_write(error, result, self->params->name);
    }
    return VG_OK;
}

enum vg_status vg_sound_write_until(struct vg_sound *sound, double time_s, struct vg_error *error)
{
    if (write_packets(sound, time_s, error))
        return error->status;

    /* A track that starts late or ends early would make the muxer hold the picture back, in memory. */
    int result = 0;
    for (int i = 0; i < sound->tracks.count && result >= 0; i++)
        if (sound->tracks.items[i].encoder)
            result = vg_sound_encoder_pad(sound->tracks.items[i].encoder, time_s - tuning.max_skew_s);
    return result < 0 ? vg_fail_write(error, result, sound->params->name) : VG_OK;
}

enum vg_status vg_sound_finish(struct vg_sound *sound, struct vg_error *error)
{
    const struct vg_excerpt *source = &sound->params->sound;
    if (write_packets(sound, source->cut_at_end ? source->duration_s + tuning.max_skew_s : INFINITY, error))
        return error->status;

    int result = 0;
    for (int i = 0; i < sound->tracks.count && result >= 0; i++)
        if (sound->tracks.items[i].encoder)
            result = vg_sound_encoder_finish(sound->tracks.items[i].encoder);
    return result < 0 ? vg_fail_write(error, result, sound->params->name) : VG_OK;
}
