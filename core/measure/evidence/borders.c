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
    DARK_LEVEL = 28,            /* a mask cannot be told from a picture this dark */
    MIN_GAP = 3,                /* an alternative disparity is at least this many pixels farther */
};

/* What touches a side may be this much nearer than the grid proves there, since the grid holds bounds and a surface
 * may slope towards the side: so many pixels, plus a share of its distance from the scene's far end. */
#define UNPROVEN_PX 1.0F
#define UNPROVEN_SHARE 0.15F

struct band {
    const struct vg_evidence_views *views;
    int anchor;         /* the eye whose blocks are searched for; a farther match then lies inward in the other */
    int inward;         /* 1 at the left side, and -1 at the right */
    int edges[VG_EYES]; /* each eye's outermost column */
    int top, rows;
};

/* The nearest disparity on a row among the pixels that touch the side in either eye, and that both eyes show. */
static bool nearest_touching(const struct band *band, int y, float *nearest)
{
    const struct vg_evidence_views *views = band->views;
    const uint8_t *support = vg_row(&views->depth->support, y);
    float margin = 1 + VG_TOUCHING_SHARE * views->width;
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

/* What a block says of the disparity that the map proposes. */
enum verdict { BLANK, FITS, DIFFERS };

/* The column of the anchor eye at which a block starts, `inset` columns inside the part that both eyes show. */
static int block_column(const struct band *band, int disparity, int inset)
{
    int hidden = vg_max(band->inward * (band->edges[!band->anchor] - band->edges[band->anchor]) - disparity, 0);
    int start = band->edges[band->anchor] + band->inward * (hidden + inset);
    return band->inward > 0 ? start : start - VG_BLOCK + 1;
}

/* The least cost, over these disparities, of the anchor eye's block at column x. */
static int min_cost(const struct band *band, int x, int from, int to)
{
    const struct vg_evidence_views *views = band->views;
    struct vg_rect other = views->active[!band->anchor];
    struct vg_patch_query query = {
        .kernels = views->kernels,
        .patch = vg_patch_at(vg_views_eye(views, band->anchor), x, band->top, VG_BLOCK, band->rows),
        .picture = vg_views_eye(views, !band->anchor),
        .area = { other.x, 0, other.width, views->height },
    };
    struct vg_patch_grid grid = { x + band->inward * from, band->top, .columns = to - from + 1, .rows = 1,
                                  .step = band->inward };
    return vg_patch_search(&query, grid, NULL).cost;
}

/* A block fits if it matches somewhere from `nearest` to `disparity`, clearly better than at anything farther. */
static enum verdict test_block(const struct band *band, int nearest, int disparity, int inset)
{
    int x = block_column(band, disparity, inset);
    if (!vg_spans(band->views->active[band->anchor], x, VG_BLOCK))
        return DIFFERS;

    int farthest = vg_max((int)band->views->far + 1, disparity + 2 * MIN_GAP);
    int cost = min_cost(band, x, nearest, disparity + 1);
    int alternative = min_cost(band, x, disparity + MIN_GAP, farthest);
    if (cost == INT_MAX || alternative == INT_MAX)
        return DIFFERS;

    int noise = NOISE_LEVELS * VG_BLOCK * band->rows;
    if (cost + noise / 2 < alternative - alternative / 4)
        return FITS;
    return cost > 3 * noise || alternative + noise / 2 < cost ? DIFFERS : BLANK;
}

/* Whether the grid proves something as near as `disparity` around a block. Among the many blocks of a grainy sky, a few
 * fit by chance. */
static bool is_proven(const struct band *band, float disparity, int inset)
{
    const struct vg_evidence_views *views = band->views;
    struct vg_rect block = { block_column(band, vg_round(disparity), inset), band->top, VG_BLOCK, band->rows };
    if (band->anchor == VG_RIGHT)
        block.x -= vg_round(disparity);

    float nearest = vg_views_proven(views, vg_rect_grow(block, VG_BLOCK, VG_BLOCK)).near;
    return nearest <= disparity + UNPROVEN_PX + UNPROVEN_SHARE * fmaxf(views->far - disparity, 0);
}

/* A blank block cannot tell, so the test moves inward to the first texture or contour. */
static bool is_confirmed(const struct band *band, float disparity)
{
    int base = (int)floorf(disparity), inset = 0;
    enum verdict verdict;
    while ((verdict = test_block(band, base, base, inset)) == BLANK && inset + INWARD_STEP < band->views->width / 4)
        inset += INWARD_STEP;
    if (verdict != FITS)
        return false;

    /* A contour beyond a wide blank belongs to the blank only if it has something farther on its other side. If that
     * side is as near, it is the outline of an object that may stand against the sky. */
    int nearest = vg_min((int)floorf(band->views->near), base);
    if (inset > VG_BLOCK && test_block(band, nearest, base, inset + VG_BLOCK) == FITS)
        return false;
    return is_proven(band, disparity, inset);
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
    if (!is_confirmed(band, disparity))
        return VG_NOT_MEASURED;

    /* No finding rests on anything nearer than the frame's near. */
    return vg_views_steps(band->views, fmaxf(disparity, band->views->near));
}

static int outermost(struct vg_rect area, enum vg_side side)
{
    return side == VG_SIDE_LEFT ? area.x : area.x + area.width - 1;
}

/* Whether the left eye is almost black all down a side. */
static bool is_dark(const struct vg_evidence_views *views, enum vg_side side)
{
    struct vg_rect area = views->active[VG_LEFT];
    int width = vg_min(VG_BLOCK, area.width), x = side == VG_SIDE_LEFT ? area.x : area.x + area.width - width;
    struct vg_plane strip = vg_patch_at(views->left, x, area.y, width, area.height);

    return width > 0 && vg_patch_sad_to_level(views->kernels, &strip, 0) < DARK_LEVEL * width * area.height;
}

static void gather_side(const struct vg_evidence_views *views, enum vg_side side, struct vg_border *border)
{
    const struct vg_eye *eyes = views->frame->eyes;
    int window = outermost(eyes[VG_RIGHT].active, side) - outermost(eyes[VG_LEFT].active, side);

    /* A night scene passes for a mask of a different width in each eye, which must not put the window behind it. */
    if (window > 0 && is_dark(views, side))
        window = 0;
    border->window = vg_percent_to_steps(100.0 * window / views->frame->format.width);

    struct band band = {
        .views = views,
        .anchor = side == VG_SIDE_LEFT ? VG_LEFT : VG_RIGHT,
        .inward = side == VG_SIDE_LEFT ? 1 : -1,
    };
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
