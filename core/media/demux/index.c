/* In a plan, the tables are one run of 64-bit differences, compressed and in base64. They are so regular that a
 * feature film takes some tens of kilobytes. */
#include "core/media/demux/index.h"

#include "core/media/io/limits.h"

#include <libavutil/base64.h>
#include <stdlib.h>
#include <zstd.h>

enum { FLAG_BITS = 4 };

enum vg_status vg_index_uniform(struct vg_index *index, int count, AVRational rate, struct vg_error *error)
{
    *index = (struct vg_index){ .packet_count = count, .frame_count = count, .rate = rate };
    index->packets = calloc((size_t)count, sizeof *index->packets);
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
    for (int i = 0, key = -1, key_before = -1; i < index->packet_count; i++) {
        struct vg_packet_entry *packet = &index->packets[i];
        if (packet->flags & VG_PACKET_KEY) {
            key_before = key;
            key = i;
        }
        packet->key = packet->flags & VG_PACKET_LEADING ? key_before : key;
        if (packet->frame < -1 || packet->frame >= index->frame_count)
            return vg_fail_plan(error);
        if (packet->frame >= 0)
            index->packet_of[packet->frame] = i;
    }
    return VG_OK;
}

double vg_index_time_s(const struct vg_index *index, int frame)
{
    return index->times_us ? (double)index->times_us[frame] / 1e6 : (double)frame * index->rate.den / index->rate.num;
}

int vg_index_key_frame(const struct vg_index *index, int frame)
{
    int key = index->packets[index->packet_of[frame]].key;
    while (frame > 0 && index->packets[index->packet_of[frame - 1]].key == key)
        frame--;
    return frame;
}

static size_t table_length(const struct vg_index *index, bool timed)
{
    return (size_t)index->packet_count + 3 * (size_t)index->landmark_count + (timed ? (size_t)index->frame_count : 0);
}

/* Unsigned, since differences of timestamps may wrap. */
static void flatten(const struct vg_index *index, uint64_t *table)
{
    for (int i = 0; i < index->packet_count; i++)
        *table++ = (uint64_t)(index->packets[i].frame - i) << FLAG_BITS | (uint64_t)index->packets[i].flags;
    struct vg_seek_point last = { 0 };
    for (int i = 0; i < index->landmark_count; last = index->landmarks[i++]) {
        *table++ = (uint64_t)index->landmarks[i].packet - (uint64_t)last.packet;
        *table++ = (uint64_t)index->landmarks[i].timestamp - (uint64_t)last.timestamp;
        *table++ = (uint64_t)index->landmarks[i].position - (uint64_t)last.position;
    }
    for (int i = 0; index->times_us && i < index->frame_count; i++)
        *table++ = (uint64_t)index->times_us[i] - (i ? (uint64_t)index->times_us[i - 1] : 0);
}

static void unflatten(struct vg_index *index, const uint64_t *table)
{
    for (int i = 0; i < index->packet_count; i++, table++)
        index->packets[i] = (struct vg_packet_entry){ .frame = (int32_t)((*table >> FLAG_BITS) + (uint64_t)i),
                                                      .flags = (int32_t)(*table % (1 << FLAG_BITS)) };
    uint64_t packet = 0, timestamp = 0, position = 0, time = 0;
    for (int i = 0; i < index->landmark_count; i++) {
        index->landmarks[i].packet = (int64_t)(packet += *table++);
        index->landmarks[i].timestamp = (int64_t)(timestamp += *table++);
        index->landmarks[i].position = (int64_t)(position += *table++);
    }
    for (int i = 0; index->times_us && i < index->frame_count; i++)
        index->times_us[i] = (int64_t)(time += *table++);
}

static char *table_text(const struct vg_index *index)
{
    size_t size = sizeof(uint64_t) * table_length(index, index->times_us), room = ZSTD_compressBound(size);
    uint64_t *table = malloc(size);
    uint8_t *packed = malloc(room);
    char *text = NULL;
    if (table && packed) {
        flatten(index, table);
        size = ZSTD_compress(packed, room, table, size, 6);
        if (!ZSTD_isError(size) && (text = malloc(AV_BASE64_SIZE(size))))
            av_base64_encode(text, (int)AV_BASE64_SIZE(size), packed, (int)size);
    }
    free(table);
    free(packed);
    return text;
}

#define INDEX_FORMAT "{s:i, s:i, s:i, s:[ii], s:i, s:b, s:b, s:s}"

json_t *vg_index_to_json(const struct vg_index *index)
{
    char *text = table_text(index);
    json_t *json = json_pack(INDEX_FORMAT, "packets", index->packet_count, "frames", index->frame_count, "landmarks",
                             index->landmark_count, "rate", index->rate.num, index->rate.den, "reorder_depth",
                             index->reorder_depth, "order_unknown", index->order_unknown, "timed",
                             index->times_us != NULL, "tables", text);
    free(text);
    return json;
}

static enum vg_status read_tables(struct vg_index *index, bool timed, const char *text, struct vg_error *error)
{
    size_t size = sizeof(uint64_t) * table_length(index, timed), room = ZSTD_compressBound(size);
    uint64_t *table = calloc(1, size);
    uint8_t *packed = malloc(room);
    index->packets = calloc((size_t)index->packet_count, sizeof *index->packets);
    index->landmarks = calloc((size_t)index->landmark_count + 1, sizeof *index->landmarks);
    index->times_us = timed ? calloc((size_t)index->frame_count, sizeof *index->times_us) : NULL;
    enum vg_status status = VG_OK;
    if (table && packed && index->packets && index->landmarks && (index->times_us || !timed)) {
        int length = av_base64_decode(packed, text, (int)room);
        if (length > 0 && ZSTD_decompress(table, size, packed, (size_t)length) == size)
            unflatten(index, table);
        else
            status = vg_fail_plan(error);
    } else {
        status = vg_fail_memory(error);
    }
    free(table);
    free(packed);
    return status;
}

enum vg_status vg_index_from_json(struct vg_index *index, json_t *json, struct vg_error *error)
{
    *index = (struct vg_index){ 0 };
    int order_unknown, timed;
    const char *text;
    if (json_unpack(json, INDEX_FORMAT, "packets", &index->packet_count, "frames", &index->frame_count, "landmarks",
                    &index->landmark_count, "rate", &index->rate.num, &index->rate.den, "reorder_depth",
                    &index->reorder_depth, "order_unknown", &order_unknown, "timed", &timed, "tables", &text) != 0 ||
        index->frame_count < 1 || index->frame_count > index->packet_count ||
        index->packet_count > VG_MAX_CLIP_FRAMES || index->landmark_count < 0 ||
        index->landmark_count > index->packet_count || index->rate.num < 1 || index->rate.den < 1)
        return vg_fail_plan(error);
    index->order_unknown = order_unknown;
    enum vg_status status = read_tables(index, timed, text, error);
    return status ? status : vg_index_finish(index, error);
}

void vg_index_free(struct vg_index *index)
{
    free(index->packets);
    free(index->landmarks);
    free(index->times_us);
    free(index->packet_of);
    *index = (struct vg_index){ 0 };
}
