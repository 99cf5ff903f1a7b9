#include "core/media/live/link.h"

#include "core/media/decode/decoder.h"
#include "core/util/address.h"

#include <stdlib.h>
#include <string.h>

enum { CONNECTING_S = 10, SILENCE_S = 5, UDP_BUFFER_BYTES = 8 << 20 };

/* FFmpeg follows redirects to any host, and has no option against it. But it consults the list of protocols for each
 * connection, and first calls this while making the one that we asked for. Taking TCP off the end of the list then
 * makes a redirect fail with EINVAL, before any look-up or connection. */
static int is_interrupted(void *context)
{
    struct vg_link *link = context;
    if (link->protocols)
        *strrchr(link->protocols, ',') = '\0';
    link->protocols = NULL;
    return *link->closing || vg_live_clock_s() > link->deadline_s;
}

static int connect_to(struct vg_link *link, const char *url)
{
    bool udp = link->params->udp;
    AVDictionary *options = NULL;
    AVFormatContext *format = avformat_alloc_context();
    if (!format || !(format->protocol_whitelist = av_strdup(udp ? "rtp,udp,tcp" : "none,tcp")) ||
        av_dict_set(&options, "rtsp_transport", udp ? "udp" : "tcp", 0) < 0 ||
        av_dict_set(&options, "allowed_media_types", "video", 0) < 0 ||
        av_dict_set_int(&options, "buffer_size", UDP_BUFFER_BYTES, 0) < 0) {
        avformat_free_context(format);
        av_dict_free(&options);
        return AVERROR(ENOMEM);
    }
    format->interrupt_callback = (AVIOInterruptCB){ is_interrupted, link };
    link->protocols = format->protocol_whitelist;
    link->deadline_s = vg_live_clock_s() + CONNECTING_S;
    /* The session's description names the codec, so no frames are held back to probe for it. */
    int result = avformat_open_input(&format, url, av_find_input_format("rtsp"), &options);
    av_dict_free(&options);
    link->format = format;
    if (result == AVERROR(EINVAL) && link->protocols) /* it never got as far as connecting */
        result = AVERROR(EADDRNOTAVAIL);
    link->protocols = NULL;
    return result;
}

static enum vg_status explain(const struct vg_link *link, int result, bool known_good, struct vg_error *error)
{
    /* A camera that is starting up answers before its streams exist. A refused login is final even then, since cameras
     * lock an account after a few. */
    enum vg_status refused = known_good ? VG_UNAVAILABLE : VG_FEED_REFUSED;
    const char *name = link->name;
    if (vg_live_clock_s() > link->deadline_s)
        return vg_fail(error, VG_UNAVAILABLE, "%s did not answer in %d seconds", name, CONNECTING_S);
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
                       link->params->udp ? "tcp" : "udp");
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

enum vg_status vg_link_open(struct vg_link *link, bool known_good, struct vg_error *error)
{
    vg_ffmpeg_quiet();
    char *pinned;
    enum vg_status status = vg_url_pin(link->url, link->params->allowed_hosts, &pinned, error);
    if (status)
        return status;
    for (char *letter = pinned; *letter != ':'; letter++)
        *letter |= 'a' - 'A'; /* servers know the scheme only in lower case */
    int result = connect_to(link, pinned);
    free(pinned);
    if (result < 0)
        return explain(link, result, known_good, error);

    for (unsigned i = 0; i < link->format->nb_streams; i++) {
        link->stream = link->format->streams[i];
        if (link->stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO)
            return VG_OK;
    }
    vg_link_close(link);
    return vg_fail(error, known_good ? VG_UNAVAILABLE : VG_NOT_VIDEO,
                   "%s sends no video at that path; check the URL's path", link->name);
}

void vg_link_close(struct vg_link *link)
{
    avformat_close_input(&link->format);
    link->stream = NULL;
}

/* FFmpeg's own result says little: a dead server is an end of file, and a timeout is invalid data. */
enum vg_status vg_link_read(struct vg_link *link, AVPacket *packet, struct vg_error *error)
{
    link->deadline_s = vg_live_clock_s() + SILENCE_S;
    while (av_read_frame(link->format, packet) >= 0) {
        if (packet->stream_index == link->stream->index)
            return VG_OK;
        av_packet_unref(packet);
    }
    if (vg_live_clock_s() > link->deadline_s)
        return vg_fail(error, VG_UNAVAILABLE, "%s sent no video for %d seconds%s", link->name, SILENCE_S,
                       link->params->udp ? "; if a firewall blocks UDP, give rtsp_transport=tcp" : "");
    return vg_fail(error, VG_UNAVAILABLE, "%s closed the connection", link->name);
}
