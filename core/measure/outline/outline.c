#include "core/measure/outline/outline.h"

#include "core/measure/outline/objects.h"
#include "core/util/arithmetic.h"

/* Distances are shares of the width, unless they are in pixels. */
static const struct {
    float near_reach;    /* the nearest disparity searched */
    float far_reach;     /* the farthest, beyond the scene's: a pattern's true match may lie there */
    float lone_reach;    /* likewise where there is no scene */
    float pattern_reach; /* this far in front of the scene, explained points are matched too: slower, but fences need it
                          */
    float map_margin_px; /* the map is believed this far beyond what it proves */
    float max_span;      /* between two edges of an object that is painted solid */
    float min_lone_share; /* of the edge points, for an object to stand for the whole picture */
} params = {
    .near_reach = 0.4F,
    .far_reach = 0.02F,
    .lone_reach = 0.4F,
    .pattern_reach = 0.1F,
    .map_margin_px = 1,
    .max_span = 0.15F,
    .min_lone_share = 0.33F,
};

struct vg_outline_matcher {
    struct vg_edge_points points[VG_EYES];
    struct vg_edge_matches matches;
    struct vg_outline_objects objects;
    struct vg_span_px scene; /* within which the map is believed */
    float px_per_step;
};

struct vg_outline_matcher *vg_outline_matcher_new(struct vg_arena *arena, int width, int height)
{
    struct vg_outline_matcher *matcher = vg_arena_alloc(arena, 1, sizeof *matcher);
    if (!matcher)
        return NULL;

    for (int eye = 0; eye < VG_EYES; eye++)
        vg_edge_points_init(&matcher->points[eye], arena, width, height);
    vg_edge_matches_init(&matcher->matches, arena, width, height);
    vg_outline_objects_init(&matcher->objects, arena, width, height);
    matcher->px_per_step = 1 / vg_steps_per_px(&(struct vg_map){ .width = width });
    return matcher;
}

/* The map's disparity at a place in the left eye, held to the scene's range. NAN where there is no map. */
static float believed_disparity(const struct vg_outline_matcher *matcher, const struct vg_map *map, float x, int y)
{
    int16_t steps = map->steps[y * map->width + vg_clamp((int)x, 0, map->width - 1)];
    if (steps == VG_NOT_MEASURED)
        return NAN;

    return vg_clampf((float)steps * matcher->px_per_step, matcher->scene.near, matcher->scene.far);
}

static uint8_t unexplained_parts(const struct vg_outline_matcher *matcher, const struct vg_map *map, int eye,
                                 const struct vg_outline_point *point)
{
    /* The map is the left eye's, so a right point looks it up a second time, where the first value leads. */
    float shift = believed_disparity(matcher, map, point->x, point->y);
    if (eye == VG_RIGHT && !isnan(shift))
        shift = -believed_disparity(matcher, map, point->x - shift, point->y);
    if (isnan(shift))
        return VG_BOTH_SIDES;

    const struct vg_edge_points *other = &matcher->points[!eye];
    if (vg_step_shown(other, point, shift))
        return 0;
    return (point->length ? 0 : VG_STEP) | (VG_BOTH_SIDES & ~vg_sides_shown(other, point, shift));
}

static void find_objects(struct vg_outline_matcher *matcher, const struct vg_colour_pair *pair,
                         const struct vg_map *map, float far_reach)
{
    struct vg_edge_points *points = matcher->points;
    for (int eye = 0; eye < VG_EYES; eye++)
        vg_edge_points_find(&points[eye], pair, eye);
    for (int eye = 0; eye < VG_EYES; eye++)
        for (int i = 0; i < points[eye].count; i++)
            points[eye].items[i].unexplained = unexplained_parts(matcher, map, eye, &points[eye].items[i]);

    float width = (float)map->width;
    struct vg_span_px scene = matcher->scene;
    struct vg_span_px range = { fminf(-params.near_reach * width, scene.near), scene.far + far_reach * width };
    vg_edge_matches_find(&matcher->matches, points, range, scene.near - params.pattern_reach * width);
    vg_outline_objects_find(&matcher->objects, points, &matcher->matches, scene);
}

/* Paints a left point into the map, and on to the next one if the two bound one surface of the object. */
static void paint_point(const struct vg_outline_matcher *matcher, int index, struct vg_depth *depth)
{
    const struct vg_outline_point *point = &matcher->points[VG_LEFT].items[index];
    const struct vg_membership *member = &matcher->objects.members[index];
    const struct vg_map *map = &depth->map;
    int first = (int)point->x - point->length / 2, last = (int)point->x + vg_max(point->length / 2, 1);

    bool has_next = index + 1 < matcher->points[VG_LEFT].row_starts[point->y + 1] && member[1].object == member->object;
    bool is_solid = has_next && member[0].sides & 1 << VG_SIDE_RIGHT && member[1].sides & 1 << VG_SIDE_LEFT;
    if (is_solid && point[1].x - point->x <= params.max_span * (float)map->width)
        last = (int)point[1].x;

    int16_t *row = map->steps + point->y * map->width;
    int16_t steps = vg_percent_to_steps(100.0 * matcher->objects.items[member->object].disparity / map->width);
    for (int x = vg_max(first, 0); x <= vg_min(last, map->width - 1); x++)
        if (row[x] != VG_NOT_MEASURED) {
            row[x] = steps;
            vg_row(&depth->support, point->y)[x] = VG_SUPPORT_MATCHED;
        }
}

/* Adds the objects to the grid, and paints those in front of `paint_before` px where the map lacks them. */
static void add_objects(const struct vg_outline_matcher *matcher, float paint_before, bool sets_far,
                        struct vg_depth *depth)
{
    const struct vg_map *map = &depth->map;
    int painted[VG_GRID_ROWS][VG_GRID_COLUMNS] = { 0 };

    for (int i = 0; i < matcher->points[VG_LEFT].count; i++) {
        int object = matcher->objects.members[i].object;
        if (object == VG_NO_OBJECT)
            continue;

        int x = (int)matcher->points[VG_LEFT].items[i].x, y = matcher->points[VG_LEFT].items[i].y;
        int row = y * VG_GRID_ROWS / map->height, column = x * VG_GRID_COLUMNS / map->width;
        float disparity = matcher->objects.items[object].disparity;
        float in_map = (float)map->steps[y * map->width + x] * matcher->px_per_step;

        if (disparity < paint_before && fabsf(in_map - disparity) > params.map_margin_px) {
            paint_point(matcher, i, depth);
            painted[row][column]++;
        }

        /* Where the map has missed a fence, what it says of the gaps between the posts is no proof. */
        if (painted[row][column] >= map->height / VG_GRID_ROWS)
            depth->grid.cells[VG_FARTHEST][row][column] = VG_NOT_MEASURED;

        vg_grid_add(depth, VG_NEAREST, x, y, disparity);
        if (sets_far)
            vg_grid_add(depth, VG_FARTHEST, x, y, disparity);
    }
}

void vg_outline_find_objects(struct vg_outline_matcher *matcher, const struct vg_colour_pair *pair,
                             struct vg_depth *depth)
{
    /* A picture that is all one pattern proves nothing. Viewers then fuse it nearest to the screen. */
    struct vg_span_px proven = vg_grid_span(depth);
    if (isinf(proven.near) || isinf(proven.far))
        proven = (struct vg_span_px){ 0, 0 };

    matcher->scene.near = fminf(proven.near, proven.far) - params.map_margin_px;
    matcher->scene.far = fmaxf(proven.near, proven.far) + params.map_margin_px;
    find_objects(matcher, pair, &depth->map, params.far_reach);

    /* Behind the scene, what a foreground hides from one eye or the other pairs up too easily to set far. */
    add_objects(matcher, proven.near + params.map_margin_px, false, depth);
}

float vg_outline_measure_alone(struct vg_outline_matcher *matcher, const struct vg_colour_pair *pair,
                               struct vg_depth *depth)
{
    const struct vg_map *map = &depth->map;
    matcher->scene = (struct vg_span_px){ 0, 0 };
    find_objects(matcher, pair, map, params.lone_reach);

    struct vg_outline_object largest = { 0 };
    for (int i = 0; i < matcher->objects.count; i++)
        if (matcher->objects.items[i].kept_points > largest.kept_points)
            largest = matcher->objects.items[i];

    int points = vg_max(vg_max(matcher->points[VG_LEFT].count, matcher->points[VG_RIGHT].count), 1);
    float share = (float)largest.kept_points / (float)points;
    if (share < params.min_lone_share)
        return 0;

    for (int y = pair->area.y; y < pair->area.y + pair->area.height; y++)
        for (int x = pair->area.x; x < pair->area.x + pair->area.width; x++)
            map->steps[y * map->width + x] = vg_percent_to_steps(100.0 * largest.disparity / map->width);

    add_objects(matcher, INFINITY, true, depth);
    return share;
}
