#include "core/paint/paint.h"

#include "core/image/resize.h"
#include "core/judge/display/zones.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum {
    ONE = 256, /* weights and positions are in fixed point */
    HALF = ONE / 2,
    MAX_SURFACE_STEPS = VG_STEPS_PER_PERCENT / 6, /* neighbours further apart lie on different surfaces */
    STRIPES_PER_WIDTH = 480,                      /* sets a stripe's thickness */
    STRIPE_PERIOD = 6,                            /* in thicknesses */
};

/* The depth image keeps this much of the picture's luma, so that objects can be recognised. */
static const double DEPTH_LUMA_SHARE = 0.12;

/* Along one axis, the two pixels of the map that a pixel of the image lies between, and the weight of the second. */
struct taps {
    int first, second, weight;
};

static struct taps taps_for(int position, int size, int map_size)
{
    int centre = vg_clamp((int)((2 * (int64_t)position + 1) * map_size * HALF / size) - HALF, 0, (map_size - 1) * ONE);
    return (struct taps){ centre / ONE, vg_min(centre / ONE + 1, map_size - 1), centre % ONE };
}

/* Bilinear within a surface, and nearest neighbour across a depth edge, so that no false depths appear there. */
static int sample(const struct vg_map *map, struct taps x, struct taps y)
{
    const int16_t *above = map->steps + y.first * map->width, *below = map->steps + y.second * map->width;
    int a = above[x.first], b = above[x.second], c = below[x.first], d = below[x.second];

    int min = vg_min(vg_min(a, b), vg_min(c, d)), max = vg_max(vg_max(a, b), vg_max(c, d));
    if (min == max || min == VG_NOT_MEASURED || max - min > MAX_SURFACE_STEPS)
        return (y.weight < HALF ? above : below)[x.weight < HALF ? x.first : x.second];

    int top = a * ONE + (b - a) * x.weight, bottom = c * ONE + (d - c) * x.weight;
    return (top + (bottom - top) * y.weight / ONE) / ONE;
}

/* With the weights of BT.709. */
static int luma_of(const uint8_t pixel[3])
{
    return (54 * pixel[0] + 183 * pixel[1] + 19 * pixel[2]) / ONE;
}

static bool is_on_hatching(enum vg_zone zone, int x, int y, int stripe_px)
{
    int offset = 4096 * STRIPE_PERIOD * stripe_px; /* whole periods, which keep x - y positive */

    return (zone != VG_ZONE_CVR && (x + y) / stripe_px % STRIPE_PERIOD == 0) ||
           (zone == VG_ZONE_DIV && (x - y + offset) / stripe_px % STRIPE_PERIOD == 0);
}

static void tint_by_zone(enum vg_zone zone, bool darken, uint8_t pixel[3])
{
    static const uint8_t tints[][3] = { { 30, 200, 110 }, { 255, 205, 20 }, { 255, 30, 40 } };
    static const int strengths[] = { 44, 120, 144 }; /* discomfort shows more strongly than comfort */
    int luma = luma_of(pixel);

    for (int channel = 0; channel < 3; channel++) {
        /* The picture's own colours are muted, so that a red coat does not read as divergence. */
        int muted = (pixel[channel] + 2 * luma) / 3;
        int tinted = muted + (tints[zone][channel] - muted) * strengths[zone] / ONE;
        pixel[channel] = darken ? tinted / 2 : tinted;
    }
}

static void colour_by_depth(const struct vg_limits *limits, double percent, uint8_t pixel[3])
{
    static const uint8_t ramp[][3] = {
        { 255, 245, 200 }, { 245, 140, 30 }, { 120, 120, 124 }, { 40, 110, 220 }, { 10, 20, 80 }
    };

    /* The screen falls on stop 2 and the comfort limits on stops 1 and 3. The ends are never quite reached. */
    double limit = percent < 0 ? -limits->near_percent : limits->far_percent;
    double position = 2 + 2 * percent / (fabs(percent) + limit);
    int stop = vg_clamp((int)position, 0, 3), luma = luma_of(pixel);

    for (int channel = 0; channel < 3; channel++) {
        double colour = ramp[stop][channel] + (ramp[stop + 1][channel] - ramp[stop][channel]) * (position - stop);
        pixel[channel] = (uint8_t)((1 - DEPTH_LUMA_SHARE) * colour + DEPTH_LUMA_SHARE * luma);
    }
}

/* Paints zones or depth over every measured pixel. */
static enum vg_status paint_map(const struct vg_map *map, const struct vg_paint_params *params,
                                const struct vg_rgb *rgb, struct vg_error *error)
{
    static const uint8_t bare_colours[][3] = { { 0, 255, 0 }, { 255, 255, 0 }, { 255, 0, 0 } };
    struct vg_limits limits = vg_limits_for(&params->viewing);
    int stripe_px = vg_max(rgb->width / STRIPES_PER_WIDTH, 1);

    struct taps *columns = malloc(rgb->width * sizeof *columns);
    if (!columns)
        return vg_fail_memory(error);
    for (int x = 0; x < rgb->width; x++)
        columns[x] = taps_for(x, rgb->width, map->width);

    uint8_t *pixel = rgb->data;
    for (int y = 0; y < rgb->height; y++) {
        struct taps row = taps_for(y, rgb->height, map->height);
        for (int x = 0; x < rgb->width; x++, pixel += 3) {
            int steps = sample(map, columns[x], row);
            if (steps == VG_NOT_MEASURED)
                continue;

            double percent = vg_shifted(&params->viewing, steps * vg_steps_to_percent(1));
            enum vg_zone zone = vg_zone_of(&limits, percent);
            if (params->kind == VG_IMAGE_DEPTH)
                colour_by_depth(&limits, percent, pixel);
            else if (params->zone_style == VG_ZONES_BARE)
                memcpy(pixel, bare_colours[zone], 3);
            else
                tint_by_zone(zone, params->zone_style == VG_ZONES_HATCHED && is_on_hatching(zone, x, y, stripe_px),
                             pixel);
        }
    }

    free(columns);
    return VG_OK;
}

static enum vg_status paint_eye(const struct vg_picture *small, const struct vg_rgb *rgb, struct vg_error *error)
{
    struct vg_picture resized;
    struct vg_rgb converted = { 0 };

    bool failed = vg_picture_alloc(&resized, rgb->width, rgb->height, error) ||
                  vg_picture_resize(small, &resized, error) || vg_rgb_from_picture(&converted, &resized, error);
    if (!failed)
        memcpy(rgb->data, converted.data, (size_t)rgb->width * rgb->height * 3);

    vg_rgb_free(&converted);
    vg_picture_free(&resized);
    return failed ? VG_NO_MEMORY : VG_OK;
}

/* Turns the left eye in `rgb` into an anaglyph. */
static enum vg_status add_right_eye(const struct vg_picture *small, const struct vg_viewing *viewing,
                                    const struct vg_rgb *rgb, struct vg_error *error)
{
    struct vg_rgb right;
    bool failed = vg_rgb_alloc(&right, rgb->width, rgb->height, error) || paint_eye(small, &right, error);
    int shift_px = (int)lrint(viewing->shift_percent * rgb->width / 100);

    for (int y = 0; !failed && y < rgb->height; y++)
        for (int x = 0; x < rgb->width; x++) {
            size_t index = (size_t)y * rgb->width + x;
            uint8_t *pixel = rgb->data + 3 * index;
            bool inside = x - shift_px >= 0 && x - shift_px < rgb->width;

            /* Red carries the left eye's luma, not its red, which would vanish on blue and green things. */
            pixel[0] = luma_of(pixel);
            pixel[1] = inside ? right.data[3 * (index - shift_px) + 1] : 0;
            pixel[2] = inside ? right.data[3 * (index - shift_px) + 2] : 0;
        }

    vg_rgb_free(&right);
    return failed ? VG_NO_MEMORY : VG_OK;
}

enum vg_status vg_paint(const struct vg_pictures *pictures, const struct vg_paint_params *params,
                        const struct vg_rgb *rgb, struct vg_error *error)
{
    if (params->kind == VG_IMAGE_ZONES && params->zone_style == VG_ZONES_BARE)
        memset(rgb->data, 0, (size_t)rgb->width * rgb->height * 3);
    else if (paint_eye(&pictures->small[params->kind == VG_IMAGE_RIGHT ? VG_RIGHT : VG_LEFT], rgb, error))
        return error->status;

    if (params->kind == VG_IMAGE_ANAGLYPH)
        return add_right_eye(&pictures->small[VG_RIGHT], &params->viewing, rgb, error);
    if (params->kind == VG_IMAGE_ZONES || params->kind == VG_IMAGE_DEPTH)
        return paint_map(&pictures->map, params, rgb, error);
    return VG_OK;
}
