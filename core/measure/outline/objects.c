#include "core/measure/outline/objects.h"

#include "core/util/arithmetic.h"
#include "core/util/union_find.h"

#include <string.h>

static const struct {
    int min_side_points; /* that agree on their left, and on their right: an object has two sides */

    /* A small group needs this much evidence beyond chance: its new points, as a mean of the two eyes, and half a point
     * for each match between two unexplained ones. Some of its matches must be new in both eyes. */
    int min_evidence, min_mutual_points;

    /* A pattern's ends are new in one eye each. It needs this many as a mean beyond chance, and this many in either. */
    int min_end_points, min_end_points_each_eye;
    float aliased_share; /* of a fine pattern's opaque matches, that sampling leaves new in both eyes at any repeat */

    /* Outside the scene's range, chance explains: */
    float chance_share;  /* this share of a group's matches; */
    float opaque_share;  /* this much more of the opaque ones, since on a tiled wall occluded strips pair up; */
    float chance_points; /* and this many, times the root of the number of disparities tried on the way there. */

    /* What a nearer thing hides from each eye pairs up behind the scene, and so do a fence's posts. So to set far, an
     * object must be like lettering: with the matches of a short word, a share of them new in both eyes, and no taller
     * than two lines. */
    int min_far_matches;
    float min_far_share;
    int max_far_rows;

    int min_cell_matches;    /* in a cell with fewer, a match that explains nothing is not the object's */
    float pattern_share;     /* a pattern covers the cells in which it has this share of the points */
    float max_fence_opacity; /* with a larger share of opaque matches, it has no gaps */
    float min_kept_share;    /* an object that loses more of its points to later ones was a repeat of them */
} params = {
    .min_side_points = 6,
    .min_evidence = 21,
    .min_mutual_points = 5,
    .min_end_points = 17,
    .min_end_points_each_eye = 10,
    .aliased_share = 0.2F,
    .chance_share = 0.004F,
    .opaque_share = 0.035F,
    .chance_points = 1.8F,
    .min_far_matches = 60,
    .min_far_share = 0.08F,
    .max_far_rows = 40,
    .min_cell_matches = 6,
    .pattern_share = 0.12F,
    .max_fence_opacity = 0.62F,
    .min_kept_share = 0.5F,
};

/* Matches group together through touching cells of this size, which bridge the gaps between letters and posts. */
enum { CELL_WIDTH = 24, CELL_HEIGHT = 8 };

/* The matches within a pixel of one disparity. */
struct window {
    const struct vg_edge_match *first, *end;
    float disparity;
};

/* A window's matches in one connected set of cells. */
struct vg_match_group {
    int matches, opaque_matches; /* the opaque ones agree on both sides */
    float disparity_sum;
    int top, bottom; /* its first and last rows */
    int side_points[VG_SIDES];
    int new_points[VG_EYES]; /* unexplained so far, on a side that agrees */
    int mutual_points;       /* new in both eyes */
    int unexplained_pairs;   /* unexplained in both eyes, on any side */
    int object;
    int continued; /* an object of the overlapping window that it shares a point with, or VG_NO_OBJECT */
};

void vg_outline_objects_init(struct vg_outline_objects *objects, struct vg_arena *arena, int width, int height)
{
    int max_points = vg_max_edge_points(width, height);
    objects->members = vg_arena_alloc(arena, max_points, sizeof *objects->members);
    for (int eye = 0; eye < VG_EYES; eye++)
        objects->unexplained[eye] = vg_arena_alloc(arena, max_points, sizeof(int));

    objects->columns = width / CELL_WIDTH + 3;
    objects->cells = objects->columns * (height / CELL_HEIGHT + 2);
    objects->parents = vg_arena_alloc(arena, objects->cells, sizeof(int));
    objects->cell_matches = vg_arena_alloc(arena, objects->cells, sizeof(int));
    objects->cell_points = vg_arena_alloc(arena, objects->cells, sizeof(int));
    objects->groups = vg_arena_alloc(arena, objects->cells, sizeof *objects->groups);
}

static int cell_at(const struct vg_outline_objects *objects, float left_x, int y)
{
    int column = vg_clamp((int)left_x / CELL_WIDTH + 1, 1, objects->columns - 2);
    return y / CELL_HEIGHT * objects->columns + column;
}

static struct vg_match_group *group_at(const struct vg_outline_objects *objects, int cell)
{
    return &objects->groups[vg_set_find(objects->parents, cell)];
}

static struct vg_outline_point *point_of(const struct vg_outline_objects *objects, const struct vg_edge_match *match,
                                         int eye)
{
    return &objects->points[eye].items[match->points[eye]];
}

/* Finds the connected components of the cells that hold the window's matches. */
static void connect_cells(struct vg_outline_objects *objects, struct window window)
{
    int *counts = objects->cell_matches;
    memset(counts, 0, objects->cells * sizeof *counts);

    for (const struct vg_edge_match *match = window.first; match < window.end; match++) {
        int cell = objects->members[match->points[VG_LEFT]].cell;
        counts[cell]++;
        objects->parents[cell] = cell;
        objects->groups[cell] =
            (struct vg_match_group){ .top = INT16_MAX, .object = VG_NO_OBJECT, .continued = VG_NO_OBJECT };
    }

    const int neighbours[] = { 1, objects->columns - 1, objects->columns, objects->columns + 1 };
    for (int cell = 0; cell < objects->cells; cell++)
        for (size_t i = 0; counts[cell] && i < VG_COUNT(neighbours); i++)
            if (counts[cell + neighbours[i]])
                vg_set_union(objects->parents, cell, cell + neighbours[i]);
}

static void add_to_group(struct vg_outline_objects *objects, const struct vg_edge_match *match)
{
    const struct vg_membership *member = &objects->members[match->points[VG_LEFT]];
    struct vg_match_group *group = group_at(objects, member->cell);

    group->matches++;
    group->opaque_matches += (match->sides & VG_STEP) != 0;
    group->disparity_sum += match->disparity;
    for (int side = 0; side < VG_SIDES; side++)
        group->side_points[side] += match->sides >> side & 1;

    /* A plain run stands for its two ends. */
    const struct vg_outline_point *left = point_of(objects, match, VG_LEFT),
                                  *right = point_of(objects, match, VG_RIGHT);
    int weight = left->length ? 2 : 1;
    int left_parts = left->unexplained & match->sides, right_parts = right->unexplained & match->sides;
    bool is_mutual = left_parts && right_parts;

    group->top = vg_min(group->top, left->y);
    group->bottom = vg_max(group->bottom, left->y);

    /* Aliasing alone can change the step at a fine edge, so in one eye only a colour counts. */
    group->new_points[VG_LEFT] += is_mutual || left_parts & VG_BOTH_SIDES ? weight : 0;
    group->new_points[VG_RIGHT] += is_mutual || right_parts & VG_BOTH_SIDES ? weight : 0;
    group->mutual_points += is_mutual ? weight : 0;
    group->unexplained_pairs += left->unexplained && right->unexplained ? weight : 0;

    if (member->object != VG_NO_OBJECT && fabsf(objects->items[member->object].disparity - match->disparity) < 1)
        group->continued = member->object;
}

/* How many points a group at this disparity can explain by chance. */
static float chance_points(struct vg_outline_objects *objects, const struct vg_match_group *group, float disparity)
{
    float beyond_px = fmaxf(objects->scene.near - disparity, disparity - objects->scene.far);
    if (beyond_px < 0)
        return 0;

    /* Each further repeat of a pattern has fewer matches, which must not make it easier to accept than the true one. */
    float points = params.chance_share * (float)group->matches + params.opaque_share * (float)group->opaque_matches;
    if (group->matches >= VG_PATTERN_POINTS) {
        points = objects->pattern_chance = fmaxf(objects->pattern_chance, points);
        if (disparity < objects->scene.near)
            points += fminf((float)group->mutual_points, params.aliased_share * (float)group->opaque_matches);
    }

    return points + params.chance_points * sqrtf(beyond_px);
}

static bool is_object(const struct vg_match_group *group, float by_chance)
{
    if (vg_min(group->side_points[VG_SIDE_LEFT], group->side_points[VG_SIDE_RIGHT]) < params.min_side_points)
        return false;

    int left = group->new_points[VG_LEFT], right = group->new_points[VG_RIGHT];
    float beyond_chance = (float)(left + right) / 2 - by_chance;
    if (group->matches >= VG_PATTERN_POINTS)
        return beyond_chance >= (float)params.min_end_points && vg_min(left, right) >= params.min_end_points_each_eye;

    return beyond_chance + (float)group->unexplained_pairs / 2 >= (float)params.min_evidence &&
           group->mutual_points >= params.min_mutual_points;
}

static bool is_like_lettering(const struct vg_match_group *group)
{
    return group->matches >= params.min_far_matches && group->bottom - group->top < params.max_far_rows &&
           (float)group->mutual_points >= params.min_far_share * (float)group->matches;
}

static void decide_group(struct vg_outline_objects *objects, struct vg_match_group *group, float disparity)
{
    group->object = group->continued;
    if (objects->count == VG_MAX_OBJECTS || !is_object(group, chance_points(objects, group, disparity)))
        return;

    group->object = objects->count++;
    objects->items[group->object] = (struct vg_outline_object){
        .disparity = group->disparity_sum / (float)group->matches,
        .proves_far = is_like_lettering(group),
    };
}

static void assign_points(struct vg_outline_objects *objects, const struct vg_edge_match *match)
{
    struct vg_membership *member = &objects->members[match->points[VG_LEFT]];
    int object = group_at(objects, member->cell)->object;
    bool is_new = point_of(objects, match, VG_LEFT)->unexplained & match->sides;
    if (object == VG_NO_OBJECT || (!is_new && objects->cell_matches[member->cell] < params.min_cell_matches))
        return;

    objects->items[object].points += member->object != object;
    member->object = (int16_t)object;
    member->sides = match->sides;
    for (int eye = 0; eye < VG_EYES; eye++)
        point_of(objects, match, eye)->unexplained = 0;
}

static int cell_of_point(const struct vg_outline_objects *objects, struct window window, int eye,
                         const struct vg_outline_point *point)
{
    return cell_at(objects, eye == VG_LEFT ? point->x : point->x - window.disparity, point->y);
}

/* From a point of that eye to its place in the other. */
static float shift_of(const struct vg_match_group *group, int eye)
{
    return (eye == VG_LEFT ? 1.0F : -1.0F) * group->disparity_sum / (float)group->matches;
}

/* An object within the scene's range is a part of it that the map got wrong, such as a patch of a tiled wall. The
 * points among it that fit there on both sides are its own, matched or not, and no evidence for the wall's next repeat.
 */
static void explain_by_scene(struct vg_outline_objects *objects, struct window window, int eye,
                             struct vg_outline_point *point)
{
    int cell = cell_of_point(objects, window, eye, point);
    if (!point->unexplained || !objects->cell_matches[cell])
        return;

    const struct vg_match_group *group = group_at(objects, cell);
    if (group->object != VG_NO_OBJECT &&
        vg_sides_shown(&objects->points[!eye], point, shift_of(group, eye)) == VG_BOTH_SIDES)
        point->unexplained = 0;
}

/* Which of a pattern's edges find a match depends on how they fall among the pixels, and so differs from one repeat to
 * the next. That must not count as evidence, so a large group also explains the points among it that merely fit. */
static void explain_by_pattern(struct vg_outline_objects *objects, struct window window, int eye,
                               struct vg_outline_point *point)
{
    int cell = cell_of_point(objects, window, eye, point);
    if (!point->unexplained ||
        (float)objects->cell_matches[cell] <= params.pattern_share * (float)objects->cell_points[cell])
        return;

    /* A group in front of the scene that was refused may be the fringe of the next window's. */
    const struct vg_match_group *group = group_at(objects, cell);
    if (group->matches < VG_PATTERN_POINTS ||
        (group->object == VG_NO_OBJECT && window.disparity <= objects->scene.near))
        return;

    const struct vg_edge_points *other = &objects->points[!eye];
    float shift = shift_of(group, eye);
    int shown = vg_sides_shown(other, point, shift);
    if (!shown)
        return;

    /* The other side of a post shows what is behind it, which no disparity of the fence explains. */
    bool has_gaps = (float)group->opaque_matches < params.max_fence_opacity * (float)group->matches;
    if (has_gaps && vg_edge_shown(other, point, shift))
        point->unexplained = 0;
    else
        point->unexplained &= ~(shown | VG_STEP);
}

static void try_window(struct vg_outline_objects *objects, const struct vg_edge_matches *matches, int bin)
{
    if (bin < 0 || bin + 2 > matches->bins)
        return;

    struct window window = {
        .first = matches->sorted + matches->bin_starts[bin],
        .end = matches->sorted + matches->bin_starts[bin + 2],
        .disparity = (float)(matches->nearest + bin + 1),
    };
    if (window.end - window.first < params.min_side_points)
        return;

    connect_cells(objects, window);
    for (const struct vg_edge_match *match = window.first; match < window.end; match++)
        add_to_group(objects, match);

    for (int cell = 0; cell < objects->cells; cell++)
        if (objects->cell_matches[cell] && objects->parents[cell] == cell)
            decide_group(objects, &objects->groups[cell], window.disparity);

    for (const struct vg_edge_match *match = window.first; match < window.end; match++)
        assign_points(objects, match);

    bool is_in_scene = window.disparity > objects->scene.near && window.disparity < objects->scene.far;
    bool may_be_pattern = window.end - window.first >= VG_PATTERN_POINTS;

    for (int eye = 0; eye < VG_EYES && (is_in_scene || may_be_pattern); eye++)
        for (int i = 0; i < objects->unexplained_counts[eye]; i++) {
            struct vg_outline_point *point = &objects->points[eye].items[objects->unexplained[eye][i]];
            if (is_in_scene)
                explain_by_scene(objects, window, eye, point);
            if (may_be_pattern)
                explain_by_pattern(objects, window, eye, point);
        }
}

static void start_search(struct vg_outline_objects *objects)
{
    const struct vg_edge_points *points = objects->points;
    objects->count = 0;
    objects->pattern_chance = 0;

    memset(objects->cell_points, 0, objects->cells * sizeof(int));
    for (int i = 0; i < points[VG_LEFT].count; i++) {
        int cell = cell_at(objects, points[VG_LEFT].items[i].x, points[VG_LEFT].items[i].y);
        objects->members[i] = (struct vg_membership){ .cell = (int16_t)cell, .object = VG_NO_OBJECT };
        objects->cell_points[cell]++;
    }

    for (int eye = 0; eye < VG_EYES; eye++) {
        objects->unexplained_counts[eye] = 0;
        for (int i = 0; i < points[eye].count; i++)
            if (points[eye].items[i].unexplained)
                objects->unexplained[eye][objects->unexplained_counts[eye]++] = i;
    }
}

static void drop_repeats(struct vg_outline_objects *objects)
{
    struct vg_membership *end = objects->members + objects->points[VG_LEFT].count;

    for (const struct vg_membership *member = objects->members; member < end; member++)
        if (member->object != VG_NO_OBJECT)
            objects->items[member->object].kept_points++;

    for (struct vg_membership *member = objects->members; member < end; member++) {
        if (member->object == VG_NO_OBJECT)
            continue;

        const struct vg_outline_object *object = &objects->items[member->object];
        if ((float)object->kept_points < params.min_kept_share * (float)object->points)
            member->object = VG_NO_OBJECT;
    }
}

void vg_outline_objects_find(struct vg_outline_objects *objects, struct vg_edge_points points[VG_EYES],
                             const struct vg_edge_matches *matches, struct vg_span_px scene)
{
    objects->points = points;
    objects->scene = scene;
    start_search(objects);

    int mildest = (int)(vg_clampf(0, scene.near, scene.far) - (float)matches->nearest) - 1;
    for (int distance = 0; distance < matches->bins; distance++) {
        try_window(objects, matches, mildest + distance);
        try_window(objects, matches, mildest - distance - 1);
    }

    drop_repeats(objects);
}
