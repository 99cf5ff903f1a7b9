/* Stops FFmpeg's RTSP demuxer from following redirects.
 *
 * FFmpeg follows a redirect to any host, which would bypass the list of allowed hosts, and has no option against it.
 * But it consults the context's protocol whitelist for each connection, and it first calls the interrupt callback while
 * making the connection that we asked for. Removing TCP from the whitelist at that moment makes a redirect fail with
 * EINVAL, before any name is looked up or any connection is made.
 *
 * Versions: 5.1 and 7.1.
 * Remove when: the RTSP demuxer has an option that refuses redirects. */
#pragma once

#include <libavformat/avformat.h>
#include <stdbool.h>

/* FFmpeg keeps a pointer to this, so it cannot be moved until the context is closed. */
struct vg_redirect_guard {
    AVIOInterruptCB interrupt; /* the caller's own callback */
    char *whitelist;           /* the context's, until the first connection is under way */
};

/* Opens `url` as avformat_open_input does, in a new context that permits only the protocols that the transport needs.
 * The guard starts with only `interrupt` set. AVERROR(EINVAL) means that the server answered with a redirect. Close
 * `*format` even if this fails. */
int vg_rtsp_open_without_redirects(struct vg_redirect_guard *guard, const char *url, bool udp, AVDictionary **options,
                                   AVFormatContext **format);
