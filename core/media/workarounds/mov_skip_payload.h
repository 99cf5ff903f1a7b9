/* Workaround: listing a QuickTime or MP4 file's packets without reading their bytes.
 *
 * FFmpeg's public index has no presentation times, so the only way to get them is av_read_frame on every packet, which
 * would read the whole file. But with parsing turned off, the demuxer takes each packet's position, size, times and
 * flags from the sample tables, and does not interpret its bytes. So our read callback may report success without
 * fetching them. A fragmented file's tables lie between its packets, and must really be read.
 *
 * Versions: FFmpeg 5.1 to 7.1.
 * Remove when: AVIndexEntry carries presentation times, or packets can be demuxed without their payload. */
#pragma once

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <stdbool.h>

static inline bool vg_mov_can_skip_payload(const AVFormatContext *format, bool fragmented)
{
    return av_match_name("mov", format->iformat->name) && format->flags & AVFMT_FLAG_NOPARSE && !fragmented;
}
