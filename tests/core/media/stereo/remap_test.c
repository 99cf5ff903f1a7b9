/* Remapping planes whose every pixel is a known function of its ray. */
#include "core/media/stereo/remap.h"

#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>

struct ray {
    double x, y, z;
};

typedef double shader(struct ray ray);

static double angle_at(int pixel, int count, double span_deg)
{
    return ((pixel + 0.5) * span_deg / count - span_deg / 2) * M_PI / 180;
}

static struct vg_plane remapped(shader *shade, struct vg_size from, struct vg_size to)
{
    struct vg_plane eye, result;
    struct vg_remap remap;
    struct vg_error error;
    cr_assert(!vg_plane_alloc(&eye, from.width, from.height, &error) && !vg_remap_init(&remap, to, &error));

    for (int y = 0; y < eye.height; y++)
        for (int x = 0; x < eye.width; x++) {
            double latitude = angle_at(y, eye.height, 180), longitude = angle_at(x, eye.width, 180);
            struct ray ray = { cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude) };
            vg_row(&eye, y)[x] = (uint8_t)lrint(shade(ray));
        }

    cr_assert(!vg_remap_plane(&remap, &eye, &result, &error));
    vg_remap_free(&remap);
    vg_plane_free(&eye);
    return result;
}

/* Smooth, and different under every mirroring. It changes by up to 3 levels a degree. */
static double waves(struct ray ray)
{
    return 128 + 60 * sin(2 * ray.x + 1) + 60 * sin(2 * ray.y - ray.z);
}

Test(remap, each_pixel_shows_the_ray_of_its_column_and_row_at_any_size)
{
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        struct vg_size from = { 90 + random_below(&seed, 400), 90 + random_below(&seed, 400) };
        struct vg_size to = { 39 + random_below(&seed, 150), 42 + random_below(&seed, 150) };
        struct vg_plane result = remapped(waves, from, to);

        double worst = 0;
        for (int y = 0; y < to.height; y++)
            for (int x = 0; x < to.width; x++) {
                double a = angle_at(x, to.width, VG_REMAPPED_WIDTH_DEG),
                       b = angle_at(y, to.height, VG_REMAPPED_HEIGHT_DEG);
                double expected = waves((struct ray){ sin(a), cos(a) * sin(b), cos(a) * cos(b) });
                worst = fmax(worst, fabs(vg_row(&result, y)[x] - expected));
            }
        cr_expect_lt(worst, 2.5, "%g from %dx%d to %dx%d", worst, from.width, from.height, to.width, to.height);
        vg_plane_free(&result);
    }
}

/* One period in 1° of the column angle. Near the poles that is many pixels of the equirectangular eye. */
static double fine_stripes(struct ray ray)
{
    return 128 + 100 * sin(360 * asin(ray.x) + 1);
}

Test(remap, stripes_as_fine_as_a_pixel_average_out_even_near_the_poles)
{
    struct vg_plane result = remapped(fine_stripes, (struct vg_size){ 1100, 1100 }, (struct vg_size){ 130, 140 });

    /* Sampled at single points, every pixel would be off by 100 sin 1, which is 84. */
    int worst = 0;
    for (int y = 0; y < result.height; y++)
        for (int x = 0; x < result.width; x++)
            worst = abs(vg_row(&result, y)[x] - 128) > worst ? abs(vg_row(&result, y)[x] - 128) : worst;
    cr_expect_lt(worst, 25, "%d", worst);
    vg_plane_free(&result);
}

Test(remap, a_remapped_eye_has_the_shape_of_the_field_whatever_was_stored)
{
    for (int width = 16; width <= 8192; width = width * 3 / 2) {
        struct vg_eye_format format = vg_remapped_format((struct vg_eye_format){ width, 1000, .pixel_aspect = 2 });
        cr_expect_eq(format.width * VG_REMAPPED_HEIGHT_DEG, format.height * VG_REMAPPED_WIDTH_DEG);
        cr_expect(format.pixel_aspect == 1 && format.width >= 78 && format.width * format.height <= 1920 * 1080);
    }
}
