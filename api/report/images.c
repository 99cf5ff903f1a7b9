#include "api/report/images.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "core/judge/paint.h"
#include "core/record/archive.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_WIDTH = 960, MAX_HEIGHT = 8192, WIDEST_PAINTED = 2048 };

/* Height over width, as the eye is shown. */
static double shape_of(const struct vg_result *result, const struct vg_map *map)
{
    const json_t *input = json_object_get(result->job, "input");
    double exact = vg_json_get_number(input, "eye_height", NAN) /
                   (vg_json_get_number(input, "eye_width", NAN) * vg_json_get_number(input, "pixel_aspect", 1));
    double stored = map->steps ? (double)map->height / map->width : isnormal(exact) ? exact : 9.0 / 16;
    /* The stored sides are rounded. But a live feed may have had another shape when this frame came. */
    return fabs(exact / stored - 1) < 0.02 ? exact : stored;
}

static enum vg_zone_style zone_style(const json_t *options)
{
    if (json_is_false(json_object_get(options, "overlay")))
        return VG_ZONES_BARE;
    return json_is_true(json_object_get(options, "hatch")) ? VG_ZONES_HATCHED : VG_ZONES_TINTED;
}

static enum vg_status paint(const struct vg_pictures *pictures, const json_t *options, enum vg_image_look look,
                            const struct vg_rgb *rgb, struct vg_error *error)
{
    struct vg_viewing viewing = vg_options_viewing(options);
    switch (look) {
    case VG_LOOK_ZONES:
        return vg_paint_zones(pictures, &viewing, zone_style(options), rgb, error);
    case VG_LOOK_DEPTH:
        return vg_paint_depth(pictures, &viewing, rgb, error);
    case VG_LOOK_ANAGLYPH:
        return vg_paint_anaglyph(pictures, &viewing, rgb, error);
    default:
        return vg_paint_eye(&pictures->small[look == VG_LOOK_LEFT ? VG_LEFT : VG_RIGHT], rgb, error);
    }
}

/* Far past the stored size, finer painting shows nothing more: paint at half the size, and double each pixel. */
static enum vg_status paint_doubled(const struct vg_pictures *pictures, const json_t *options, enum vg_image_look look,
                                    const struct vg_rgb *rgb, struct vg_error *error)
{
    struct vg_rgb half;
    bool failed = vg_rgb_alloc(&half, (rgb->width + 1) / 2, (rgb->height + 1) / 2, error) ||
                  paint(pictures, options, look, &half, error);
    uint8_t *pixel = rgb->data;
    for (int y = 0; !failed && y < rgb->height; y++)
        for (int x = 0; x < rgb->width; x++, pixel += 3)
            memcpy(pixel, half.data + 3 * (y / 2 * half.width + x / 2), 3);
    vg_rgb_free(&half);
    return failed ? error->status : VG_OK;
}

static enum vg_status draw(const struct vg_result *result, const struct vg_pictures *pictures, enum vg_image_look look,
                           struct vg_rgb *rgb, struct vg_error *error)
{
    int width = (int)vg_json_get_number(result->options, "width", DEFAULT_WIDTH);
    double height = fmax(round(width * shape_of(result, &pictures->map)), 1);
    if (height > MAX_HEIGHT)
        return vg_fail(error, VG_BAD_OPTION,
                       "at this width the image would be over %d pixels high; give a smaller width", MAX_HEIGHT);
    /* A damaged frame has no pictures, and stays black. */
    *rgb = (struct vg_rgb){ width, (int)height, calloc((size_t)width * (size_t)height, 3) };
    if (!rgb->data)
        return vg_fail_memory(error);
    if (!pictures->map.steps)
        return VG_OK;
    return (width > WIDEST_PAINTED ? paint_doubled : paint)(pictures, result->options, look, rgb, error);
}

enum vg_status vg_frame_draw(const struct vg_result *result, enum vg_image_look look, struct vg_rgb *rgb,
                             struct vg_error *error)
{
    struct vg_record record;
    struct vg_packed packed;
    struct vg_pictures pictures = { 0 };
    *rgb = (struct vg_rgb){ 0 };
    enum vg_status status = vg_archive_read(result->folder, result->frame, &record, &packed, error);
    if (!status && packed.size)
        status = vg_pictures_unpack(&packed, &pictures, error);
    if (!status)
        status = draw(result, &pictures, look, rgb, error);
    if (status)
        vg_rgb_free(rgb);
    vg_pictures_free(&pictures);
    free(packed.data);
    return status;
}
