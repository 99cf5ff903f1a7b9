/* What the packets of H.264 and HEVC tell without being decoded. */
#pragma once

#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* Whether the packet has slices of a second view, which FFmpeg would pass over in silence. */
bool vg_packet_has_second_view(const AVCodecParameters *stream, const AVPacket *packet);

/* Whether part of an HEVC slice has been overwritten with zeros, which would decode in silence too. */
bool vg_packet_has_hole(const AVCodecParameters *stream, const AVPacket *packet);

/* Broadcast H.264 may code each field as a picture, in a packet of its own. Closing a zeroed one is fine. */
struct vg_field_watch {
    AVCodecParserContext *parser;
    AVCodecContext *codec;
    enum AVPictureStructure unpaired;
    bool interlaced;
};

/* False if memory runs out. For other codecs, it leaves `parser` NULL. */
bool vg_field_watch_open(struct vg_field_watch *watch, const AVCodecParameters *stream);
void vg_field_watch_close(struct vg_field_watch *watch);

/* Takes each packet in turn. It closes the watch on finding that the stream is progressive. */
bool vg_field_watch_is_second(struct vg_field_watch *watch, const AVPacket *packet);
