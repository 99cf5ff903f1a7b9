#include "core/media/live/rtsp.h"

#include "core/media/decode/decoder.h"
#include "core/util/address.h"
#include "core/util/clock.h"

#include <libavutil/avstring.h>
#include <stdlib.h>

enum { CONNECT_TIMEOUT_S = 10, READ_TIMEOUT_S = 5, UDP_BUFFER_BYTES = 8 << 20 };

static bool has_timed_out(const struct vg_rtsp_connection *connection)
{
    return vg_monotonic_s() > connection->deadline_s;
}

static int is_interrupted(void *context)
{
    const struct vg_rtsp_connection *connection = context;
    return *connection->closing || has_timed_out(connection);
}

/* Returns a negative AVERROR on failure. The session description names the codec, so the stream is not probed, which
 * would hold frames back. */
static int connect_to(struct vg_rtsp_connection *connection, const char *url)
{
    bool udp = connection->params->udp;
    connection->guard = (struct vg_redirect_guard){ .interrupt = { is_interrupted, connection } };
    connection->deadline_s = vg_monotonic_s() + CONNECT_TIMEOUT_S;

    AVDictionary *options = NULL;
    int result = AVERROR(ENOMEM);
    if (av_dict_set(&options, "rtsp_transport", udp ? "udp" : "tcp", 0) >= 0 &&
        av_dict_set(&options, "allowed_media_types", "video", 0) >= 0 &&
        av_dict_set_int(&options, "buffer_size", UDP_BUFFER_BYTES, 0) >= 0)
        result = vg_rtsp_open_without_redirects(&connection->guard, url, udp, &options, &connection->format);

    av_dict_free(&options);
    return result;
}

static enum vg_status explain_failure(const struct vg_rtsp_connection *connection, int result, bool known_good,
                                      struct vg_error *error)
{
    const char *name = connection->name;
    if (has_timed_out(connection))
        return vg_fail(error, VG_UNAVAILABLE, "%s did not answer in %d seconds", name, CONNECT_TIMEOUT_S);

    /* A camera that is rebooting answers before its streams exist, so one that has worked is retried. A refused login
     * is final even then, since cameras lock an account after a few. */
    enum vg_status refused = known_good ? VG_UNAVAILABLE : VG_FEED_REFUSED;

    switch (result) {
    case AVERROR(ENOMEM):
        return vg_fail_memory(error);
    case AVERROR_HTTP_UNAUTHORIZED:
    case AVERROR_HTTP_FORBIDDEN:
        return vg_fail(error, VG_FEED_REFUSED,
                       "%s refused the user name or password (%d); give them in the URL, before an @ and the host, and "
                       "percent-encode any of @ / ? # %% in them",
                       name, result == AVERROR_HTTP_FORBIDDEN ? 403 : 401);
    case AVERROR_HTTP_NOT_FOUND:
        return vg_fail(error, refused, "%s has no stream at that path (404 Not Found); check the URL's path", name);
    case AVERROR_HTTP_BAD_REQUEST:
    case AVERROR_HTTP_OTHER_4XX:
        return vg_fail(error, refused, "%s refused to play video from that path; check the URL's port and path", name);
    case AVERROR(EPROTONOSUPPORT):
        return vg_fail(error, refused, "%s does not offer that transport; give rtsp_transport=%s", name,
                       connection->params->udp ? "tcp" : "udp");
    case AVERROR(EINVAL):
        return vg_fail(error, VG_ADDRESS_REFUSED,
                       "%s answered with a redirect, and those are not followed; give the URL that it leads to", name);
    case AVERROR_HTTP_SERVER_ERROR:
        return vg_fail(error, VG_UNAVAILABLE, "%s says that it cannot serve the stream just now", name);
    case AVERROR_INVALIDDATA:
    case AVERROR_EOF:
        return vg_fail(error, VG_UNAVAILABLE, "%s does not answer in RTSP; check the URL's port", name);
    default:
        return vg_fail(error, VG_UNAVAILABLE, "cannot connect to %s: %s", name, av_err2str(result));
    }
}

enum vg_status vg_rtsp_open(struct vg_rtsp_connection *connection, bool known_good, struct vg_error *error)
{
    vg_ffmpeg_capture_log();

    char *pinned_url;
    if (vg_url_pin(connection->url, connection->params->allowed_hosts, &pinned_url, error))
        return error->status;
    for (char *letter = pinned_url; *letter != ':'; letter++)
        *letter = (char)av_tolower(*letter); /* Servers know the scheme only in lower case. */

    int result = connect_to(connection, pinned_url);
    free(pinned_url);
    if (result < 0)
        return explain_failure(connection, result, known_good, error);

    for (unsigned i = 0; i < connection->format->nb_streams; i++) {
        connection->stream = connection->format->streams[i];
        if (connection->stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO)
            return VG_OK;
    }
    return vg_fail(error, known_good ? VG_UNAVAILABLE : VG_NOT_VIDEO,
                   "%s sends no video at that path; check the URL's path", connection->name);
}

void vg_rtsp_close(struct vg_rtsp_connection *connection)
{
    avformat_close_input(&connection->format);
}

enum vg_status vg_rtsp_read(struct vg_rtsp_connection *connection, AVPacket **packet, struct vg_error *error)
{
    *packet = av_packet_alloc();
    if (!*packet)
        return vg_fail_memory(error);

    connection->deadline_s = vg_monotonic_s() + READ_TIMEOUT_S;
    while (av_read_frame(connection->format, *packet) >= 0) {
        if ((*packet)->stream_index == connection->stream->index)
            return VG_OK;
        av_packet_unref(*packet);
    }
    av_packet_free(packet);

    /* FFmpeg's own result says little: a dead server is an end of file, and a timeout is invalid data. */
    if (has_timed_out(connection))
        return vg_fail(error, VG_UNAVAILABLE, "%s sent no video for %d seconds%s", connection->name, READ_TIMEOUT_S,
                       connection->params->udp ? "; if a firewall blocks UDP, give rtsp_transport=tcp" : "");
    return vg_fail(error, VG_UNAVAILABLE, "%s closed the connection", connection->name);
}
