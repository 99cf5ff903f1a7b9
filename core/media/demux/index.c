/* In JSON, the index's arrays are one table of 64-bit deltas, compressed with zstd and encoded in base64. The deltas
 * are so regular that a feature film takes some tens of kilobytes. The table holds, in order:
 *
 *     for each packet        (frame - packet) << FLAG_BITS | flags
 *     for each seek point    its packet, timestamp and position, less those of the one before
 *     for each frame         its time, less that of the one before; only if the rate is variable
 *
 * The arithmetic is unsigned, since the difference of two timestamps may overflow. */
#include "core/media/demux/index.h"

#include "core/media/io/limits.h"

#include <libavutil/base64.h>
#include <stdlib.h>
#include <zstd.h>

enum { FLAG_BITS = 4, COMPRESSION_LEVEL = 6 };

enum vg_status vg_index_init_uniform(struct vg_index *index, int count, AVRational rate, struct vg_error *error)
{
    *index = (struct vg_index){
        .packet_count = count,
        .frame_count = count,
        .packets = calloc((size_t)count, sizeof *index->packets),
        .rate = rate,
    };
    if (!index->packets)
        return vg_fail_memory(error);

    for (int i = 0; i < count; i++)
        index->packets[i] = (struct vg_packet_entry){ .frame = i, .flags = VG_PACKET_KEY };
    return vg_index_finish(index, error);
}

enum vg_status vg_index_finish(struct vg_index *index, struct vg_error *error)
{
    index->packet_of = calloc((size_t)index->frame_count, sizeof *index->packet_of);
    if (!index->packet_of)
        return vg_fail_memory(error);

    for (int i = 0, key = -1, previous_key = -1; i < index->packet_count; i++) {
        struct vg_packet_entry *packet = &index->packets[i];
        if (packet->flags & VG_PACKET_KEY) {
            previous_key = key;
            key = i;
        }
        packet->key = packet->flags & VG_PACKET_LEADING ? previous_key : key;

        if (packet->frame < -1 || packet->frame >= index->frame_count)
            return vg_fail_plan(error);
        if (packet->frame >= 0)
            index->packet_of[packet->frame] = i;
    }
    return VG_OK;
}

void vg_index_free(struct vg_index *index)
{
    free(index->packets);
    free(index->seek_points.items);
    free(index->times_us);
    free(index->packet_of);
    *index = (struct vg_index){ 0 };
}

double vg_index_time_s(const struct vg_index *index, int frame)
{
    return index->times_us ? (double)index->times_us[frame] / 1e6 : (double)frame * index->rate.den / index->rate.num;
}

int vg_index_gop_start(const struct vg_index *index, int frame)
{
    int key = index->packets[index->packet_of[frame]].key;
    while (frame > 0 && index->packets[index->packet_of[frame - 1]].key == key)
        frame--;
    return frame;
}

static size_t table_bytes(const struct vg_index *index)
{
    int times = index->times_us ? index->frame_count : 0;
    return sizeof(uint64_t) * (size_t)(index->packet_count + 3 * index->seek_points.count + times);
}

static void delta_encode(const struct vg_index *index, uint64_t *table)
{
    for (int i = 0; i < index->packet_count; i++)
        *table++ = (uint64_t)(index->packets[i].frame - i) << FLAG_BITS | (uint64_t)index->packets[i].flags;

    for (int i = 0; i < index->seek_points.count; i++) {
        const struct vg_seek_point *point = &index->seek_points.items[i];
        struct vg_seek_point previous = i > 0 ? point[-1] : (struct vg_seek_point){ 0 };
        *table++ = (uint64_t)point->packet - (uint64_t)previous.packet;
        *table++ = (uint64_t)point->timestamp - (uint64_t)previous.timestamp;
        *table++ = (uint64_t)point->position - (uint64_t)previous.position;
    }

    for (int i = 0; index->times_us && i < index->frame_count; i++)
        *table++ = (uint64_t)index->times_us[i] - (i > 0 ? (uint64_t)index->times_us[i - 1] : 0);
}

static void delta_decode(struct vg_index *index, const uint64_t *table)
{
    for (int i = 0; i < index->packet_count; i++, table++)
        index->packets[i] = (struct vg_packet_entry){ .frame = (int32_t)((*table >> FLAG_BITS) + (uint64_t)i),
                                                      .flags = (int32_t)(*table % (1 << FLAG_BITS)) };

    uint64_t packet = 0, timestamp = 0, position = 0, time = 0;
    for (int i = 0; i < index->seek_points.count; i++) {
        index->seek_points.items[i].packet = (int64_t)(packet += *table++);
        index->seek_points.items[i].timestamp = (int64_t)(timestamp += *table++);
        index->seek_points.items[i].position = (int64_t)(position += *table++);
    }

    for (int i = 0; index->times_us && i < index->frame_count; i++)
        index->times_us[i] = (int64_t)(time += *table++);
}

/* The caller frees the result, which is NULL if memory runs out. */
static char *encode_table(const struct vg_index *index)
{
    size_t size = table_bytes(index), capacity = ZSTD_compressBound(size);
    uint64_t *table = malloc(size);
    uint8_t *compressed = malloc(capacity);

    char *text = NULL;
    if (table && compressed) {
        delta_encode(index, table);
        size = ZSTD_compress(compressed, capacity, table, size, COMPRESSION_LEVEL);
        if (!ZSTD_isError(size) && (text = malloc(AV_BASE64_SIZE(size))))
            av_base64_encode(text, (int)AV_BASE64_SIZE(size), compressed, (int)size);
    }

    free(table);
    free(compressed);
    return text;
}

/* The index's arrays are already allocated. */
static enum vg_status decode_table(struct vg_index *index, const char *text, struct vg_error *error)
{
    size_t size = table_bytes(index), capacity = ZSTD_compressBound(size);
    uint64_t *table = calloc(1, size);
    uint8_t *compressed = malloc(capacity);

    enum vg_status status = table && compressed ? VG_OK : vg_fail_memory(error);
    if (!status) {
        int length = av_base64_decode(compressed, text, (int)capacity);
        if (length > 0 && ZSTD_decompress(table, size, compressed, (size_t)length) == size)
            delta_decode(index, table);
        else
            status = vg_fail_plan(error);
    }

    free(table);
    free(compressed);
    return status ? status : vg_index_finish(index, error);
}

/* The members' names are those of stored plans. */
#define INDEX_FORMAT "{s:i, s:i, s:i, s:[ii], s:i, s:b, s:b, s:s}"

json_t *vg_index_to_json(const struct vg_index *index)
{
    char *text = encode_table(index);
    /* clang-format off */
    json_t *json = json_pack(INDEX_FORMAT,
                             "packets", index->packet_count,
                             "frames", index->frame_count,
                             "landmarks", index->seek_points.count,
                             "rate", index->rate.num, index->rate.den,
                             "reorder_depth", index->reorder_depth,
                             "order_unknown", index->order_unknown,
                             "timed", index->times_us != NULL,
                             "tables", text);
    /* clang-format on */
    free(text);
    return json;
}

static bool counts_are_valid(const struct vg_index *index)
{
    return index->frame_count >= 1 && index->frame_count <= index->packet_count &&
           index->packet_count <= VG_MAX_CLIP_FRAMES && index->seek_points.count >= 0 &&
           index->seek_points.count <= index->packet_count;
}

enum vg_status vg_index_from_json(struct vg_index *index, json_t *json, struct vg_error *error)
{
    *index = (struct vg_index){ 0 };
    int order_unknown, variable_rate;
    const char *text;
    /* clang-format off */
    int result = json_unpack(json, INDEX_FORMAT,
                             "packets", &index->packet_count,
                             "frames", &index->frame_count,
                             "landmarks", &index->seek_points.count,
                             "rate", &index->rate.num, &index->rate.den,
                             "reorder_depth", &index->reorder_depth,
                             "order_unknown", &order_unknown,
                             "timed", &variable_rate,
                             "tables", &text);
    /* clang-format on */
    if (result != 0 || !counts_are_valid(index) || index->rate.num < 1 || index->rate.den < 1)
        return vg_fail_plan(error);

    index->order_unknown = order_unknown;
    index->packets = calloc((size_t)index->packet_count, sizeof *index->packets);
    index->seek_points.capacity = index->seek_points.count + 1;
    index->seek_points.items = calloc((size_t)index->seek_points.capacity, sizeof *index->seek_points.items);
    index->times_us = variable_rate ? calloc((size_t)index->frame_count, sizeof *index->times_us) : NULL;
    if (!index->packets || !index->seek_points.items || (variable_rate && !index->times_us))
        return vg_fail_memory(error);

    return decode_table(index, text, error);
}
