#include "core/media/demux/zeros.h"

#include "core/util/arithmetic.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096, /* a copy stops at a multiple of this */
    CHUNK_BYTES = 64 * 1024,

    /* Tape and disc writers fill a file's last block with zeros. */
    MIN_BLOCK_BYTES = 512,
    MAX_BLOCK_BYTES = 64 * 1024,

    /* The most zeros that a whole file ends in. */
    FIELD_BYTES = 16,           /* the last fields of an index */
    TS_PAYLOAD_BYTES = 184,     /* one packet of silence or stuffing */
    PS_SECTOR_BYTES = 2352 + 8, /* likewise one pack, of a Video CD at the largest */

    PIXEL_BYTES = 4,
    ZEROED_SAMPLE_BYTES = 256, /* more than v210 pads a row with */
};

bool vg_is_all_zeros(const uint8_t *bytes, size_t size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

bool vg_is_mostly_nonzero(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] != 0;
    return count > size / 2;
}

/* The last pixel that was copied may end in zeros of its own. */
bool vg_zeros_begin_a_page(int64_t start)
{
    return (-start & (PAGE_BYTES - 1)) < PIXEL_BYTES;
}

bool vg_zero_tail_find(const struct vg_file *file, struct vg_heartbeat heartbeat, int64_t *start)
{
    uint8_t chunk[CHUNK_BYTES];

    for (*start = file->size; *start > 0; vg_heartbeat_send(heartbeat)) {
        int64_t offset = FFMAX(*start - CHUNK_BYTES, 0);
        int64_t count = vg_file_read(file, offset, chunk, (size_t)(*start - offset));
        if (count < 0)
            return false;

        *start = offset;
        if (!vg_is_all_zeros(chunk, (size_t)count)) {
            while (chunk[count - 1] == 0)
                count--;
            *start += count;
            break;
        }
    }
    return true;
}

/* Since a copy stops at the end of a page, what it leaves unwritten is never less than a block of that size or less. */
static bool only_fills_block(int64_t size, int64_t start)
{
    int64_t block = FFMIN(size & -size, MAX_BLOCK_BYTES); /* the largest power of two that divides the size */
    return block >= MIN_BLOCK_BYTES && size - start < block;
}

static int64_t max_own_zeros(const struct vg_container *container)
{
    if (vg_container_is(container, "mpegts"))
        return TS_PAYLOAD_BYTES;
    if (vg_container_is(container, "mpeg"))
        return PS_SECTOR_BYTES;
    return FFMAX(FIELD_BYTES, container->format->packet_size); /* ASF pads its packets */
}

bool vg_zero_tail_breaks_container(const struct vg_container *container, const struct vg_container_info *info,
                                   int64_t start)
{
    if (info->truncated || start == container->file.size || only_fills_block(container->file.size, start))
        return false;

    /* These three may end in any length of silence, black or free space, and their parsers know where it ends. */
    if (vg_container_is(container, "mov"))
        return info->zeroed_box >= start;
    if (vg_container_is(container, "yuv4mpegpipe") ||
        (vg_container_is(container, "matroska") && !container->demux_error))
        return false;

    int64_t end = info->declared_size ? FFMIN(info->declared_size, container->file.size) : container->file.size;
    return end - start > max_own_zeros(container);
}

/* No class of AVC-Intra has as much as a byte for each pixel. */
bool vg_zero_tail_may_pad_frame(const struct vg_container *container, const AVCodecParameters *stream, int64_t start)
{
    return vg_container_is(container, "h264") && stream->profile > 0 && stream->profile & FF_PROFILE_H264_INTRA &&
           container->file.size - start < (int64_t)stream->width * stream->height;
}

bool vg_has_zeros_between(const struct vg_container *container, int64_t from, int64_t to)
{
    uint8_t page[PAGE_BYTES];
    int64_t zeros = 0;

    for (int64_t at = FFALIGN(from, PAGE_BYTES); at < to && zeros <= max_own_zeros(container); at += PAGE_BYTES) {
        bool is_zeros =
            vg_file_read(&container->file, at, page, sizeof page) == sizeof page && vg_is_all_zeros(page, sizeof page);
        zeros = is_zeros ? zeros + PAGE_BYTES : 0;
    }
    return zeros > max_own_zeros(container);
}

static bool has_uncompressed_sound(const AVFormatContext *format)
{
    for (unsigned i = 0; i < format->nb_streams; i++)
        if (av_get_exact_bits_per_sample(format->streams[i]->codecpar->codec_id) > 0)
            return true;
    return false;
}

/* The other demuxers find their way back, or report that they cannot. */
bool vg_demuxer_stopped_at_zeros(const struct vg_container *container, int64_t end, int64_t tail_start)
{
    return (vg_container_is(container, "flv") || vg_container_is(container, "nut")) &&
           !has_uncompressed_sound(container->format) && vg_has_zeros_between(container, end, tail_start);
}

static bool is_uncompressed(enum AVCodecID codec)
{
    static const enum AVCodecID codecs[] = {
        AV_CODEC_ID_RAWVIDEO, AV_CODEC_ID_V210, AV_CODEC_ID_V210X, AV_CODEC_ID_V308, AV_CODEC_ID_V410, AV_CODEC_ID_Y41P,
        AV_CODEC_ID_YUV4,     AV_CODEC_ID_012V, AV_CODEC_ID_R210,  AV_CODEC_ID_R10K, AV_CODEC_ID_AVRP,
    };

    for (size_t i = 0; i < VG_COUNT(codecs); i++)
        if (codec == codecs[i])
            return true;
    return false;
}

bool vg_zero_tail_breaks_packet(const AVCodecParameters *stream, const AVPacket *packet, int64_t start)
{
    int64_t written = start - packet->pos;
    if (packet->pos < 0 || packet->size - written <= FIELD_BYTES)
        return false;

    /* Some codecs pad their frames with zeros, but no compressed frame is all zeros. */
    int64_t to_page = -start & (PAGE_BYTES - 1);
    if (!is_uncompressed(stream->codec_id))
        return written <= 0 || to_page == 0;

    /* A picture may turn black with a frame or a row, which may well begin a page. */
    int row_bytes = FFMAX(packet->size / FFMAX(stream->height, 1), 1);
    return written > 0 && vg_zeros_begin_a_page(start) && (written + to_page) % row_bytes != 0;
}

/* Zeros are black in RGB and in grey, clear in alpha, and pure yellow or cyan in a plane of full-range chroma. */
static bool may_hold_zeros(const AVCodecContext *decoder)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(decoder->pix_fmt);
    if (!format || format->nb_components != 3 || format->flags & AV_PIX_FMT_FLAG_RGB)
        return true;
    return decoder->color_range == AVCOL_RANGE_JPEG || strncmp(format->name, "xyz", 3) == 0;
}

static int row_bytes_of(const AVCodecContext *decoder, const AVPacket *packet)
{
    if (decoder->codec_id == AV_CODEC_ID_RAWVIDEO && av_pix_fmt_count_planes(decoder->pix_fmt) > 1)
        return av_image_get_linesize(decoder->pix_fmt, decoder->width, 0);
    return packet->size / FFMAX(decoder->height, 1);
}

/* Whether a row's length of picture meets a row's length of zeros at `edge`, in either order. The pixels at both ends
 * of the picture's stretch are neighbours in a column, so its edge steps by just one row there. That of a bar, or of an
 * object on black, does not. */
static bool steps_by_one_row(const uint8_t *edge, int row_bytes)
{
    bool zeros_follow = vg_is_all_zeros(edge, PIXEL_BYTES);
    const uint8_t *picture = zeros_follow ? edge - row_bytes : edge, *zeros = zeros_follow ? edge : edge - row_bytes;

    return vg_is_all_zeros(zeros, (size_t)row_bytes) && !vg_is_all_zeros(picture, PIXEL_BYTES) &&
           !vg_is_all_zeros(picture + row_bytes - PIXEL_BYTES, PIXEL_BYTES) &&
           vg_is_mostly_nonzero(picture, (size_t)row_bytes);
}

/* Where zeros are a colour, a hole shows by its edges, which lie between pages of the file and within a row. */
static bool has_edge_of_hole(const AVPacket *packet, int row_bytes)
{
    if (packet->pos < 0 || row_bytes < ZEROED_SAMPLE_BYTES || row_bytes > packet->size)
        return false;

    /* Side by side, the eyes' bars may differ by a row, and then step in the middle of one. */
    bool has_bars = vg_is_all_zeros(packet->data, (size_t)row_bytes) &&
                    vg_is_all_zeros(packet->data + packet->size - row_bytes, (size_t)row_bytes);
    int bar_bytes = has_bars ? row_bytes / 2 : row_bytes;

    int64_t first_page = FFALIGN(packet->pos + row_bytes, PAGE_BYTES) - packet->pos;
    for (int64_t at = first_page; at <= packet->size - row_bytes; at += PAGE_BYTES)
        if (at % bar_bytes >= PIXEL_BYTES && steps_by_one_row(packet->data + at, row_bytes))
            return true;
    return false;
}

bool vg_packet_has_zeroed_samples(const AVCodecContext *decoder, const AVPacket *packet)
{
    if (!is_uncompressed(decoder->codec_id))
        return false;
    if (may_hold_zeros(decoder))
        return has_edge_of_hole(packet, row_bytes_of(decoder, packet));

    /* The last third of a frame has chroma, whether it is packed or in planes. Less than a page may pad it. */
    for (int at = packet->size - PAGE_BYTES - ZEROED_SAMPLE_BYTES; at >= packet->size / 3 * 2; at -= PAGE_BYTES)
        if (vg_is_all_zeros(packet->data + at, ZEROED_SAMPLE_BYTES))
            return true;
    return false;
}
