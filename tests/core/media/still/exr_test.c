/* EXR files as renderers and compositors write them: windows, parts, layers and views. */
#include "core/media/still/photo.h"
#include "tests/support/random.h"
#include "tests/support/reading.h"

#include <criterion/criterion.h>
#include <libavutil/intfloat.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { OTHER = 2, MAX_LAYERS = 5, DWAA = 8 };

/* Three channels, which show an eye of the known scene or, as OTHER, stripes. */
struct layer {
    const char *prefix;
    int shows;
    const char *suffixes; /* three letters; "BGR" if NULL */
};

struct part {
    struct layer layers[MAX_LAYERS];
    const char *name, *view;
    const char *default_view; /* the first of two in multiView */
};

struct exr {
    struct part parts[3];
    int frame;        /* of the scene */
    int x, y;         /* the display window's origin */
    int overscan;     /* pixels of data outside it on each side */
    char compression; /* that the header claims */
};

static struct reading reading;

static void put(FILE *file, const void *bytes, size_t size)
{
    cr_assert_eq(fwrite(bytes, 1, size, file), size);
}

static void put_attribute(FILE *file, const char *name, const char *type, const void *value, size_t size)
{
    put(file, name, strlen(name) + 1);
    put(file, type, strlen(type) + 1);
    put(file, &(uint32_t){ size }, 4);
    put(file, value, size);
}

static int count_layers(const struct part *part)
{
    int count = 0;
    while (count < MAX_LAYERS && part->layers[count].prefix)
        count++;
    return count;
}

static void put_header(FILE *file, const struct exr *exr, const struct part *part)
{
    static struct bytes list;
    list.size = 0;
    for (int i = 0; i < 3 * count_layers(part); i++) {
        const struct layer *layer = &part->layers[i / 3];
        const char *name = text_of("%s%c", layer->prefix, (layer->suffixes ? layer->suffixes : "BGR")[i % 3]);
        append_bytes(&list, name, strlen(name) + 1);
        append_bytes(&list, (int32_t[]){ 1, 0, 1, 1 }, 16); /* half floats, not subsampled */
    }
    append_bytes(&list, "", 1);
    put_attribute(file, "channels", "chlist", list.data, list.size);

    int32_t more = exr->overscan, right = exr->x + EYE_WIDTH - 1, bottom = exr->y + EYE_HEIGHT - 1;
    put_attribute(file, "chunkCount", "int", &(int32_t){ EYE_HEIGHT + 2 * more }, 4);
    put_attribute(file, "compression", "compression", &exr->compression, 1);
    put_attribute(file, "dataWindow", "box2i", (int32_t[]){ exr->x - more, exr->y - more, right + more, bottom + more },
                  16);
    put_attribute(file, "displayWindow", "box2i", (int32_t[]){ exr->x, exr->y, right, bottom }, 16);
    put_attribute(file, "lineOrder", "lineOrder", "", 1);

    if (part->name)
        put_attribute(file, "name", "string", part->name, strlen(part->name));
    if (part->view)
        put_attribute(file, "view", "string", part->view, strlen(part->view));
    if (part->default_view) {
        bool left = strcmp(part->default_view, "left") == 0;
        put_attribute(file, "multiView", "stringvector",
                      left ? "\4\0\0\0left\5\0\0\0right" : "\5\0\0\0right\4\0\0\0left", 17);
    }
    put(file, "", 1);
}

/* Linear light as a half float: 5 bits of exponent biased by 15, and 10 of mantissa. */
static uint16_t sample_at(const struct vg_picture eyes[VG_EYES], int shows, int x, int y)
{
    bool inside = shows != OTHER && x >= 0 && x < EYE_WIDTH && y >= 0 && y < EYE_HEIGHT;
    int level = inside ? vg_row(&eyes[shows].y, y)[x] : 40 + 20 * (x & 8);
    float light = powf((float)vg_max(level, 16) / 255, 2.2F);

    return (uint16_t)((av_float2int(light) - ((127 - 15) << 23)) >> 13);
}

static const char *write_exr(const char *name, struct exr exr)
{
    int parts = 1, width = EYE_WIDTH + 2 * exr.overscan, height = EYE_HEIGHT + 2 * exr.overscan;
    while (parts < 3 && count_layers(&exr.parts[parts]))
        parts++;

    FILE *file = fopen(scratch("%s", name), "wb");
    cr_assert_not_null(file);
    put(file, parts > 1 ? "v/1\1\2\x14\0" : "v/1\1\2\4\0", 8);
    for (int part = 0; part < parts; part++)
        put_header(file, &exr, &exr.parts[part]);
    put(file, "", parts > 1);

    /* A chunk is one row: its part's number if there are several, its y, its size, and each channel's samples. */
    int skipped = parts > 1 ? 0 : 1, head = 4 * (3 - skipped);
    uint64_t offset = (uint64_t)ftell(file) + sizeof offset * parts * height;
    for (int row = 0; row < parts * height; row++) {
        put(file, &offset, sizeof offset);
        offset += head + 6 * width * count_layers(&exr.parts[row / height]);
    }

    struct vg_picture eyes[VG_EYES];
    for (int eye = 0; eye < VG_EYES; eye++)
        scene_draw(&known_scene, exr.frame, eye, &eyes[eye]);

    for (int row = 0; row < parts * height; row++) {
        const struct part *part = &exr.parts[row / height];
        int y = row % height - exr.overscan, channels = 3 * count_layers(part);
        put(file, (int32_t[]){ row / height, exr.y + y, 2 * width * channels } + skipped, head);

        uint16_t line[2 * EYE_WIDTH];
        for (int channel = 0; channel < channels; channel++) {
            for (int x = 0; x < width; x++)
                line[x] = sample_at(eyes, part->layers[channel / 3].shows, x - exr.overscan, y);
            put(file, line, width * sizeof *line);
        }
    }

    vg_picture_free(&eyes[VG_LEFT]);
    vg_picture_free(&eyes[VG_RIGHT]);
    cr_assert_eq(fclose(file), 0);
    return scratch("%s", name);
}

static struct exr plain(int eye)
{
    return (struct exr){ .parts[0].layers[0] = { "", eye } };
}

/* The hash of the known scene's first pair, from the simplest files. */
static uint32_t plain_hash(void)
{
    read_clip(&reading, (struct vg_input){ .left = write_exr("l.exr", plain(VG_LEFT)),
                                           .right = write_exr("r.exr", plain(VG_RIGHT)) });
    expect_scene(&reading, 1, "plain files");
    return reading.pairs[0].hash;
}

Test(exr, the_display_window_is_the_picture_wherever_it_starts)
{
    uint32_t expected = plain_hash();
    uint64_t seed = 1;

    for (int trial = 0; trial < 4; trial++) {
        const char *paths[VG_EYES];
        for (int eye = 0; eye < VG_EYES; eye++) {
            struct exr exr = plain(eye);
            exr.x = random_below(&seed, 600) - 300;
            exr.y = random_below(&seed, 600) - 300;
            exr.overscan = trial % 2 * random_below(&seed, 20);
            paths[eye] = write_exr(text_of("%d.exr", eye), exr);
        }

        read_clip(&reading, (struct vg_input){ .left = paths[VG_LEFT], .right = paths[VG_RIGHT] });
        cr_expect_eq(reading.pairs[0].hash, expected, "trial %d", trial);
    }
}

Test(exr, the_finished_picture_of_each_view_is_found_among_the_layers)
{
    static const struct exr cases[] = {
        /* Blender */
        { .parts = { { .layers = { { "ViewLayer.AO.left.", OTHER },
                                   { "ViewLayer.Combined.left.", VG_LEFT },
                                   { "ViewLayer.Combined.right.", VG_RIGHT },
                                   { "ViewLayer.Normal.left.", OTHER, "XYZ" } },
                       .default_view = "left" } } },
        { .parts = { { .layers = { { "A layer with a long name.Combined.left.", OTHER },
                                   { "Composite.Combined.left.", VG_LEFT },
                                   { "Composite.Combined.right.", VG_RIGHT } },
                       .default_view = "left" } } },
        /* Nuke */
        { .parts = { { .layers = { { "", VG_RIGHT },
                                   { "diffuse.", OTHER },
                                   { "diffuse.left.", OTHER },
                                   { "left.", VG_LEFT } },
                       .default_view = "right" } } },
        { .parts = { { .layers = { { "", OTHER } }, .name = "diffuse.left", .view = "left" },
                     { .layers = { { "", VG_RIGHT } }, .name = "rgba.right", .view = "right" },
                     { .layers = { { "", VG_LEFT } }, .name = "rgba.left", .view = "left" } },
          .x = 7,
          .y = -40 },
    };
    uint32_t expected = plain_hash();

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        read_clip(&reading, (struct vg_input){ .clip = write_exr("views.exr", cases[i]) });
        cr_expect_eq(reading.pairs[0].hash, expected, "case %zu", i);
    }

    struct exr left = { .parts[0].layers = { { "ViewLayer.AO.", OTHER }, { "ViewLayer.Combined.", VG_LEFT } } };
    struct exr right = { .parts[0].layers = { { "Normal.", OTHER, "XYZ" }, { "Render.", VG_RIGHT } } };
    read_clip(&reading, (struct vg_input){ .left = write_exr("l.exr", left), .right = write_exr("r.exr", right) });
    cr_expect_eq(reading.pairs[0].hash, expected, "a file for each eye");
}

Test(exr, views_are_found_in_every_frame)
{
    const struct part left = { .layers = { { "", VG_LEFT } }, .view = "left" };
    const struct part right = { .layers = { { "", VG_RIGHT } }, .view = "right" };
    const struct part left_unnamed = { .layers = { { "", VG_LEFT }, { "right.", VG_RIGHT } }, .default_view = "left" };
    const struct part right_unnamed = { .layers = { { "", VG_RIGHT }, { "left.", VG_LEFT } }, .default_view = "right" };

    write_exr("shot.0.exr", (struct exr){ .parts = { left, right }, .frame = 0 });
    write_exr("shot.1.exr", (struct exr){ .parts = { right, left }, .frame = 1 });
    write_exr("shot.2.exr", (struct exr){ .parts = { left_unnamed }, .frame = 2 });
    write_exr("shot.3.exr", (struct exr){ .parts = { right_unnamed }, .frame = 3 });
    read_clip(&reading, (struct vg_input){ .clip = scratch("shot.#.exr") });
    expect_scene(&reading, 4, "changing views");

    write_exr("shot.2.exr", (struct exr){ .parts = { left }, .frame = 2 });
    read_clip(&reading, (struct vg_input){ .clip = scratch("shot.#.exr") });
    cr_expect(reading.pairs[2].damaged && !reading.pairs[3].damaged, "a frame that lacks an eye");
}

Test(exr, what_would_be_misread_is_refused_by_name)
{
    struct exr passes = { .parts[0].layers = { { "diffuse.", OTHER }, { "specular.", OTHER } } };
    expect_refusal((struct vg_input){ .clip = write_exr("passes.exr", passes) }, VG_UNSUPPORTED, "finished picture");

    struct exr layered = { .parts[0].layers = { { "", VG_LEFT }, { "diffuse.", OTHER } }, .compression = DWAA };
    expect_refusal((struct vg_input){ .clip = write_exr("layered.exr", layered) }, VG_UNSUPPORTED, "DWA");

    struct exr overscanned = { .parts[0].layers = { { "", VG_LEFT } }, .overscan = 8, .compression = DWAA };
    expect_refusal((struct vg_input){ .clip = write_exr("overscanned.exr", overscanned) }, VG_UNSUPPORTED, "DWA");
}

static bool has_unread_channels(struct exr exr)
{
    struct vg_location location = vg_location_from_path(write_exr("a.exr", exr), NULL);
    struct vg_file file;
    struct vg_photo photo = { 0 };
    struct vg_error error;
    cr_assert(!vg_file_open(&location, &file, &error) && !vg_photo_inspect(&file, "a.exr", &photo, &error));

    vg_file_close(&file);
    return photo.has_unread_channels;
}

Test(exr, another_layer_or_part_counts_as_unread_and_the_other_eye_does_not)
{
    struct layer left = { "left.", .shows = VG_LEFT }, right = { "right.", .shows = VG_RIGHT };
    struct layer pass = { "diffuse.", .shows = OTHER };

    cr_expect(!has_unread_channels((struct exr){ .parts = { { .layers = { left, right } } } }));
    cr_expect(has_unread_channels((struct exr){ .parts = { { .layers = { pass, left, right } } } }));
    cr_expect(has_unread_channels((struct exr){ .parts = { { .layers = { left, right } }, { .layers = { pass } } } }));
}
