/* What picture files say about themselves: orientation, the order of an MPO's views, and being HEIF. */
#include "tests/support/reading.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <string.h>
#include <zlib.h>

static struct reading reading;
static struct bytes file;

/* How a side-by-side picture is stored under each tag, by where the specifications put its first row and column. */
static const struct {
    const char *filter;
    uint8_t tiff, dpx;
} orientations[] = {
    { "hflip", 2, 1 },
    { "hflip,vflip", 3, 3 },
    { "vflip", 4, 2 },
    { "transpose=cclock_flip", 5, 4 },
    { "transpose=cclock", 6, 5 },
    { "transpose=clock_flip", 7, 7 },
    { "transpose=clock", 8, 6 },
};

static void store(const char *name, const char *filter, const char *format)
{
    file.size = 0;
    append_file(&file, make_clip(name, 1, text_of("-filter_complex hstack,%s -pix_fmt %s", filter, format)));
}

static void expect_upright(const char *name, const char *filter)
{
    read_clip(&reading, (struct vg_input){ .clip = write_bytes(scratch("%s", name), &file), .layout = VG_LAYOUT_SBS });
    expect_scene(&reading, 1, text_of("%s, %s", name, filter));
}

Test(photo, dpx_is_set_upright_in_either_byte_order)
{
    for (size_t i = 0; i < VG_COUNT(orientations); i++) {
        bool big_endian = i % 2;
        store("a.dpx", orientations[i].filter, big_endian ? "gbrp10be" : "gbrp10le");
        file.data[big_endian ? 769 : 768] = orientations[i].dpx;
        expect_upright("a.dpx", orientations[i].filter);
    }

    store("a.dpx", "null", "gbrp10le");
    file.data[768] = file.data[769] = 0xFF;
    expect_upright("a.dpx", "undefined");
}

Test(photo, tiff_is_set_upright)
{
    for (size_t i = 0; i < VG_COUNT(orientations); i++) {
        store("a.tif", orientations[i].filter, "rgb24");

        /* Fields are sorted by tag. The first only says that this is the main picture, so it can make room. */
        uint8_t field[12] = { 0x12, 1, 3, 0, 1, 0, 0, 0, orientations[i].tiff };
        uint8_t *place = file.data + AV_RL32(file.data + 4) + 2;
        for (; AV_RL16(place + sizeof field) < AV_RL16(field); place += sizeof field)
            memcpy(place, place + sizeof field, sizeof field);
        memcpy(place, field, sizeof field);

        expect_upright("a.tif", orientations[i].filter);
    }
}

Test(photo, png_is_set_upright)
{
    for (size_t i = 0; i < VG_COUNT(orientations); i += 2) {
        store("a.png", orientations[i].filter, "rgb24");

        uint8_t chunk[38] = "\0\0\0\32eXIfMM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1";
        chunk[27] = orientations[i].tiff;
        AV_WB32(chunk + 34, crc32(0, chunk + 4, 30));

        enum { AFTER_HEADER = 33 };
        memmove(file.data + AFTER_HEADER + sizeof chunk, file.data + AFTER_HEADER, file.size - AFTER_HEADER);
        memcpy(file.data + AFTER_HEADER, chunk, sizeof chunk);
        file.size += sizeof chunk;
        expect_upright("a.png", orientations[i].filter);
    }
}

/* Two JPEGs, each with its viewpoint number. The first has the index, whose next directory is its attributes. */
static void write_mpo(const char *name, int frame, int first_eye)
{
    static struct bytes eyes[VG_EYES];
    for (int i = 0; i < 2; i++) {
        eyes[i].size = 0;
        const char *arguments = text_of("-map %d -vf trim=start_frame=%d -frames:v 1 -q:v 2", i ^ first_eye, frame);
        append_file(&eyes[i], make_clip("eye.jpg", 2, arguments));
    }

    uint8_t first[86] = "\xFF\xD8\xFF\xE2\0\x52MPF\0MM\0*\0\0\0\x08\0\x01\xB0\x02\0\x07\0\0\0\x20\0\0\0\x1A\0\0\0\x3A";
    uint8_t second[36] = "\xFF\xD8\xFF\xE2\0\x20MPF\0MM\0*\0\0\0\x08";
    uint32_t sizes[] = { sizeof first + eyes[0].size - 2, sizeof second + eyes[1].size - 2 };
    const uint32_t entries[] = { 0x20020002, sizes[0], 0, 0, 0x020002, sizes[1], sizes[0] - 10, 0 };
    for (size_t i = 0; i < VG_COUNT(entries); i++)
        AV_WB32(first + 36 + 4 * i, entries[i]);

    uint8_t attributes[14] = "\0\1\xB1\x01\0\4\0\0\0\1";
    attributes[13] = (uint8_t)(1 + first_eye);
    memcpy(first + 68, attributes, sizeof attributes);
    attributes[13] = (uint8_t)(2 - first_eye);
    memcpy(second + 18, attributes, sizeof attributes);

    file.size = 0;
    append_bytes(&file, first, sizeof first);
    append_bytes(&file, eyes[0].data + 2, eyes[0].size - 2);
    append_bytes(&file, second, sizeof second);
    append_bytes(&file, eyes[1].data + 2, eyes[1].size - 2);
    write_bytes(scratch("%s", name), &file);
}

Test(photo, viewpoint_numbers_order_the_views_of_each_mpo)
{
    write_mpo("0.mpo", 0, VG_RIGHT);
    write_mpo("1.mpo", 1, VG_LEFT);

    read_clip(&reading, (struct vg_input){ .clip = scratch("#.mpo") });
    expect_scene(&reading, 2, "MPO");
}

Test(photo, heif_other_than_heic_is_refused_by_name)
{
    static const char *const cases[][2] = { { "avif", "AVIF" }, { "mif1", "HEIF" } };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        file.size = 0;
        append_bytes(&file, "\0\0\0\24ftyp", 8);
        append_bytes(&file, cases[i][0], 4);
        append_bytes(&file, "\0\0\0\0mif1\0\0\0\14meta\0\0\0\0", 20);
        expect_refusal((struct vg_input){ .clip = write_bytes(scratch("photo"), &file) }, VG_UNSUPPORTED, cases[i][1]);
    }
}
