/* A plane is averaged down to twice the result's resolution, low-pass filtered to that resolution, and sampled
 * bilinearly. The first two steps are vectorised, so the only scalar work is one sample for each pixel of the result.
 */
#include "core/media/stereo/remap.h"

#include "core/image/kernels/kernels.h"
#include "core/image/resize.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <stdlib.h>

enum {
    OVERSAMPLING = 2,
    SUBPIXELS = 16, /* of a vg_remap_position */

    /* Pixels in 10°. The least keeps the filter inside the plane, and the most gives about the area of full HD. */
    MIN_DENSITY = 6,
    MAX_DENSITY = 100,

    MAX_RADIUS = 4, /* of the filter, which is widest in the field's first and last rows */
};
_Static_assert(MAX_DENSITY *VG_EQUIRECT_DEG / 10 * OVERSAMPLING * SUBPIXELS <= UINT16_MAX, "positions fit 16 bits");

/* The width of the box filter on the sphere, in pixels of the equirectangular plane at its equator. */
static const double BOX_PX = 1.5;

struct vg_eye_format vg_remapped_format(struct vg_eye_format stored)
{
    int density = vg_clamp(10 * stored.width / VG_EQUIRECT_DEG, MIN_DENSITY, MAX_DENSITY) & ~1;

    return (struct vg_eye_format){
        .width = density * VG_REMAPPED_WIDTH_DEG / 10,
        .height = density * VG_REMAPPED_HEIGHT_DEG / 10,
        .pixel_aspect = 1,
        .span_deg = VG_REMAPPED_WIDTH_DEG,
    };
}

/* The inverse of vg_pixel_angle, for pixels that span 180°. */
static uint16_t position_of(double angle, int count)
{
    return (uint16_t)lrint(((angle / M_PI + 0.5) * count - 0.5) * SUBPIXELS);
}

static uint16_t mirrored(uint16_t position, int count)
{
    return (uint16_t)((count - 1) * SUBPIXELS - position);
}

/* The four quarters mirror each other. */
static void fill_positions(const struct vg_remap *remap)
{
    int width = remap->size.width, height = remap->size.height;

    for (int y = 0; 2 * y < height; y++) {
        struct vg_remap_position *upper = remap->positions + y * width;
        struct vg_remap_position *lower = remap->positions + (height - 1 - y) * width;
        double b = vg_pixel_angle(y, height, VG_REMAPPED_HEIGHT_DEG);

        for (int x = 0; 2 * x < width; x++) {
            double a = vg_pixel_angle(x, width, VG_REMAPPED_WIDTH_DEG);
            uint16_t left = position_of(atan2(sin(a), cos(a) * cos(b)), remap->equirect.width);
            uint16_t top = position_of(asin(cos(a) * sin(b)), remap->equirect.height);
            uint16_t right = mirrored(left, remap->equirect.width), bottom = mirrored(top, remap->equirect.height);

            upper[x] = (struct vg_remap_position){ left, top };
            upper[width - 1 - x] = (struct vg_remap_position){ right, top };
            lower[x] = (struct vg_remap_position){ left, bottom };
            lower[width - 1 - x] = (struct vg_remap_position){ right, bottom };
        }
    }
}

enum vg_status vg_remap_init(struct vg_remap *remap, struct vg_size size, struct vg_error *error)
{
    *remap = (struct vg_remap){
        .size = size,
        .equirect = { OVERSAMPLING * size.width * VG_EQUIRECT_DEG / VG_REMAPPED_WIDTH_DEG,
                      OVERSAMPLING * size.height * VG_EQUIRECT_DEG / VG_REMAPPED_HEIGHT_DEG },
        .positions = malloc(sizeof *remap->positions * size.width * size.height),
    };
    if (!remap->positions)
        return vg_fail_memory(error);

    fill_positions(remap);
    return VG_OK;
}

void vg_remap_free(struct vg_remap *remap)
{
    free(remap->positions);
    remap->positions = NULL;
}

/* A box filter that is centred on pixel `centre`. `weights` has room for MAX_RADIUS on each side. */
static struct vg_taps box_taps(double width_px, int centre, uint16_t *weights)
{
    int radius = vg_min((int)ceil(width_px / 2 - 0.5), MAX_RADIUS);

    weights[radius] = VG_BLEND_TOTAL;
    for (int i = 1; i <= radius; i++) {
        double covered = fmin(width_px / 2 - (i - 0.5), 1);
        weights[radius - i] = weights[radius + i] = (uint16_t)lrint(VG_BLEND_TOTAL * covered / width_px);
        weights[radius] -= 2 * weights[radius + i];
    }
    return (struct vg_taps){ weights, centre - radius, 2 * radius + 1 };
}

/* The rows of the equirectangular plane that are sampled run from this one to the height minus it. */
static int top_row(const struct vg_remap *remap)
{
    return remap->positions[remap->size.width / 2].y_q4 / SUBPIXELS;
}

/* A row is stretched by 1 / cos latitude, and so is its filter, or the result would alias towards the poles. Only what
 * the field covers is written. */
static void low_pass(const struct vg_remap *remap, const struct vg_plane *from, const struct vg_plane *to)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    int top = top_row(remap);
    uint16_t weights[2 * MAX_RADIUS + 1];

    /* The plane's first row lies outside the field, and serves as a buffer. Taps that are one byte apart blend the
     * pixels of a row. */
    uint8_t *buffer = to->data;
    struct vg_blend rows = { from->data, from->stride, from->width, .gain = VG_UNIT_GAIN };
    struct vg_blend columns = { buffer, 1, from->width, .gain = VG_UNIT_GAIN };

    for (int y = top; y <= from->height - top; y++) {
        struct vg_taps down = box_taps(BOX_PX, y, weights);
        kernels->blend(buffer + MAX_RADIUS, 0, &rows, &down, 1);

        struct vg_taps across =
            box_taps(BOX_PX / cos(vg_pixel_angle(y, from->height, VG_EQUIRECT_DEG)), MAX_RADIUS, weights);
        kernels->blend(vg_row(to, y), 0, &columns, &across, 1);
    }
}

static void sample(const struct vg_remap *remap, struct vg_plane from, struct vg_plane to)
{
    const struct vg_remap_position *position = remap->positions;

    for (int y = 0; y < to.height; y++) {
        uint8_t *out = vg_row(&to, y);

        for (int x = 0; x < to.width; x++, position++) {
            unsigned across = position->x_q4 % SUBPIXELS, down = position->y_q4 % SUBPIXELS;
            const uint8_t *above = vg_row(&from, position->y_q4 / SUBPIXELS) + position->x_q4 / SUBPIXELS;
            const uint8_t *below = above + from.stride;

            unsigned upper = above[0] * (SUBPIXELS - across) + above[1] * across;
            unsigned lower = below[0] * (SUBPIXELS - across) + below[1] * across;
            out[x] = (upper * (SUBPIXELS - down) + lower * down + SUBPIXELS * SUBPIXELS / 2) / (SUBPIXELS * SUBPIXELS);
        }
    }
}

enum vg_status vg_remap_plane(const struct vg_remap *remap, const struct vg_plane *from, struct vg_plane *to,
                              struct vg_error *error)
{
    struct vg_size size = remap->equirect;
    struct vg_plane resized = { 0 }, filtered = { 0 };

    /* A fifth of the eye lies above and below the field, and is never read. The filter reaches one row beyond it. */
    int first = top_row(remap) - 1, end = size.height - first + 1;

    bool failed = vg_plane_alloc(to, remap->size.width, remap->size.height, error) ||
                  vg_plane_alloc(&resized, size.width, size.height, error) ||
                  vg_plane_alloc(&filtered, size.width, size.height, error) ||
                  vg_plane_resize_rows(from, &resized, first, end, error);
    if (!failed) {
        low_pass(remap, &resized, &filtered);
        sample(remap, filtered, *to);
    }

    vg_plane_free(&resized);
    vg_plane_free(&filtered);
    return failed ? error->status : VG_OK;
}
