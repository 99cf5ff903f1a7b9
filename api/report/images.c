#include "api/report/images.h"

#include "api/json/json.h"
#include "api/options/viewing.h"
#include "api/report/frame_pictures.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 960,
    MAX_HEIGHT = 8192,
    MAX_PAINTED_WIDTH = 2048, /* far past the stored size, so that finer painting would show nothing more */
};
static const double SHAPE_TOLERANCE = 0.02; /* the error that rounding the stored sides can cause */

/* Height over width, as the eye is shown. */
static double shape_of(const struct vg_result *result, const struct vg_map *map)
{
    double exact = 1 / vg_input_aspect(vg_result_input(result));
    if (!map->steps)
        return exact;

    /* A live feed may have had another shape when this frame came. */
    double stored = (double)map->height / map->width;
    return fabs(exact / stored - 1) < SHAPE_TOLERANCE ? exact : stored;
}

static enum vg_zone_style zone_style(const json_t *options)
{
    if (json_is_false(json_object_get(options, "overlay")))
        return VG_ZONES_BARE;
    return json_is_true(json_object_get(options, "hatch")) ? VG_ZONES_HATCHED : VG_ZONES_TINTED;
}

/* Paints at half the size, and doubles each pixel. */
static enum vg_status paint_doubled(const struct vg_pictures *pictures, const struct vg_paint_params *params,
                                    const struct vg_rgb *rgb, struct vg_error *error)
{
    struct vg_rgb half;
    bool failed = vg_rgb_alloc(&half, (rgb->width + 1) / 2, (rgb->height + 1) / 2, error) ||
                  vg_paint(pictures, params, &half, error);

    uint8_t *pixel = rgb->data;
    for (int y = 0; !failed && y < rgb->height; y++)
        for (int x = 0; x < rgb->width; x++, pixel += 3)
            memcpy(pixel, half.data + 3 * (y / 2 * half.width + x / 2), 3);

    vg_rgb_free(&half);
    return failed ? error->status : VG_OK;
}

/* Allocates `rgb`, which the caller frees even after a failure. */
static enum vg_status draw(const struct vg_result *result, const struct vg_pictures *pictures, enum vg_image_kind kind,
                           struct vg_rgb *rgb, struct vg_error *error)
{
    int width = (int)vg_json_get_number(result->options, "width", DEFAULT_WIDTH);
    double height = fmax(round(width * shape_of(result, &pictures->map)), 1);
    if (height > MAX_HEIGHT)
        return vg_fail(error, VG_BAD_OPTION,
                       "at this width the image would be over %d pixels high; give a smaller width", MAX_HEIGHT);

    *rgb = (struct vg_rgb){ width, (int)height, calloc((size_t)width * (size_t)height, 3) };
    if (!rgb->data)
        return vg_fail_memory(error);
    if (!pictures->map.steps) /* a damaged frame has no pictures, and stays black */
        return VG_OK;

    struct vg_paint_params params = {
        .kind = kind,
        .zone_style = zone_style(result->options),
        .viewing = vg_result_viewing(result),
    };
    return width > MAX_PAINTED_WIDTH ? paint_doubled(pictures, &params, rgb, error)
                                     : vg_paint(pictures, &params, rgb, error);
}

enum vg_status vg_frame_image_write(const struct vg_result *result, enum vg_image_kind kind, vg_image_encoder *encode,
                                    FILE *out, struct vg_error *error)
{
    struct vg_pictures pictures = { 0 };
    struct vg_rgb rgb = { 0 };

    bool failed = vg_result_pictures(result, &pictures, error) || draw(result, &pictures, kind, &rgb, error) ||
                  encode(&rgb, out, error);

    vg_rgb_free(&rgb);
    vg_pictures_free(&pictures);
    return failed ? error->status : VG_OK;
}
