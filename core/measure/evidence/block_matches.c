#include "core/measure/evidence/block_matches.h"

#include "core/util/arithmetic.h"

enum {
    MIN_TEXTURE = VG_BLOCK_PIXELS, /* a step of one level from pixel to pixel */
    CANDIDATE_STEP_PX = 6,
};

static const struct vg_block_track_params between_eyes = { .radius_x = 24, .radius_y = 24, .max_cost_percent = 55 };

/* The lesser of the horizontal and vertical variation, since a block must be localised in both directions. */
static int texture_at(const struct vg_evidence_views *views, int x, int y)
{
    struct vg_plane block = vg_block_at(views->left, x, y);
    return vg_min(vg_patch_sad(views->kernels, &block, views->left, x + 1, y),
                  vg_patch_sad(views->kernels, &block, views->left, x, y + 1));
}

/* Picks the most textured block in a cell of the left eye, if any is textured enough. */
static bool pick_block(const struct vg_evidence_views *views, int cell_x, int cell_y, int cell,
                       struct vg_patch_match *position)
{
    int best = MIN_TEXTURE;
    for (int y = cell_y + 1; y + VG_BLOCK < cell_y + cell; y += CANDIDATE_STEP_PX)
        for (int x = cell_x + 1; x + VG_BLOCK < cell_x + cell; x += CANDIDATE_STEP_PX) {
            int texture = texture_at(views, x, y);
            if (texture > best) {
                best = texture;
                *position = (struct vg_patch_match){ .x = x, .y = y };
            }
        }
    return best > MIN_TEXTURE;
}

static bool match_block(const struct vg_evidence_views *views, struct vg_block_match *block)
{
    /* The left block, at the right eye's levels. */
    struct vg_patch_match left = block->at[VG_LEFT];
    uint8_t pixels[VG_BLOCK_PIXELS];
    for (int y = 0; y < VG_BLOCK; y++)
        for (int x = 0; x < VG_BLOCK; x++)
            pixels[y * VG_BLOCK + x] = views->to_right[vg_row(views->left, left.y + y)[left.x + x]];

    struct vg_patch_query query = {
        .kernels = views->kernels,
        .patch = { VG_BLOCK, VG_BLOCK, VG_BLOCK, pixels },
        .picture = &views->frame->small[VG_RIGHT].y,
        .area = views->active[VG_RIGHT],
    };
    int half = VG_BLOCK / 2;
    int x = left.x + (views->depth ? vg_round(vg_views_disparity(views, left.x + half, left.y + half)) : 0);
    int y = vg_round(vg_views_right_row(views, x + half, left.y + half)) - half;

    struct vg_block_track track;
    if (!vg_patch_fits(&query, x, y) || !vg_block_track(&query, x, y, between_eyes, &track))
        return false;
    *block = (struct vg_block_match){ .at = { left, track.match }, .dx = track.x - left.x, .dy = track.y - left.y };
    return true;
}

void vg_block_matches_find(struct vg_block_matches *blocks, const struct vg_evidence_views *views)
{
    struct vg_rect area = views->active[VG_LEFT];
    int cell = VG_BLOCK + 2;
    while ((area.width / cell) * (area.height / cell) > VG_MAX_BLOCKS)
        cell++;

    int columns = area.width / cell, rows = area.height / cell;
    *blocks = (struct vg_block_matches){ .cell = cell, .cells = columns * rows };

    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            struct vg_block_match *block = &blocks->items[blocks->count];
            int x = area.x + area.width % cell / 2 + column * cell, y = area.y + area.height % cell / 2 + row * cell;
            if (pick_block(views, x, y, cell, &block->at[VG_LEFT])) {
                blocks->textured++;
                blocks->count += match_block(views, block);
            }
        }
}
