#include "core/measure/evidence/patches.h"

#include "core/util/arithmetic.h"

enum {
    MIN_TEXTURE = VG_BLOCK_PIXELS, /* a step of one level from pixel to pixel */
    CANDIDATE_STEP = 6,
    REACH = 24,
    /* A match's cost, in percent of the patch's activity: so good that nothing else is tried, and good enough. */
    SURE_PERCENT = 35,
    FOUND_PERCENT = 55,
};

/* The lesser of the changes across and down, since a patch must hold its place both ways. */
static int texture_at(const struct vg_plane *plane, int x, int y)
{
    const uint8_t *corner = vg_row(plane, y) + x;
    ptrdiff_t stride = plane->stride;
    return vg_min(vg_rows_difference(corner, stride, corner + 1, stride, VG_BLOCK),
                  vg_rows_difference(corner, stride, corner + stride, stride, VG_BLOCK));
}

static bool pick_patch(const struct vg_plane *plane, int cell_x, int cell_y, int cell, struct vg_spot *spot)
{
    int most = MIN_TEXTURE;
    for (int y = cell_y + 1; y + VG_BLOCK < cell_y + cell; y += CANDIDATE_STEP)
        for (int x = cell_x + 1; x + VG_BLOCK < cell_x + cell; x += CANDIDATE_STEP) {
            int texture = texture_at(plane, x, y);
            if (texture > most) {
                most = texture;
                *spot = (struct vg_spot){ x, y, 0 };
            }
        }
    return most > MIN_TEXTURE;
}

static bool match_patch(const struct vg_views *views, struct vg_patch *patch)
{
    const struct vg_plane *right = &views->frame->small[VG_RIGHT].y;
    struct vg_rect area = views->active[VG_RIGHT];
    struct vg_spot left = patch->spots[VG_LEFT];
    struct vg_block block;
    vg_block_copy(&block, views->left, left.x, left.y);
    for (int i = 0; i < VG_BLOCK_PIXELS; i++)
        block.pixels[i] = views->to_right[block.pixels[i]];
    int activity = vg_block_activity(&block);

    int half = VG_BLOCK / 2;
    int x = left.x + (views->depth ? vg_round(vg_views_disparity(views, left.x + half, left.y + half)) : 0);
    int y = vg_round(vg_views_right_row(views, x + half, left.y + half)) - half;
    if (!vg_block_fits(area, x, y))
        return false;
    struct vg_spot spot = vg_block_descend(&block, right, area, x, y);
    if (100 * spot.cost > SURE_PERCENT * activity) {
        /* Among hundreds of places one is a little better by luck. */
        struct vg_spot other = vg_block_search(&block, right, area, x, y, REACH, REACH);
        if (4 * other.cost < 3 * spot.cost)
            spot = other;
    }
    struct vg_point point;
    if (100 * spot.cost > FOUND_PERCENT * activity || !vg_block_refine(&block, right, area, spot, &point))
        return false;
    patch->spots[VG_RIGHT] = spot;
    patch->offset = (struct vg_point){ point.x - left.x, point.y - left.y };
    return true;
}

void vg_patches_find(struct vg_patches *patches, const struct vg_views *views)
{
    struct vg_rect area = views->active[VG_LEFT];
    int cell = VG_BLOCK + 2;
    while ((area.width / cell) * (area.height / cell) > VG_MAX_PATCHES)
        cell++;
    int columns = area.width / cell, rows = area.height / cell;
    patches->cell = cell;
    patches->cells = columns * rows;
    patches->textured = patches->count = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            struct vg_patch *patch = &patches->found[patches->count];
            int x = area.x + area.width % cell / 2 + column * cell, y = area.y + area.height % cell / 2 + row * cell;
            if (pick_patch(views->left, x, y, cell, &patch->spots[VG_LEFT])) {
                patches->textured++;
                patches->count += match_patch(views, patch);
            }
        }
}
