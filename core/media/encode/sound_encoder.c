#include "core/media/encode/sound_encoder.h"

#include "core/media/encode/encoder.h"
#include "core/media/io/warnings.h"

#include <libavutil/audio_fifo.h>
#include <libavutil/avstring.h>
#include <libswresample/swresample.h>
#include <math.h>

enum {
    PCM_FRAME_SAMPLES = 1024,
    AAC_BITS_PER_CHANNEL = 160000, /* a second */
};

/* A smaller gap or overlap between two packets is only the rounding of their times. */
static const double MAX_JITTER_S = 0.02;

struct vg_sound_encoder {
    AVFormatContext *muxer;
    AVStream *stream;
    AVCodecContext *decoder, *encoder;

    SwrContext *resampler;
    int input_format, input_rate, input_channels; /* that it was made for */

    AVAudioFifo *queue;
    int64_t queued, encoded, length; /* in samples of the result */
    bool has_started;                /* some of the source has been queued */
};

static int open_decoder(struct vg_sound_encoder *self, const AVStream *source)
{
    const AVCodec *codec = avcodec_find_decoder(source->codecpar->codec_id);
    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;

    self->decoder = avcodec_alloc_context3(codec);
    if (!self->decoder || avcodec_parameters_to_context(self->decoder, source->codecpar) < 0)
        return AVERROR(ENOMEM);

    self->decoder->pkt_timebase = source->time_base;
    return avcodec_open2(self->decoder, NULL, NULL);
}

static int open_encoder(struct vg_sound_encoder *self, const struct vg_file_type *type, const AVCodecParameters *source)
{
    bool has_16_bits = source->codec_id == AV_CODEC_ID_PCM_S16LE || source->codec_id == AV_CODEC_ID_PCM_S16BE;
    enum AVCodecID codec =
        has_16_bits && type->sound_codec != AV_CODEC_ID_AAC ? AV_CODEC_ID_PCM_S16LE : type->sound_codec;

    AVCodecContext *encoder = self->encoder = avcodec_alloc_context3(avcodec_find_encoder(codec));
    if (!encoder || av_channel_layout_copy(&encoder->ch_layout, &source->ch_layout) < 0)
        return AVERROR(ENOMEM);

    encoder->sample_fmt = has_16_bits ? AV_SAMPLE_FMT_S16 : AV_SAMPLE_FMT_S32;
    if (codec == AV_CODEC_ID_AAC) {
        encoder->sample_fmt = AV_SAMPLE_FMT_FLTP;
        encoder->bit_rate = (int64_t)AAC_BITS_PER_CHANNEL * source->ch_layout.nb_channels;
        if (encoder->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av_channel_layout_default(&encoder->ch_layout, source->ch_layout.nb_channels);
    }

    encoder->sample_rate = type->sound_rate ? type->sound_rate : source->sample_rate;
    encoder->time_base = self->stream->time_base = (AVRational){ 1, encoder->sample_rate };
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

    int result = avcodec_open2(encoder, NULL, NULL);
    if (result < 0)
        return result;

    self->queue = av_audio_fifo_alloc(encoder->sample_fmt, encoder->ch_layout.nb_channels, PCM_FRAME_SAMPLES);
    return self->queue ? avcodec_parameters_from_context(self->stream->codecpar, encoder) : AVERROR(ENOMEM);
}

/* PCM that stays PCM at its own rate, and loses no bits, is the same sound. */
static enum vg_status note_change(const struct vg_writer_params *params, const AVCodecParameters *source,
                                  const AVCodecContext *encoder, struct vg_error *error)
{
    const char *from = avcodec_get_name(source->codec_id), *to = avcodec_get_name(encoder->codec_id);
    bool stays_pcm = av_strstart(from, "pcm_s", NULL) && av_strstart(to, "pcm_s", NULL);
    bool loses_bits = av_get_bits_per_sample(encoder->codec_id) < av_get_bits_per_sample(source->codec_id);
    if (stays_pcm && !loses_bits && source->sample_rate == encoder->sample_rate)
        return VG_OK;

    return vg_warn(params->notes, error, "sound-converted", "the sound is converted from %s at %d Hz to %s at %d Hz",
                   from, source->sample_rate, to, encoder->sample_rate);
}

enum vg_status vg_sound_encoder_open(const struct vg_writer_params *params, const AVStream *source,
                                     AVFormatContext *muxer, AVStream *stream, struct vg_sound_encoder **encoder,
                                     struct vg_error *error)
{
    struct vg_sound_encoder *self = *encoder = malloc(sizeof *self);
    if (!self)
        return vg_fail_memory(error);
    *self = (struct vg_sound_encoder){ .muxer = muxer, .stream = stream };

    int result = open_decoder(self, source);
    if (result >= 0)
        result = open_encoder(self, params->type, source->codecpar);

    if (result == AVERROR(ENOMEM))
        return vg_fail_memory(error);
    if (result < 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "the sound of %s (%s, %d channels) cannot be written to %s (%s); choose another container",
                       params->sound.location.name, avcodec_get_name(source->codecpar->codec_id),
                       source->codecpar->ch_layout.nb_channels, params->type->title, av_err2str(result));

    self->length = (int64_t)ceil(params->sound.duration_s * self->encoder->sample_rate - 0.01);
    return note_change(params, source->codecpar, self->encoder, error);
}

void vg_sound_encoder_close(struct vg_sound_encoder *encoder)
{
    if (!encoder)
        return;

    avcodec_free_context(&encoder->decoder);
    avcodec_free_context(&encoder->encoder);
    swr_free(&encoder->resampler);
    if (encoder->queue)
        av_audio_fifo_free(encoder->queue);
    free(encoder);
}

/* Undefined samples in the encoder's format, or NULL if memory runs out. */
static AVFrame *new_samples(const struct vg_sound_encoder *self, int count)
{
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return NULL;

    frame->format = self->encoder->sample_fmt;
    frame->sample_rate = self->encoder->sample_rate;
    frame->nb_samples = count;
    if (av_channel_layout_copy(&frame->ch_layout, &self->encoder->ch_layout) < 0 || av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    return frame;
}

static int write_packet(void *context, AVPacket *packet)
{
    struct vg_sound_encoder *self = context;

    packet->stream_index = self->stream->index;
    av_packet_rescale_ts(packet, self->encoder->time_base, self->stream->time_base);
    return av_interleaved_write_frame(self->muxer, packet);
}

/* Queues as many of the samples as the length allows, and encodes the whole frames that this makes. */
static int add_samples(struct vg_sound_encoder *self, const AVFrame *samples, int count)
{
    count = (int)FFMIN(count, self->length - self->queued);
    int result = av_audio_fifo_write(self->queue, (void **)samples->extended_data, count);
    self->queued += count;

    int frame_size = self->encoder->frame_size ? self->encoder->frame_size : PCM_FRAME_SAMPLES;
    while (result >= 0 && self->encoded < self->length) {
        int size = (int)FFMIN(frame_size, self->length - self->encoded);
        if (av_audio_fifo_size(self->queue) < size)
            break;

        AVFrame *frame = new_samples(self, size);
        if (!frame)
            return AVERROR(ENOMEM);

        av_audio_fifo_read(self->queue, (void **)frame->extended_data, size);
        frame->pts = self->encoded;
        self->encoded += size;
        result = vg_encode(self->encoder, frame, write_packet, self);
        av_frame_free(&frame);
    }
    return result;
}

static int add_silence_until(struct vg_sound_encoder *self, int64_t end)
{
    end = FFMIN(end, self->length);
    if (self->queued >= end)
        return 0;

    AVFrame *silence = new_samples(self, PCM_FRAME_SAMPLES);
    if (!silence)
        return AVERROR(ENOMEM);

    int result = av_samples_set_silence(silence->extended_data, 0, PCM_FRAME_SAMPLES, silence->ch_layout.nb_channels,
                                        silence->format);
    while (result >= 0 && self->queued < end)
        result = add_samples(self, silence, (int)FFMIN(PCM_FRAME_SAMPLES, end - self->queued));

    av_frame_free(&silence);
    return result;
}

/* A broadcast may change its channels between programmes. */
static int prepare_resampler(struct vg_sound_encoder *self, AVFrame *frame)
{
    if (self->resampler && frame->format == self->input_format && frame->sample_rate == self->input_rate &&
        frame->ch_layout.nb_channels == self->input_channels)
        return 0;

    self->input_format = frame->format;
    self->input_rate = frame->sample_rate;
    self->input_channels = frame->ch_layout.nb_channels;

    /* As many channels are the same channels, whatever they are called, so they are not mixed. */
    AVCodecContext *encoder = self->encoder;
    AVChannelLayout *layout =
        self->input_channels == encoder->ch_layout.nb_channels ? &encoder->ch_layout : &frame->ch_layout;

    swr_free(&self->resampler);
    int result = swr_alloc_set_opts2(&self->resampler, &encoder->ch_layout, encoder->sample_fmt, encoder->sample_rate,
                                     layout, frame->format, frame->sample_rate, 0, NULL);
    return result < 0 ? result : swr_init(self->resampler);
}

/* With no frame, it takes what the resampler still holds. */
static int resample(struct vg_sound_encoder *self, const AVFrame *frame)
{
    int count = frame ? frame->nb_samples : 0;
    AVFrame *samples = new_samples(self, FFMAX(swr_get_out_samples(self->resampler, count), 1));
    if (!samples)
        return AVERROR(ENOMEM);

    int result = swr_convert(self->resampler, samples->extended_data, samples->nb_samples,
                             frame ? (const uint8_t **)frame->extended_data : NULL, count);
    if (result > 0) {
        self->has_started = true;
        result = add_samples(self, samples, result);
    }

    av_frame_free(&samples);
    return result;
}

/* Places a decoded frame by its time. */
static int add_frame(struct vg_sound_encoder *self, AVFrame *frame)
{
    int rate = self->encoder->sample_rate;
    int result = prepare_resampler(self, frame);
    if (result < 0 || frame->pts == AV_NOPTS_VALUE)
        return result < 0 ? result : resample(self, frame);

    int64_t start = av_rescale_q(frame->pts, self->decoder->pkt_timebase, self->encoder->time_base);
    int64_t overlap = self->queued - start;
    if (self->has_started && fabs((double)overlap) < MAX_JITTER_S * rate)
        return resample(self, frame);
    if (overlap >= av_rescale(frame->nb_samples, rate, frame->sample_rate))
        return 0;

    result = overlap > 0 ? swr_drop_output(self->resampler, (int)overlap) : add_silence_until(self, start);
    return result < 0 ? result : resample(self, frame);
}

/* A packet that cannot be decoded, as where a broadcast was entered, leaves silence. NULL drains the decoder. */
int vg_sound_encoder_send(struct vg_sound_encoder *encoder, const AVPacket *packet)
{
    AVFrame *frame = av_frame_alloc();
    int result = frame && avcodec_send_packet(encoder->decoder, packet) != AVERROR(ENOMEM) ? 0 : AVERROR(ENOMEM);

    while (result >= 0 && avcodec_receive_frame(encoder->decoder, frame) >= 0)
        result = add_frame(encoder, frame);

    av_frame_free(&frame);
    return result;
}

int vg_sound_encoder_pad(struct vg_sound_encoder *encoder, double until_s)
{
    return add_silence_until(encoder, llrint(until_s * encoder->encoder->sample_rate));
}

int vg_sound_encoder_finish(struct vg_sound_encoder *encoder)
{
    int result = vg_sound_encoder_send(encoder, NULL);
    if (result >= 0 && encoder->resampler)
        result = resample(encoder, NULL);
    if (result >= 0)
        result = add_silence_until(encoder, encoder->length);
    return result < 0 ? result : vg_encode(encoder->encoder, NULL, write_packet, encoder);
}
