#include "core/media/demux/container_info.h"

#include "core/media/header/element.h"
#include "core/media/header/matroska.h"

#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum {
    MAX_BOXES = 1000000, /* bounds the time spent on one file */

    BOX_HEADER_BYTES = 8, /* size and type, in QuickTime and RIFF alike */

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

        at += is_one_of(type, "moov") ? BOX_HEADER_BYTES : (int64_t)size;
    }

    info.truncated |= !has_moov;
    return info;
}

/* A segment of unknown size, as a live recorder writes it, is stepped into, and so are its clusters of unknown size. */
static bool matroska_is_truncated(const struct vg_file *file)
{
    struct vg_element element;

    for (int64_t at = 0, count = 0; count < MAX_BOXES && vg_ebml_read_header(file, at, &element); count++) {
        at = FFMAX(element.start, element.end);
        if (at > file->size)
            return true;
        if (element.type == VG_MATROSKA_SEGMENT && element.end >= 0)
            break;
    }
    return false;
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
        return (struct vg_container_info){ .truncated = matroska_is_truncated(file) };

    return (struct vg_container_info){
        .truncated =
            riff_is_truncated(file) || ts_is_truncated(file, head, 0) || ts_is_truncated(file, head, M2TS_PREFIX_BYTES),
        .mxf = vg_mxf_header_read(file),
    };
}
