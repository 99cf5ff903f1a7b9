#include "core/measure/outline/outline.h"

#include "core/measure/extremes/grid.h"
#include "core/measure/outline/edge_matches.h"
#include "core/util/arithmetic.h"
#include "core/util/union_find.h"

#include <string.h>

static const struct {
    float reach;          /* the largest disparity searched, in widths */
    float pattern_reach;  /* past this, only unexplained points are matched, which is quicker but misses fences */
    float far_reach;      /* how far behind the scene, likewise: a pattern's true match may lie there */
    float map_margin_px;  /* the map is believed this far beyond what it proves */
    int min_new_points;   /* that an object explains, as a mean of the two eyes */
    int min_new_each_eye; /* likewise, in either eye */
    float chance_share;   /* of a group's matches, that explain a point by chance */
    float opaque_share;   /* more, of those that agree on both sides: on a tiled wall, occluded strips pair up */
    float chance_points;  /* and this many more, times the root of the number of disparities tried on the way */
    int min_side_points;  /* that agree on their left, and on their right: an object has two sides */
    int min_cell_matches; /* in a cell with fewer, a match that explains nothing is chance, and not the object's */
    int pattern_matches;  /* a group this large also explains points that it has not matched */
    float pattern_share;  /* in the cells where it has this share of the points */
    float min_kept_share; /* a group that loses more of its points to later ones was a repeat of them */
    float max_span;       /* between two edges of an object that is painted solid, in widths */
    float min_lone_share; /* of the edge points, for an object to stand for the whole picture */
} params = {
    .reach = 0.4F,
    .pattern_reach = 0.1F,
    .far_reach = 0.02F,
    .map_margin_px = 1,
    .min_new_points = 16,
    .min_new_each_eye = 10,
    .chance_share = 0.012F,
    .opaque_share = 0.025F,
    .chance_points = 1.4F,
    .min_side_points = 8,
    .min_cell_matches = 6,
    .pattern_matches = 200,
    .pattern_share = 0.12F,
    .min_kept_share = 0.5F,
    .max_span = 0.15F,
    .min_lone_share = 0.33F,
};

/* Matches group together through touching cells of this size, which bridge the gaps between letters and posts. */
enum { CELL_WIDTH = 24, CELL_HEIGHT = 8 };

enum { MAX_OBJECTS = 1024, NO_OBJECT = -1 };

/* The matches of one cell, or of a connected set of cells, in the current window of disparity. */
struct group {
    int matches;
    float disparity_sum;
    int new_points[VG_EYES], side_points[VG_SIDES];
    int object;
    int continued; /* an object of a neighbouring window that it shares a point with, or NO_OBJECT */
};

struct object {
    float disparity;
    int matches, kept;
};

struct left_point {
    int16_t cell, object;
    uint8_t sides; /* on which its match agrees */
};

struct vg_outline_matcher {
    struct vg_edge_points points[VG_EYES];
    struct vg_edge_matches matches;
    struct vg_span_px scene; /* within which the map is believed */
    float px_per_step;

    int *suspects[VG_EYES]; /* the points that the map left unexplained */
    int suspect_counts[VG_EYES];
    struct left_point *left_points;

    /* By cell. There is an empty column at each side and an empty row below, so that every cell has neighbours. */
    int columns, cells;
    int *parents, *cell_matches, *cell_points;
    struct group *groups;

    struct object objects[MAX_OBJECTS];
    int object_count;
    float pattern_chance; /* the largest allowance so far for a pattern outside the scene */
};

struct vg_outline_matcher *vg_outline_matcher_new(struct vg_arena *arena, int width, int height)
{
    struct vg_outline_matcher *matcher = vg_arena_alloc(arena, 1, sizeof *matcher);
    if (!matcher)
        return NULL;

    matcher->px_per_step = (float)width / (100 * VG_STEPS_PER_PERCENT);

    int max_points = vg_max_edge_points(width, height);
    for (int eye = 0; eye < VG_EYES; eye++) {
        vg_edge_points_init(&matcher->points[eye], arena, width, height);
        matcher->suspects[eye] = vg_arena_alloc(arena, max_points, sizeof(int));
    }
    vg_edge_matches_init(&matcher->matches, arena, width, height);
    matcher->left_points = vg_arena_alloc(arena, max_points, sizeof *matcher->left_points);

    matcher->columns = width / CELL_WIDTH + 3;
    matcher->cells = matcher->columns * (height / CELL_HEIGHT + 2);
    matcher->parents = vg_arena_alloc(arena, matcher->cells, sizeof(int));
    matcher->cell_matches = vg_arena_alloc(arena, matcher->cells, sizeof(int));
    matcher->cell_points = vg_arena_alloc(arena, matcher->cells, sizeof(int));
    matcher->groups = vg_arena_alloc(arena, matcher->cells, sizeof *matcher->groups);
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

static int unexplained_sides(const struct vg_outline_matcher *matcher, const struct vg_map *map, int eye,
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

static void find_unexplained(struct vg_outline_matcher *matcher, const struct vg_map *map, int eye)
{
    const struct vg_edge_points *points = &matcher->points[eye];
    matcher->suspect_counts[eye] = 0;

    for (int i = 0; i < points->count; i++) {
        points->items[i].unexplained = (uint8_t)unexplained_sides(matcher, map, eye, &points->items[i]);
        if (points->items[i].unexplained)
            matcher->suspects[eye][matcher->suspect_counts[eye]++] = i;
    }
}

static int cell_at(const struct vg_outline_matcher *matcher, float left_x, int y)
{
    int column = vg_clamp((int)left_x / CELL_WIDTH + 1, 1, matcher->columns - 2);
    return y / CELL_HEIGHT * matcher->columns + column;
}

static int cell_of(const struct vg_outline_matcher *matcher, const struct vg_edge_match *match)
{
    return matcher->left_points[match->points[VG_LEFT]].cell;
}

static struct group *group_at(const struct vg_outline_matcher *matcher, int cell)
{
    return &matcher->groups[vg_set_find(matcher->parents, cell)];
}

/* The matches within a pixel of one disparity. */
struct window {
    const struct vg_edge_match *first, *end;
    float disparity;
};

/* Finds the connected components of the cells that hold the window's matches, and their totals. */
static void group_matches(struct vg_outline_matcher *matcher, struct window window)
{
    int columns = matcher->columns, *counts = matcher->cell_matches;
    memset(counts, 0, matcher->cells * sizeof *counts);
    for (const struct vg_edge_match *match = window.first; match < window.end; match++) {
        int cell = cell_of(matcher, match);
        counts[cell]++;
        matcher->parents[cell] = cell;
        matcher->groups[cell] = (struct group){ .object = NO_OBJECT, .continued = NO_OBJECT };
    }

    const int neighbours[] = { 1, columns - 1, columns, columns + 1 };
    for (int cell = 0; cell < matcher->cells; cell++)
        for (size_t i = 0; counts[cell] && i < VG_COUNT(neighbours); i++)
            if (counts[cell + neighbours[i]])
                vg_set_union(matcher->parents, cell, cell + neighbours[i]);

    for (const struct vg_edge_match *match = window.first; match < window.end; match++) {
        struct group *group = group_at(matcher, cell_of(matcher, match));
        group->matches++;
        group->disparity_sum += match->disparity;
        int weight = matcher->points[VG_LEFT].items[match->points[VG_LEFT]].length ? 2 : 1;
        for (int eye = 0; eye < VG_EYES; eye++)
            if (matcher->points[eye].items[match->points[eye]].unexplained & match->sides)
                group->new_points[eye] += weight;
        for (int side = 0; side < VG_SIDES; side++)
            group->side_points[side] += match->sides >> side & 1;

        int owner = matcher->left_points[match->points[VG_LEFT]].object;
        if (owner != NO_OBJECT && fabsf(matcher->objects[owner].disparity - match->disparity) < 1)
            group->continued = owner;
    }
}

/* `beyond_px` is how far the group lies outside the scene's range. */
static bool is_object(struct vg_outline_matcher *matcher, const struct group *group, float beyond_px)
{
    int opaque = group->side_points[VG_SIDE_LEFT] + group->side_points[VG_SIDE_RIGHT] - group->matches;
    float by_chance = params.chance_share * (float)group->matches + params.opaque_share * (float)opaque;

    /* Each further repeat of a pattern has fewer matches, which must not make it easier to accept than the true one. */
    if (beyond_px >= 0 && group->matches >= params.pattern_matches)
        by_chance = matcher->pattern_chance = fmaxf(matcher->pattern_chance, by_chance);
    by_chance = beyond_px < 0 ? 0 : by_chance + params.chance_points * sqrtf(beyond_px);

    float new_points = (float)(group->new_points[VG_LEFT] + group->new_points[VG_RIGHT]) / 2 - by_chance;

    return new_points >= (float)params.min_new_points &&
           vg_min(group->new_points[VG_LEFT], group->new_points[VG_RIGHT]) >= params.min_new_each_eye &&
           vg_min(group->side_points[VG_SIDE_LEFT], group->side_points[VG_SIDE_RIGHT]) >= params.min_side_points;
}

/* Makes objects of the groups that qualify, and gives them their points. */
static void accept_objects(struct vg_outline_matcher *matcher, struct window window)
{
    float beyond_px = fmaxf(matcher->scene.near - window.disparity, window.disparity - matcher->scene.far);

    for (const struct vg_edge_match *match = window.first; match < window.end; match++) {
        struct group *group = group_at(matcher, cell_of(matcher, match));
        if (group->object == NO_OBJECT && matcher->object_count < MAX_OBJECTS && is_object(matcher, group, beyond_px)) {
            group->object = matcher->object_count++;
            matcher->objects[group->object] =
                (struct object){ .disparity = group->disparity_sum / (float)group->matches };
        }
        if (group->object == NO_OBJECT)
            group->object = group->continued;

        bool is_new = matcher->points[VG_LEFT].items[match->points[VG_LEFT]].unexplained & match->sides;
        if (group->object == NO_OBJECT ||
            (!is_new && matcher->cell_matches[cell_of(matcher, match)] < params.min_cell_matches))
            continue;

        matcher->objects[group->object].matches += matcher->left_points[match->points[VG_LEFT]].object != group->object;
        matcher->left_points[match->points[VG_LEFT]].object = (int16_t)group->object;
        matcher->left_points[match->points[VG_LEFT]].sides = match->sides;
        for (int eye = 0; eye < VG_EYES; eye++)
            matcher->points[eye].items[match->points[eye]].unexplained = 0;
    }
}

/* Which of a pattern's edges find a match depends on how they fall among the pixels, and so differs from one repeat to
 * the next. That must not count as evidence, so a large group also explains the points among it that merely fit. */
static void explain_pattern(struct vg_outline_matcher *matcher, struct window window, int eye)
{
    const struct vg_edge_points *other = &matcher->points[!eye];

    for (int i = 0; i < matcher->suspect_counts[eye]; i++) {
        struct vg_outline_point *point = &matcher->points[eye].items[matcher->suspects[eye][i]];
        int cell = cell_at(matcher, eye == VG_LEFT ? point->x : point->x - window.disparity, point->y);
        if (!point->unexplained ||
            (float)matcher->cell_matches[cell] <= params.pattern_share * (float)matcher->cell_points[cell])
            continue;

        /* A group in front of the scene that was refused may be the fringe of the next window's. */
        const struct group *group = group_at(matcher, cell);
        if (group->matches < params.pattern_matches ||
            (group->object == NO_OBJECT && window.disparity <= matcher->scene.near))
            continue;

        float shift = (eye == VG_LEFT ? 1.0F : -1.0F) * group->disparity_sum / (float)group->matches;
        int shown = vg_sides_shown(other, point, shift);
        if (shown)
            point->unexplained &= vg_edge_shown(other, point, shift) ? 0 : ~(shown | VG_STEP);
    }
}

static void try_window(struct vg_outline_matcher *matcher, int bin)
{
    const struct vg_edge_matches *matches = &matcher->matches;
    if (bin < 0 || bin + 2 > matches->bins)
        return;

    struct window window = {
        .first = matches->sorted + matches->bin_starts[bin],
        .end = matches->sorted + matches->bin_starts[bin + 2],
        .disparity = (float)(matches->nearest + bin + 1),
    };
    if (window.end - window.first < params.min_side_points)
        return;

    group_matches(matcher, window);
    accept_objects(matcher, window);
    for (int eye = 0; eye < VG_EYES && window.end - window.first >= params.pattern_matches; eye++)
        explain_pattern(matcher, window, eye);
}

/* Searches from `nearest` to `farthest` px. Afterwards only the points of objects that stand have one. */
static void find_objects(struct vg_outline_matcher *matcher, const struct vg_colour_pair *pair,
                         const struct vg_map *map, float nearest, float farthest)
{
    for (int eye = 0; eye < VG_EYES; eye++)
        vg_edge_points_find(&matcher->points[eye], pair, eye);
    for (int eye = 0; eye < VG_EYES; eye++)
        find_unexplained(matcher, map, eye);
    vg_edge_matches_find(&matcher->matches, matcher->points, (int)floorf(nearest), (int)ceilf(farthest),
                         matcher->scene.near - params.pattern_reach * (float)map->width);

    struct left_point *points = matcher->left_points;
    int count = matcher->points[VG_LEFT].count;
    memset(matcher->cell_points, 0, matcher->cells * sizeof(int));
    for (int i = 0; i < count; i++) {
        const struct vg_outline_point *point = &matcher->points[VG_LEFT].items[i];
        points[i] = (struct left_point){ .object = NO_OBJECT, .cell = (int16_t)cell_at(matcher, point->x, point->y) };
        matcher->cell_points[points[i].cell]++;
    }
    matcher->object_count = 0;
    matcher->pattern_chance = 0;

    int middle = (int)((matcher->scene.near + matcher->scene.far) / 2 - (float)matcher->matches.nearest) - 1;
    for (int distance = 0; distance < matcher->matches.bins; distance++) {
        try_window(matcher, middle + distance);
        try_window(matcher, middle - distance - 1);
    }

    for (int i = 0; i < count; i++)
        if (points[i].object != NO_OBJECT)
            matcher->objects[points[i].object].kept++;

    for (int i = 0; i < count; i++) {
        if (points[i].object == NO_OBJECT)
            continue;
        const struct object *object = &matcher->objects[points[i].object];
        if ((float)object->kept < params.min_kept_share * (float)object->matches)
            points[i].object = NO_OBJECT;
    }
}

/* Paints a left point, and on to the next one if the two bound one surface of the object. */
static void paint_point(const struct vg_outline_matcher *matcher, int index, struct vg_depth *depth)
{
    const struct vg_outline_point *point = &matcher->points[VG_LEFT].items[index];
    const struct left_point *own = &matcher->left_points[index];
    int first = (int)point->x - point->length / 2, last = (int)point->x + vg_max(point->length / 2, 1);

    if (index + 1 < matcher->points[VG_LEFT].row_starts[point->y + 1] && own[1].object == own->object &&
        own->sides >> VG_SIDE_RIGHT & own[1].sides >> VG_SIDE_LEFT & 1 &&
        point[1].x - point->x <= params.max_span * (float)depth->map.width)
        last = (int)point[1].x;

    int16_t steps = vg_percent_to_steps(100.0 * matcher->objects[own->object].disparity / depth->map.width);
    for (int x = vg_max(first, 0); x <= vg_min(last, depth->map.width - 1); x++) {
        if (depth->map.steps[point->y * depth->map.width + x] == VG_NOT_MEASURED)
            continue;
        depth->map.steps[point->y * depth->map.width + x] = steps;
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
        if (matcher->left_points[i].object == NO_OBJECT)
            continue;

        const struct vg_outline_point *point = &matcher->points[VG_LEFT].items[i];
        float disparity = matcher->objects[matcher->left_points[i].object].disparity;
        vg_grid_add(depth, VG_NEAREST, (int)point->x, point->y, disparity);
        if (sets_far)
            vg_grid_add(depth, VG_FARTHEST, (int)point->x, point->y, disparity);
        float in_map = (float)map->steps[point->y * map->width + (int)point->x] * matcher->px_per_step;
        if (disparity >= paint_before || fabsf(in_map - disparity) <= params.map_margin_px)
            continue;
        paint_point(matcher, i, depth);

        /* The map took a fence for something else, so what it says of the gaps between the posts is no proof. */
        int row = point->y * VG_GRID_ROWS / map->height, column = (int)point->x * VG_GRID_COLUMNS / map->width;
        if (!sets_far && ++painted[row][column] >= map->height / VG_GRID_ROWS)
            depth->grid.cells[VG_FARTHEST][row][column] = VG_NOT_MEASURED;
    }
}

void vg_outline_find_objects(struct vg_outline_matcher *matcher, const struct vg_colour_pair *pair,
                             struct vg_depth *depth)
{
    float width = (float)depth->map.width;
    struct vg_span_px proven = vg_grid_span(depth);
    if (isinf(proven.near) || isinf(proven.far))
        proven = (struct vg_span_px){ 0, 0 }; /* as on a picture that is all one pattern, where the eyes start too */

    matcher->scene.near = fminf(proven.near, proven.far) - params.map_margin_px;
    matcher->scene.far = fmaxf(proven.near, proven.far) + params.map_margin_px;
    find_objects(matcher, pair, &depth->map, fminf(-params.reach * width, matcher->scene.near),
                 matcher->scene.far + params.far_reach * width);

    /* Both eyes see something small behind the scene only through a wide opening, where the map finds it. */
    add_objects(matcher, proven.near + params.map_margin_px, false, depth);
}

float vg_outline_measure_alone(struct vg_outline_matcher *matcher, const struct vg_colour_pair *pair,
                               struct vg_depth *depth)
{
    const struct vg_map *map = &depth->map;
    matcher->scene = (struct vg_span_px){ 0, 0 };
    find_objects(matcher, pair, map, -params.reach * (float)map->width, params.reach * (float)map->width);

    struct object largest = { 0 };
    for (int i = 0; i < matcher->object_count; i++)
        if (matcher->objects[i].kept > largest.kept)
            largest = matcher->objects[i];

    int points = vg_max(vg_max(matcher->points[VG_LEFT].count, matcher->points[VG_RIGHT].count), 1);
    float share = (float)largest.kept / (float)points;
    if (share < params.min_lone_share)
        return 0;

    for (int y = pair->area.y; y < pair->area.y + pair->area.height; y++)
        for (int x = pair->area.x; x < pair->area.x + pair->area.width; x++)
            map->steps[y * map->width + x] = vg_percent_to_steps(100.0 * largest.disparity / map->width);

    add_objects(matcher, INFINITY, true, depth);
    return share;
}
