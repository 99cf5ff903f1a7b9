#include "core/measure/evidence/borders.h"

#include "core/measure/evidence/block_tracker.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <limits.h>
#include <stdlib.h>

enum {
    MAX_ROWS = 64,              /* of a band */
    NOISE_LEVELS = 1,           /* the difference per pixel that noise explains */
    INWARD_STEP = VG_BLOCK / 2, /* between the blocks that are tried, in pixels */
    MIN_GAP = 3,                /* an alternative disparity is at least this many pixels farther */
};

/* An object within this share of the width of a side touches it. */
#define TOUCHING_SHARE 0.01F

struct band {
    const struct vg_evidence_views *views;
    int inward;         /* 1 at the left side, and -1 at the right */
    int edges[VG_EYES]; /* each eye's outermost column */
    int top, rows;
};

/* The nearest disparity on a row among the pixels that touch the side in either eye, and that both eyes show. */
static bool nearest_touching(const struct band *band, int y, float *nearest)
{
    const struct vg_evidence_views *views = band->views;
    const uint8_t *support = vg_row(&views->depth->support, y);
    float margin = 1 + TOUCHING_SHARE * views->width;
    float max_disparity =
        fmaxf(fabsf(views->near), fabsf(views->far)) + abs(band->edges[VG_RIGHT] - band->edges[VG_LEFT]);
    int columns = vg_min((int)(max_disparity + margin) + 1, views->active[VG_LEFT].width / 2);
    *nearest = INFINITY;
    for (int in_left = 0; in_left < columns; in_left++) {
        int x = band->edges[VG_LEFT] + band->inward * in_left;
        float disparity = vg_views_disparity(views, x, y);
        float in_right = band->inward * (x + disparity - band->edges[VG_RIGHT]);
        if (in_right > -1 && (in_left < margin || in_right < margin) && support[x] != VG_SUPPORT_OCCLUDED &&
            disparity < *nearest)
            *nearest = disparity;
    }
    return *nearest < INFINITY;
}

/* The cost of the block that starts `inset` columns inside the part that both eyes show at this disparity. */
static int cost_at(const struct band *band, int disparity, int inset)
{
    const struct vg_evidence_views *views = band->views;
    int left = band->edges[VG_LEFT], right = band->edges[VG_RIGHT] - disparity;
    int x = band->inward > 0 ? vg_max(left, right) + inset : vg_min(left, right) - inset - VG_BLOCK + 1;
    if (!vg_spans(views->active[VG_LEFT], x, VG_BLOCK) || !vg_spans(views->active[VG_RIGHT], x + disparity, VG_BLOCK))
        return INT_MAX;

    struct vg_plane block = vg_patch_at(views->left, x, band->top, VG_BLOCK, band->rows);
    return vg_patch_sad(views->kernels, &block, &views->right, x + disparity, band->top);
}

static int min_cost(const struct band *band, int from, int to, int inset)
{
    int best = INT_MAX;
    for (int disparity = from; disparity <= to; disparity++)
        best = vg_min(best, cost_at(band, disparity, inset));
    return best;
}

/* Whether the band matches at `disparity` clearly better than at anything farther. A textureless block cannot tell, so
 * the test moves inward to the first texture or contour. */
static bool is_confirmed(const struct band *band, float disparity)
{
    int base = (int)floorf(disparity), noise = NOISE_LEVELS * VG_BLOCK * band->rows;
    int farthest = vg_max((int)band->views->far + 1, base + 2 * MIN_GAP);
    for (int inset = 0; inset < band->views->width / 4; inset += INWARD_STEP) {
        int cost = min_cost(band, base, base + 1, inset), alternative = min_cost(band, base + MIN_GAP, farthest, inset);
        if (cost == INT_MAX || alternative == INT_MAX)
            return false;
        if (cost + noise / 2 < alternative - alternative / 4)
            return true;
        if (cost > 3 * noise || alternative + noise / 2 < cost)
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

    vg_sort_floats(rows, count);
    float disparity = rows[count / 2];
    return is_confirmed(band, disparity) ? vg_views_steps(band->views, disparity) : VG_NOT_MEASURED;
}

static int outermost(struct vg_rect area, enum vg_side side)
{
    return side == VG_SIDE_LEFT ? area.x : area.x + area.width - 1;
}

static void gather_side(const struct vg_evidence_views *views, enum vg_side side, struct vg_border *border)
{
    const struct vg_eye *eyes = views->frame->eyes;
    int window = outermost(eyes[VG_RIGHT].active, side) - outermost(eyes[VG_LEFT].active, side);
    border->window = vg_percent_to_steps(100.0 * window / views->frame->format.width);

    struct band band = { .views = views, .inward = side == VG_SIDE_LEFT ? 1 : -1 };
    for (int eye = 0; eye < VG_EYES; eye++)
        band.edges[eye] = outermost(views->active[eye], side);

    for (int i = 0; i < VG_BORDER_BANDS; i++) {
        band.top = vg_max(i * views->height / VG_BORDER_BANDS, views->top);
        band.rows = vg_min(vg_min((i + 1) * views->height / VG_BORDER_BANDS, views->bottom) - band.top, MAX_ROWS);
        border->bands[i] = band.rows > 0 ? band_disparity(&band) : VG_NOT_MEASURED;
    }
}

void vg_gather_borders(const struct vg_evidence_views *views, struct vg_evidence *evidence)
{
    for (int side = 0; side < VG_SIDES; side++)
        gather_side(views, side, &evidence->borders[side]);
    evidence->known |= VG_KNOWN_BORDERS;
}
