#include "core/measure/outline/edge_points.h"

#include "core/util/arithmetic.h"

#include <string.h>

static const struct {
    int min_strength;     /* of an edge, in levels: the sum of its steps in Y', Cb and Cr */
    int max_slope;        /* columns for each row; a flatter edge looks the same at any disparity */
    int max_side_px;      /* how far from an edge its colours may be sampled */
    float flat_share;     /* a change of under this share of an edge's step, in one pixel, is no longer its ramp */
    float base_tolerance; /* in levels, for grain */
    float edge_tolerance; /* a share of the strength, for where the edge falls among the pixels */
    float step_tolerance; /* a share of a step in colour, for gain */
    float rough_scale;    /* of the tolerance, for a rough match */
    float position_px;    /* how far a point may be from where it is predicted */
    int min_run, max_run; /* the length of a plain run, in pixels */
    int run_tolerance;    /* in levels, from the colour at its start */
} params = {
    .min_strength = 12,
    .max_slope = 2,
    .max_side_px = 3,
    .flat_share = 0.125F,
    .base_tolerance = 5,
    .edge_tolerance = 0.2F,
    .step_tolerance = 0.3F,
    .rough_scale = 1.5F,
    .position_px = 1.5F,
    .min_run = 6,
    .max_run = 40,
    .run_tolerance = 8,
};

enum { SOBEL_GAIN = 4 };

/* A run's colour is taken this far in from its start, past any blur. */
enum { RUN_INSET = 2 };

void vg_edge_points_init(struct vg_edge_points *points, struct vg_arena *arena, int width, int height)
{
    points->items = vg_arena_alloc(arena, vg_max_edge_points(width, height), sizeof *points->items);
    points->row_starts = vg_arena_alloc(arena, height + 1, sizeof(int));
    points->strengths = vg_arena_alloc(arena, width, sizeof(int16_t));
    points->is_edge = vg_arena_alloc(arena, width, 1);
    points->is_plain = vg_arena_alloc(arena, width, 1);

    for (int component = 0; component < VG_COMPONENTS; component++) {
        points->smooth[component] = vg_arena_plane(arena, width, height);
        points->across[component] = vg_arena_alloc(arena, width, sizeof(int16_t));
        points->down[component] = vg_arena_alloc(arena, width, sizeof(int16_t));
    }
}

/* Sobel's gradients, and a [1 2 1] blur along the row, which keeps thin strokes from aliasing. */
static void filter_row(struct vg_edge_points *points, const struct vg_plane *planes, int y)
{
    int width = planes->width;

    for (int component = 0; component < VG_COMPONENTS; component++) {
        ptrdiff_t stride = planes[component].stride;
        const uint8_t *row = vg_row(&planes[component], y), *above = row - stride, *below = row + stride;
        uint8_t *smooth = vg_row(&points->smooth[component], y);
        int16_t *across = points->across[component], *down = points->down[component];
#pragma omp simd
        for (int x = 0; x < width; x++) {
            int16_t rising = (int16_t)(above[x + 1] - below[x - 1]), falling = (int16_t)(below[x + 1] - above[x - 1]);
            smooth[x] = (uint16_t)(row[x - 1] + 2 * row[x] + row[x + 1] + 2) >> 2;
            across[x] = (int16_t)(2 * (row[x + 1] - row[x - 1]) + falling + rising);
            down[x] = (int16_t)(2 * (below[x] - above[x]) + falling - rising);
        }
    }
}

/* In 16 bits, so that the loops vectorise. */
static inline int16_t magnitude(int16_t value)
{
    int16_t negated = (int16_t)-value;
    return value > negated ? value : negated;
}

/* Leaves in the luma's gradients those of whichever component has the largest. */
static void combine_components(struct vg_edge_points *points, int width)
{
    int16_t *across = points->across[VG_LUMA], *down = points->down[VG_LUMA], *strengths = points->strengths;
    const int16_t *cb_across = points->across[VG_CB], *cb_down = points->down[VG_CB];
    const int16_t *cr_across = points->across[VG_CR], *cr_down = points->down[VG_CR];

#pragma omp simd
    for (int x = 0; x < width; x++) {
        int16_t luma = across[x], cb = cb_across[x], cr = cr_across[x];
        int16_t luma_down = down[x], blue_down = cb_down[x], red_down = cr_down[x];
        int16_t strength = (int16_t)(magnitude(luma) + magnitude(cb) + magnitude(cr));

        int16_t chroma = magnitude(cr) > magnitude(cb) ? cr : cb;
        int16_t chroma_down = magnitude(cr) > magnitude(cb) ? red_down : blue_down;
        int16_t largest = magnitude(chroma) > magnitude(luma) ? chroma : luma;

        down[x] = magnitude(chroma) > magnitude(luma) ? chroma_down : luma_down;
        across[x] = largest;
        strengths[x] = largest < 0 ? (int16_t)-strength : strength;
    }
}

/* Non-maximum suppression along the row. The two edges of a thin line have opposite signs, and do not compete. */
static void flag_edges(struct vg_edge_points *points, int y)
{
    const int16_t *across = points->across[VG_LUMA], *down = points->down[VG_LUMA], *strengths = points->strengths;
    const uint8_t *valid = vg_row(&points->valid, y);
    uint8_t *is_edge = points->is_edge;
    int end = points->valid.width - params.max_side_px;
    int16_t min_strength = (int16_t)(SOBEL_GAIN * params.min_strength);

#pragma omp simd
    for (int x = params.max_side_px; x < end; x++) {
        int16_t before = strengths[x - 1], here = strengths[x], after = strengths[x + 1];
        bool is_peak = (here >= min_strength) & (here > before) & (here >= after);
        bool is_trough = (here <= -min_strength) & (here < before) & (here <= after);
        bool is_steep = magnitude(down[x]) <= (int16_t)(params.max_slope * magnitude(across[x]));
        is_edge[x] = (is_peak | is_trough) & is_steep & (valid[x] != 0);
    }
}

static void colour_at(const struct vg_edge_points *points, int x, int y, uint8_t colour[VG_COMPONENTS])
{
    for (int component = 0; component < VG_COMPONENTS; component++)
        colour[component] = vg_row(&points->smooth[component], y)[x];
}

/* Walks from an edge to where its ramp ends, so that a soft edge is sampled beyond its blur. Unless the level turns
 * back there, as on a thin line, it goes one pixel further, where our own blur no longer mixes in the other side. */
static int side_offset(const uint8_t *pixel, int direction, int gradient)
{
    int sign = gradient > 0 ? direction : -direction, distance = 1;

    while (distance < params.max_side_px) {
        int rise = sign * (pixel[direction * (distance + 1)] - pixel[direction * distance]);
        float share = (float)(SOBEL_GAIN * rise) / (float)abs(gradient);
        if (share < -params.flat_share)
            break;

        distance++;
        if (share <= params.flat_share)
            break;
    }
    return direction * distance;
}

static struct vg_outline_point make_edge(const struct vg_edge_points *points, const struct vg_plane *planes, int x,
                                         int y)
{
    int gradient = points->across[VG_LUMA][x], sign = gradient < 0 ? -1 : 1;
    int strength = sign * points->strengths[x];
    int before = vg_max(sign * points->strengths[x - 1], 0), after = vg_max(sign * points->strengths[x + 1], 0);

    /* The peak of a parabola gives x. For the slopes allowed, s / (1 + 0.21 s^2) is within 2.5 degrees of atan(s). */
    float slope = (float)points->down[VG_LUMA][x] / (float)gradient;
    struct vg_outline_point point = {
        .x = (float)x + 0.49F * (float)(before - after) / (float)(before + after - 2 * strength),
        .angle = slope / (1 + 0.21F * slope * slope),
        .tolerance = params.base_tolerance + params.edge_tolerance * (float)strength / SOBEL_GAIN,
        .y = (int16_t)y,
    };
    point.x_above = point.x + slope;

    int strongest = VG_LUMA;
    for (int component = VG_CB; component < VG_COMPONENTS; component++)
        strongest = points->across[component][x] == gradient ? component : strongest;

    for (int side = 0; side < VG_SIDES; side++) {
        int offset = side_offset(vg_row(&planes[strongest], y) + x, side == VG_SIDE_LEFT ? -1 : 1, gradient);
        point.side_offsets[side] = (int8_t)offset;
        colour_at(points, x + offset, y, point.colours[side]);
    }
    return point;
}

/* The first flagged pixel from `x` on, or `width`. */
static int next_flag(const uint8_t *flags, int x, int width)
{
    const uint8_t *found = memchr(flags + x, true, width - x);
    return found ? (int)(found - flags) : width;
}

/* Flags the pixels at which a run can start, by its first and last pixels, so that the rest need no scan. */
static void flag_plain(struct vg_edge_points *points, int y)
{
    const uint8_t *luma = vg_row(&points->smooth[VG_LUMA], y);
    uint8_t *is_plain = points->is_plain;
    int last = params.min_run - 1, end = points->valid.width - params.min_run;
    int16_t tolerance = (int16_t)params.run_tolerance;

#pragma omp simd
    for (int x = 0; x < end; x++)
        is_plain[x] = (magnitude((int16_t)(luma[x] - luma[x + RUN_INSET])) <= tolerance) &
                      (magnitude((int16_t)(luma[x + last] - luma[x + RUN_INSET])) <= tolerance);
}

/* The end of the run of one colour that starts at `first`. */
static int run_end(const struct vg_edge_points *points, int first, int y)
{
    const uint8_t *luma = vg_row(&points->smooth[VG_LUMA], y), *cb = vg_row(&points->smooth[VG_CB], y),
                  *cr = vg_row(&points->smooth[VG_CR], y);
    int end = first, inside = first + RUN_INSET;

    while (end < points->valid.width &&
           abs(luma[end] - luma[inside]) + abs(cb[end] - cb[inside]) + abs(cr[end] - cr[inside]) <=
               params.run_tolerance)
        end++;
    return end;
}

/* Inserts the row's plain runs among its edge points, in order of x. */
static void add_runs(struct vg_edge_points *points, int y)
{
    const uint8_t *valid = vg_row(&points->valid, y);
    int width = points->valid.width;
    flag_plain(points, y);

    for (int first = 0, end; (first = next_flag(points->is_plain, first, width)) < width;
         first = vg_max(end, first + 1)) {
        end = run_end(points, first, y);
        int length = end - first;
        if (length < params.min_run || length > params.max_run || !valid[first] || !valid[end - 1])
            continue;

        struct vg_outline_point point = {
            .x = (float)(first + end - 1) / 2,
            .tolerance = (float)params.run_tolerance,
            .y = (int16_t)y,
            .length = (uint8_t)length,
            .side_offsets = { (int8_t)(-length / 4), (int8_t)(length / 4) },
            .x_above = (float)(first + end - 1) / 2,
        };
        for (int side = 0; side < VG_SIDES; side++)
            colour_at(points, (int)point.x + point.side_offsets[side], y, point.colours[side]);

        int place = points->count++;
        for (; place > points->row_starts[y] && points->items[place - 1].x > point.x; place--)
            points->items[place] = points->items[place - 1];
        points->items[place] = point;
    }
}

/* Links each point of row y to the closest one in the row above, if that is where its slope leads. */
static void link_row(struct vg_edge_points *points, int y)
{
    const float reach_px = (float)params.max_slope + params.position_px;
    int first = y > 0 ? points->row_starts[y - 1] : 0, end = points->row_starts[y];

    for (struct vg_outline_point *point = points->items + end; point < points->items + points->count; point++) {
        float predicted = point->x_above, closest = params.position_px * (point->length ? 2.0F : 1.0F);
        point->above = -1;

        while (first < end && points->items[first].x < point->x - reach_px)
            first++;
        for (int i = first; i < end && points->items[i].x < point->x + reach_px; i++)
            if (fabsf(points->items[i].x - predicted) < closest && !points->items[i].length == !point->length) {
                closest = fabsf(points->items[i].x - predicted);
                point->above = i;
            }
    }
}

void vg_edge_points_find(struct vg_edge_points *points, const struct vg_colour_pair *pair, int eye)
{
    const struct vg_plane *planes = pair->planes[eye];
    points->valid = pair->valid[eye];
    points->count = 0;

    for (int y = 0; y < planes->height; y++) {
        points->row_starts[y] = points->count;
        if (y < pair->area.y || y >= pair->area.y + pair->area.height)
            continue;

        filter_row(points, planes, y);
        combine_components(points, planes->width);
        flag_edges(points, y);
        for (int x = 0; (x = next_flag(points->is_edge, x, planes->width)) < planes->width; x++)
            points->items[points->count++] = make_edge(points, planes, x, y);

        add_runs(points, y);
        link_row(points, y);
    }
    points->row_starts[planes->height] = points->count;
}

static bool has_picture(const struct vg_edge_points *points, int x, int y)
{
    return x >= 0 && x < points->valid.width && vg_row(&points->valid, y)[x];
}

static bool colour_shown(const struct vg_edge_points *other, const uint8_t *wanted, int x, int y, float tolerance)
{
    if (!has_picture(other, x, y))
        return true;

    uint8_t colour[VG_COMPONENTS];
    colour_at(other, x, y, colour);
    return (float)vg_colour_distance(colour, wanted) <= tolerance;
}

int vg_sides_shown(const struct vg_edge_points *other, const struct vg_outline_point *point, float shift_px)
{
    int sides = 0;

    for (int side = 0; side < VG_SIDES; side++) {
        int x = (int)lrintf(point->x + shift_px) + point->side_offsets[side];
        if (colour_shown(other, point->colours[side], x, point->y, point->tolerance) ||
            colour_shown(other, point->colours[side], x - 1, point->y, point->tolerance) ||
            colour_shown(other, point->colours[side], x + 1, point->y, point->tolerance))
            sides |= 1 << side;
    }
    return sides;
}

bool vg_step_shown(const struct vg_edge_points *other, const struct vg_outline_point *point, float shift_px)
{
    uint8_t colours[VG_SIDES][VG_COMPONENTS];
    for (int side = 0; side < VG_SIDES; side++) {
        int x = (int)lrintf(point->x + shift_px) + point->side_offsets[side];
        colour_at(other, vg_clamp(x, 0, other->valid.width - 1), point->y, colours[side]);
    }

    int size = 0, difference = 0;
    for (int component = 0; component < VG_COMPONENTS; component++) {
        int step = point->colours[VG_SIDE_RIGHT][component] - point->colours[VG_SIDE_LEFT][component];
        size += abs(step);
        difference += abs(colours[VG_SIDE_RIGHT][component] - colours[VG_SIDE_LEFT][component] - step);
    }
    return (float)difference <= params.step_tolerance * (float)size;
}

bool vg_edge_shown(const struct vg_edge_points *other, const struct vg_outline_point *point, float shift_px)
{
    float x = point->x + shift_px;

    for (int i = other->row_starts[point->y]; i < other->row_starts[point->y + 1]; i++) {
        const struct vg_outline_point *candidate = &other->items[i];
        if (candidate->x > x + params.position_px)
            break;
        if (candidate->x >= x - params.position_px && !candidate->length == !point->length &&
            vg_agreeing_sides(point, candidate, params.rough_scale))
            return true;
    }
    return false;
}
