/* Resizing, against a direct computation of the area average. */
#include "core/image/resize.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct vg_error error;

/* How much of source pixel `pixel` lies under pixel `i` of the result, which is at least one source pixel wide.
 * The edge pixels extend without limit. */
static double coverage(int pixel, int from, int i, int to)
{
    double scale = (double)from / to, span = fmax(scale, 1), start = (i + 0.5) * scale - span / 2;
    double low = pixel == 0 ? -1 : pixel, high = pixel == from - 1 ? from + 1 : pixel + 1;
    return fmax(fmin(high, start + span) - fmax(low, start), 0) / span;
}

static double mean_under(const struct vg_plane *from, const struct vg_plane *to, int x, int y)
{
    double sum = 0;
    for (int row = 0; row < from->height; row++) {
        double weight = coverage(row, from->height, y, to->height);
        for (int column = 0; weight > 0 && column < from->width; column++)
            sum += weight * coverage(column, from->width, x, to->width) * vg_row(from, row)[column];
    }
    return sum;
}

Test(resize, any_size_becomes_the_area_average_of_any_other)
{
    unsigned seed = 1;
    for (int round = 0; round < 24; round++) {
        int max_side = round % 3 ? 140 : 4;
        struct vg_plane from, to;
        cr_assert(!vg_plane_alloc(&from, 1 + rand_r(&seed) % 140, 1 + rand_r(&seed) % max_side, &error));
        cr_assert(!vg_plane_alloc(&to, 1 + rand_r(&seed) % max_side, 1 + rand_r(&seed) % 140, &error));
        for (int i = 0; i < from.stride * from.height; i++)
            from.data[i] = (uint8_t)(64 + (rand_r(&seed) >> 8) % 128);

        cr_assert(!vg_plane_resize(&from, &to, &error));

        double max_error = 0;
        for (int y = 0; y < to.height; y++)
            for (int x = y % 3; x < to.width; x += 3)
                max_error = fmax(max_error, fabs(vg_row(&to, y)[x] - mean_under(&from, &to, x, y)));
        cr_expect(max_error < 2.5, "%d x %d to %d x %d is off by %g", from.width, from.height, to.width, to.height,
                  max_error);

        vg_plane_free(&from);
        vg_plane_free(&to);
    }
}

Test(resize, some_rows_alone_are_those_of_the_whole_and_the_rest_are_untouched)
{
    enum { FIRST = 7, END = 80, UNTOUCHED = 255 };
    unsigned seed = 1;

    for (int side = 90; side <= 250; side += 160) {
        struct vg_plane from, whole, part;
        cr_assert(!vg_plane_alloc(&from, side, side, &error));
        cr_assert(!vg_plane_alloc(&whole, 90, 90, &error) && !vg_plane_alloc(&part, 90, 90, &error));
        for (int i = 0; i < from.stride * from.height; i++)
            from.data[i] = (uint8_t)((rand_r(&seed) >> 8) % 128);
        memset(part.data, UNTOUCHED, part.stride * part.height);

        cr_assert(!vg_plane_resize(&from, &whole, &error) && !vg_plane_resize_rows(&from, &part, FIRST, END, &error));

        int wrong = 0;
        for (int y = 0; y < part.height; y++)
            for (int x = 0; x < part.width; x++)
                wrong += vg_row(&part, y)[x] != (y >= FIRST && y < END ? vg_row(&whole, y)[x] : UNTOUCHED);
        cr_expect_eq(wrong, 0);

        vg_plane_free(&from);
        vg_plane_free(&whole);
        vg_plane_free(&part);
    }
}

Test(resize, a_stretch_keeps_the_fraction_of_a_level_that_averaging_finds)
{
    uint8_t levels[4 + VG_PLANE_PADDING] = { 20, 20, 20, 21 }, result[1];
    struct vg_plane from = { 1, 4, 1, levels }, to = { 1, 1, 1, result };

    cr_assert(!vg_plane_resize_stretched(&from, &to, (struct vg_stretch){ 16, 8 }, &error));
    cr_expect_eq(result[0], 34); /* (20.25 - 16) x 8 */
}
