#include "core/measure/evidence/monocular_object.h"

#include "core/measure/evidence/contours.h"
#include "core/measure/match/patch.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    DIRECTIONS = 4,
    MIN_POINTS = 3,          /* contour points that a cell needs for the edge test to count */
    MAX_CANDIDATES = 600,    /* for each eye */
    MIN_BRIGHTNESS_GAP = 16, /* a cell this much brighter or darker than the other eye needs no contours */
    MIN_GROUP_PERCENT = 30,  /* of an eye's candidates, that one object must hold */
    MOSTLY_PERCENT = 75,     /* of an area that is matched, above which its texture is in both eyes */
    COARSE_MAP_PERCENT = 25, /* of the picture that is matched, below which the map is coarse */
};

/* The share of the picture that occlusions may account for, per picture width of depth in the scene. */
#define OCCLUDED_PER_DEPTH 0.1
#define MAX_OCCLUDED_PER_DEPTH 0.3

struct candidate {
    int16_t column, row;
    int16_t disparity;      /* of its surroundings */
    int16_t brightness_gap; /* in levels against the other eye: the least at any disparity, or 0 if the sign varies */
};

struct search {
    const struct vg_kernels *kernels;
    const struct vg_cells *cells;
    int eye;
    const struct vg_plane *own, *other;
    int count;
    struct candidate candidates[MAX_CANDIDATES];
};

/* Adjacent candidates. The area is in pixels of their own eye. */
struct group {
    int eye, count;
    struct vg_rect area;
    int disparity, brightness_gap;
};

/* The distinct disparities of the nearest reliable cell in each direction, and of the cell's own best match. */
static int nearby_disparities(const struct search *search, int column, int row, int disparities[DIRECTIONS + 1])
{
    static const int directions[DIRECTIONS][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
    int count = 0;
    for (int direction = 0; direction <= DIRECTIONS; direction++) {
        const struct vg_cell *cell = vg_cell_at(search->cells, search->eye, column, row);
        for (int step = 1; direction < DIRECTIONS && cell && cell->state != VG_CELL_RELIABLE; step++)
            cell = vg_cell_at(search->cells, search->eye, column + step * directions[direction][0],
                              row + step * directions[direction][1]);

        bool is_new = cell;
        for (int i = 0; i < count && is_new; i++)
            is_new = disparities[i] != cell->disparity;
        if (is_new)
            disparities[count++] = cell->disparity;
    }
    return count;
}

static int level_sum(const struct search *search, const struct vg_plane *plane, int x, int y)
{
    struct vg_plane cell = vg_patch_at(plane, vg_clamp(x, 0, plane->width - VG_CELL), y, VG_CELL, VG_CELL);
    return vg_patch_sad_to_level(search->kernels, &cell, 0);
}

static int brightness_gap_at(const struct search *search, int x, int y, const int *disparities, int count)
{
    int own = level_sum(search, search->own, x, y), low = INT16_MAX, high = -INT16_MAX;
    for (int i = 0; i < count; i++) {
        int brightness_gap = (own - level_sum(search, search->other, x + disparities[i], y)) / (VG_CELL * VG_CELL);
        low = vg_min(low, brightness_gap);
        high = vg_max(high, brightness_gap);
    }
    return low > 0 ? low : vg_min(high, 0);
}

/* Adds an unmatched cell to the candidates if its brightness or most of its contours are missing from the other eye. */
static void examine(struct search *search, int column, int row)
{
    int disparities[DIRECTIONS + 1], count = nearby_disparities(search, column, row, disparities);
    int left = column * VG_CELL, top = row * VG_CELL, tested = 0, passed = 0;
    struct vg_edge_params params = vg_contour_params();

    for (int y = top; y < top + VG_CELL; y++)
        for (int x = left + y % 2; x < left + VG_CELL; x += 2) {
            struct vg_edge_point point;
            if (!vg_contour_at(search->own, x, y, &point))
                continue;

            bool found = false;
            for (int i = 0; i < count && !found; i++)
                found = vg_contour_matches(search->own, search->other, &params, point, disparities[i]);
            tested++;
            passed += found;
        }

    int gap = brightness_gap_at(search, left, top, disparities, count);
    if (abs(gap) >= MIN_BRIGHTNESS_GAP || (tested >= MIN_POINTS && 3 * passed < tested))
        search->candidates[search->count++] = (struct candidate){ column, row, disparities[0], gap };
}

static void find_candidates(struct search *search)
{
    for (int row = 0; row < search->cells->rows; row++)
        for (int column = 0; column < search->cells->columns && search->count < MAX_CANDIDATES; column++)
            if (vg_cell_at(search->cells, search->eye, column, row)->state == VG_CELL_MISSING)
                examine(search, column, row);
}

/* Moves the candidates connected to the one at `first` directly after it, and returns the index past the last. */
static int collect_group(struct search *search, int first)
{
    struct candidate *candidates = search->candidates;
    int end = first + 1;
    for (int member = first; member < end; member++)
        for (int i = end; i < search->count; i++)
            if (abs(candidates[i].column - candidates[member].column) <= 2 &&
                abs(candidates[i].row - candidates[member].row) <= 1) {
                struct candidate joining = candidates[i];
                candidates[i] = candidates[end];
                candidates[end++] = joining;
            }
    return end;
}

static struct group describe_group(const struct search *search, int first, int end)
{
    struct group group = { .eye = search->eye, .count = end - first };
    int left = INT16_MAX, top = INT16_MAX, right = 0, bottom = 0;
    for (const struct candidate *candidate = &search->candidates[first]; candidate < &search->candidates[end];
         candidate++) {
        left = vg_min(left, candidate->column);
        right = vg_max(right, candidate->column + 1);
        top = vg_min(top, candidate->row);
        bottom = vg_max(bottom, candidate->row + 1);
        group.disparity += candidate->disparity;
        group.brightness_gap += candidate->brightness_gap;
    }

    group.disparity /= group.count;
    group.brightness_gap /= group.count;
    group.area = (struct vg_rect){ left * VG_CELL, top * VG_CELL, (right - left) * VG_CELL, (bottom - top) * VG_CELL };
    return group;
}

/* Candidates scattered over the picture are not an object: a dissolve or a reflection shows two depths at once. */
static struct group largest_group(struct search *search)
{
    struct group largest = { 0 };
    find_candidates(search);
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

static int matched_percent(const struct vg_evidence_views *views, struct vg_rect area)
{
    int matched = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = vg_max(area.x, 0); x < vg_min(area.x + area.width, views->width); x++)
            matched += vg_row(&views->depth->support, y)[x] == VG_SUPPORT_MATCHED;
    return 100 * matched / vg_max(area.width * area.height, 1);
}

/* Each eye differs from the other there, so the mismatch alone does not say which shows the object. A flare keeps the
 * texture and adds light, and a title adds light and outlines. Anything else could be in either eye. */
static int eye_that_shows(const struct vg_evidence_views *views, const struct group *group)
{
    if (abs(group->brightness_gap) < MIN_BRIGHTNESS_GAP)
        return VG_EYES;

    int brighter = group->brightness_gap > 0 ? group->eye : !group->eye, outlines[VG_EYES];
    for (int eye = 0; eye < VG_EYES; eye++)
        outlines[eye] =
            outline_strength(vg_views_eye(views, eye), group->area, eye == group->eye ? 0 : group->disparity);

    bool is_flare = matched_percent(views, in_left_eye(group)) > MOSTLY_PERCENT;
    bool is_title = 2 * outlines[brighter] > 3 * outlines[!brighter];
    return is_flare || is_title ? brighter : VG_EYES;
}

/* Occlusions by objects too thin or textureless to be reliable cells go unexplained, and grow with the scene's depth.
 * The threshold is higher for a group that is narrow enough to be one occlusion, and for a coarse map, which may have
 * missed some of that depth. */
static bool may_be_occlusion(const struct vg_evidence_views *views, const struct group *group, double share,
                             int depth_px)
{
    double depth = (double)depth_px / views->width;
    if (share <= OCCLUDED_PER_DEPTH * depth)
        return true;
    bool narrow = 4 * group->count * VG_CELL * VG_CELL <= 3 * depth_px * group->area.height;
    return share <= MAX_OCCLUDED_PER_DEPTH * depth &&
           (narrow || matched_percent(views, views->active[VG_LEFT]) < COARSE_MAP_PERCENT);
}

void vg_gather_monocular_object(const struct vg_evidence_views *views, struct vg_cells *cells,
                                struct vg_evidence *evidence)
{
    vg_cells_match(cells, views);
    if (cells->depth_px < 0)
        return;

    evidence->known |= VG_KNOWN_ONE_EYE;
    struct group largest = { 0 };
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct search search = { views->kernels, cells, eye, .own = vg_views_eye(views, eye),
                                 .other = vg_views_eye(views, !eye) };
        struct group group = largest_group(&search);
        if (group.count > largest.count)
            largest = group;
    }

    struct vg_rect active = views->active[VG_LEFT];
    double share = (double)largest.count * VG_CELL * VG_CELL / (active.width * active.height);
    if (may_be_occlusion(views, &largest, share, cells->depth_px))
        return;

    evidence->monocular.area = lrint(10000 * share);
    evidence->monocular.visible_in = eye_that_shows(views, &largest);
    evidence->monocular.box = vg_views_box(views, in_left_eye(&largest));
}
