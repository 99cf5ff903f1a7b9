#include "core/measure/evidence/contours.h"

#include "core/measure/evidence/views.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <stdlib.h>

/* In Sobel's units, in which a sharp step of one level is 4. */
enum { MIN_GRADIENT = 40 };
enum { SIDE_LEVELS = 4 };
#define SIDE_PX 1.6F

#define NOISE_LEVELS 1.5F
/* Far stricter than for a model's features: the eyes see the same light, and texture must seldom pass by luck. */
#define CONFIDENCE 0.02F

static int gradient_along(const uint8_t *pixel, ptrdiff_t ahead, ptrdiff_t aside)
{
    return 2 * (pixel[ahead] - pixel[-ahead]) + pixel[ahead + aside] - pixel[-ahead + aside] + pixel[ahead - aside] -
           pixel[-ahead - aside];
}

bool vg_contour_at(const struct vg_plane *picture, int x, int y, struct vg_edge_point *point)
{
    *point = (struct vg_edge_point){ x, y, 0, 0 };
    if (!vg_edge_inside(picture, *point))
        return false;
    const uint8_t *pixel = vg_row(picture, y) + x;
    int across = gradient_along(pixel, 1, picture->stride), down = gradient_along(pixel, picture->stride, 1);
    int steepest = abs(across) >= abs(down) ? abs(across) : abs(down);
    ptrdiff_t ahead = steepest == abs(across) ? 1 : picture->stride, aside = picture->stride + 1 - ahead;
    if (steepest < MIN_GRADIENT || abs(gradient_along(pixel - ahead, ahead, aside)) >= steepest ||
        abs(gradient_along(pixel + ahead, ahead, aside)) > steepest)
        return false;
    float length = sqrtf((float)(across * across + down * down));
    point->dx = -down / length;
    point->dy = across / length;
    return true;
}

struct vg_edge_params vg_contour_params(void)
{
    struct vg_edge_params params = vg_edge_defaults(NOISE_LEVELS);
    params.confidence = CONFIDENCE;
    return params;
}

/* The levels on the contour's darker and brighter sides, were it at this point of the picture. */
static void read_sides(const struct vg_plane *picture, struct vg_edge_point point, int sides[2])
{
    const uint8_t *pixel = vg_row(picture, (int)point.y) + (int)point.x;
    ptrdiff_t uphill = vg_round(SIDE_PX * point.dy) - vg_round(SIDE_PX * point.dx) * picture->stride;
    sides[0] = pixel[-uphill];
    sides[1] = pixel[uphill];
}

bool vg_contour_recurs(const struct vg_plane *own, const struct vg_plane *other, const struct vg_edge_params *params,
                       struct vg_edge_point point, float disparity)
{
    int expected[2], seen[2];
    read_sides(own, point, expected);
    int tolerance = SIDE_LEVELS + abs(expected[1] - expected[0]) / 4;
    /* The ridge was placed to a whole pixel, so it may fall on a neighbour. */
    int centre = vg_round(point.x + disparity);
    for (int i = 0; i < 3; i++) {
        point.x = centre + (i == 2 ? -1 : i);
        if (!vg_edge_inside(other, point))
            continue;
        read_sides(other, point, seen);
        if (vg_min(abs(seen[0] - expected[0]), abs(seen[1] - expected[1])) <= tolerance &&
            (seen[1] > seen[0]) == (expected[1] > expected[0]) && vg_edge_passes(other, params, point))
            return true;
    }
    return false;
}
