#include "core/measure/evidence/extremes.h"

#include "core/measure/evidence/contours.h"
#include "core/util/arithmetic.h"

/* An extreme is located on a grid of GRID x GRID cells, and tested at up to MAX_POINTS contour points. */
enum { GRID = 16, MAX_POINTS = 120 };

/* An extreme includes the disparities this close to it, so that it has an outline and not only a tip. */
#define TOLERANCE_PX 0.5

struct extreme {
    const struct vg_evidence_views *views;
    int low, high; /* its disparities, in steps */
};

static bool contains(const struct extreme *extreme, int x, int y)
{
    int steps = extreme->views->depth->map.steps[y * extreme->views->width + x];
    return steps >= extreme->low && steps <= extreme->high;
}

static int max_count_in(int counts[GRID][GRID], int x, int y, int width, int height)
{
    int peak = 0;
    for (int row = vg_max(y, 0); row < vg_min(y + height, GRID); row++)
        for (int column = vg_max(x, 0); column < vg_min(x + width, GRID); column++)
            peak = vg_max(peak, counts[row][column]);
    return peak;
}

/* Grows a box from the grid's fullest cell, for as long as a cell beside it is more than a third as full. */
static struct vg_rect densest_region(int counts[GRID][GRID])
{
    int peak = max_count_in(counts, 0, 0, GRID, GRID), first = 0;
    while (counts[first / GRID][first % GRID] < peak)
        first++;

    struct vg_rect box = { first % GRID, first / GRID, 1, 1 };

    for (;;) {
        if (max_count_in(counts, box.x - 1, box.y, 1, box.height) > peak / 3)
            box = (struct vg_rect){ box.x - 1, box.y, box.width + 1, box.height };
        else if (max_count_in(counts, box.x + box.width, box.y, 1, box.height) > peak / 3)
            box.width++;
        else if (max_count_in(counts, box.x, box.y - 1, box.width, 1) > peak / 3)
            box = (struct vg_rect){ box.x, box.y - 1, box.width, box.height + 1 };
        else if (max_count_in(counts, box.x, box.y + box.height, box.width, 1) > peak / 3)
            box.height++;
        else
            return box;
    }
}

/* Sets the extreme's box, and returns its approximate area in pixels. */
static int locate(const struct extreme *extreme, struct vg_box *box)
{
    const struct vg_evidence_views *views = extreme->views;
    int counts[GRID][GRID] = { 0 }, total = 0;
    for (int y = 0; y < views->height; y += 2)
        for (int column = 0; column < GRID; column++) {
            int count = 0, end = (column + 1) * views->width / GRID;
            for (int x = column * views->width / GRID; x < end; x += 2)
                count += contains(extreme, x, y);
            counts[y * GRID / views->height][column] += count;
            total += count;
        }

    struct vg_rect region = densest_region(counts);
    if (total)
        *box = (struct vg_box){ region.x * VG_BOX_UNITS / GRID, region.y * VG_BOX_UNITS / GRID,
                                region.width * VG_BOX_UNITS / GRID, region.height * VG_BOX_UNITS / GRID };
    return 4 * total;
}

static void test_row(const struct extreme *extreme, int y, struct vg_extreme_test *test)
{
    const struct vg_evidence_views *views = extreme->views;
    const uint8_t *support = vg_row(&views->depth->support, y);
    struct vg_edge_params params = vg_contour_params();
    struct vg_rect active = views->active[VG_LEFT];
    for (int x = active.x + 2; x < active.x + active.width - 2 && test->tested < MAX_POINTS; x++) {
        struct vg_edge_point point;

        /* A horizontal contour looks the same at any disparity. */
        if (!contains(extreme, x, y) || support[x] == VG_SUPPORT_OCCLUDED ||
            !vg_contour_at(views->left, x, y, &point) || fabsf(point.dy) < 0.5F)
            continue;

        float disparity = vg_views_disparity(views, x, y);
        if (vg_spans(views->active[VG_RIGHT], x + vg_round(disparity) - 2, 5)) {
            test->tested++;
            test->passed += vg_contour_matches(views->left, &views->right, &params, point, disparity);
            x += 2;
        }
    }
}

static void test_extreme(const struct extreme *extreme, struct vg_extreme_test *test)
{
    /* About one pixel in twenty is on a contour. Rows are skipped so that the points spread over the whole extreme. */
    int row_step = 1 + locate(extreme, &test->box) / (20 * MAX_POINTS);
    for (int y = extreme->views->top; y < extreme->views->bottom; y += row_step)
        test_row(extreme, y, test);
}

void vg_gather_extremes(const struct vg_evidence_views *views, struct vg_evidence *evidence)
{
    const struct vg_distribution *distribution = &views->depth->distribution;
    int tolerance = vg_views_steps(views, TOLERANCE_PX);
    test_extreme(&(struct extreme){ views, -INT16_MAX, distribution->near + tolerance },
                 &evidence->extremes[VG_NEAREST]);
    test_extreme(&(struct extreme){ views, distribution->far - tolerance, INT16_MAX },
                 &evidence->extremes[VG_FARTHEST]);
}
