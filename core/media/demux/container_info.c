#include "core/media/demux/container_info.h"

#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum {
    MAX_SEARCH_BYTES = 8192, /* of a track's description, in which tags are searched for */
    MAX_BOXES = 1000000,     /* bounds the time spent on one file */

    BOX_HEADER_BYTES = 8, /* size and type, in QuickTime and RIFF alike */
    ST3D_TOP_BOTTOM = 1,
    ST3D_LEFT_RIGHT = 2,
    ST3D_RIGHT_LEFT = 4,

    EBML_MAX_HEADER_BYTES = 12, /* an ID of 4 and a size of 8 */
    EBML_SEGMENT = 0x18538067,
    EBML_TRACKS = 0x1654AE6B,

    TS_PACKET_BYTES = 188,
    TS_SYNC_BYTE = 0x47,
    TS_PACKETS_TO_DETECT = 5,
    M2TS_PREFIX_BYTES = 4, /* Blu-ray puts a timestamp before each packet */
};

/* `fourccs` is a run of four-character codes. */
static bool is_one_of(const uint8_t *fourcc, const char *fourccs)
{
    for (; *fourccs; fourccs += 4)
        if (memcmp(fourcc, fourccs, 4) == 0)
            return true;
    return false;
}

/* Searches an stsd box for the boxes that we use. The value of each follows its type and four bytes of version. */
static void parse_sample_description(const struct vg_file *file, int64_t start, int64_t size,
                                     struct vg_container_info *info)
{
    uint8_t bytes[MAX_SEARCH_BYTES];
    size = vg_file_read(file, start, bytes, (size_t)FFMIN(size, MAX_SEARCH_BYTES));
    if (size < 12)
        return;

    /* Apple's prji names the projection, and Google's svhd is always a sphere. */
    const uint8_t *prji = memmem(bytes, (size_t)size - 8, "prji", 4);
    info->spherical |= prji ? !is_one_of(prji + 8, "rect") : memmem(bytes, (size_t)size, "svhd", 4) != NULL;

    const uint8_t *st3d = memmem(bytes, (size_t)size - 5, "st3d", 4);
    if (!st3d || info->layout)
        return;

    info->right_first = st3d[8] == ST3D_RIGHT_LEFT;
    if (st3d[8] == ST3D_TOP_BOTTOM)
        info->layout = VG_LAYOUT_TB;
    if (st3d[8] == ST3D_LEFT_RIGHT || info->right_first)
        info->layout = VG_LAYOUT_SBS;
}

/* A box's children follow its header, so stepping either into or over each box visits the tree without recursion. */
static struct vg_container_info parse_quicktime(const struct vg_file *file)
{
    struct vg_container_info info = { 0 };
    bool has_moov = false;
    uint8_t header[16] = { 0 };

    for (int64_t at = 0, count = 0;
         count < MAX_BOXES && vg_file_read(file, at, header, sizeof header) >= BOX_HEADER_BYTES; count++) {
        /* A size of 1 means that a 64-bit size follows the type. */
        const uint8_t *type = header + 4;
        uint64_t size = AV_RB32(header) == 1 ? AV_RB64(header + BOX_HEADER_BYTES) : AV_RB32(header);
        if (size < BOX_HEADER_BYTES || size > (uint64_t)(file->size - at)) {
            info.truncated = size >= BOX_HEADER_BYTES && is_one_of(type, "moovmoofmdat");
            break;
        }

        has_moov |= is_one_of(type, "moov");
        info.fragmented |= is_one_of(type, "mvex");
        if (is_one_of(type, "stsd"))
            parse_sample_description(file, at, (int64_t)size, &info);

        at += is_one_of(type, "moovtrakmdiaminfstbl") ? BOX_HEADER_BYTES : (int64_t)size;
    }

    info.truncated |= !has_moov;
    return info;
}

/* The leading zeros of an EBML integer's first byte give its length. */
static int ebml_length(uint8_t first_byte)
{
    return 8 - av_log2(first_byte);
}

/* Returns -1 for a value of all ones, which means "unknown". */
static int64_t ebml_size(const uint8_t *bytes)
{
    int length = ebml_length(bytes[0]);
    uint64_t mask = (UINT64_C(1) << (7 * length)) - 1, size = (AV_RB64(bytes) >> (64 - 8 * length)) & mask;
    return size == mask ? -1 : (int64_t)size;
}

/* Steps into the segment, and into clusters of unknown size as a live recorder writes them, and over all else. */
static struct vg_container_info parse_matroska(const struct vg_file *file)
{
    static const uint8_t mesh_projection[] = { 0x76, 0x71, 0x81, 0x03 }; /* ProjectionType = 3 */
    struct vg_container_info info = { 0 };
    uint8_t bytes[MAX_SEARCH_BYTES] = { 0 };
    bool segment_has_size = false;

    for (int64_t at = 0, count = 0; count < MAX_BOXES && at < file->size; count++) {
        if (vg_file_read(file, at, bytes, EBML_MAX_HEADER_BYTES) < 1 || ebml_length(bytes[0]) > 4)
            break;

        uint32_t id = AV_RB32(bytes);
        int id_length = ebml_length(bytes[0]);
        int64_t size = ebml_size(bytes + id_length);
        at += id_length + ebml_length(bytes[id_length]);
        info.truncated = at + FFMAX(size, 0) > file->size;
        if (info.truncated)
            break;

        segment_has_size |= id == EBML_SEGMENT && size >= 0;
        if (id == EBML_TRACKS && size > 0) {
            int64_t length = vg_file_read(file, at, bytes, (size_t)FFMIN(size, MAX_SEARCH_BYTES));
            info.spherical = length > 0 && memmem(bytes, (size_t)length, mesh_projection, sizeof mesh_projection);
            if (segment_has_size) /* its size has already shown that the file is complete */
                break;
        }

        at += id == EBML_SEGMENT || size < 0 ? 0 : size;
    }
    return info;
}

static bool riff_is_truncated(const struct vg_file *file)
{
    uint8_t header[BOX_HEADER_BYTES];
    int64_t at = 0;

    /* A streamed file leaves its size as all ones. */
    while (vg_file_read(file, at, header, sizeof header) == sizeof header && is_one_of(header, "RIFF") &&
           AV_RL32(header + 4) != UINT32_MAX)
        at += BOX_HEADER_BYTES + (int64_t)AV_RL32(header + 4);
    return at > file->size;
}

/* A transport stream declares no length, but it consists of packets of one size. */
static bool ts_is_truncated(const struct vg_file *file, const uint8_t *head, int prefix)
{
    int stride = prefix + TS_PACKET_BYTES;
    for (int i = 0; i < TS_PACKETS_TO_DETECT; i++)
        if (head[prefix + i * stride] != TS_SYNC_BYTE)
            return false;

    /* Bytes lost in the middle change the file's size too, but then it still ends with a complete packet. */
    uint8_t sync = 0;
    return file->size % stride != 0 && vg_file_read(file, file->size - TS_PACKET_BYTES, &sync, 1) == 1 &&
           sync != TS_SYNC_BYTE;
}

struct vg_container_info vg_container_info_read(const struct vg_file *file)
{
    uint8_t head[1024] = { 0 };
    vg_file_read(file, 0, head, sizeof head);

    if (is_one_of(head + 4, "ftypmoovmdatwidefreeskip"))
        return parse_quicktime(file);
    if (is_one_of(head, "\x1A\x45\xDF\xA3"))
        return parse_matroska(file);
    return (struct vg_container_info){ .truncated = riff_is_truncated(file) || ts_is_truncated(file, head, 0) ||
                                                    ts_is_truncated(file, head, M2TS_PREFIX_BYTES) };
}
