/* Overlapping tiles cover the left picture. One that differs from the right picture is searched for along its row, and
 * an object is three neighbouring tiles that agree on a shift. A logo in one eye, or noise, matches nowhere. */
#include "core/media/detect/small_object.h"

#include "core/image/resize.h"
#include "core/measure/match/patch.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    MAX_WIDTH = 480, /* larger pictures are scaled down, which also averages noise away */
    MAX_HEIGHT = 270,
    TILE_SIDE = 8,
    TILE_PIXELS = TILE_SIDE * TILE_SIDE,
    STEP = TILE_SIDE / 2,
    RADIUS_DIVISOR = 5, /* of the width */

    MIN_DIFFERENCE = 5 * TILE_PIXELS, /* a tile's SAD with no shift, above what compression leaves */
    MIN_GAIN = 2,                     /* the factor by which a shift must lower that, and beat a flat tile */
};

/* The shift of the tile at (x, y), or 0 if it matches where it is, or nowhere. */
static int tile_shift(const struct vg_plane *left, const struct vg_plane *right, int x, int y)
{
    struct vg_patch_query query = {
        .kernels = vg_kernels_best(),
        .patch = vg_patch_at(left, x, y, TILE_SIDE, TILE_SIDE),
        .picture = right,
        .area = { 0, 0, right->width, right->height },
    };
    int unshifted = vg_patch_sad(query.kernels, &query.patch, right, x, y);
    if (unshifted < MIN_DIFFERENCE)
        return 0;

    int radius = right->width / RADIUS_DIVISOR;
    struct vg_patch_grid row = { x - radius, y, .columns = 2 * radius + 1, .rows = 1, .step = 1 };
    struct vg_patch_match best = vg_patch_search(&query, row, NULL);

    int mean = vg_patch_sad_to_level(query.kernels, &query.patch, 0) / TILE_PIXELS;
    int flat = vg_patch_sad_to_level(query.kernels, &query.patch, mean);
    return MIN_GAIN * best.cost < vg_min(unshifted, flat) ? best.x - x : 0;
}

/* A shift that lies between two whole pixels may be found at either. */
static bool shifts_agree(int a, int b)
{
    return a && b && abs(a - b) <= 1;
}

static bool has_shifted_tiles(const struct vg_plane *left, const struct vg_plane *right)
{
    int above[MAX_WIDTH / STEP] = { 0 };

    for (int y = 0; y + TILE_SIDE <= left->height; y += STEP)
        for (int x = 0, before = 0; x + TILE_SIDE <= left->width; x += STEP) {
            int shift = tile_shift(left, right, x, y);
            if (shifts_agree(shift, before) && shifts_agree(shift, above[x / STEP]))
                return true;
            before = above[x / STEP] = shift;
        }
    return false;
}

static enum vg_status reduce(const struct vg_plane *from, struct vg_plane *to, struct vg_error *error)
{
    enum vg_status status = vg_plane_alloc(to, vg_min(from->width, MAX_WIDTH), vg_min(from->height, MAX_HEIGHT), error);
    return status ? status : vg_plane_resize(from, to, error);
}

enum vg_status vg_small_object_find(const struct vg_plane *left, const struct vg_plane *right, bool *found,
                                    struct vg_error *error)
{
    struct vg_plane reduced[2] = { 0 };
    bool failed = reduce(left, &reduced[0], error) || reduce(right, &reduced[1], error);
    *found = !failed && has_shifted_tiles(&reduced[0], &reduced[1]);

    vg_plane_free(&reduced[0]);
    vg_plane_free(&reduced[1]);
    return failed ? error->status : VG_OK;
}
