/* Most decoders hide damage: they patch the picture and return success, and with frame threads even the frame's error
 * flags get lost. What they always do is log it, on a copy of the context that carries the `opaque` which was set when
 * the packet was sent. So the log tells the damaged packet exactly, at any number of threads. */
#include "core/media/decode/decoder.h"

#include "core/media/io/limits.h"
#include "core/util/arithmetic.h"

#include <libavformat/avformat.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

static bool tells_of_damage(int level, const char *format)
{
    /* Errors about metadata, and about references that a stream entered part-way never had and does not need. */
    static const char *const harmless[] = {
        "SEI", "VUI", "APP", "EXIF", "mmco", "number of reference frames", "co located POCs"
    };
    if (strstr(format, "concealing") || strstr(format, "EOI missing"))
        return true;
    for (size_t i = 0; i < VG_COUNT(harmless); i++)
        if (strstr(format, harmless[i]))
            return false;
    return level <= AV_LOG_ERROR;
}

/* A library with threads of its own, such as dav1d, logs at any time. It withholds damaged frames instead. */
static bool logs_in_step(const AVCodecContext *decoder)
{
    return decoder->codec && !decoder->codec->wrapper_name;
}

static void hear(void *source, int level, const char *format, va_list values)
{
    (void)values;
    if (level > AV_LOG_INFO || !source)
        return;
    const AVClass *kind = *(const AVClass **)source;
    atomic_bool *flag = NULL;
    if (kind == avcodec_get_class() && logs_in_step(source))
        flag = ((const AVCodecContext *)source)->opaque;
    if (kind == avformat_get_class())
        flag = ((const AVFormatContext *)source)->opaque;
    if (flag && tells_of_damage(level, format))
        atomic_store(flag, true);
}

static void take_log(void)
{
    av_log_set_callback(hear);
}

void vg_ffmpeg_quiet(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_log);
}

enum vg_status vg_frame_size_check(const char *name, int width, int height, struct vg_error *error)
{
    if (width <= VG_MAX_FRAME_SIDE && height <= VG_MAX_FRAME_SIDE && (int64_t)width * height <= VG_MAX_FRAME_PIXELS)
        return VG_OK;
    return vg_fail(error, VG_TOO_LARGE, "%s is %dx%d, and the limit is %d a side and %d megapixels; scale it down",
                   name, width, height, VG_MAX_FRAME_SIDE, VG_MAX_FRAME_PIXELS / 1000000);
}

static int configure(AVCodecContext *decoder, const struct vg_decoder_params *params)
{
    int result = avcodec_parameters_to_context(decoder, params->stream);
    if (result < 0)
        return result;
    decoder->thread_count = vg_max(params->threads, 1);
    /* An EXR frame is so large that threads should share one, and not each hold its own. */
    if (decoder->codec_id == AV_CODEC_ID_EXR)
        decoder->thread_type = FF_THREAD_SLICE;
    decoder->has_b_frames = vg_max(decoder->has_b_frames, params->reorder_depth);
    decoder->max_pixels = VG_MAX_FRAME_PIXELS + VG_MAX_FRAME_PIXELS / 16; /* it counts padding */
    decoder->flags |= AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_UNALIGNED;
    decoder->err_recognition |= AV_EF_CRCCHECK;
    if (params->get_buffer) {
        decoder->get_buffer2 = params->get_buffer;
#if LIBAVCODEC_VERSION_MAJOR < 60
        AV_NOWARN_DEPRECATED(decoder->thread_safe_callbacks = 1;)
#endif
    }
    AVDictionary *options = NULL;
    result = av_dict_copy(&options, params->options, 0);
    if (result >= 0)
        result = avcodec_open2(decoder, NULL, &options);
    av_dict_free(&options);
    return result;
}

enum vg_status vg_decoder_open(const struct vg_decoder_params *params, AVCodecContext **decoder, struct vg_error *error)
{
    vg_ffmpeg_quiet();
    const char *codec_name = avcodec_get_name(params->stream->codec_id);
    const AVCodec *codec = avcodec_find_decoder(params->stream->codec_id);
    if (!codec)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is in a codec (%s) that this FFmpeg cannot decode; export it as ProRes, DNxHR or H.264",
                       params->name, params->stream->codec_id ? codec_name : av_fourcc2str(params->stream->codec_tag));
    enum vg_status status = vg_frame_size_check(params->name, params->stream->width, params->stream->height, error);
    if (status)
        return status;
    *decoder = avcodec_alloc_context3(codec);
    int result = *decoder ? configure(*decoder, params) : AVERROR(ENOMEM);
    if (result >= 0)
        return VG_OK;
    avcodec_free_context(decoder);
    if (result == AVERROR(ENOMEM))
        return vg_fail_memory(error);
    return vg_fail(error, VG_UNREADABLE, "the %s video in %s cannot be decoded (%s); export it again", codec_name,
                   params->name, av_err2str(result));
}

int vg_decoder_send(AVCodecContext *decoder, const AVPacket *packet, atomic_bool *damaged)
{
    decoder->opaque = damaged;
    return avcodec_send_packet(decoder, packet);
}
