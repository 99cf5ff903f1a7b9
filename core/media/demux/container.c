#include "core/media/demux/container.h"

#include "core/media/demux/container_info.h"
#include "core/media/io/limits.h"
#include "core/media/workarounds/log_capture.h"

#include <errno.h>
#include <libavutil/avstring.h>

enum {
    IO_BUFFER_BYTES = 32 * 1024,
    MAX_PACKETS_AFTER_SEEK = 5000, /* to read in search of a seek point, before giving up */
};

/* None of these follows references to other files, as playlists and concat scripts do. */
static const char allowed_demuxers[] = "mov,matroska,mxf,mpegts,mpeg,avi,asf,flv,nut,ivf,yuv4mpegpipe,h264,hevc";

static int io_read(void *context, uint8_t *bytes, int size)
{
    struct vg_container *container = context;
    int64_t count = container->skip_payload ? av_clip64(container->file.size - container->position, 0, size)
                                            : vg_file_read(&container->file, container->position, bytes, (size_t)size);
    if (count < 0) {
        container->read_errno = errno;
        return AVERROR(EIO);
    }

    container->position += count;
    return count > 0 ? (int)count : AVERROR_EOF;
}

static int64_t io_seek(void *context, int64_t offset, int whence)
{
    struct vg_container *container = context;
    if (whence == AVSEEK_SIZE)
        return container->file.size;
    if (whence != SEEK_SET || offset < 0)
        return AVERROR(EINVAL);

    container->position = offset;
    return offset;
}

static int io_refuse_open(AVFormatContext *format, AVIOContext **io, const char *url, int flags, AVDictionary **options)
{
    (void)format, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

bool vg_container_is(const struct vg_container *container, const char *name)
{
    return av_match_name(name, container->format->iformat->name);
}

/* Turns FFmpeg's `result` into the most specific error that we can give. */
static enum vg_status fail_to_demux(const struct vg_container *container, int result, struct vg_error *error)
{
    if (result == AVERROR(ENOMEM))
        return vg_fail_memory(error);

    errno = container->read_errno;
    if (errno)
        return vg_fail_errno(error, "cannot read %s", container->location.name);

    if (vg_container_info_read(&container->file).truncated)
        return vg_fail(error, VG_TRUNCATED,
                       "%s is truncated: it ends at byte %" PRId64 ", before its index; copy or export it again",
                       container->location.name, container->file.size);
    return vg_fail(error, VG_UNREADABLE, "%s is damaged or incomplete (%s); copy or export it again",
                   container->location.name, av_err2str(result));
}

/* Probes the content only: the file's name plays no part. */
static enum vg_status choose_demuxer(struct vg_container *container, const AVInputFormat **demuxer,
                                     struct vg_error *error)
{
    int score = av_probe_input_buffer2(container->io, demuxer, "", NULL, 0, 0);
    if (container->read_errno || score == AVERROR(ENOMEM))
        return fail_to_demux(container, score, error);
    if (score >= 0 && av_match_list((*demuxer)->name, allowed_demuxers, ',') > 0)
        return VG_OK;

    char guess[128] = "";
    if (score >= 0)
        snprintf(guess, sizeof guess, " (it looks like %s)", (*demuxer)->name);
    return vg_fail(error, VG_NOT_VIDEO,
                   "%s is not a video or picture in a format that is read%s; give MOV, MP4, MKV, MXF or TS video, "
                   "or DPX, EXR, TIFF, PNG, JPEG or HEIC pictures",
                   container->location.name, guess);
}

/* Whether the header gives the size of every video stream, and all are JPEG 2000. Any sound is uncompressed. */
static bool is_described_jpeg2000(const AVFormatContext *format)
{
    for (unsigned i = 0; i < format->nb_streams; i++) {
        const AVCodecParameters *codec = format->streams[i]->codecpar;
        if (codec->codec_type == AVMEDIA_TYPE_VIDEO && (codec->codec_id != AV_CODEC_ID_JPEG2000 || codec->width <= 0))
            return false;
        if (codec->codec_type == AVMEDIA_TYPE_AUDIO && av_get_exact_bits_per_sample(codec->codec_id) == 0)
            return false;
    }
    return format->nb_streams > 0 && !(format->ctx_flags & AVFMTCTX_NOHEADER);
}

/* Decodes the start of each stream, within our size limit, to learn what the header does not say. */
static int find_stream_info(AVFormatContext *format)
{
    unsigned count = format->nb_streams;
    AVDictionary **options = av_calloc(count + 1, sizeof(AVDictionary *));
    if (!options)
        return AVERROR(ENOMEM);

    for (unsigned i = 0; i < count; i++)
        av_dict_set_int(&options[i], "max_pixels", VG_MAX_FRAME_PIXELS, 0);

    /* JPEG 2000 is slow to decode, and would tell nothing that a probe does not learn from its own first frame. */
    if (is_described_jpeg2000(format))
        format->codec_whitelist = av_strdup("none");
    int result = avformat_find_stream_info(format, count ? options : NULL);

    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    av_free(options);
    return result;
}

static int open_demuxer(struct vg_container *container, const AVInputFormat *demuxer)
{
    AVFormatContext *format = container->format = avformat_alloc_context();
    if (!format)
        return AVERROR(ENOMEM);

    format->pb = container->io;
    format->flags |= AVFMT_FLAG_CUSTOM_IO;
    format->io_open = io_refuse_open;
    format->format_whitelist = av_strdup(allowed_demuxers);
    format->protocol_whitelist = av_strdup("none");
    if (!format->format_whitelist || !format->protocol_whitelist)
        return AVERROR(ENOMEM);

    int result = avformat_open_input(&container->format, "", demuxer, NULL);
    if (result < 0)
        return result;

    /* QuickTime and Matroska headers describe their streams fully. QuickTime's tables describe each packet too. */
    if (vg_container_is(container, "mov"))
        format->flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;
    else if (vg_container_is(container, "matroska"))
        vg_ffmpeg_watch_demuxer(format, &container->demux_error);
    else
        return find_stream_info(format);
    return 0;
}

enum vg_status vg_container_open(struct vg_container *container, const struct vg_location *location,
                                 struct vg_error *error)
{
    vg_ffmpeg_capture_log();
    *container = (struct vg_container){ .location = *location };
    enum vg_status status = vg_file_open(location, &container->file, error);
    if (status)
        return status;

    uint8_t *buffer = av_mallocz(IO_BUFFER_BYTES);
    container->io = buffer ? avio_alloc_context(buffer, IO_BUFFER_BYTES, 0, container, io_read, NULL, io_seek) : NULL;
    if (!container->io) {
        av_free(buffer);
        return vg_fail_memory(error);
    }

    const AVInputFormat *demuxer = NULL;
    if ((status = choose_demuxer(container, &demuxer, error)))
        return status;

    int result = open_demuxer(container, demuxer);
    return result < 0 ? fail_to_demux(container, result, error) : VG_OK;
}

void vg_container_close(struct vg_container *container)
{
    if (!container->location.name)
        return;

    avformat_close_input(&container->format);
    if (container->io)
        av_freep(&container->io->buffer);
    avio_context_free(&container->io);
    vg_file_close(&container->file);
    container->location.name = NULL;
}

enum vg_status vg_container_rewind(struct vg_container *container, int stream, struct vg_error *error)
{
    struct vg_location location = container->location;
    vg_container_close(container);

    enum vg_status status = vg_container_open(container, &location, error);
    if (!status && (unsigned)stream >= container->format->nb_streams)
        return vg_fail_changed(error, location.name);
    return status;
}

static void discard_other_streams(AVFormatContext *format, int stream)
{
    for (unsigned i = 0; i < format->nb_streams; i++)
        format->streams[i]->discard = (int)i == stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

static int next_packet(struct vg_container *container, int stream, AVPacket *packet)
{
    discard_other_streams(container->format, stream);

    for (;;) {
        av_packet_unref(packet);
        int result = av_read_frame(container->format, packet);

        bool try_again = result == AVERROR(EAGAIN) && !avio_feof(container->io);
        if (!try_again && (result < 0 || packet->stream_index == stream))
            return result;
    }
}

enum vg_status vg_container_read(struct vg_container *container, int stream, AVPacket *packet, bool *ended,
                                 struct vg_error *error)
{
    int result = next_packet(container, stream, packet);
    *ended = result < 0;

    if (result >= 0 || (!container->read_errno && (result == AVERROR_EOF || avio_feof(container->io))))
        return VG_OK;
    return fail_to_demux(container, result, error);
}

bool vg_container_seek(struct vg_container *container, int stream, struct vg_seek_point from,
                       struct vg_seek_point target, AVPacket *packet)
{
    /* A broadcast's timestamps may jump or restart, so only the byte position identifies its packets. */
    bool by_byte = container->format->iformat->flags & AVFMT_TS_DISCONT;
    discard_other_streams(container->format, stream);
    if (av_seek_frame(container->format, stream, by_byte ? from.position : from.timestamp,
                      by_byte ? AVSEEK_FLAG_BYTE : AVSEEK_FLAG_BACKWARD) < 0)
        return false;

    for (int i = 0; i < MAX_PACKETS_AFTER_SEEK && next_packet(container, stream, packet) >= 0; i++) {
        int64_t timestamp = vg_packet_timestamp(packet);
        if ((target.position < 0 || packet->pos == target.position) && (by_byte || timestamp == target.timestamp))
            return true;

        /* The demuxer has passed the target. */
        if (target.position < 0 ? timestamp > target.timestamp : packet->pos > target.position)
            break;
    }
    return false;
}
