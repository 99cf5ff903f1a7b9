#include "core/media/subtitles/subtitle_file.h"

#include "core/media/subtitles/markup.h"
#include "core/media/subtitles/normalise.h"
#include "core/media/workarounds/log_capture.h"
#include "core/util/encoding.h"

#include <libavformat/avformat.h>

enum { IO_BUFFER_BYTES = 32 * 1024, MAX_SETTINGS_BYTES = 1024 };

/* Everything is owned. */
struct reader {
    char *bytes;
    struct vg_decoded_text decoded;

    char *normalised;
    size_t size, position;
    bool is_webvtt;

    AVIOContext *io;
    AVFormatContext *format;
    AVPacket *packet;

    json_t *cues;
};

static void close_reader(struct reader *reader)
{
    json_decref(reader->cues);
    av_packet_free(&reader->packet);
    avformat_close_input(&reader->format);
    if (reader->io)
        av_freep(&reader->io->buffer);
    avio_context_free(&reader->io);

    free(reader->normalised);
    free(reader->decoded.text);
    free(reader->bytes);
}

static enum vg_status read_text(struct reader *reader, const struct vg_file *file, const char *encoding,
                                struct vg_error *error)
{
    if (file->size > VG_MAX_SUBTITLE_BYTES)
        return vg_fail(error, VG_TOO_LARGE, "it is over the limit of %d MB for a subtitle file",
                       VG_MAX_SUBTITLE_BYTES >> 20);

    reader->bytes = malloc(file->size + 1);
    if (!reader->bytes)
        return vg_fail_memory(error);

    int64_t size = vg_file_read(file, 0, reader->bytes, file->size);
    if (size < 0)
        return vg_fail_errno(error, "cannot read it");

    enum vg_status status = vg_text_decode(reader->bytes, size, encoding, &reader->decoded, error);
    return status == VG_UNREADABLE ? vg_fail(error, VG_BAD_SUBTITLES, "%s", error->detail) : status;
}

static enum vg_status normalise(struct reader *reader, struct vg_error *error)
{
    FILE *out = open_memstream(&reader->normalised, &reader->size);
    if (!out)
        return vg_fail_memory(error);

    enum vg_status status = vg_subtitles_normalise(reader->decoded.text, out, &reader->is_webvtt, error);
    bool incomplete = ferror(out);
    if (fclose(out) != 0 || incomplete)
        return vg_fail_memory(error);
    return status;
}

static int io_read(void *context, uint8_t *bytes, int size)
{
    struct reader *reader = context;
    size_t count = FFMIN((size_t)size, reader->size - reader->position);

    memcpy(bytes, reader->normalised + reader->position, count);
    reader->position += count;
    return count ? (int)count : AVERROR_EOF;
}

static enum vg_status fail_to_demux(int result, struct vg_error *error)
{
    if (result == AVERROR(ENOMEM))
        return vg_fail_memory(error);
    return vg_fail(error, VG_BAD_SUBTITLES, "FFmpeg cannot read it: %s", av_err2str(result));
}

/* The demuxer is named rather than probed for, so that no file can choose one that opens others. */
static enum vg_status open_demuxer(struct reader *reader, struct vg_error *error)
{
    vg_ffmpeg_capture_log();
    const AVInputFormat *demuxer = av_find_input_format("webvtt");
    if (!demuxer)
        return vg_fail(error, VG_UNSUPPORTED, "this FFmpeg was built without its WebVTT demuxer");

    uint8_t *buffer = av_malloc(IO_BUFFER_BYTES);
    reader->io = buffer ? avio_alloc_context(buffer, IO_BUFFER_BYTES, 0, reader, io_read, NULL, NULL) : NULL;
    if (!reader->io)
        av_free(buffer);

    reader->format = avformat_alloc_context();
    reader->packet = av_packet_alloc();
    if (!reader->io || !reader->format || !reader->packet)
        return vg_fail_memory(error);

    reader->format->pb = reader->io;
    reader->format->flags |= AVFMT_FLAG_CUSTOM_IO | AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;
    int result = avformat_open_input(&reader->format, "", demuxer, NULL);
    return result < 0 ? fail_to_demux(result, error) : VG_OK;
}

static void read_settings(const AVPacket *packet, struct vg_cue_position *position)
{
    size_t size = 0;
    const uint8_t *settings = av_packet_get_side_data(packet, AV_PKT_DATA_WEBVTT_SETTINGS, &size);

    char text[MAX_SETTINGS_BYTES];
    snprintf(text, sizeof text, "%.*s", (int)size, settings ? (const char *)settings : "");
    vg_position_read_settings(position, text);
}

/* Takes the cue, and returns it or NULL. */
static json_t *with_position(json_t *cue, struct vg_cue_position position)
{
    if (position.kind == VG_POSITION_USUAL)
        return cue;

    json_t *members = position.kind == VG_POSITION_GIVEN
                          ? json_pack("{sf sf}", "y", position.y, "anchor", position.anchor)
                          : json_pack("{sb}", "may_be_anywhere", true);
    if (json_object_update_new(cue, members) == 0)
        return cue;
    json_decref(cue);
    return NULL;
}

/* The demuxer counts in milliseconds, and pads a packet with zeros. */
static enum vg_status add_cue(struct reader *reader, const AVPacket *packet, struct vg_error *error)
{
    if (packet->size > VG_MAX_CUE_BYTES)
        return vg_fail(error, VG_TOO_LARGE, "the cue at %.3f s is over the limit of %d bytes",
                       (double)packet->pts / 1000, VG_MAX_CUE_BYTES);

    struct vg_styled_text styled;
    vg_markup_strip(packet->size ? (const char *)packet->data : "", reader->is_webvtt, &styled);
    if (!*styled.text)
        return VG_OK;
    read_settings(packet, &styled.position);

    /* clang-format off */
    json_t *cue = json_pack("{sI sI ss ss}",
                            "start_ms", (json_int_t)packet->pts,
                            "end_ms", (json_int_t)packet->pts + packet->duration,
                            "text", styled.text,
                            "styles", styled.styles);
    /* clang-format on */
    return json_array_append_new(reader->cues, with_position(cue, styled.position)) ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status read_cues(struct reader *reader, struct vg_error *error)
{
    int result;
    for (; (result = av_read_frame(reader->format, reader->packet)) >= 0; av_packet_unref(reader->packet))
        if (add_cue(reader, reader->packet, error))
            return error->status;

    if (result != AVERROR_EOF)
        return fail_to_demux(result, error);
    if (!json_array_size(reader->cues))
        return vg_fail(error, VG_BAD_SUBTITLES, "it has no cues with text; give an SRT or WebVTT file");
    return VG_OK;
}

static enum vg_status describe(const struct reader *reader, json_t **parsed, struct vg_error *error)
{
    /* clang-format off */
    *parsed = json_pack("{ss ss sb sO}",
                        "format", reader->is_webvtt ? "webvtt" : "srt",
                        "encoding", reader->decoded.encoding,
                        "encoding_guessed", reader->decoded.guessed,
                        "cues", reader->cues);
    /* clang-format on */
    return *parsed ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_subtitle_file_read(const struct vg_location *location, const char *encoding, json_t **parsed,
                                     struct vg_error *error)
{
    struct vg_file file;
    if (vg_file_open(location, &file, error))
        return error->status;

    struct reader reader = { .cues = json_array() };
    bool failed = read_text(&reader, &file, encoding, error) || normalise(&reader, error) ||
                  open_demuxer(&reader, error) || read_cues(&reader, error) || describe(&reader, parsed, error);

    close_reader(&reader);
    vg_file_close(&file);
    return failed ? vg_fail(error, error->status, "%.200s: %s", location->name, error->detail) : VG_OK;
}
