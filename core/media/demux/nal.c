#include "core/media/demux/nal.h"

#include <string.h>

/* How many bytes give the length of each unit; 0 if start codes part them. */
static int length_bytes(const AVCodecParameters *stream)
{
    int at = stream->codec_id == AV_CODEC_ID_H264 ? 4 : 21;
    return stream->extradata_size > at && stream->extradata[0] == 1 ? (stream->extradata[at] & 3) + 1 : 0;
}

static bool is_second_view(enum AVCodecID codec, const uint8_t header[2])
{
    /* H.264's type 20 extends a slice: to another view, unless the next bit says scalable coding. In HEVC, the types
     * under 32 are slices, and six bits of layer follow. */
    if (codec == AV_CODEC_ID_H264)
        return (header[0] & 0x9F) == 20 && header[1] < 0x80;
    return header[0] >> 1 < 32 && (header[0] & 1 || header[1] >> 3);
}

struct unit {
    const uint8_t *bytes;
    int64_t size; /* at least 2 */
};

/* Steps `*at` past the next unit. False if there is none. */
static bool next_unit(const AVPacket *packet, int prefix, int64_t *at, struct unit *unit)
{
    const uint8_t *end = packet->data + packet->size;
    if (*at + prefix + 2 > packet->size)
        return false;
    *unit = (struct unit){ packet->data + *at + prefix, 0 };
    for (int i = 0; i < prefix; i++)
        unit->size = unit->size << 8 | packet->data[*at + i];
    if (!prefix) {
        const uint8_t *start = memmem(unit->bytes, (size_t)(end - unit->bytes), "\0\0\1", 3);
        unit->bytes = start ? start + 3 : end;
        const uint8_t *next = memmem(unit->bytes, (size_t)(end - unit->bytes), "\0\0\1", 3);
        unit->size = (next ? next : end) - unit->bytes;
    }
    *at = unit->bytes + unit->size - packet->data;
    return unit->size >= 2 && *at <= packet->size;
}

bool vg_packet_has_second_view(const AVCodecParameters *stream, const AVPacket *packet)
{
    struct unit unit;
    bool found = false;
    if (stream->codec_id == AV_CODEC_ID_H264 || stream->codec_id == AV_CODEC_ID_HEVC)
        for (int64_t at = 0; !found && next_unit(packet, length_bytes(stream), &at, &unit);)
            found = is_second_view(stream->codec_id, unit.bytes);
    return found;
}

/* A slice never has three zero bytes in a row. Between start codes they may pad its end, as much as they like. */
bool vg_packet_has_hole(const AVCodecParameters *stream, const AVPacket *packet)
{
    static const uint8_t zeros[16];
    int prefix = length_bytes(stream);
    struct unit unit;
    for (int64_t at = 0; stream->codec_id == AV_CODEC_ID_HEVC && next_unit(packet, prefix, &at, &unit);) {
        while (!prefix && unit.size > 2 && unit.bytes[unit.size - 1] == 0)
            unit.size--;
        if (unit.bytes[0] >> 1 < 32 && memmem(unit.bytes, (size_t)unit.size, zeros, sizeof zeros))
            return true;
    }
    return false;
}

bool vg_field_watch_open(struct vg_field_watch *watch, const AVCodecParameters *stream)
{
    *watch = (struct vg_field_watch){ 0 };
    if (stream->codec_id != AV_CODEC_ID_H264)
        return true;
    watch->parser = av_parser_init(AV_CODEC_ID_H264);
    watch->codec = avcodec_alloc_context3(NULL);
    if (!watch->parser || !watch->codec || avcodec_parameters_to_context(watch->codec, stream) < 0)
        return false;
    watch->parser->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    return true;
}

void vg_field_watch_close(struct vg_field_watch *watch)
{
    av_parser_close(watch->parser);
    watch->parser = NULL;
    avcodec_free_context(&watch->codec);
}

bool vg_field_watch_is_second(struct vg_field_watch *watch, const AVPacket *packet)
{
    if (!watch->parser || packet->size == 0)
        return false;
    uint8_t *data;
    int size;
    av_parser_parse2(watch->parser, watch->codec, &data, &size, packet->data, packet->size, AV_NOPTS_VALUE,
                     AV_NOPTS_VALUE, -1);
    enum AVPictureStructure structure = watch->parser->picture_structure;
    bool field = structure == AV_PICTURE_STRUCTURE_TOP_FIELD || structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD;
    bool second = field && watch->unpaired && structure != watch->unpaired;
    watch->unpaired = field && !second ? structure : AV_PICTURE_STRUCTURE_UNKNOWN;
    if (!watch->interlaced && watch->parser->field_order == AV_FIELD_PROGRESSIVE)
        vg_field_watch_close(watch);
    watch->interlaced |= field;
    return second;
}
