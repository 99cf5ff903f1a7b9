/* The disparity of whatever the picture's sides cut off. Maps are at their weakest there, so the map only proposes a
 * disparity for each band of rows, and the pictures must bear it out. */
#include "core/measure/evidence/kinds.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <limits.h>
#include <stdlib.h>

enum { MAX_ROWS = 64, NOISE_LEVELS = 1, INWARD_STEP = VG_BLOCK / 2 };

#define TOUCHING_SHARE 0.01F

struct band {
    const struct vg_views *views;
    int inward;         /* 1 at the left side, and -1 at the right */
    int edges[VG_EYES]; /* each eye's outermost column */
    int top, rows;
};

/* The nearest thing on a row that is at the side in either eye, and seen by both. */
static bool nearest_touching(const struct band *band, int y, float *nearest)
{
    const struct vg_views *views = band->views;
    const uint8_t *support = vg_row(&views->depth->support, y);
    float margin = 1 + TOUCHING_SHARE * views->width;
    float widest = fmaxf(fabsf(views->near), fabsf(views->far)) + abs(band->edges[VG_RIGHT] - band->edges[VG_LEFT]);
    int reach = vg_min((int)(widest + margin) + 1, views->active[VG_LEFT].width / 2);
    *nearest = INFINITY;
    for (int in_left = 0; in_left < reach; in_left++) {
        int x = band->edges[VG_LEFT] + band->inward * in_left;
        float disparity = vg_views_disparity(views, x, y);
        float in_right = band->inward * (x + disparity - band->edges[VG_RIGHT]);
        if (in_right > -1 && (in_left < margin || in_right < margin) && support[x] != VG_SUPPORT_OCCLUDED &&
            disparity < *nearest)
            *nearest = disparity;
    }
    return *nearest < INFINITY;
}

/* For the block that starts `depth` columns inside the part that both eyes show at this disparity. */
static int cost_at(const struct band *band, int disparity, int depth)
{
    const struct vg_views *views = band->views;
    int left = band->edges[VG_LEFT], right = band->edges[VG_RIGHT] - disparity;
    int x = band->inward > 0 ? vg_max(left, right) + depth : vg_min(left, right) - depth - VG_BLOCK + 1;
    if (!vg_spans(views->active[VG_LEFT], x, VG_BLOCK) || !vg_spans(views->active[VG_RIGHT], x + disparity, VG_BLOCK))
        return INT_MAX;
    return vg_rows_difference(vg_row(views->left, band->top) + x, views->left->stride,
                              vg_row(&views->right, band->top) + x + disparity, views->right.stride, band->rows);
}

static int least_cost(const struct band *band, int from, int to, int depth)
{
    int least = INT_MAX;
    for (int disparity = from; disparity <= to; disparity++)
        least = vg_min(least, cost_at(band, disparity, depth));
    return least;
}

/* Whether the band fits `disparity` clearly better than anything farther. A plain stretch cannot tell, so the test
 * moves inward to the first texture or outline. */
static bool borne_out(const struct band *band, float disparity)
{
    int whole = (int)floorf(disparity), noise = NOISE_LEVELS * VG_BLOCK * band->rows;
    int farthest = vg_max((int)band->views->far + 1, whole + 6);
    for (int depth = 0; depth < band->views->width / 4; depth += INWARD_STEP) {
        int cost = least_cost(band, whole, whole + 1, depth), rival = least_cost(band, whole + 3, farthest, depth);
        if (cost == INT_MAX || rival == INT_MAX)
            return false;
        if (cost + noise / 2 < rival - rival / 4)
            return true;
        if (cost > 3 * noise || rival + noise / 2 < cost)
            return false;
    }
    return false;
}

static int16_t band_disparity(const struct band *band)
{
    float rows[MAX_ROWS];
    int count = 0;
    for (int y = band->top; y < band->top + band->rows; y += 2)
        count += nearest_touching(band, y, &rows[count]);
    if (4 * count < band->rows)
        return VG_NOT_MEASURED;
    vg_median(rows, count);
    float disparity = rows[count / 2];
    return borne_out(band, disparity) ? vg_views_steps(band->views, disparity) : VG_NOT_MEASURED;
}

static int outermost(struct vg_rect area, enum vg_side side)
{
    return side == VG_SIDE_LEFT ? area.x : area.x + area.width - 1;
}

static void gather_side(const struct vg_views *views, enum vg_side side, struct vg_border *border)
{
    const struct vg_eye *eyes = views->frame->eyes;
    int window = outermost(eyes[VG_RIGHT].active, side) - outermost(eyes[VG_LEFT].active, side);
    border->window = vg_steps_of(100.0 * window / views->frame->format.width);

    struct band band = { .views = views, .inward = side == VG_SIDE_LEFT ? 1 : -1 };
    for (int eye = 0; eye < VG_EYES; eye++)
        band.edges[eye] = outermost(views->active[eye], side);
    for (int i = 0; i < VG_BORDER_BANDS; i++) {
        band.top = vg_max(i * views->height / VG_BORDER_BANDS, views->top);
        band.rows = vg_min(vg_min((i + 1) * views->height / VG_BORDER_BANDS, views->bottom) - band.top, MAX_ROWS);
        border->bands[i] = band.rows > 0 ? band_disparity(&band) : VG_NOT_MEASURED;
    }
}

void vg_gather_borders(const struct vg_views *views, struct vg_evidence *evidence)
{
    for (int side = 0; side < VG_SIDES; side++)
        gather_side(views, side, &evidence->borders[side]);
    evidence->known |= VG_KNOWN_BORDERS;
}
