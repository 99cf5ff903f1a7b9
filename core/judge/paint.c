#include "core/judge/paint.h"

#include "core/image/resize.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

/* Neighbours further apart than this lie on different surfaces, and are not blended. */
enum { SURFACE_STEPS = VG_STEPS_PER_PERCENT / 6 };

/* Where a pixel of the image falls between two of the map's, in 256ths of the way to the second. */
struct between {
    int first, second, weight;
};

static struct between locate(int place, int size, int map_size)
{
    int at = vg_clamp((int)((2 * (int64_t)place + 1) * map_size * 128 / size) - 128, 0, (map_size - 1) * 256);
    return (struct between){ at / 256, vg_min(at / 256 + 1, map_size - 1), at % 256 };
}

static int sample(const struct vg_map *map, struct between x, struct between y)
{
    const int16_t *above = map->steps + y.first * map->width, *below = map->steps + y.second * map->width;
    int a = above[x.first], b = above[x.second], c = below[x.first], d = below[x.second];
    int lowest = vg_min(vg_min(a, b), vg_min(c, d)), highest = vg_max(vg_max(a, b), vg_max(c, d));
    if (lowest == highest || lowest == VG_NOT_MEASURED || highest - lowest > SURFACE_STEPS)
        return (y.weight < 128 ? above : below)[x.weight < 128 ? x.first : x.second];
    int top = a * 256 + (b - a) * x.weight, bottom = c * 256 + (d - c) * x.weight;
    return (top + (bottom - top) * y.weight / 256) / 256;
}

struct brush {
    struct vg_limits limits;
    double shift_percent;
    enum vg_zone_style style;
    int stripe_px;
};

typedef void stroke(const struct brush *brush, double percent, int x, int y, uint8_t pixel[3]);

/* Applies the stroke to every measured pixel. */
static inline enum vg_status paint_over(const struct vg_map *map, const struct brush *brush, stroke *apply,
                                        const struct vg_rgb *rgb, struct vg_error *error)
{
    struct between *columns = malloc(rgb->width * sizeof *columns);
    if (!columns)
        return vg_fail_memory(error);
    for (int x = 0; x < rgb->width; x++)
        columns[x] = locate(x, rgb->width, map->width);
    uint8_t *pixel = rgb->data;
    for (int y = 0; y < rgb->height; y++) {
        struct between row = locate(y, rgb->height, map->height);
        for (int x = 0; x < rgb->width; x++, pixel += 3) {
            int steps = sample(map, columns[x], row);
            if (steps != VG_NOT_MEASURED)
                apply(brush, steps * vg_percent_of(1) + brush->shift_percent, x, y, pixel);
        }
    }
    free(columns);
    return VG_OK;
}

static int luma_of(const uint8_t pixel[3])
{
    return (54 * pixel[0] + 183 * pixel[1] + 19 * pixel[2]) / 256;
}

static void stroke_zone(const struct brush *brush, double percent, int x, int y, uint8_t pixel[3])
{
    static const uint8_t pure[][3] = { { 0, 255, 0 }, { 255, 255, 0 }, { 255, 0, 0 } };
    static const uint8_t tints[][3] = { { 30, 200, 110 }, { 255, 205, 20 }, { 255, 30, 40 } };
    static const int strengths[] = { 44, 120, 144 }; /* of 256: trouble shows more strongly than comfort */
    enum vg_zone zone = vg_zone_of(&brush->limits, percent);
    if (brush->style == VG_ZONES_BARE) {
        memcpy(pixel, pure[zone], 3);
        return;
    }
    int luma = luma_of(pixel), stripe = brush->stripe_px;
    bool hatched =
        brush->style == VG_ZONES_HATCHED && zone != VG_ZONE_CVR &&
        ((x + y) / stripe % 6 == 0 || (zone == VG_ZONE_DIV && (x - y + (6 << 12) * stripe) / stripe % 6 == 0));
    for (int channel = 0; channel < 3; channel++) {
        /* The picture's own colours are muted, so that a red coat does not read as divergence. */
        int muted = (pixel[channel] + 2 * luma) / 3;
        int tinted = muted + (tints[zone][channel] - muted) * strengths[zone] / 256;
        pixel[channel] = hatched ? tinted / 2 : tinted;
    }
}

static void stroke_depth(const struct brush *brush, double percent, int x, int y, uint8_t pixel[3])
{
    static const uint8_t ramp[][3] = {
        { 255, 245, 200 }, { 245, 140, 30 }, { 120, 120, 124 }, { 40, 110, 220 }, { 10, 20, 80 }
    };
    (void)x, (void)y;
    /* The full colours fall on the comfort limits, and the ramp's ends are never reached. */
    double limit = percent < 0 ? -brush->limits.near_percent : brush->limits.far_percent;
    double place = 2 + 2 * percent / (fabs(percent) + limit);
    int stop = vg_clamp((int)place, 0, 3), luma = luma_of(pixel);
    for (int channel = 0; channel < 3; channel++) {
        double colour = ramp[stop][channel] + (ramp[stop + 1][channel] - ramp[stop][channel]) * (place - stop);
        pixel[channel] = (uint8_t)(0.88 * colour + 0.12 * luma);
    }
}

static struct brush brush_for(const struct vg_viewing *viewing, enum vg_zone_style style, const struct vg_rgb *rgb)
{
    return (struct brush){ vg_limits_for(viewing), viewing->shift_percent, style, vg_max(rgb->width / 480, 1) };
}

enum vg_status vg_paint_eye(const struct vg_picture *small, const struct vg_rgb *rgb, struct vg_error *error)
{
    struct vg_picture sized;
    struct vg_rgb converted = { 0 };
    bool failed = vg_picture_alloc(&sized, rgb->width, rgb->height, error) || vg_picture_resize(small, &sized, error) ||
                  vg_rgb_from_picture(&converted, &sized, error);
    if (!failed)
        memcpy(rgb->data, converted.data, (size_t)rgb->width * rgb->height * 3);
    vg_rgb_free(&converted);
    vg_picture_free(&sized);
    return failed ? VG_NO_MEMORY : VG_OK;
}

enum vg_status vg_paint_zones(const struct vg_pictures *pictures, const struct vg_viewing *viewing,
                              enum vg_zone_style style, const struct vg_rgb *rgb, struct vg_error *error)
{
    if (style == VG_ZONES_BARE)
        memset(rgb->data, 0, (size_t)rgb->width * rgb->height * 3);
    else if (vg_paint_eye(&pictures->small[VG_LEFT], rgb, error))
        return error->status;
    struct brush brush = brush_for(viewing, style, rgb);
    return paint_over(&pictures->map, &brush, stroke_zone, rgb, error);
}

enum vg_status vg_paint_depth(const struct vg_pictures *pictures, const struct vg_viewing *viewing,
                              const struct vg_rgb *rgb, struct vg_error *error)
{
    if (vg_paint_eye(&pictures->small[VG_LEFT], rgb, error))
        return error->status;
    struct brush brush = brush_for(viewing, VG_ZONES_TINTED, rgb);
    return paint_over(&pictures->map, &brush, stroke_depth, rgb, error);
}

enum vg_status vg_paint_anaglyph(const struct vg_pictures *pictures, const struct vg_viewing *viewing,
                                 const struct vg_rgb *rgb, struct vg_error *error)
{
    struct vg_rgb right;
    bool failed = vg_rgb_alloc(&right, rgb->width, rgb->height, error) ||
                  vg_paint_eye(&pictures->small[VG_RIGHT], &right, error) ||
                  vg_paint_eye(&pictures->small[VG_LEFT], rgb, error);
    int shift = (int)lrint(viewing->shift_percent * rgb->width / 100);
    for (int y = 0; !failed && y < rgb->height; y++)
        for (int x = 0; x < rgb->width; x++) {
            /* Red carries the left eye's luma, not its red, which would vanish on blue and green things. */
            size_t place = (size_t)y * rgb->width + x;
            uint8_t *pixel = rgb->data + 3 * place;
            pixel[0] = luma_of(pixel);
            bool inside = x - shift >= 0 && x - shift < rgb->width;
            pixel[1] = inside ? right.data[3 * (place - shift) + 1] : 0;
            pixel[2] = inside ? right.data[3 * (place - shift) + 2] : 0;
        }
    vg_rgb_free(&right);
    return failed ? VG_NO_MEMORY : VG_OK;
}
