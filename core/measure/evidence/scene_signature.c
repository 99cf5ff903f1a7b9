/* What cuts are found from: the left eye in brief, and how much of its pattern the frame before does not explain. */
#include "core/image/resize.h"
#include "core/measure/evidence/kinds.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    WIDTH = 112,
    HEIGHT = 64,
    SURROUND = 3,
    /* An eighth of the picture a frame, which is faster than the eye can follow. */
    REACH_X = 14,
    REACH_Y = 8,
    MID_GREY = 128,
    PLAIN_LEVELS = 5,
};

struct tiny {
    uint8_t pixels[HEIGHT * WIDTH + VG_PLANE_SLACK];
};

static struct vg_plane plane_of(struct tiny *tiny)
{
    return (struct vg_plane){ WIDTH, HEIGHT, WIDTH, tiny->pixels };
}

static enum vg_status shrink(const struct vg_plane *small, struct vg_rect area, struct tiny *tiny,
                             struct vg_error *error)
{
    struct vg_plane from = vg_plane_crop(small, area), to = plane_of(tiny);
    return vg_plane_resize(&from, &to, error);
}

static void describe_levels(const struct tiny *tiny, struct vg_scene_signature *look)
{
    int counts[256] = { 0 }, sum = 0, squares = 0, plain = 0, most_plain = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        counts[tiny->pixels[i]]++;
    for (int level = 0; level < 256; level++) {
        sum += counts[level] * level;
        squares += counts[level] * level * level;
        plain += counts[level] - (level < PLAIN_LEVELS ? 0 : counts[level - PLAIN_LEVELS]);
        most_plain = vg_max(most_plain, plain);
    }
    double mean = (double)sum / (WIDTH * HEIGHT);
    look->brightness = lrint(mean);
    look->contrast = lrint(sqrt(fmax((double)squares / (WIDTH * HEIGHT) - mean * mean, 0)));
    look->plain_percent = 100 * most_plain / (WIDTH * HEIGHT);
}

/* Replaces each pixel by how it stands out from its surround, squashed so that light and contrast hardly matter. */
static void keep_pattern(struct tiny *tiny)
{
    int16_t detail[HEIGHT * WIDTH];
    int total = 0;
    for (int y = 0; y < HEIGHT; y++) {
        const uint8_t *row = tiny->pixels + y * WIDTH;
        const uint8_t *above = tiny->pixels + vg_max(y - SURROUND, 0) * WIDTH;
        const uint8_t *below = tiny->pixels + vg_min(y + SURROUND, HEIGHT - 1) * WIDTH;
        for (int x = 0; x < WIDTH; x++) {
            int around = above[x] + below[x] + row[vg_max(x - SURROUND, 0)] + row[vg_min(x + SURROUND, WIDTH - 1)];
            detail[y * WIDTH + x] = 4 * row[x] - around;
            total += abs(detail[y * WIDTH + x]);
        }
    }
    /* The floor keeps noise on a blank picture from becoming a pattern. */
    float usual = fmaxf((float)total / (WIDTH * HEIGHT), 4);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        tiny->pixels[i] = MID_GREY + (int)(127.0F * detail[i] / (fabsf((float)detail[i]) + usual));
}

static int strength_of(const struct tiny *pattern)
{
    int sum = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        sum += abs(pattern->pixels[i] - MID_GREY);
    return sum;
}

static void measure_change(struct tiny *now, struct tiny *before, struct vg_scene_signature *look)
{
    keep_pattern(now);
    keep_pattern(before);
    struct vg_plane current = plane_of(now), previous = plane_of(before);
    struct vg_rect all = { 0, 0, WIDTH, HEIGHT };
    int in_place = 0, after_motion = 0;
    for (int y = 0; y < HEIGHT; y += VG_BLOCK)
        for (int x = 0; x < WIDTH; x += VG_BLOCK) {
            struct vg_block block;
            vg_block_copy(&block, &current, x, y);
            in_place += vg_rows_difference(block.pixels, VG_BLOCK, vg_row(&previous, y) + x, WIDTH, VG_BLOCK);
            after_motion += vg_block_search(&block, &previous, all, x, y, REACH_X, REACH_Y).cost;
        }
    int strength = strength_of(now) + strength_of(before) + WIDTH * HEIGHT;
    look->change_in_place = 100 * in_place / strength;
    look->change_after_motion = vg_min(100 * after_motion / strength, 100);
}

enum vg_status vg_gather_scene_signature(const struct vg_views *views, const struct vg_history *history,
                                         struct vg_evidence *evidence, struct vg_error *error)
{
    struct vg_scene_signature *look = &evidence->signature;
    struct vg_rect area = views->active[VG_LEFT];
    if (2 * area.width < views->width || 2 * area.height < views->height)
        area = (struct vg_rect){ 0, 0, views->width, views->height }; /* a caption on black, rather than bars */

    struct tiny now = { 0 }, before = { 0 };
    struct vg_plane tiny = plane_of(&now);
    struct vg_plane thumbnail = { VG_THUMBNAIL_WIDTH, VG_THUMBNAIL_HEIGHT, VG_THUMBNAIL_WIDTH, look->thumbnail };
    if (shrink(views->left, area, &now, error) || vg_plane_resize(&tiny, &thumbnail, error))
        return error->status;
    describe_levels(&now, look);
    if (!history->earlier[0])
        return VG_OK;
    if (shrink(&history->earlier[0][VG_LEFT].y, area, &before, error))
        return error->status;
    measure_change(&now, &before, look);
    evidence->known |= VG_KNOWN_CHANGE;
    return VG_OK;
}
