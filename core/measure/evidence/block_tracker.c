#include "core/measure/evidence/block_tracker.h"

#include "core/util/arithmetic.h"

/* A match that costs no more than this, in percent of the block's activity, needs no wider search. */
enum { GOOD_COST_PERCENT = 35 };

_Static_assert(VG_BLOCK == 16, "the size of block_flow_sums");

/* One Lucas-Kanade step from the whole-pixel match, with the gradient taken from both pictures and the difference of
 * their means removed. Unlike vg_lucas_kanade_track, it needs no blurring. */
static bool refine(const struct vg_patch_query *query, int block_sum, struct vg_block_track *track)
{
    struct vg_patch_match match = track->match;
    if (!vg_patch_fits(query, match.x - 1, match.y - 1) || !vg_patch_fits(query, match.x + 1, match.y + 1))
        return false;

    struct vg_plane found = vg_block_at(query->picture, match.x, match.y);
    int offset = (block_sum - vg_patch_sad_to_level(query->kernels, &found, 0)) / VG_BLOCK_PIXELS;
    struct vg_flow_sums sums =
        query->kernels->block_flow_sums(query->patch.data, query->patch.stride, found.data, found.stride, offset);

    double determinant = (double)sums.xx * sums.yy - (double)sums.xy * sums.xy;
    if (determinant <= 0)
        return false;

    double dx = ((double)sums.yy * sums.xt - (double)sums.xy * sums.yt) / determinant;
    double dy = ((double)sums.xx * sums.yt - (double)sums.xy * sums.xt) / determinant;
    *track = (struct vg_block_track){ match, match.x + dx, match.y + dy };
    return dx > -1 && dx < 1 && dy > -1 && dy < 1;
}

/* What a true match may cost for lying between whole pixels: half of the block's change over one. A larger allowance
 * holds blocks in place when the eyes are exchanged. */
static int sampling_cost(const struct vg_patch_query *query, struct vg_patch_match match)
{
    if (!vg_patch_fits(query, match.x + 1, match.y + 1))
        return 0;

    struct vg_plane found = vg_block_at(query->picture, match.x, match.y);
    int across = vg_patch_sad(query->kernels, &found, query->picture, match.x + 1, match.y);
    int down = vg_patch_sad(query->kernels, &found, query->picture, match.x, match.y + 1);
    return vg_max(across, down) / 2;
}

bool vg_block_track(const struct vg_patch_query *query, int x, int y, struct vg_block_track_params params,
                    struct vg_block_track *track)
{
    int sum = vg_patch_sad_to_level(query->kernels, &query->patch, 0);
    int activity = vg_patch_sad_to_level(query->kernels, &query->patch, (sum + VG_BLOCK_PIXELS / 2) / VG_BLOCK_PIXELS);
    int max_cost = params.max_cost_percent * activity / 100;
    track->match = vg_patch_descend(query, x, y);

    if (params.radius_x > 0 && track->match.cost > GOOD_COST_PERCENT * activity / 100) {
        /* Among hundreds of positions one is slightly better by chance, so it must be better by a quarter. And a
         * pattern's next repeat must not displace a match that would serve, merely by falling on whole pixels. */
        int margin = track->match.cost / 4;
        if (track->match.cost <= max_cost)
            margin = vg_max(margin, sampling_cost(query, track->match));

        struct vg_patch_match wide = vg_patch_search_around(query, x, y, params.radius_x, params.radius_y);
        if (wide.cost < track->match.cost - margin)
            track->match = wide;
    }
    return track->match.cost <= max_cost && refine(query, sum, track);
}
