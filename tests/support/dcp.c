/* The least of SMPTE 377 that FFmpeg opens: a header partition with one material package and one source package, a
 * body of frame-wrapped codestreams, and a footer with an index entry for each edit unit. */
#include "tests/support/dcp.h"

#include "tests/support/boxes.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <string.h>
#include <unistd.h>

enum { MAX_UNITS = 100, INDEX_STREAM = 129, BODY_STREAM = 1, TRACK_ID = 2 };

/* Instance numbers. A package's track, sequence and source clip take the three after its own. */
enum { PREFACE = 1, STORAGE, CONTAINER_DATA, DESCRIPTOR, OTHER, MATERIAL_PACKAGE = 10, SOURCE_PACKAGE = 20 };

#define SET_PREFIX "\x06\x0E\x2B\x34\x02\x53\x01\x01\x0D\x01"
#define PACK_PREFIX "\x06\x0E\x2B\x34\x02\x05\x01\x01\x0D\x01\x02\x01\x01"
#define ESSENCE_KEY "\x06\x0E\x2B\x34\x01\x02\x01\x01\x0D\x01\x03\x01\x15\x01\x08\x01"
#define WRAPPING "\x06\x0E\x2B\x34\x04\x01\x01\x07\x0D\x01\x03\x01\x02\x0C\x01\x00"
#define GENERIC_WRAPPING "\x06\x0E\x2B\x34\x04\x01\x01\x03\x0D\x01\x03\x01\x02\x7F\x01\x00"
#define OP_ATOM "\x06\x0E\x2B\x34\x04\x01\x01\x02\x0D\x01\x02\x01\x10\x00\x00\x00"
#define PICTURE_DATA "\x06\x0E\x2B\x34\x04\x01\x01\x01\x01\x03\x02\x02\x01\x00\x00\x00"
#define CINEMA_2K "\x06\x0E\x2B\x34\x04\x01\x01\x09\x04\x01\x02\x02\x03\x01\x01\x03"

static struct bytes file;
static size_t open_packet; /* where the value of the latest KLV packet starts */

static void put(uint64_t number, int size)
{
    append_number(&file, number, size);
}

/* An identifier that is `number` in every byte. */
static void put_id(int number, int size)
{
    for (int i = 0; i < size; i++)
        put((uint64_t)number, 1);
}

static void end_packet(void)
{
    if (open_packet)
        AV_WB24(file.data + open_packet - 3, (unsigned)(file.size - open_packet));
}

/* Ends the packet before, and returns where this one starts. */
static size_t begin_packet(const char *key)
{
    size_t start = file.size;
    end_packet();

    append_bytes(&file, key, 16);
    put(0x83000000, 4);
    open_packet = file.size;
    return start;
}

static void put_tag(int tag, int size)
{
    put((uint64_t)tag << 16 | (uint64_t)size, 4);
}

static void tag_number(int tag, uint64_t number, int size)
{
    put_tag(tag, size);
    put(number, size);
}

static void tag_ratio(int tag, int numerator, int denominator)
{
    tag_number(tag, (uint64_t)numerator << 32 | (uint64_t)denominator, 8);
}

static void tag_label(int tag, const char *label)
{
    put_tag(tag, 16);
    append_bytes(&file, label, 16);
}

static void tag_id(int tag, int number, int size)
{
    put_tag(tag, size);
    put_id(number, size);
}

/* A list of one instance, or of two unless `second` is 0. */
static void tag_list(int tag, int first, int second)
{
    int count = second ? 2 : 1;
    put_tag(tag, 8 + 16 * count);
    put((uint64_t)count << 32 | 16, 8);
    put_id(first, 16);
    put_id(second, 16 * (count - 1));
}

static void begin_set(int kind, int instance)
{
    char key[] = SET_PREFIX "\x01\x01\x01\x01?";
    key[14] = (char)kind;
    begin_packet(key);
    tag_id(0x3C0A, instance, 16);
}

static void put_package(int instance, struct dcp_track track)
{
    bool is_source = instance == SOURCE_PACKAGE;
    begin_set(is_source ? 0x37 : 0x36, instance);
    tag_id(0x4401, instance, 32);
    tag_list(0x4403, instance + 1, 0);
    if (is_source)
        tag_id(0x4701, DESCRIPTOR, 16);

    begin_set(0x3B, instance + 1);
    tag_number(0x4801, TRACK_ID, 4);
    tag_number(0x4804, is_source ? AV_RB32(&ESSENCE_KEY[12]) : 0, 4);
    tag_ratio(0x4B01, track.rate, 1);
    tag_id(0x4803, instance + 2, 16);

    begin_set(0x0F, instance + 2);
    tag_label(0x0201, PICTURE_DATA);
    tag_number(0x0202, (uint64_t)track.units, 8);
    tag_list(0x1001, instance + 3, 0);

    begin_set(0x11, instance + 3);
    tag_number(0x0202, (uint64_t)track.units, 8);
    tag_id(0x1101, is_source ? 0 : SOURCE_PACKAGE, 32);
    tag_number(0x1102, TRACK_ID, 4);
}

static void put_metadata(struct dcp_track track)
{
    begin_packet(PACK_PREFIX "\x05\x01\x00"); /* the primer, which is empty */
    put(18, 8);

    begin_set(0x2F, PREFACE);
    tag_id(0x3B03, STORAGE, 16);
    begin_set(0x18, STORAGE);
    tag_list(0x1901, MATERIAL_PACKAGE, SOURCE_PACKAGE);
    tag_list(0x1902, CONTAINER_DATA, 0);
    begin_set(0x23, CONTAINER_DATA);
    tag_id(0x2701, SOURCE_PACKAGE, 32);
    tag_number(0x3F06, INDEX_STREAM, 4);
    tag_number(0x3F07, BODY_STREAM, 4);

    put_package(MATERIAL_PACKAGE, track);
    put_package(SOURCE_PACKAGE, track);

    begin_set(0x29, DESCRIPTOR);
    tag_number(0x3006, TRACK_ID, 4);
    tag_ratio(0x3001, 2 * track.rate, 1);
    tag_number(0x3002, (uint64_t)track.units, 8);
    tag_label(0x3004, WRAPPING);
    tag_label(0x3201, CINEMA_2K);
    tag_number(0x3203, EYE_WIDTH, 4);
    tag_number(0x3202, EYE_HEIGHT, 4);

    if (!track.interop)
        begin_set(0x63, OTHER);
    if (track.encrypted) {
        begin_packet(SET_PREFIX "\x04\x01\x02\x02\x00\x00");
        tag_id(0x3C0A, OTHER + 1, 16);
    }
}

/* Offsets into a partition pack, with its key and length, of what is filled in later */
enum { FOOTER_AT = 44, HEADER_BYTES = 52, INDEX_BYTES = 60, INDEX_ID = 68, PARTITION_SIZE = 140 };

static size_t put_partition(const char *key, size_t previous, int body_stream)
{
    size_t start = begin_packet(key);
    put(0x0001000200000001, 8); /* version 1.2, and no alignment */
    put(start, 8);
    put(previous, 8);
    put_id(0, 36);
    put((uint64_t)body_stream, 4);
    append_bytes(&file, OP_ATOM, 16);

    /* Two labels, as mastering tools write. With one, FFmpeg takes the essence for clip-wrapped, and cannot seek. */
    put(UINT64_C(2) << 32 | 16, 8);
    append_bytes(&file, GENERIC_WRAPPING, 16);
    append_bytes(&file, WRAPPING, 16);
    return start;
}

static void put_index(struct dcp_track track, const size_t *offsets)
{
    begin_packet(SET_PREFIX "\x02\x01\x01\x10\x01\x00");
    tag_id(0x3C0A, OTHER + 2, 16);
    tag_ratio(0x3F0B, track.rate, 1);
    tag_number(0x3F0D, (uint64_t)track.units, 8);
    tag_number(0x3F06, INDEX_STREAM, 4);
    tag_number(0x3F07, BODY_STREAM, 4);

    put_tag(0x3F0A, 8 + 11 * track.units);
    put((uint64_t)track.units << 32 | 11, 8);
    for (int i = 0; i < track.units; i++) {
        put(0x80, 3); /* a random access point */
        put(offsets[i], 8);
    }
}

/* The scene's codestreams, left eye first, in files numbered from 1. */
static const char *codestream(int frame, int eye)
{
    const char *path = scratch("eye.%d.j2k", 2 * (frame % DCP_SCENE_FRAMES) + eye + 1);
    if (access(path, F_OK) != 0)
        make_clip("eye.%d.j2k", DCP_SCENE_FRAMES,
                  "-filter_complex vstack,untile=1x2,format=xyz12le -c:v libopenjpeg -format j2k -irreversible 1 "
                  "-compression_level 18");
    return path;
}

const char *write_dcp_track(const char *name, struct dcp_track track)
{
    cr_assert_leq(track.units, MAX_UNITS);
    track.rate = track.rate ? track.rate : 24;
    file.size = open_packet = 0;

    put_partition(PACK_PREFIX "\x02\x04\x00", 0, 0);
    put_metadata(track);
    AV_WB64(file.data + HEADER_BYTES, file.size - PARTITION_SIZE);

    size_t body = put_partition(PACK_PREFIX "\x03\x04\x00", 0, BODY_STREAM), offsets[MAX_UNITS] = { 0 };
    for (int i = 0; i < 2 * track.units; i++) {
        if (i % 2 == 0)
            offsets[i / 2] = file.size - body - PARTITION_SIZE;
        if (i < 2 * track.units - track.missing_eyes) {
            begin_packet(ESSENCE_KEY);
            append_file(&file, codestream(track.first_frame + i / 2, i % 2));
        }
    }

    size_t footer = put_partition(PACK_PREFIX "\x04\x04\x00", body, 0);
    if (!track.no_index) {
        put_index(track, offsets);
        AV_WB64(file.data + footer + INDEX_BYTES, file.size - footer - PARTITION_SIZE);
        AV_WB32(file.data + footer + INDEX_ID, INDEX_STREAM);
    }
    end_packet();

    AV_WB64(file.data + FOOTER_AT, footer);
    AV_WB64(file.data + body + FOOTER_AT, footer);
    AV_WB64(file.data + footer + FOOTER_AT, footer);
    return write_bytes(scratch("%s", name), &file);
}
