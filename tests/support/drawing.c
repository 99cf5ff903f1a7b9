#include "tests/support/drawing.h"

#include "core/util/arithmetic.h"
#include "core/verify/model/camera.h"

#include <criterion/criterion.h>
#include <stdio.h>

/* The Box-Muller transform. */
static double gaussian(unsigned short seed[3])
{
    double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

struct vg_plane drawing_paint(int width, int height, drawing_shade *shade, const void *context, double noise)
{
    struct vg_plane picture;
    struct vg_error error;
    cr_assert(vg_plane_alloc(&picture, width, height, &error) == VG_OK);

    unsigned short seed[3] = { 7, 11, 13 };
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            /* N-rooks sampling: no two samples share a row or a column, so an edge along an axis gets 16 greys too. */
            double sum = 0;
            for (int i = 0; i < 16; i++)
                sum += shade(x + (i - 7.5) / 16, y + (i * 7 % 16 - 7.5) / 16, context);
            vg_row(&picture, y)[x] = vg_clamp((int)lround(sum / 16 + noise * gaussian(seed)), 0, 255);
        }
    }
    return picture;
}

/* Ray casting by the slab method. */
static double shade_cube(double x, double y, const void *context)
{
    const struct vg_vec *rows = ((const struct vg_camera *)context)->rotation;
    struct vg_vec ray = vg_vec_add(vg_vec_scale(rows[0], (x - 120) / 300), vg_vec_scale(rows[1], (y - 90) / 300));
    ray = vg_vec_add(ray, rows[2]);
    const double direction[] = { ray.x, ray.y, ray.z };
    const double origin[] = { -7 * rows[2].x, -7 * rows[2].y, -7 * rows[2].z };

    double t_enter = 0;
    double t_exit = INFINITY;
    double grey = 0;
    for (int axis = 0; axis < 3; axis++) {
        double middle = -origin[axis] / direction[axis];
        double half = 1 / fabs(direction[axis]);
        if (middle - half > t_enter) {
            t_enter = middle - half;
            grey = 100 + 50 * axis;
        }
        t_exit = middle + half < t_exit ? middle + half : t_exit;
    }

    return t_enter < t_exit ? grey : 50;
}

struct vg_plane drawing_cube(double noise)
{
    struct vg_camera camera = { 0 };
    vg_camera_set_pose(&camera, (struct vg_vec){ 0.5, 0.6, 0.1 }, (struct vg_vec){ 0, 0, 7 });
    return drawing_paint(240, 180, shade_cube, &camera, noise);
}

const char *drawing_save(struct vg_plane picture, const char *path)
{
    FILE *file = fopen(path, "w");
    cr_assert(file);

    fprintf(file, "P5 %d %d 255\n", picture.width, picture.height);
    for (int y = 0; y < picture.height; y++)
        fwrite(vg_row(&picture, y), 1, picture.width, file);
    cr_assert(fclose(file) == 0);

    vg_plane_free(&picture);
    return path;
}
