/* Things that only one eye shows. A cell that the other eye lacks, and that nothing could be hiding, is a suspect. Its
 * contours are then moved by each disparity found around it, and the edge verifier looks for them in the other eye.
 * That clears cells that merely straddle two depths. A flare leaves contours in place, and is known by its light. */
#include "core/measure/evidence/contours.h"
#include "core/measure/evidence/kinds.h"
#include "core/util/arithmetic.h"
#include "core/verify/edge_test/feature.h"

#include <stdlib.h>

enum {
    MAX_GUESSES = 4,
    MIN_POINTS = 3,
    MAX_SUSPECTS = 600,
    GLOW_LEVELS = 16,
    MIN_GROUP_PERCENT = 30,
    MOSTLY_PERCENT = 75,
    COARSE_MAP_PERCENT = 25,
};

/* Shares of the picture, for each width of depth in the scene. */
#define CLUTTER_PER_DEPTH 0.1
#define DOUBTFUL_PER_DEPTH 0.3

struct suspect {
    int16_t column, row;
    int16_t disparity;      /* of its surroundings */
    int16_t lead;           /* in levels over the other eye, if it has one at every guess; otherwise 0 */
    uint8_t tested, passed; /* contour points */
};

struct search {
    const struct vg_cells *cells;
    int eye;
    const struct vg_plane *own, *other;
    int count;
    struct suspect suspects[MAX_SUSPECTS];
};

/* Suspects that touch, in pixels of their own eye. */
struct group {
    int eye, count;
    struct vg_rect area;
    int disparity, lead;
};

/* The disparities of the nearest solid cell in each direction, and the cell's own best. */
static int guess_disparities(const struct search *search, int column, int row, int guesses[MAX_GUESSES + 1])
{
    static const int ways[MAX_GUESSES][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
    int count = 0;
    for (int way = 0; way <= MAX_GUESSES; way++) {
        const struct vg_cell *cell = vg_cell_at(search->cells, search->eye, column, row);
        for (int step = 1; way < MAX_GUESSES && cell && cell->state != VG_CELL_SOLID; step++)
            cell = vg_cell_at(search->cells, search->eye, column + step * ways[way][0], row + step * ways[way][1]);
        bool fresh = cell;
        for (int i = 0; i < count && fresh; i++)
            fresh = guesses[i] != cell->disparity;
        if (fresh)
            guesses[count++] = cell->disparity;
    }
    return count;
}

static int level_sum(const struct vg_plane *plane, int x, int y)
{
    int sum = 0;
    x = vg_clamp(x, 0, plane->width - VG_CELL);
    for (int row = y; row < y + VG_CELL; row++)
        for (int i = 0; i < VG_CELL; i++)
            sum += vg_row(plane, row)[x + i];
    return sum;
}

static int lead_over_other(const struct search *search, int x, int y, const int *guesses, int count)
{
    int own = level_sum(search->own, x, y), least = INT16_MAX, most = -INT16_MAX;
    for (int i = 0; i < count; i++) {
        int lead = (own - level_sum(search->other, x + guesses[i], y)) / (VG_CELL * VG_CELL);
        least = vg_min(least, lead);
        most = vg_max(most, lead);
    }
    return least > 0 ? least : vg_min(most, 0);
}

static struct suspect examine(const struct search *search, int column, int row)
{
    int guesses[MAX_GUESSES + 1], count = guess_disparities(search, column, row, guesses);
    int left = column * VG_CELL, top = row * VG_CELL;
    struct suspect suspect = { column, row, guesses[0], lead_over_other(search, left, top, guesses, count), 0, 0 };
    struct vg_edge_params params = vg_contour_params();
    for (int y = top; y < top + VG_CELL; y++)
        for (int x = left + y % 2; x < left + VG_CELL; x += 2) {
            struct vg_edge_point point;
            if (!vg_contour_at(search->own, x, y, &point))
                continue;
            bool recurs = false;
            for (int i = 0; i < count && !recurs; i++)
                recurs = vg_contour_recurs(search->own, search->other, &params, point, guesses[i]);
            suspect.tested++;
            suspect.passed += recurs;
        }
    return suspect;
}

static void find_suspects(struct search *search)
{
    search->count = 0;
    for (int row = 0; row < search->cells->rows; row++)
        for (int column = 0; column < search->cells->columns && search->count < MAX_SUSPECTS; column++) {
            if (vg_cell_at(search->cells, search->eye, column, row)->state != VG_CELL_MISSING)
                continue;
            struct suspect suspect = examine(search, column, row);
            if (abs(suspect.lead) >= GLOW_LEVELS ||
                (suspect.tested >= MIN_POINTS && 3 * suspect.passed < suspect.tested))
                search->suspects[search->count++] = suspect;
        }
}

/* Moves the suspects that touch the one at `first` up behind it, and returns where they end. */
static int collect_group(struct search *search, int first)
{
    struct suspect *suspects = search->suspects;
    int end = first + 1;
    for (int member = first; member < end; member++)
        for (int i = end; i < search->count; i++)
            if (abs(suspects[i].column - suspects[member].column) <= 2 &&
                abs(suspects[i].row - suspects[member].row) <= 1) {
                struct suspect joining = suspects[i];
                suspects[i] = suspects[end];
                suspects[end++] = joining;
            }
    return end;
}

static struct group describe_group(const struct search *search, int first, int end)
{
    struct group group = { .eye = search->eye, .count = end - first };
    int left = INT16_MAX, top = INT16_MAX, right = 0, bottom = 0;
    for (const struct suspect *suspect = &search->suspects[first]; suspect < &search->suspects[end]; suspect++) {
        left = vg_min(left, suspect->column), right = vg_max(right, suspect->column + 1);
        top = vg_min(top, suspect->row), bottom = vg_max(bottom, suspect->row + 1);
        group.disparity += suspect->disparity, group.lead += suspect->lead;
    }
    group.disparity /= group.count, group.lead /= group.count;
    group.area = (struct vg_rect){ left * VG_CELL, top * VG_CELL, (right - left) * VG_CELL, (bottom - top) * VG_CELL };
    return group;
}

/* Suspects strewn all over are no object: a dissolve or a reflection shows two depths at once. */
static struct group largest_group(struct search *search)
{
    struct group largest = { 0 };
    find_suspects(search);
    for (int first = 0, end; first < search->count; first = end) {
        end = collect_group(search, first);
        if (end - first > largest.count && 100 * (end - first) >= MIN_GROUP_PERCENT * search->count)
            largest = describe_group(search, first, end);
    }
    return largest;
}

/* The sum of each row's sharpest step. */
static int outline_strength(const struct vg_plane *plane, struct vg_rect area, int shift)
{
    int from = vg_max(area.x + shift - VG_CELL, 0),
        to = vg_min(area.x + area.width + shift + VG_CELL, plane->width - 2);
    int sum = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        const uint8_t *row = vg_row(plane, y);
        int sharpest = 0;
        for (int x = from; x < to; x++)
            sharpest = vg_max(sharpest, abs(row[x + 2] - row[x]));
        sum += sharpest;
    }
    return sum;
}

static struct vg_rect in_left_eye(const struct group *group)
{
    struct vg_rect area = group->area;
    area.x += group->eye == VG_RIGHT ? group->disparity : 0;
    return area;
}

static int matched_percent(const struct vg_views *views, struct vg_rect area)
{
    int matched = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = vg_max(area.x, 0); x < vg_min(area.x + area.width, views->width); x++)
            matched += vg_row(&views->depth->support, y)[x] == VG_SUPPORT_MATCHED;
    return 100 * matched / vg_max(area.width * area.height, 1);
}

/* Each eye differs from the other there, so it takes more to say which has the thing. A flare leaves the pattern and
 * adds light; a title adds light and outlines. Anything else could be in either. */
static int eye_that_shows(const struct vg_views *views, const struct group *group)
{
    if (abs(group->lead) < GLOW_LEVELS)
        return VG_EYES;
    const struct vg_plane *planes[VG_EYES] = { views->left, &views->right };
    int brighter = group->lead > 0 ? group->eye : !group->eye, outlines[VG_EYES];
    for (int eye = 0; eye < VG_EYES; eye++)
        outlines[eye] = outline_strength(planes[eye], group->area, eye == group->eye ? 0 : group->disparity);
    return matched_percent(views, in_left_eye(group)) > MOSTLY_PERCENT ||
                   2 * outlines[brighter] > 3 * outlines[!brighter]
               ? brighter
               : VG_EYES;
}

/* Occlusions by things too thin or plain to be solid slip through, and grow with the scene's depth. More is asked of a
 * group that is narrow enough to be one occlusion, and after a coarse map, which may have missed some of that depth. */
static bool is_clutter(const struct vg_views *views, const struct group *group, double share, int depth_px)
{
    double depth = (double)depth_px / views->width;
    if (share <= CLUTTER_PER_DEPTH * depth)
        return true;
    bool narrow = 4 * group->count * VG_CELL * VG_CELL <= 3 * depth_px * group->area.height;
    return share <= DOUBTFUL_PER_DEPTH * depth &&
           (narrow || matched_percent(views, views->active[VG_LEFT]) < COARSE_MAP_PERCENT);
}

void vg_gather_monocular_object(const struct vg_views *views, struct vg_cells *cells, struct vg_evidence *evidence)
{
    vg_cells_match(cells, views);
    if (cells->depth_px < 0)
        return;
    evidence->known |= VG_KNOWN_ONE_EYE;
    const struct vg_plane *planes[VG_EYES] = { views->left, &views->right };
    struct group largest = { 0 };
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct search search = { .cells = cells, .eye = eye, .own = planes[eye], .other = planes[!eye] };
        struct group group = largest_group(&search);
        if (group.count > largest.count)
            largest = group;
    }
    struct vg_rect active = views->active[VG_LEFT];
    double share = (double)largest.count * VG_CELL * VG_CELL / (active.width * active.height);
    if (is_clutter(views, &largest, share, cells->depth_px))
        return;
    evidence->monocular.area = lrint(10000 * share);
    evidence->monocular.shown_by = eye_that_shows(views, &largest);

    evidence->monocular.box = vg_views_box(views, in_left_eye(&largest));
}
