#include "core/media/demux/structure.h"

#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum { HEAD_BYTES = 8192, MAX_BOXES = 1000000 };

static bool is_one_of(const uint8_t *type, const char *types)
{
    for (; *types; types += 4)
        if (memcmp(type, types, 4) == 0)
            return true;
    return false;
}

/* The boxes of a sample description, each after four bytes of version. Google's sv3d is always a sphere, and Apple's
 * prji names its projection. */
static void read_description(const struct vg_file *file, int64_t start, int64_t size, struct vg_structure *found)
{
    uint8_t bytes[HEAD_BYTES];
    size = vg_file_read(file, start, bytes, (size_t)FFMIN(size, HEAD_BYTES));
    if (size < 12)
        return;
    const uint8_t *projection = memmem(bytes, (size_t)size - 8, "prji", 4);
    const uint8_t *stereo = memmem(bytes, (size_t)size - 5, "st3d", 4);
    found->spherical |= projection ? memcmp(projection + 8, "rect", 4) != 0 : !!memmem(bytes, (size_t)size, "svhd", 4);
    if (stereo && !found->layout) {
        enum { TOP_BOTTOM = 1, LEFT_RIGHT = 2, RIGHT_LEFT = 4 };
        found->right_first = stereo[8] == RIGHT_LEFT;
        if (stereo[8] == TOP_BOTTOM)
            found->layout = VG_LAYOUT_TB;
        if (stereo[8] == LEFT_RIGHT || found->right_first)
            found->layout = VG_LAYOUT_SBS;
    }
}

/* Children follow their parent's header, so stepping into a box or over it visits the whole tree in order. */
static struct vg_structure walk_boxes(const struct vg_file *file)
{
    struct vg_structure found = { 0 };
    bool indexed = false;
    uint8_t header[16] = { 0 };
    int64_t at = 0;
    for (int count = 0; count < MAX_BOXES && vg_file_read(file, at, header, sizeof header) >= 8; count++) {
        const uint8_t *type = header + 4;
        uint64_t size = AV_RB32(header) == 1 ? AV_RB64(header + 8) : AV_RB32(header);
        if (size < 8 || size > (uint64_t)(file->size - at)) {
            found.cut_short = size >= 8 && is_one_of(type, "moovmoofmdat");
            break;
        }
        indexed |= is_one_of(type, "moov");
        found.fragmented |= is_one_of(type, "mvex");
        if (is_one_of(type, "stsd"))
            read_description(file, at, (int64_t)size, &found);
        at += is_one_of(type, "moovtrakmdiaminfstbl") ? 8 : (int64_t)size;
    }
    found.cut_short |= !indexed;
    return found;
}

/* An EBML size: its leading zeros tell its length. Returns -1 for the size that means "unknown". */
static int64_t ebml_size(const uint8_t *bytes, int *length)
{
    *length = bytes[0] ? 8 - av_log2(bytes[0]) : 8;
    uint64_t all = (UINT64_C(1) << 7 * *length) - 1, size = AV_RB64(bytes) >> (64 - 8 * *length) & all;
    return size == all ? -1 : (int64_t)size;
}

/* Steps into the segment, and into clusters of unknown size, as a recorder leaves them; and over all else. */
static struct vg_structure walk_ebml(const struct vg_file *file)
{
    enum { SEGMENT = 0x18538067, TRACKS = 0x1654AE6B };
    static const uint8_t mesh_projection[] = { 0x76, 0x71, 0x81, 0x03 };
    struct vg_structure found = { 0 };
    uint8_t bytes[HEAD_BYTES] = { 0 };
    bool sized = false;
    int64_t at = 0;
    for (int count = 0; count < MAX_BOXES && at < file->size; count++) {
        if (vg_file_read(file, at, bytes, 12) < 1 || bytes[0] < 0x10)
            break;
        int id_length = 8 - av_log2(bytes[0]), size_length;
        uint32_t id = AV_RB32(bytes);
        int64_t size = ebml_size(bytes + id_length, &size_length);
        at += id_length + size_length;
        found.cut_short = at + FFMAX(size, 0) > file->size;
        if (found.cut_short)
            break;
        sized |= id == SEGMENT && size >= 0;
        if (id == TRACKS && size > 0) {
            int64_t got = vg_file_read(file, at, bytes, (size_t)FFMIN(size, HEAD_BYTES));
            found.spherical = got > 0 && memmem(bytes, (size_t)got, mesh_projection, sizeof mesh_projection);
            if (sized)
                break;
        }
        at += id == SEGMENT || size < 0 ? 0 : size;
    }
    return found;
}

static bool riff_is_cut_short(const struct vg_file *file)
{
    uint8_t header[8];
    int64_t at = 0;
    while (vg_file_read(file, at, header, sizeof header) == sizeof header && is_one_of(header, "RIFF") &&
           AV_RL32(header + 4) != UINT32_MAX)
        at += 8 + (int64_t)AV_RL32(header + 4);
    return at > file->size;
}

/* A transport stream declares no length, but it is made of whole packets. Blu-ray puts four bytes before each. */
static bool packets_are_cut_short(const struct vg_file *file, const uint8_t *head, int size, int prefix)
{
    uint8_t last = 0;
    for (int i = 0; i < 5; i++)
        if (head[prefix + i * size] != 0x47)
            return false;
    /* Bytes lost in the middle shift the packets after them, and the file still ends on a whole one. */
    return file->size % size != 0 && vg_file_read(file, file->size - 188, &last, 1) == 1 && last != 0x47;
}

struct vg_structure vg_structure_of(const struct vg_file *file)
{
    uint8_t head[1024] = { 0 };
    vg_file_read(file, 0, head, sizeof head);
    if (is_one_of(head + 4, "ftypmoovmdatwidefreeskip"))
        return walk_boxes(file);
    if (is_one_of(head, "\x1A\x45\xDF\xA3"))
        return walk_ebml(file);
    return (struct vg_structure){ .cut_short = riff_is_cut_short(file) || packets_are_cut_short(file, head, 188, 0) ||
                                               packets_are_cut_short(file, head, 192, 4) };
}
