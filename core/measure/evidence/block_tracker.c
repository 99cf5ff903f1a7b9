#include "core/measure/evidence/block_tracker.h"

/* A match that costs no more than this, in percent of the block's activity, needs no wider search. */
enum { GOOD_COST_PERCENT = 35 };

/* One Lucas-Kanade step from the whole-pixel match, with the gradient taken from both pictures and the difference of
 * their means removed. Unlike vg_lucas_kanade_track, it needs no blurring. */
static bool refine(const struct vg_patch_query *query, int block_sum, struct vg_block_track *track)
{
    struct vg_patch_match match = track->match;
    if (!vg_patch_fits(query, match.x - 1, match.y - 1) || !vg_patch_fits(query, match.x + 1, match.y + 1))
        return false;

    struct vg_plane found = vg_block_at(query->picture, match.x, match.y);
    int offset = (block_sum - vg_patch_sad_to_level(query->kernels, &found, 0)) / VG_BLOCK_PIXELS;
    int16_t sums[VG_BLOCK_PIXELS + 1] = { 0 }, errors[VG_BLOCK_PIXELS + 1] = { 0 };
    for (int y = 0; y < VG_BLOCK; y++) {
        const uint8_t *own = vg_row(&query->patch, y), *other = vg_row(&found, y);
        for (int x = 0; x < VG_BLOCK; x++) {
            sums[y * VG_BLOCK + x] = own[x] + other[x];
            errors[y * VG_BLOCK + x] = own[x] - other[x] - offset;
        }
    }

    /* Gradients over 2 x 2 pixels stay true to the finest texture. The last column is masked, not skipped, so that the
     * loop vectorises. */
    static const int16_t mask[VG_BLOCK] = { -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0 };
    int xx = 0, xy = 0, yy = 0, xt = 0, yt = 0;
    for (int y = 0; y < VG_BLOCK - 1; y++)
        for (int x = 0; x < VG_BLOCK; x++) {
            int i = y * VG_BLOCK + x, below = i + VG_BLOCK;
            int16_t gx = (sums[i + 1] + sums[below + 1] - sums[i] - sums[below]) & mask[x];
            int16_t gy = (sums[below] + sums[below + 1] - sums[i] - sums[i + 1]) & mask[x];
            int16_t error = errors[i] + errors[i + 1] + errors[below] + errors[below + 1];

            xx += gx * gx;
            xy += gx * gy;
            yy += gy * gy;
            xt += gx * error;
            yt += gy * error;
        }

    double determinant = (double)xx * yy - (double)xy * xy;
    if (determinant <= 0)
        return false;

    double dx = ((double)yy * xt - (double)xy * yt) / determinant;
    double dy = ((double)xx * yt - (double)xy * xt) / determinant;
    *track = (struct vg_block_track){ match, match.x + dx, match.y + dy };
    return dx > -1 && dx < 1 && dy > -1 && dy < 1;
}

bool vg_block_track(const struct vg_patch_query *query, int x, int y, struct vg_block_track_params params,
                    struct vg_block_track *track)
{
    int sum = vg_patch_sad_to_level(query->kernels, &query->patch, 0);
    int activity = vg_patch_sad_to_level(query->kernels, &query->patch, (sum + VG_BLOCK_PIXELS / 2) / VG_BLOCK_PIXELS);
    track->match = vg_patch_descend(query, x, y);

    if (params.radius_x > 0 && track->match.cost > GOOD_COST_PERCENT * activity / 100) {
        /* Among hundreds of positions one is slightly better by chance, so it must be better by a quarter. */
        struct vg_patch_match wide = vg_patch_search_around(query, x, y, params.radius_x, params.radius_y);
        if (wide.cost < track->match.cost - track->match.cost / 4)
            track->match = wide;
    }
    return track->match.cost <= params.max_cost_percent * activity / 100 && refine(query, sum, track);
}
