/* HEIC pictures, and Apple's spatial photos. */
#include "core/media/clip/track_info.h"
#include "core/media/decode/track.h"
#include "core/media/still/heif.h"
#include "tests/support/boxes.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

static struct reading reading;
static struct bytes file, groups, boxes[HEIC_GROUP];

static const char *left_image(void)
{
    return make_heic_image("left.mp4", "[0]null");
}

static const char *right_image(void)
{
    return make_heic_image("right.mp4", "[1]null");
}

/* Its images are the left eye and the right, and have the properties in `boxes`. */
static const char *spatial_photo(const char *name)
{
    groups.size = 0;
    append_box(&groups, "ster", 0, HEIC_GROUP, 2, 1, 2);
    return write_heic(scratch("%s", name), (struct heic){ { left_image(), right_image() },
                                                          &groups,
                                                          { &boxes[0], &boxes[1], NULL, &boxes[HEIC_GROUP - 1] } });
}

static void append_adjustment(struct bytes *to, int ten_thousandths)
{
    append_box(to, "uuid", 0xDE225085, 0x36CB4365, 0x87432F87, 0x05E7C78A, ten_thousandths);
}

/* The caller closes it. */
static struct vg_file open_file(const char *path)
{
    struct vg_location location = vg_location_from_path(path, NULL);
    struct vg_file opened;
    cr_assert_eq(vg_file_open(&location, &opened, &(struct vg_error){ 0 }), VG_OK);
    return opened;
}

static struct vg_spatial_tags tags_of(const char *path)
{
    struct vg_file opened = open_file(path);
    struct vg_photo photo = { 0 };
    vg_heif_inspect(&opened, "photo", &photo, &(struct vg_error){ 0 });

    vg_file_close(&opened);
    return photo.spatial;
}

Test(heif, the_stereo_group_says_which_image_is_each_eye)
{
    const char *left = left_image(), *right = right_image(), *other = make_heic_image("other.mp4", "[0]vflip");

    append_box(&groups, "ster", 0, HEIC_GROUP, 2, 2, 1);
    read_clip(&reading, (struct vg_input){
                            .clip = write_heic(scratch("a"), (struct heic){ { right, left }, .groups = &groups }) });
    expect_scene(&reading, 1, "the right eye is the primary image");

    groups.size = 0;
    append_box(&groups, "altr", 0, 9, 2, 1, 3);
    append_box(&groups, "ster", 0, HEIC_GROUP, 2, 9, 2);
    struct heic three = { { other, right, left }, .groups = &groups };
    read_clip(&reading, (struct vg_input){ .clip = write_heic(scratch("b"), three) });
    expect_scene(&reading, 1, "neither is, and the left has alternatives");
}

Test(heif, a_plain_heic_reads_like_any_still)
{
    struct heic packed = { .images = { make_heic_image("both.mp4", "hstack,format=yuv420p10") } };
    read_clip(&reading, (struct vg_input){ .clip = write_heic(scratch("both.heic"), packed) });
    expect_scene(&reading, 1, "side by side");
    expect_in_plan(&reading, "\"bit_depth\":10");

    struct vg_input two = {
        .left = write_heic(scratch("left.heic"), (struct heic){ .images = { left_image() } }),
        .right = write_heic(scratch("right.heic"), (struct heic){ .images = { right_image() } }),
    };
    read_clip(&reading, two);
    expect_scene(&reading, 1, "two files");
}

Test(heif, a_crop_and_a_rotation_are_applied)
{
    /* Stored a quarter turn clockwise, with 8 more rows at each end. irot turns anticlockwise. */
    append_box(&boxes[0], "clap", EYE_HEIGHT, 1, 2 * EYE_WIDTH, 1, 0, 1, 0, 1);
    append_bytes(&boxes[0], "\0\0\0\11irot\1", 9);
    struct heic turned = { { make_heic_image("a.mp4", "hstack,pad=iw+16:ih:8:0,transpose=clock") }, NULL, { boxes } };

    read_clip(&reading, (struct vg_input){ .clip = write_heic(scratch("a.heic"), turned) });
    expect_scene(&reading, 1, "turned");
    cr_expect_eq(reading.format.width, EYE_WIDTH);
}

Test(heif, a_spatial_photo_gives_its_adjustment_baseline_and_field_of_view)
{
    cr_expect(!tags_of(spatial_photo("bare")).has_adjustment);

    /* A focal length of half the width, in 1/256ths, sees 90°. The cameras are 30 mm apart in x and 40 mm in z. */
    append_box(&boxes[0], "uuid", 0x22CC04C7, 0xD6D94E07, 0x9D904EB6, 0xECBAF3A3, 8 << 8, 128, 128, 128);
    append_box(&boxes[0], "uuid", 0x4363E914, 0x5B7D4AAB, 0x97AEBEA6, 0x9803B434, 1, -10000);
    append_box(&boxes[1], "cmex", 1 | 4, 20000, 40000);
    append_adjustment(&boxes[1], 250);

    struct vg_spatial_tags tags = tags_of(spatial_photo("a"));
    cr_expect_float_eq(tags.fov_deg, 90, 1e-9);
    cr_expect_float_eq(tags.baseline_mm, 50, 1e-9);
    cr_expect_float_eq(tags.adjustment_percent, 2.5, 1e-9);

    /* Half of that width is 2 atan(1/2). */
    append_box(&boxes[0], "clap", EYE_WIDTH / 2, 1, EYE_HEIGHT, 1, 0, 1, 0, 1);
    append_adjustment(&boxes[HEIC_GROUP - 1], -125);
    tags = tags_of(spatial_photo("b"));
    cr_expect_float_eq(tags.fov_deg, 53.130, 1e-3);
    cr_expect_float_eq(tags.adjustment_percent, -1.25, 1e-9);
}

static enum AVColorPrimaries primaries_of(const char *path)
{
    struct vg_inspect_params params = { .location = vg_location_from_path(path, NULL), .one_track = true };
    struct vg_track_info info = { 0 };
    struct vg_track *track = NULL;
    struct vg_track_frame frame = { 0 };
    struct vg_error error;
    int count;
    cr_assert(!vg_inspect_tracks(&params, &info, &count, &error) &&
                  !vg_track_open(&params.location, &info.plan, 1, &track, &error) &&
                  !vg_track_read(track, 0, &frame, &error),
              "%s", error.detail);

    enum AVColorPrimaries primaries = frame.views[0]->color_primaries;
    vg_track_frame_free(&frame);
    vg_track_close(track);
    vg_track_plan_free(&info.plan);
    return primaries;
}

/* An ICC profile with an empty header, and one tag. */
static const char *heic_with_red_x(const char *image, double x)
{
    static const uint8_t header[128];
    boxes[0].size = 0;
    size_t colr = begin_box(&boxes[0], "colr");
    append_bytes(&boxes[0], "prof", 4);
    append_bytes(&boxes[0], header, sizeof header);
    append_bytes(&boxes[0], "\0\0\0\1rXYZ\0\0\0\x90\0\0\0\x14XYZ \0\0\0\0", 24);
    append_number(&boxes[0], (uint64_t)(x * 65536), 4);
    append_number(&boxes[0], 0, 8);
    end_box(&boxes[0], colr);
    return write_heic(scratch("icc.heic"), (struct heic){ { image }, NULL, { boxes } });
}

Test(heif, the_primaries_come_from_their_number_or_from_a_display_p3_profile)
{
    const char *image = left_image();
    append_bytes(&boxes[0], "\0\0\0\23colrnclx\0\11\0\20\0\11\0", 19);
    cr_expect_eq(primaries_of(write_heic(scratch("a"), (struct heic){ { image }, NULL, { boxes } })), AVCOL_PRI_BT2020);

    cr_expect_eq(primaries_of(heic_with_red_x(image, 0.5151)), AVCOL_PRI_SMPTE432);
    cr_expect_eq(primaries_of(heic_with_red_x(image, 0.4361)), AVCOL_PRI_UNSPECIFIED);
}

Test(heif, a_photo_that_is_cut_short_or_partly_zeros_is_refused)
{
    append_file(&file, spatial_photo("whole"));
    size_t size = file.size;
    struct vg_input input = { .clip = scratch("photo.heic") };

    const size_t lengths[] = { 100, 2040, size / 2, size - 1 };
    for (size_t i = 0; i < VG_COUNT(lengths); i++) {
        file.size = lengths[i];
        write_bytes(input.clip, &file);
        expect_refusal(input, VG_TRUNCATED, "truncated");
    }

    /* In the right eye, which is last. */
    file.size = size;
    memset(file.data + size - 300, 0, 100);
    write_bytes(input.clip, &file);
    expect_refusal(input, VG_UNREADABLE, "damaged");
}

Test(heif, a_picture_of_a_sequence_that_lacks_an_eye_is_damaged)
{
    spatial_photo("0.heic");
    write_heic(scratch("1.heic"), (struct heic){ .images = { left_image() } });

    read_clip(&reading, (struct vg_input){ .clip = scratch("#.heic") });
    cr_expect(reading.count == 2 && !reading.pairs[0].damaged && reading.pairs[1].damaged);
}

Test(heif, a_picture_over_the_limit_is_refused_before_it_is_decoded)
{
    append_file(&file, spatial_photo("a"));
    uint8_t *size = memmem(file.data, file.size, "ispe", 4);
    AV_WB32(size + 8, 10000);
    AV_WB32(size + 12, 9000);

    expect_refusal((struct vg_input){ .clip = write_bytes(scratch("b"), &file) }, VG_TOO_LARGE, "10000x9000");
}

Test(heif, damaged_boxes_give_only_values_in_range)
{
    append_box(&boxes[0], "cmin", 8 << 8, 128, 128, 128);
    append_box(&boxes[0], "cmex", 0);
    append_box(&boxes[1], "cmex", 1, 60000);
    append_adjustment(&boxes[1], 200);
    append_file(&file, spatial_photo("a"));
    int meta_end = (int)((uint8_t *)memmem(file.data, file.size, "free", 4) - file.data);

    static struct bytes damaged;
    uint64_t seed = 1;
    int intact = 0;
    for (int trial = 0; trial < 200; trial++) {
        damaged.size = 0;
        append_bytes(&damaged, file.data, file.size);
        for (int i = 0; i < 6; i++)
            damaged.data[random_below(&seed, meta_end)] = (uint8_t)random_below(&seed, 256);

        struct vg_spatial_tags tags = tags_of(write_bytes(scratch("%d", trial), &damaged));
        cr_expect(fabs(tags.adjustment_percent) <= 100 && tags.fov_deg >= 0 && tags.fov_deg < 180 &&
                  tags.baseline_mm >= 0 && tags.baseline_mm <= 1e6);
        intact += tags.adjustment_percent == 2 && tags.baseline_mm == 60;
    }
    cr_expect(intact > 0 && intact < 200);
}
