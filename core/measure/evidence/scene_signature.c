#include "core/measure/evidence/scene_signature.h"

#include "core/image/resize.h"
#include "core/measure/evidence/block_tracker.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    WIDTH = 112,
    HEIGHT = 64,
    SURROUND = 3, /* the distance of the pixels that the high-pass filter subtracts */
    /* The motion search covers an eighth of the picture a frame, which is faster than the eye can follow. */
    RADIUS_X = 14,
    RADIUS_Y = 8,
    MID_GREY = 128,
    UNIFORM_LEVELS = 5, /* this many adjacent levels count as one uniform level */
};

/* Both pictures are shrunk to WIDTH x HEIGHT, with no gap between rows. */
static enum vg_status shrink(const struct vg_plane *small, struct vg_rect area, const struct vg_plane *tiny,
                             struct vg_error *error)
{
    struct vg_plane from = vg_plane_crop(small, area);
    return vg_plane_resize(&from, tiny, error);
}

static void describe_levels(const struct vg_plane *tiny, struct vg_scene_signature *signature)
{
    int counts[256] = { 0 }, sum = 0, squares = 0, uniform = 0, max_uniform = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        counts[tiny->data[i]]++;

    for (int level = 0; level < 256; level++) {
        sum += counts[level] * level;
        squares += counts[level] * level * level;
        uniform += counts[level] - (level < UNIFORM_LEVELS ? 0 : counts[level - UNIFORM_LEVELS]);
        max_uniform = vg_max(max_uniform, uniform);
    }

    double mean = (double)sum / (WIDTH * HEIGHT);
    signature->brightness = lrint(mean);
    signature->contrast = lrint(sqrt(fmax((double)squares / (WIDTH * HEIGHT) - mean * mean, 0)));
    signature->flat_percent = 100 * max_uniform / (WIDTH * HEIGHT);
}

/* A high-pass filter and a soft limiter, after which brightness and contrast hardly matter. Returns the root mean
 * square of the detail before the limiter. */
static double high_pass(uint8_t *pixels)
{
    int16_t detail[HEIGHT * WIDTH];
    int total = 0;
    int64_t squares = 0;
    for (int y = 0; y < HEIGHT; y++) {
        const uint8_t *row = pixels + y * WIDTH;
        const uint8_t *above = pixels + vg_max(y - SURROUND, 0) * WIDTH;
        const uint8_t *below = pixels + vg_min(y + SURROUND, HEIGHT - 1) * WIDTH;
        for (int x = 0; x < WIDTH; x++) {
            int around = above[x] + below[x] + row[vg_max(x - SURROUND, 0)] + row[vg_min(x + SURROUND, WIDTH - 1)];
            detail[y * WIDTH + x] = 4 * row[x] - around;
            total += abs(detail[y * WIDTH + x]);
            squares += (int64_t)detail[y * WIDTH + x] * detail[y * WIDTH + x];
        }
    }

    /* The floor keeps noise on a blank picture from being amplified into detail. */
    float mean_detail = fmaxf((float)total / (WIDTH * HEIGHT), 4);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        pixels[i] = MID_GREY + (int)(127.0F * detail[i] / (fabsf((float)detail[i]) + mean_detail));

    return sqrt((double)squares / (WIDTH * HEIGHT));
}

/* Both pictures are high-passed. */
static void measure_change(const struct vg_kernels *kernels, struct vg_plane current, struct vg_plane previous,
                           struct vg_scene_signature *signature)
{
    int in_place = vg_patch_sad(kernels, &current, &previous, 0, 0), after_motion = 0;
    for (int y = 0; y < HEIGHT; y += VG_BLOCK)
        for (int x = 0; x < WIDTH; x += VG_BLOCK) {
            struct vg_patch_query query = { kernels, vg_block_at(&current, x, y), &previous, { 0, 0, WIDTH, HEIGHT } };
            after_motion += vg_patch_search_around(&query, x, y, RADIUS_X, RADIUS_Y).cost;
        }

    /* The changes are shares of the detail that the two pictures hold. */
    int strength = vg_patch_sad_to_level(kernels, &current, MID_GREY) +
                   vg_patch_sad_to_level(kernels, &previous, MID_GREY) + WIDTH * HEIGHT;
    signature->change_in_place = 100 * in_place / strength;
    signature->change_after_motion = vg_min(100 * after_motion / strength, 100);
}

enum vg_status vg_gather_scene_signature(const struct vg_evidence_views *views, const struct vg_history *history,
                                         struct vg_evidence *evidence, struct vg_error *error)
{
    struct vg_scene_signature *signature = &evidence->signature;
    struct vg_rect area = views->active[VG_LEFT];
    if (2 * area.width < views->width || 2 * area.height < views->height)
        area = (struct vg_rect){ 0, 0, views->width, views->height }; /* a caption on black, rather than bars */

    uint8_t pixels[2][HEIGHT * WIDTH + VG_PLANE_PADDING] = { 0 };
    struct vg_plane now = { WIDTH, HEIGHT, WIDTH, pixels[0] }, before = { WIDTH, HEIGHT, WIDTH, pixels[1] };
    struct vg_plane thumbnail = { VG_THUMBNAIL_WIDTH, VG_THUMBNAIL_HEIGHT, VG_THUMBNAIL_WIDTH, signature->thumbnail };
    if (shrink(views->left, area, &now, error) || vg_plane_resize(&now, &thumbnail, error))
        return error->status;

    describe_levels(&now, signature);
    signature->detail = vg_min(vg_round(high_pass(now.data)), UINT8_MAX);

    if (!history->earlier[0])
        return VG_OK;
    if (shrink(&history->earlier[0][VG_LEFT].y, area, &before, error))
        return error->status;

    high_pass(before.data);
    measure_change(views->kernels, now, before, signature);
    evidence->known |= VG_KNOWN_CHANGE;
    return VG_OK;
}
