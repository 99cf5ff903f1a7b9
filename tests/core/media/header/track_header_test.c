/* Crops, display sizes and Apple's stereo boxes, in QuickTime and Matroska. */
#include "core/media/header/matroska.h"
#include "core/media/header/quicktime.h"
#include "tests/support/boxes.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

#define LOSSLESS " -c:v libx264 -preset ultrafast -qp 0 -pix_fmt yuv420p "

static struct reading reading, plain;
static struct bytes file;

static uint8_t *find(const uint8_t *from, const char *text)
{
    uint8_t *found = memmem(from, (size_t)(file.data + file.size - from), text, strlen(text));
    cr_assert_not_null(found, "%s", text);
    return found;
}

/* An MP4 file with one more box in its sample entry. It is left in `file` too. */
static const char *mp4_with_box(const char *graph, const char *type, const void *payload, size_t size)
{
    file.size = 0;
    size_t box = begin_box(&file, type);
    append_bytes(&file, payload, size);
    end_box(&file, box);
    const char *path = add_boxes(make_clip("a.mp4", 2, text_of("-filter_complex %s" LOSSLESS, graph)), "avc1", &file);

    file.size = 0;
    append_file(&file, path);
    return path;
}

static const char *mp4_with_clap(const char *graph, int width, int height, int x_offset, int y_offset)
{
    const int values[] = { width, height, x_offset, y_offset };
    uint8_t clap[32];
    for (int i = 0; i < 4; i++) {
        AV_WB32(clap + 8 * i, 2 * values[i]);
        AV_WB32(clap + 8 * i + 4, 2);
    }
    return mp4_with_box(graph, "clap", clap, sizeof clap);
}

/* The four PixelCrop elements take the place of the Colour element, and a Void fills the rest. */
static const char *matroska_with_crop(const char *arguments, int left, int top, int right, int bottom)
{
    file.size = 0;
    append_file(&file, make_clip("a.mkv", 2,
                                 text_of("-filter_complex %s" LOSSLESS "-write_crc32 0 -color_range tv -colorspace "
                                         "bt709 -color_trc bt709 -color_primaries bt709",
                                         arguments)));

    const uint8_t crops[] = { 0x54, 0xCC, 0x81, left,  0x54, 0xBB, 0x81, top,
                              0x54, 0xDD, 0x81, right, 0x54, 0xAA, 0x81, bottom };
    uint8_t *colour = find(find(file.data, "V_MPEG4"), "\x55\xB0");
    int size = 3 + colour[2] - 0x80;
    cr_assert(size >= 18 && size < 0x80);

    memcpy(colour, crops, sizeof crops);
    colour[16] = 0xEC;
    colour[17] = (uint8_t)(0x80 + size - 18);
    return write_bytes(scratch("a.mkv"), &file);
}

static void expect_uncropped_scene(const char *path, const char *what)
{
    if (!plain.count)
        read_clip(&plain, (struct vg_input){ .clip = make_clip("plain.mp4", 2, "-filter_complex hstack" LOSSLESS) });

    read_clip(&reading, (struct vg_input){ .clip = path });
    cr_expect(reading.format.width == EYE_WIDTH && reading.format.height == EYE_HEIGHT, "%s", what);
    cr_expect_float_eq(reading.format.pixel_aspect, 1, 1e-4, "%s", what);
    cr_expect_eq(reading.pairs[1].hash, plain.pairs[1].hash, "%s", what);
}

Test(track_header, padding_that_the_container_crops_leaves_the_same_pixels)
{
    expect_uncropped_scene(mp4_with_clap("hstack,pad=528:144", 512, 144, -8, 0), "columns on the right");
    expect_uncropped_scene(mp4_with_clap("hstack,pad=528:144,setsar=0", 512, 144, -8, 0), "no pasp box");
    expect_uncropped_scene(mp4_with_clap("vstack,pad=264:300:6:4", 256, 288, 2, -2), "all four sides");

    expect_uncropped_scene(matroska_with_crop("vstack,pad=256:296", 0, 0, 0, 8), "rows at the bottom");
    expect_uncropped_scene(matroska_with_crop("hstack,pad=532:150:4:2", 4, 2, 16, 4), "all four sides in Matroska");
    expect_uncropped_scene(matroska_with_crop("hstack,pad=528:144 -metadata:s:v stereo_mode=left_right", 0, 0, 16, 0),
                           "a display size that ignores the crop");

    /* 512:144 is the cropped picture's shape. */
    expect_uncropped_scene(matroska_with_crop("hstack,pad=528:144,setsar=512/528", 0, 0, 16, 0),
                           "a display size that allows for the crop");
}

Test(track_header, an_aperture_outside_the_picture_and_a_nominal_one_are_ignored)
{
    /* FFmpeg 7.1 refuses a file that has such an aperture, so no file is made. */
    struct vg_track_header header = { .width = 512, .height = 144 };
    vg_track_header_set_aperture(&header, 26, 0, 500, 144);
    vg_track_header_set_aperture(&header, 0, 100, 512, -56);
    cr_expect_eq(header.aperture.width, 0);

    read_clip(&reading, (struct vg_input){ .clip = mp4_with_clap("hstack,scale=1280:720", 1248, 702, 0, 0),
                                           .layout = VG_LAYOUT_SBS });
    cr_expect(reading.format.width == 640 && reading.format.height == 720);
}

Test(track_header, rows_that_the_codec_has_cropped_are_not_cropped_again)
{
    struct vg_track_header header = { .width = 1936, .height = 1088 };
    vg_track_header_set_aperture(&header, 0, 0, 1920, 1080);

    struct vg_crop crop = vg_track_header_crop(&header, 1936, 1080);
    cr_expect(crop.left == 0 && crop.top == 0 && crop.right == 16 && crop.bottom == 0);
}

Test(track_header, a_plan_that_has_no_crop_is_read_without_one)
{
    /* One file, with its box disguised and then revealed. */
    struct vg_input input = { .clip = mp4_with_clap("hstack,pad=528:144", 512, 144, -8, 0), .layout = VG_LAYOUT_SBS };
    uint8_t *type = find(file.data, "clap");
    type[0] = 'x';
    write_bytes(input.clip, &file);
    read_clip(&plain, input);
    cr_assert_eq(plain.format.width, 264);

    /* Release 1.0 read no crop, and took no identity. */
    json_t *plan = json_loads(plain.plan, 0, NULL);
    json_object_del(plan, "identity");
    plain.plan[json_dumpb(plan, plain.plan, sizeof plain.plan - 1, JSON_COMPACT)] = '\0';
    json_decref(plan);

    type[0] = 'c';
    write_bytes(input.clip, &file);
    read_range(&reading, &plain, input, 1, 1, 1);
    cr_expect_eq(reading.pairs[0].hash, plain.pairs[1].hash);
}

Test(track_header, the_display_size_of_a_stereo_matroska_track_is_that_of_an_eye)
{
    /* FFmpeg writes a display size of 512x144 for each of these 256x144 eyes. VP8 has no aspect of its own. */
    const char *words = "-filter_complex hstack,setsar=2 -c:v libvpx -b:v 2M -metadata:s:v stereo_mode=left_right";
    read_clip(&reading, (struct vg_input){ .clip = make_clip("a.webm", 1, words) });
    expect_in_plan(&reading, "\"sample_aspect\":2000000");
}

#define EYES(flags) "\0\0\0\25eyes\0\0\0\15stri\0\0\0\0" flags
#define PACK(kind) "\0\0\0\30pack\0\0\0\20pkin\0\0\0\0" kind
#define with_vexu(graph, boxes) mp4_with_box(graph, "vexu", boxes, sizeof(boxes) - 1)

Test(track_header, apples_boxes_give_the_packing_and_the_eye_order)
{
    read_clip(&reading, (struct vg_input){ .clip = with_vexu("hstack", EYES("\3") PACK("side")) });
    expect_scene(&reading, 2, "left first");
    expect_in_plan(&reading, "\"layout\":\"sbs\",\"layout_from\":\"tag\"");

    read_clip(&reading, (struct vg_input){ .clip = with_vexu("[1][0]vstack", PACK("over") EYES("\13")) });
    expect_scene(&reading, 2, "right on top");
    expect_in_plan(&reading, "\"layout\":\"tb\",\"layout_from\":\"tag\"");

    struct vg_input input = { .clip = with_vexu("[1][0]hstack", EYES("\13")) };
    read_clip(&reading, input);
    expect_scene(&reading, 2, "reversed, with no packing");
    input.layout = VG_LAYOUT_SBS;
    read_clip(&reading, input);
    expect_scene(&reading, 2, "reversed, with a requested packing");
}

/* Overwrites a few of the bytes from `start` to `end`, many times over. */
static void expect_damage_to_leave_valid_crops(size_t start, size_t end)
{
    static struct bytes damaged;
    uint64_t seed = 1;
    int cropped = 0;

    for (int trial = 0; trial < 200; trial++) {
        damaged.size = 0;
        append_bytes(&damaged, file.data, file.size);
        for (int i = 0; i < 4; i++)
            damaged.data[start + (size_t)random_below(&seed, (int)(end - start))] = (uint8_t)random_below(&seed, 256);

        struct vg_location location = vg_location_from_path(write_bytes(scratch("%d", trial), &damaged), NULL);
        struct vg_file opened;
        struct vg_track_headers headers = { 0 };
        cr_assert_eq(vg_file_open(&location, &opened, &(struct vg_error){ 0 }), VG_OK);
        cr_assert(vg_quicktime_read_tracks(&opened, &headers) && vg_matroska_read_tracks(&opened, &headers));
        vg_file_close(&opened);

        for (int i = 0; i < headers.tracks.count; i++) {
            struct vg_crop crop = vg_track_header_crop(&headers.tracks.items[i], 528, 144);
            cr_expect(vg_min(crop.left, crop.right) >= 0 && crop.left + crop.right < 528);
            cr_expect(vg_min(crop.top, crop.bottom) >= 0 && crop.top + crop.bottom < 144);
            cropped += vg_is_cropped(crop);
        }
        free(headers.tracks.items);
    }
    cr_expect(cropped > 0 && cropped < 200);
}

Test(track_header, a_damaged_header_never_crops_more_than_the_frame)
{
    mp4_with_clap("hstack,pad=528:144", 512, 144, -8, 0);
    size_t clap = (size_t)(find(file.data, "clap") - file.data);
    expect_damage_to_leave_valid_crops(clap - 200, clap + 40);

    matroska_with_crop("hstack,pad=528:144", 0, 0, 16, 0);
    size_t codec = (size_t)(find(file.data, "V_MPEG4") - file.data);
    expect_damage_to_leave_valid_crops(codec - 50, codec + 100);
}
