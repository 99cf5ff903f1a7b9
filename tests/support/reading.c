#include "tests/support/reading.h"

#include "core/image/resize.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { KNOWN_FRAMES = 8 };
#define MIN_CORRELATION 0.95 /* for a decoded eye to count as a frame of the scene */

const struct scene known_scene = {
    EYE_WIDTH,  EYE_HEIGHT, 7, 2, { { 0.1, 0.2, 0.3, 0.5, -4, 0.004, 0 }, { 0.6, 0.3, 0.25, 0.4, -2, 0, 0.003 } },
    { 0, 0, 0 }
};

const char *make_clip(const char *name, int frames, const char *arguments)
{
    const char *command[96] = { "ffmpeg", "-v", "error", "-nostdin", "-y" };
    int count = 5;
    for (int eye = 0; eye < VG_EYES && frames; eye++) {
        const char *path = scratch("eye-%d-%d.y4m", eye, frames);
        command[count++] = "-i";
        command[count++] = access(path, F_OK) == 0 ? path : scene_write_y4m(&known_scene, eye, frames, path);
    }

    for (int length; *(arguments += strspn(arguments, " ")); arguments += length) {
        length = (int)strcspn(arguments, " ");
        command[count++] = text_of("%.*s", length, arguments);
    }

    command[count++] = "-threads";
    command[count++] = "1";
    command[count] = scratch("%s", name);
    run_or_fail(command);
    return command[count];
}

void append_bytes(struct bytes *to, const void *data, size_t size)
{
    cr_assert_leq(size, sizeof to->data - to->size);
    memcpy(to->data + to->size, data, size);
    to->size += size;
}

void append_file(struct bytes *to, const char *path)
{
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s", path);
    to->size += fread(to->data + to->size, 1, sizeof to->data - to->size, file);
    fclose(file);
    cr_assert_lt(to->size, sizeof to->data);
}

const char *write_bytes(const char *path, const struct bytes *from)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(from->data, 1, from->size, file) == from->size && fclose(file) == 0);
    return path;
}

/* Pearson's correlation, which ignores a change of levels. */
static double correlation(const struct vg_plane *a, const struct vg_plane *b)
{
    double n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (int row = 0; row < EYE_HEIGHT; row += 3)
        for (int column = 0; column < EYE_WIDTH; column += 3) {
            double p = vg_row(a, row)[column], q = vg_row(b, row)[column];
            n++, x += p, y += q, xx += p * p, yy += q * q, xy += p * q;
        }
    return (n * xy - x * y) / sqrt((n * xx - x * x) * (n * yy - y * y) + 1);
}

/* The frame of the known scene that correlates best with `luma`, or -1 if none matches. */
static int identify_frame(const struct vg_plane *luma, int eye)
{
    static struct vg_picture known[VG_EYES][KNOWN_FRAMES];
    static uint8_t pixels[EYE_WIDTH * EYE_HEIGHT + VG_PLANE_PADDING];

    struct vg_plane resized = { EYE_WIDTH, EYE_HEIGHT, EYE_WIDTH, pixels };
    struct vg_error error;
    cr_assert_eq(vg_plane_resize(luma, &resized, &error), VG_OK);

    int found = -1;
    double best = MIN_CORRELATION;
    for (int frame = 0; frame < KNOWN_FRAMES; frame++) {
        if (!known[eye][frame].y.data)
            scene_draw(&known_scene, frame, eye, &known[eye][frame]);

        double score = correlation(&resized, &known[eye][frame].y);
        found = score > best ? frame : found;
        best = fmax(best, score);
    }
    return found;
}

static uint32_t hash_plane(uint32_t hash, const struct vg_plane *plane)
{
    for (int y = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++)
            hash = 31 * hash + vg_row(plane, y)[x];
    return hash;
}

static int middle_row_range(const struct vg_plane *plane)
{
    int low = 255, high = 0;
    for (int x = 0; x < plane->width; x++) {
        low = vg_min(low, vg_row(plane, plane->height / 2)[x]);
        high = vg_max(high, vg_row(plane, plane->height / 2)[x]);
    }
    return high - low;
}

static void summarise_pair(struct vg_pair *pair, struct vg_eye_format format, bool identify,
                           struct pair_summary *summary)
{
    struct vg_error error = { 0 };
    *summary = (struct pair_summary){ .moment = pair->moment, .damaged = pair->damaged, .scene_frames = { -1, -1 } };
    if (pair->damaged)
        return;

    if (pair->unpack(pair, &error))
        cr_assert_fail("%s", error.detail);

    for (int eye = 0; eye < VG_EYES; eye++) {
        const struct vg_eye *decoded = &pair->eyes[eye];
        if (decoded->detail.width != format.width || decoded->picture.y.height != format.height)
            cr_assert_fail("an eye is not of the source's format");
        summary->hash = hash_plane(hash_plane(summary->hash, &decoded->detail), &decoded->picture.cr);
        summary->scene_frames[eye] = identify ? identify_frame(&decoded->detail, eye) : -1;
    }

    summary->active = pair->eyes[VG_LEFT].active;
    summary->detail_range = middle_row_range(&pair->eyes[VG_LEFT].detail);
    summary->luma_range = middle_row_range(&pair->eyes[VG_LEFT].picture.y);
}

static void read_pairs(struct reading *reading, const char *text, const struct vg_input *input, int first, int count,
                       int threads, int identified)
{
    json_t *plan = json_loads(text, 0, NULL);
    struct vg_error error = { 0 };
    struct vg_source *source = NULL;
    cr_assert_leq(count, MAX_PAIRS);
    cr_assert_eq(vg_clip_open(input, plan, first, count, threads, &source, &error), VG_OK, "%s", error.detail);
    json_decref(plan);

    reading->format = source->format;
    reading->count = 0;
    struct vg_pair *pair;
    for (; !source->read(source, &pair, &error) && pair && reading->count < count; reading->count++) {
        summarise_pair(pair, source->format, reading->count < identified, &reading->pairs[reading->count]);
        pair->release(pair);
    }

    cr_assert(!error.status && !pair && reading->count == count, "%d pairs of %d. %s", reading->count, count,
              error.detail);
    source->close(source);
}

void read_clip(struct reading *reading, struct vg_input input)
{
    json_t *plan = NULL;
    struct vg_error error = { 0 };
    cr_assert_eq(vg_clip_probe(&input, NULL, NULL, &plan, &error), VG_OK, "%s", error.detail);

    size_t size = json_dumpb(plan, reading->plan, sizeof reading->plan, JSON_COMPACT | JSON_REAL_PRECISION(6));
    cr_assert_lt(size, sizeof reading->plan);
    reading->plan[size] = '\0';
    cr_expect_null(strstr(reading->plan, scratch("%s", "")), "the plan has a path");

    int first = (int)json_integer_value(json_object_get(plan, "first"));
    int count = (int)json_integer_value(json_object_get(plan, "count"));
    json_decref(plan);
    read_pairs(reading, reading->plan, &input, first, count, 1, KNOWN_FRAMES);
}

void read_range(struct reading *part, const struct reading *whole, struct vg_input input, int first, int count,
                int threads)
{
    read_pairs(part, whole->plan, &input, first, count, threads, 0);
}

void expect_scene(const struct reading *reading, int count, const char *what)
{
    cr_expect_eq(reading->count, count, "%s has %d pairs", what, reading->count);
    for (int i = 0; i < vg_min(reading->count, KNOWN_FRAMES); i++) {
        const int *shown = reading->pairs[i].scene_frames;
        cr_expect(shown[VG_LEFT] == i && shown[VG_RIGHT] == i, "pair %d of %s shows frames %d and %d", i, what,
                  shown[VG_LEFT], shown[VG_RIGHT]);
    }
}

void expect_in_plan(const struct reading *reading, const char *text)
{
    cr_expect_not_null(strstr(reading->plan, text), "no %s in %.900s", text, reading->plan);
}

void expect_no_warning(const struct reading *reading)
{
    expect_in_plan(reading, "\"warnings\":[]");
}

void expect_refusal(struct vg_input input, enum vg_status status, const char *text)
{
    json_t *plan = NULL;
    struct vg_error error = { 0 };
    enum vg_status got = vg_clip_probe(&input, NULL, NULL, &plan, &error);
    json_decref(plan);

    cr_expect(got == status && strstr(error.detail, text) && !strstr(error.detail, scratch("%s", "")),
              "%s: wanted %s with \"%s\", got %s: %s", input.clip ? input.clip : input.left, vg_status_code(status),
              text, vg_status_code(got), error.detail);
}
