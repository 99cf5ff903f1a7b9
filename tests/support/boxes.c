#include "tests/support/boxes.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum { HEADER_BYTES = 8, ENTRY_SIZE = 32 /* the offset of a sample entry's width and height */ };

void append_number(struct bytes *to, uint64_t value, int size)
{
    uint8_t bytes[8];
    AV_WB64(bytes, value);
    append_bytes(to, bytes + 8 - size, (size_t)size);
}

size_t begin_box(struct bytes *to, const char *type)
{
    append_number(to, AV_RB32(type), HEADER_BYTES);
    return to->size - HEADER_BYTES;
}

void end_box(struct bytes *to, size_t start)
{
    AV_WB32(to->data + start, to->size - start);
}

void append_box_of(struct bytes *to, const char *type, const uint32_t *numbers, size_t count)
{
    size_t start = begin_box(to, type);
    for (size_t i = 0; i < count; i++)
        append_number(to, numbers[i], 4);
    end_box(to, start);
}

/* The start of the first box of that type in an MP4 file's index, or of a box at its top level. */
static uint8_t *find_box(struct bytes *file, const char *type)
{
    uint8_t *at = file->data;
    while (memcmp(at + 4, type, 4) != 0 && memcmp(at + 4, "moov", 4) != 0)
        at += AV_RB32(at);

    uint8_t *found = memmem(at, (size_t)(file->data + file->size - at), type, 4);
    cr_assert_not_null(found, "%s", type);
    return found - 4;
}

const char *add_boxes(const char *path, const char *parent, const struct bytes *boxes)
{
    static struct bytes file, edited;
    file.size = edited.size = 0;
    append_file(&file, path);

    uint8_t *box = find_box(&file, parent);
    size_t end = (size_t)(box - file.data) + AV_RB32(box);

    static const char *const ancestors[] = { "moov", "trak", "mdia", "minf", "stbl", "stsd", "avc1" };
    for (size_t i = 0; i == 0 || strcmp(ancestors[i - 1], parent) != 0; i++) {
        box = find_box(&file, ancestors[i]);
        AV_WB32(box, AV_RB32(box) + boxes->size);
    }

    append_bytes(&edited, file.data, end);
    append_bytes(&edited, boxes->data, boxes->size);
    append_bytes(&edited, file.data + end, file.size - end);
    return write_bytes(path, &edited);
}

const char *make_heic_image(const char *name, const char *graph)
{
    return make_clip(name, 1, text_of("-filter_complex %s " X265 ":info=0 -crf 12 -tag:v hvc1", graph));
}

/* The parts of a HEIC that grow with each image. */
struct tables {
    struct bytes infos, locations, properties, associations, data;
    int property_count;
};

/* Gives an item the boxes in `properties` from `start` on. */
static void associate(struct tables *tables, int id, size_t start)
{
    int first = tables->property_count + 1;
    for (size_t at = start; at < tables->properties.size; at += AV_RB32(tables->properties.data + at))
        tables->property_count++;

    append_number(&tables->associations, (uint64_t)id, 2);
    append_number(&tables->associations, (uint64_t)(tables->property_count + 1 - first), 1);
    for (int index = first; index <= tables->property_count; index++)
        append_number(&tables->associations, (uint64_t)index, 1);
}

/* `data_start` is where the payload of `mdat` will be. */
static void add_image(struct tables *tables, int id, const char *path, size_t data_start)
{
    static struct bytes mp4;
    mp4.size = 0;
    append_file(&mp4, path);
    const uint8_t *sample = find_box(&mp4, "mdat"), *codec = find_box(&mp4, "hvcC"), *entry = find_box(&mp4, "hvc1");

    size_t info = begin_box(&tables->infos, "infe");
    append_number(&tables->infos, 2 << 24, 4);
    append_number(&tables->infos, (uint64_t)id << 16, 4);
    append_bytes(&tables->infos, "hvc1", sizeof "hvc1"); /* the type, and an empty name */
    end_box(&tables->infos, info);

    append_number(&tables->locations, (uint64_t)id << 32 | 1, 6); /* in this file, and in one extent */
    append_number(&tables->locations, data_start + tables->data.size, 4);
    append_number(&tables->locations, AV_RB32(sample) - HEADER_BYTES, 4);
    append_bytes(&tables->data, sample + HEADER_BYTES, AV_RB32(sample) - HEADER_BYTES);

    append_bytes(&tables->properties, codec, AV_RB32(codec));
    append_box(&tables->properties, "ispe", 0, AV_RB16(entry + ENTRY_SIZE), AV_RB16(entry + ENTRY_SIZE + 2));
}

/* A box that has `prefix_size` bytes of `prefix`, and then a table. */
static void append_table(struct bytes *to, const char *type, uint64_t prefix, int prefix_size,
                         const struct bytes *table)
{
    size_t start = begin_box(to, type);
    append_number(to, prefix, prefix_size);
    append_bytes(to, table->data, table->size);
    end_box(to, start);
}

static void append_meta(struct bytes *file, const struct tables *tables, uint64_t count, const struct bytes *groups)
{
    size_t meta = begin_box(file, "meta");
    append_number(file, 0, 4);
    append_box(file, "hdlr", 0, 0, AV_RB32("pict"), 0, 0, 0, 0);
    append_bytes(file, "\0\0\0\16pitm\0\0\0\0\0\1", 14);
    append_table(file, "iinf", count, 6, &tables->infos);
    append_table(file, "iloc", 0x44000000 | count, 8, &tables->locations); /* offsets and lengths have 4 bytes */

    size_t iprp = begin_box(file, "iprp");
    append_table(file, "ipco", 0, 0, &tables->properties);
    append_table(file, "ipma", HEIC_GROUP, 8, &tables->associations);
    end_box(file, iprp);

    if (groups)
        append_table(file, "grpl", 0, 0, groups);
    end_box(file, meta);
}

const char *write_heic(const char *path, struct heic heic)
{
    enum { DATA_START = 2048 };
    static struct tables tables;
    static struct bytes file;
    memset(&tables, 0, sizeof tables);
    memset(&file, 0, sizeof file);

    uint64_t count = 0;
    for (int id = 1; id <= HEIC_GROUP; id++) {
        size_t start = tables.properties.size;
        if (id < HEIC_GROUP && heic.images[id - 1]) {
            add_image(&tables, id, heic.images[id - 1], DATA_START);
            count++;
        }
        if (heic.boxes[id - 1])
            append_bytes(&tables.properties, heic.boxes[id - 1]->data, heic.boxes[id - 1]->size);
        associate(&tables, id, start);
    }

    append_box(&file, "ftyp", AV_RB32("mif1"), 0, AV_RB32("mif1"), AV_RB32("heic"));
    append_meta(&file, &tables, count, heic.groups);

    size_t padding = begin_box(&file, "free");
    cr_assert(file.size <= DATA_START - HEADER_BYTES);
    file.size = DATA_START - HEADER_BYTES;
    end_box(&file, padding);

    append_table(&file, "mdat", 0, 0, &tables.data);
    return write_bytes(path, &file);
}
