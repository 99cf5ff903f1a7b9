#include "core/media/workarounds/rtsp_redirect.h"

#include <string.h>

static int forbid_further_connections(void *context)
{
    struct vg_redirect_guard *guard = context;
    if (guard->whitelist)
        *strrchr(guard->whitelist, ',') = '\0';
    guard->whitelist = NULL;

    return guard->interrupt.callback(guard->interrupt.opaque);
}

int vg_rtsp_open_without_redirects(struct vg_redirect_guard *guard, const char *url, bool udp, AVDictionary **options,
                                   AVFormatContext **format)
{
    *format = avformat_alloc_context();
    if (!*format)
        return AVERROR(ENOMEM);

    /* TCP comes last, so that it can be cut off. "none" names no protocol, and keeps the list from being empty. */
    (*format)->protocol_whitelist = guard->whitelist = av_strdup(udp ? "rtp,udp,tcp" : "none,tcp");
    if (!guard->whitelist)
        return AVERROR(ENOMEM);
    (*format)->interrupt_callback = (AVIOInterruptCB){ forbid_further_connections, guard };

    int result = avformat_open_input(format, url, av_find_input_format("rtsp"), options);

    /* If the whitelist is still whole, no connection was begun, so this EINVAL is not a redirect. */
    if (result == AVERROR(EINVAL) && guard->whitelist)
        result = AVERROR(EADDRNOTAVAIL);
    guard->whitelist = NULL;
    return result;
}
