/* Mean shift in place and colour together (Comaniciu and Meer 2002), with a flat window.
 *
 * A point moves to the mean of the pixels within both bandwidths of it, each weighing 1 - its edge weight, until it
 * rests. Pixels of its own colour that it passes share its mode, which saves most of the climbs. */
#include "core/measure/sift/segment/steps.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { RADIUS = 7, MAX_MOVES = 100 };

/* A window's row is summed in four lanes. The order of the additions is fixed, so every CPU gives the same sums. */
enum { LANES = 4, MARGIN = RADIUS + LANES };
typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_mask __attribute__((vector_size(LANES * sizeof(float))));

/* Both are squared, in bandwidths. */
static const float RESTING_MOVE = 0.01F, SAME_COLOUR = 0.5F;

static const float NO_MODE = -1; /* as a lightness */

/* Planes that point at the picture's first pixel, inside a margin that weighs nothing. */
struct field {
    int width, stride;
    float *l, *u, *v, *weight;
};

struct point {
    float x, y;
    struct vg_luv colour;
};

/* CIE 1976 under D65. As in the original method, gamma is not undone first. */
static struct vg_luv luv_of(const uint8_t *rgb)
{
    float r = rgb[0] / 255.F, g = rgb[1] / 255.F, b = rgb[2] / 255.F;
    float x = 0.4124F * r + 0.3576F * g + 0.1805F * b;
    float y = 0.2126F * r + 0.7152F * g + 0.0722F * b;
    float z = 0.0193F * r + 0.1192F * g + 0.9505F * b;
    float sum = x + 15 * y + 3 * z;
    if (sum == 0)
        return (struct vg_luv){ 0 };
    float l = y > 0.008856F ? 116 * cbrtf(y) - 16 : 903.3F * y;
    return (struct vg_luv){ l, 13 * l * (4 * x / sum - 0.19784F), 13 * l * (9 * y / sum - 0.46834F) };
}

static struct vg_luv colour_at(const struct field *field, int x, int y)
{
    int at = y * field->stride + x;
    return (struct vg_luv){ field->l[at], field->u[at], field->v[at] };
}

static lanes load(const float *values)
{
    lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static float total(lanes values)
{
    return (values[0] + values[1]) + (values[2] + values[3]);
}

/* The offset from `from` to its window's mean. */
static struct point mean_shift(const struct field *field, struct point from)
{
    lanes weights = { 0 }, xs = { 0 }, ys = { 0 }, ls = { 0 }, us = { 0 }, vs = { 0 };
    float gain = vg_lightness_gain(from.colour) * vg_lightness_gain(from.colour);
    for (int y = (int)from.y - RADIUS + 1; y <= (int)from.y + RADIUS; y++) {
        float dy = y - from.y, room = RADIUS * RADIUS - dy * dy, reach = sqrtf(room);
        int first = (int)(from.x - reach + MARGIN) - MARGIN + 1, last = (int)(from.x + reach);
        lanes dx = (lanes){ 0, 1, 2, 3 } + (first - from.x);
        for (int at = y * field->stride + first; at <= y * field->stride + last; at += LANES, dx += (float)LANES) {
            lanes l = load(field->l + at) - from.colour.l;
            lanes u = load(field->u + at) - from.colour.u;
            lanes v = load(field->v + at) - from.colour.v;
            lane_mask inside =
                (dx * dx < room) & (gain * l * l + u * u + v * v < VG_COLOUR_BANDWIDTH * VG_COLOUR_BANDWIDTH);
            lanes weight = (lanes)((lane_mask)load(field->weight + at) & inside);
            weights += weight;
            xs += weight * dx;
            ys += weight * dy;
            ls += weight * l;
            us += weight * u;
            vs += weight * v;
        }
    }
    float sum = total(weights);
    if (sum <= 0)
        return (struct point){ 0 };
    return (struct point){ total(xs) / sum, total(ys) / sum, { total(ls) / sum, total(us) / sum, total(vs) / sum } };
}

/* Moves the point once, and says whether it has further to go. */
static bool move(const struct field *field, struct point *point)
{
    struct point from = *point, by = mean_shift(field, from);
    *point =
        (struct point){ from.x + by.x,
                        from.y + by.y,
                        { from.colour.l + by.colour.l, from.colour.u + by.colour.u, from.colour.v + by.colour.v } };
    /* Rounding may carry a mean of the first row a hair outside the picture. */
    point->y = point->y < 0 ? 0 : point->y;
    float in_place = (by.x * by.x + by.y * by.y) / (RADIUS * RADIUS);
    float in_colour = vg_luv_squared_distance(from.colour, point->colour) / (VG_COLOUR_BANDWIDTH * VG_COLOUR_BANDWIDTH);
    return in_place + in_colour >= RESTING_MOVE;
}

static void climb(const struct field *field, int x, int y, struct vg_luv *modes)
{
    struct point point = { x, y, colour_at(field, x, y) };
    int passed[MAX_MOVES + 1], count = 0;
    passed[count++] = y * field->width + x;
    for (int moves = 0; moves < MAX_MOVES && move(field, &point); moves++) {
        int column = (int)lrintf(point.x), row = (int)lrintf(point.y), pixel = row * field->width + column;
        if (vg_luv_squared_distance(point.colour, colour_at(field, column, row)) >=
            SAME_COLOUR * VG_COLOUR_BANDWIDTH * VG_COLOUR_BANDWIDTH)
            continue;
        if (modes[pixel].l != NO_MODE) {
            point.colour = modes[pixel];
            break;
        }
        passed[count++] = pixel;
    }
    for (int i = 0; i < count; i++)
        modes[passed[i]] = point.colour;
}

enum vg_status vg_climb_to_modes(const struct vg_rgb *picture, const float *edges, struct vg_luv *modes,
                                 struct vg_error *error)
{
    int width = picture->width, height = picture->height, stride = width + 2 * MARGIN;
    size_t plane = (size_t)stride * (height + 2 * MARGIN);
    float *memory = calloc(4 * plane, sizeof *memory);
    if (!memory)
        return vg_fail_memory(error);
    float *first = memory + MARGIN * stride + MARGIN;
    struct field field = { width, stride, first, first + plane, first + 2 * plane, first + 3 * plane };

    for (int y = 0, pixel = 0; y < height; y++)
        for (int at = y * stride; at < y * stride + width; at++, pixel++) {
            struct vg_luv colour = luv_of(&picture->data[3 * pixel]);
            field.l[at] = colour.l;
            field.u[at] = colour.u;
            field.v[at] = colour.v;
            field.weight[at] = 1 - edges[pixel];
            modes[pixel].l = NO_MODE;
        }
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (modes[y * width + x].l == NO_MODE)
                climb(&field, x, y, modes);
    free(memory);
    return VG_OK;
}
