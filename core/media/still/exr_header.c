#include "core/media/still/exr_header.h"

#include "core/util/arithmetic.h"

#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <string.h>
#include <strings.h>

enum { WINDOW_BYTES = 16, PIXEL_TYPE_HALF = 1, COMPRESSION_DWAA = 8, COMPRESSION_DWAB = 9 };

/* By compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
static const int lines_per_chunk[] = { 1, 1, 1, 16, 32, 16, 32, 32, 32, 256 };

/* The read_ functions consume a span from the front, and return less than was asked for at its end. */
static struct vg_exr_span read_bytes(struct vg_exr_span *from, size_t size)
{
    struct vg_exr_span bytes = { from->data, FFMIN(size, from->size) };
    from->data += bytes.size;
    from->size -= bytes.size;
    return bytes;
}

static struct vg_exr_span read_string(struct vg_exr_span *from)
{
    struct vg_exr_span string = read_bytes(from, strnlen(from->data, from->size));
    read_bytes(from, 1);
    return string;
}

static uint32_t read_integer(struct vg_exr_span *from)
{
    struct vg_exr_span bytes = read_bytes(from, 4);
    return bytes.size == 4 ? AV_RL32(bytes.data) : 0;
}

static struct vg_exr_span read_length_prefixed(struct vg_exr_span *from)
{
    return read_bytes(from, read_integer(from));
}

bool vg_exr_equals(struct vg_exr_span text, const char *word)
{
    return text.size > 0 && text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

int64_t vg_exr_window_bound(struct vg_exr_span window, int index)
{
    return window.size ? (int32_t)AV_RL32(window.data + 4 * index) : 0;
}

/* How a part's pixels are divided into chunks. */
struct chunking {
    uint32_t compression, tile_width, tile_height;
    uint32_t declared_count; /* at all resolutions; multi-part files give it */
};

static void read_attribute(struct vg_exr_span name, struct vg_exr_span value, struct vg_exr_part *part,
                           struct chunking *chunking)
{
    if (vg_exr_equals(name, "channels")) {
        part->channels = value;
    } else if (vg_exr_equals(name, "name")) {
        part->name = value;
    } else if (vg_exr_equals(name, "type")) {
        part->deep = vg_exr_equals(value, "deepscanline") || vg_exr_equals(value, "deeptile");
    } else if (vg_exr_equals(name, "timeCode") && value.size >= 4) {
        part->timecode = value;
    } else if (vg_exr_equals(name, "dataWindow") && value.size == WINDOW_BYTES) {
        part->data_window = value;
    } else if (vg_exr_equals(name, "displayWindow") && value.size == WINDOW_BYTES) {
        part->display_window = value;
    } else if (vg_exr_equals(name, "compression") && value.size == 1) {
        chunking->compression = (uint8_t)*value.data;
    } else if (vg_exr_equals(name, "chunkCount")) {
        chunking->declared_count = read_integer(&value);
    } else if (vg_exr_equals(name, "tiles")) {
        chunking->tile_width = read_integer(&value);
        chunking->tile_height = read_integer(&value);
    } else if (vg_exr_equals(name, "view")) {
        part->default_view = value;
    } else if (vg_exr_equals(name, "multiView")) {
        for (part->view_count = 0; value.size; part->view_count++) {
            struct vg_exr_span view = read_length_prefixed(&value);
            if (!part->default_view.size)
                part->default_view = view;
        }
    }
}

/* How many chunks of that length cover the data window, along x (axis 0) or y (axis 1). */
static uint64_t chunks_along(const struct vg_exr_part *part, int axis, int64_t length)
{
    int64_t pixels =
        vg_exr_window_bound(part->data_window, axis + 2) - vg_exr_window_bound(part->data_window, axis) + 1;
    return (uint64_t)av_clip64((pixels + length - 1) / length, 0, INT32_MAX);
}

static uint64_t count_chunks(const struct vg_exr_part *part, struct chunking chunking)
{
    if (part->tiled)
        return chunks_along(part, 0, chunking.tile_width) * chunks_along(part, 1, chunking.tile_height);

    bool known = chunking.compression < VG_COUNT(lines_per_chunk);
    return known ? chunks_along(part, 1, lines_per_chunk[chunking.compression]) : 0;
}

struct vg_exr_parts vg_exr_parts_of(const uint8_t *bytes, size_t size)
{
    struct vg_exr_parts parts = {
        .rest = { (const char *)bytes, size },
        .multi_part = size > VG_EXR_PREAMBLE_BYTES && bytes[VG_EXR_FLAGS_BYTE] & VG_EXR_MULTI_PART_FLAG,
    };

    read_bytes(&parts.rest, VG_EXR_PREAMBLE_BYTES);
    return parts;
}

/* A header is a list of attributes (name, type, value), ended by an empty name. An empty header ends those of a
 * multi-part file. */
bool vg_exr_next_part(struct vg_exr_parts *parts, struct vg_exr_part *part)
{
    if (parts->ended || !parts->rest.size)
        return false;

    const char *start = parts->rest.data;
    struct chunking chunking = { 0 };
    *part = (struct vg_exr_part){ .number = parts->count++, .channels = { start, 0 } };

    for (struct vg_exr_span name; (name = read_string(&parts->rest)).size;) {
        read_string(&parts->rest); /* the type */
        read_attribute(name, read_length_prefixed(&parts->rest), part, &chunking);
    }

    part->header = (struct vg_exr_span){ start, (size_t)(parts->rest.data - start) };
    part->tiled = chunking.tile_width && chunking.tile_height;
    part->dwa = chunking.compression == COMPRESSION_DWAA || chunking.compression == COMPRESSION_DWAB;
    part->chunk_count = count_chunks(part, chunking);
    part->table_offset = parts->table_bytes;
    parts->table_bytes += sizeof(uint64_t) * chunking.declared_count;

    parts->ended = !parts->multi_part || !parts->rest.size || !*parts->rest.data;
    if (parts->ended && parts->multi_part)
        read_bytes(&parts->rest, 1);
    return true;
}

bool vg_exr_next_channel(struct vg_exr_span *channels, struct vg_exr_channel *channel)
{
    struct vg_exr_span name = read_string(channels), info = read_bytes(channels, VG_EXR_CHANNEL_INFO_BYTES);
    if (!name.size || info.size < VG_EXR_CHANNEL_INFO_BYTES)
        return false;

    const char *dot = memrchr(name.data, '.', name.size);
    size_t prefix_size = dot ? (size_t)(dot + 1 - name.data) : 0;
    *channel = (struct vg_exr_channel){
        .name = name,
        .prefix = { name.data, prefix_size },
        .suffix = { name.data + prefix_size, name.size - prefix_size },
        .half = read_integer(&info) == PIXEL_TYPE_HALF,
    };
    return true;
}
