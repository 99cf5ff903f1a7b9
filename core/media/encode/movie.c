/* The writer of movies: one video track, or one for each eye, with the source's sound. */
#include "core/media/encode/encoder.h"
#include "core/media/encode/failure.h"
#include "core/media/encode/movie_tags.h"
#include "core/media/encode/sound.h"
#include "core/media/still/orientation.h"
#include "core/util/arithmetic.h"

#include <limits.h>
#include <string.h>

/* The muxer holds packets back for this long while it waits for another track's, as when the sound has ended. */
enum { MAX_INTERLEAVE_US = 1000000 };

struct track {
    struct movie *movie;
    AVCodecContext *encoder;
    AVStream *stream;
};

struct movie {
    struct vg_writer writer;
    struct vg_writer_params params;
    AVFormatContext *muxer;
    struct track tracks[2];
    struct vg_sound *sound;

    double written_s; /* the time of the latest video packet */
};

static int add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data, size_t size)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    AVCodecParameters *codec = stream->codecpar;
    AVPacketSideData *added =
        av_packet_side_data_new(&codec->coded_side_data, &codec->nb_coded_side_data, type, size, 0);
    uint8_t *copy = added ? added->data : NULL;
#else
    uint8_t *copy = av_stream_new_side_data(stream, type, size);
#endif

    if (!copy)
        return AVERROR(ENOMEM);
    memcpy(copy, data, size);
    return 0;
}

/* A display matrix sends a stored (x, y) to (m0 x + m3 y, m1 x + m4 y). m8 has 30 fractional bits, and those have 16.
 */
static int add_orientation(AVStream *stream, int orientation)
{
    bool transposed = orientation & VG_TRANSPOSE;
    int32_t matrix[9] = { [8] = 1 << 30 };

    matrix[transposed ? 3 : 0] = (orientation & VG_MIRROR_X ? -1 : 1) * (1 << 16);
    matrix[transposed ? 1 : 4] = (orientation & VG_MIRROR_Y ? -1 : 1) * (1 << 16);
    return add_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, matrix, sizeof matrix);
}

static int add_tags(AVStream *stream, const struct vg_video_format *video)
{
    int result = video->orientation ? add_orientation(stream, video->orientation) : 0;

    /* Containers have no tag for frames that alternate: Matroska's nearest means two views in one block. */
    if (result >= 0 && video->stereo.type != AV_STEREO3D_2D && video->stereo.type != AV_STEREO3D_FRAMESEQUENCE)
        result = add_side_data(stream, AV_PKT_DATA_STEREO3D, &video->stereo, sizeof video->stereo);

    if (result >= 0 && (video->mastering.has_primaries || video->mastering.has_luminance))
        result =
            add_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, &video->mastering, sizeof video->mastering);
    if (result >= 0 && video->light_level.MaxCLL)
        result = add_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, &video->light_level, sizeof video->light_level);
    return result;
}

static int add_stream(struct movie *self, int number)
{
    static const char *const titles[] = { "Left eye", "Right eye" };
    const struct vg_writer_params *params = &self->params;
    struct track *track = &self->tracks[number];

    AVStream *stream = track->stream = avformat_new_stream(self->muxer, NULL);
    if (!stream || avcodec_parameters_from_context(stream->codecpar, track->encoder) < 0)
        return AVERROR(ENOMEM);

    stream->time_base = params->video->time_base;
    stream->avg_frame_rate = params->video->rate;
    stream->sample_aspect_ratio = params->video->sample_aspect;

    /* Apple's players refuse the other tag, hev1. Only QuickTime and MP4 have tags for orientation, or for this. */
    if (params->encoding->codec->id == AV_CODEC_ID_HEVC && params->type->tags_orientation)
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');

    if (av_dict_set(&stream->metadata, "title", params->track_count == 2 ? titles[number] : NULL, 0) < 0)
        return AVERROR(ENOMEM);
    return add_tags(stream, params->video);
}

static enum vg_status add_video(struct movie *self, struct vg_error *error)
{
    const struct vg_writer_params *params = &self->params;
    int result = avformat_alloc_output_context2(&self->muxer, NULL, params->type->muxer, NULL);
    if (result < 0)
        return vg_fail_write(error, result, params->name);

    /* Without that, MP4 gets no stereo box. FLAC and Opus in MP4 are standard, but not to FFmpeg 5. */
    self->muxer->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    self->muxer->max_interleave_delta = MAX_INTERLEAVE_US;

    for (int i = 0; i < params->track_count && result >= 0; i++) {
        self->tracks[i].movie = self;
        if (vg_video_encoder_open(params, NULL, &self->tracks[i].encoder, error))
            return error->status;
        result = add_stream(self, i);
    }
    return result < 0 ? vg_fail_memory(error) : vg_movie_tags_add(self->muxer, params, error);
}

static enum vg_status write_header(struct movie *self, struct vg_error *error)
{
    const struct vg_writer_params *params = &self->params;

    /* The prefix keeps a path with a colon from naming another protocol. */
    char url[PATH_MAX + sizeof "file:"];
    snprintf(url, sizeof url, "file:%s", params->path);
    int result = avio_open(&self->muxer->pb, url, AVIO_FLAG_WRITE);
    if (result < 0)
        return vg_fail_write(error, result, params->name);

    result = avformat_write_header(self->muxer, NULL);
    if (result >= 0)
        return VG_OK;
    if (result == AVERROR(ENOMEM) || self->muxer->pb->error)
        return vg_fail_write(error, result, params->name);

    return vg_fail(error, VG_UNSUPPORTED,
                   "%s files cannot hold this clip's %.5g frames a second, or its sound (%s); choose another container",
                   params->type->title, av_q2d(params->video->rate), av_err2str(result));
}

static int write_packet(void *context, AVPacket *packet)
{
    struct track *track = context;
    AVRational time_base = track->encoder->time_base;
    track->movie->written_s = (double)packet->dts * av_q2d(time_base);
    vg_heartbeat_send(track->movie->params.heartbeat);

    /* A muxer goes by the next packet's time, so this counts only for the last. */
    packet->duration = av_rescale_q(1, av_inv_q(track->encoder->framerate), time_base);
    packet->stream_index = track->stream->index;
    av_packet_rescale_ts(packet, time_base, track->stream->time_base);
    return av_interleaved_write_frame(track->movie->muxer, packet);
}

/* With a NULL frame it drains the encoder. */
static enum vg_status encode(struct movie *self, int track, const AVFrame *frame, struct vg_error *error)
{
    int result = vg_encode(self->tracks[track].encoder, frame, write_packet, &self->tracks[track]);
    if (result < 0)
        return vg_fail_write(error, result, self->params.name);
    return vg_sound_write_until(self->sound, self->written_s, error);
}

static enum vg_status write_frame(struct vg_writer *writer, int track, AVFrame *frame, struct vg_error *error)
{
    struct movie *self = (struct movie *)writer;

    vg_frame_prepare_for_encoder(frame, self->tracks[track].encoder);
    return encode(self, track, frame, error);
}

static enum vg_status finish(struct vg_writer *writer, struct vg_error *error)
{
    struct movie *self = (struct movie *)writer;
    for (int i = 0; i < self->params.track_count; i++)
        if (encode(self, i, NULL, error))
            return error->status;
    if (vg_sound_finish(self->sound, error))
        return error->status;

    int result = av_write_trailer(self->muxer);
    if (result >= 0)
        result = avio_closep(&self->muxer->pb);
    return result < 0 ? vg_fail_write(error, result, self->params.name) : vg_movie_tags_check(&self->params, error);
}

static void close_movie(struct vg_writer *writer)
{
    struct movie *self = (struct movie *)writer;

    vg_sound_close(self->sound);
    for (size_t i = 0; i < VG_COUNT(self->tracks); i++)
        avcodec_free_context(&self->tracks[i].encoder);

    if (self->muxer)
        avio_closep(&self->muxer->pb);
    avformat_free_context(self->muxer);
    free(self);
}

enum vg_status vg_movie_writer_open(const struct vg_writer_params *params, struct vg_writer **writer,
                                    struct vg_error *error)
{
    struct movie *self = malloc(sizeof *self);
    if (!self)
        return vg_fail_memory(error);

    *self = (struct movie){ .writer = { write_frame, finish, close_movie }, .params = *params };
    *writer = &self->writer;

    if (add_video(self, error) || vg_sound_open(&self->params, self->muxer, &self->sound, error))
        return error->status;
    return write_header(self, error);
}
