/* Are the eyes the right way round? Swapping them turns every depth inside out, and the result is just as consistent
 * but for one thing: an outline belongs to the thing in front, and moves from eye to eye at that thing's disparity.
 *
 * So at each step in the map a few rows are explained twice: with the outline at the disparity of the surface to its
 * left, and at that of the surface to its right. The strip that only one eye sees then falls on one side or the other
 * of the outline. The better explanation names the owner, and the step votes on whether the owner is the nearer. */
#include "core/measure/evidence/kinds.h"
#include "core/util/arithmetic.h"

#include <limits.h>
#include <stdlib.h>

enum {
    ROWS = 3,
    ROW_STEP = 2,
    SPAN = 24,
    SLACK = 5,  /* how far the map may misplace a step */
    INSET = 3,  /* how far from the step a surface's disparity is read */
    FRINGE = 2, /* columns either side of an outline that it colours */
    FRACTION = 16,
    /* In levels, summed over ROWS */
    MAX_PIXEL_MISMATCH = 16,
    MAX_MISMATCH = 6 * ROWS * SPAN,
    MAX_OUTLINE = 60,
    MIN_TEXTURE = 5,
    MIN_LEAD = 10,
    /* The distribution's cells at about 6 % and 94 % of the area */
    NEAR_CELL = 50,
    FAR_CELL = VG_CELLS - NEAR_CELL,
};

/* The rim of a round thing is a little farther than its middle, so a step must be large for the scene. */
#define MIN_STEP_PX 1.5
#define MIN_STEP_SHARE 0.12

/* How one surface's disparity fits SPAN columns of the left eye. */
struct fit {
    int16_t mismatch[SPAN];
    int16_t outline[SPAN]; /* the step from the column before to the one after, as far as both eyes have it */
};

static inline int16_t lesser(int16_t a, int16_t b)
{
    return a < b ? a : b;
}

static inline int16_t greater(int16_t a, int16_t b)
{
    return a > b ? a : b;
}

static inline int16_t between(const uint8_t *pixel, int16_t weight)
{
    return (uint16_t)(pixel[0] * (FRACTION - weight) + pixel[1] * weight + FRACTION / 2) / FRACTION;
}

static bool fit_surface(const struct vg_views *views, int x, int y, float disparity, struct fit *fit)
{
    int place = vg_round((x + disparity) * FRACTION), across = place / FRACTION;
    if (!vg_spans(views->active[VG_LEFT], x - 1, SPAN + 2) || !vg_spans(views->active[VG_RIGHT], across - 1, SPAN + 3))
        return false;
    *fit = (struct fit){ 0 };
    int16_t weight = place % FRACTION;
    for (int row = y; row < y + ROWS; row++) {
        const uint8_t *left = vg_row(views->left, row) + x, *right = vg_row(&views->right, row) + across;
#pragma omp simd simdlen(8)
        for (int i = 0; i < SPAN; i++) {
            int16_t gap = left[i] - between(right + i, weight), here = left[i + 1] - left[i - 1];
            int16_t there = between(right + i + 1, weight) - between(right + i - 1, weight);
            fit->mismatch[i] += lesser(greater(gap, -gap), MAX_PIXEL_MISMATCH);
            fit->outline[i] += greater(greater(lesser(here, there), -greater(here, there)), 0);
        }
    }
    return true;
}

/* A plain surface borrows its disparity from the very outline in question, so each must show texture of its own. */
static bool both_have_texture(const struct fit *first, const struct fit *second, int boundary)
{
    int before = 0, after = 0;
    for (int i = 0; i < boundary - FRINGE; i++)
        before += first->outline[i] - second->outline[i];
    for (int i = boundary + FRINGE + 1; i < SPAN; i++)
        after += second->outline[i] - first->outline[i];
    return vg_min(before, after) >= MIN_TEXTURE;
}

/* By how much the first surface is the likelier owner of the outline; 0 if the rows cannot tell. The fits are lined up
 * without the one-eyed strip, so that the first explains the columns before a boundary and the second the rest. */
static int first_owner_lead(const struct fit *first, const struct fit *second)
{
    int mismatch = 0, least = INT_MAX, first_best = INT_MIN, second_best = INT_MIN, boundary = 0;
    for (int i = 1; i < SPAN; i++)
        mismatch += second->mismatch[i];
    for (int i = 1; i <= SPAN / 2 + SLACK; i++) {
        mismatch += first->mismatch[i - 1] - second->mismatch[i];
        if (i < SPAN / 2 - SLACK)
            continue;
        int first_score = vg_min(first->outline[i], MAX_OUTLINE) / 2 - mismatch;
        int second_score = vg_min(second->outline[i], MAX_OUTLINE) / 2 - mismatch;
        if (vg_max(first_score, second_score) > vg_max(first_best, second_best))
            boundary = i;
        first_best = vg_max(first_best, first_score);
        second_best = vg_max(second_best, second_score);
        least = vg_min(least, mismatch);
    }
    return least <= MAX_MISMATCH && both_have_texture(first, second, boundary) ? first_best - second_best : 0;
}

static void vote(const struct vg_views *views, int x, int y, float before, float after, struct vg_evidence *evidence)
{
    int strip = vg_max(vg_round(before - after), 0); /* otherwise it is in the right eye */
    struct fit first, second;
    if (!fit_surface(views, x - strip - SPAN / 2, y, before, &first) ||
        !fit_surface(views, x - SPAN / 2, y, after, &second))
        return;
    int lead = first_owner_lead(&first, &second);
    if (abs(lead) < MIN_LEAD)
        return;
    if ((lead > 0) == (before < after))
        evidence->edges_in_order++;
    else
        evidence->edges_reversed++;
}

static void vote_along(const struct vg_views *views, int y, int min_step, struct vg_evidence *evidence)
{
    const int16_t *steps = views->depth->map.steps + (y + ROWS / 2) * views->width;
    struct vg_rect active = views->active[VG_LEFT];
    for (int x = active.x + SPAN / 2; x < active.x + active.width - SPAN / 2; x++) {
        if (abs(steps[x + 2] - steps[x - 2]) < min_step)
            continue;
        int steepest = x - 1;
        for (int i = x; i <= x + 3; i++)
            if (abs(steps[i] - steps[i - 1]) > abs(steps[steepest] - steps[steepest - 1]))
                steepest = i;
        int before = steps[steepest - 1 - INSET], after = steps[steepest + INSET];
        if (abs(before - after) >= min_step)
            vote(views, steepest, y, vg_views_pixels(views, before), vg_views_pixels(views, after), evidence);
        x = steepest + SLACK;
    }
}

void vg_gather_occlusion_order(const struct vg_views *views, struct vg_evidence *evidence)
{
    const int16_t *cells = views->depth->distribution.cells;
    int min_step =
        vg_max(vg_views_steps(views, MIN_STEP_PX), (int)(MIN_STEP_SHARE * (cells[FAR_CELL] - cells[NEAR_CELL])));
    for (int y = views->top; y + ROWS <= views->bottom; y += ROW_STEP)
        vote_along(views, y, min_step, evidence);
}
