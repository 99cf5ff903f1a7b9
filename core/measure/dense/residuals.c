#include "core/measure/dense/residuals.h"

#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>
#include <string.h>

enum { LEVELS = 256 };

/* The tolerance, in levels, is a minimum plus a multiple of the median difference between matched pixels. */
static const int min_tolerance = 3;
static const int tolerance_medians = 2;

void vg_residuals_init(struct vg_residuals *residuals, struct vg_arena *arena, int width, int height)
{
    residuals->right_levels = vg_arena_plane(arena, width, height);
    for (int eye = 0; eye < VG_EYES; eye++)
        residuals->planes[eye] = vg_arena_plane(arena, width, height);
}

/* The sampling-insensitive difference of Birchfield and Tomasi (1998). Labels are whole pixels, so any level within
 * half a pixel of the partner counts as equal. */
static int residual_of(int level, const uint8_t *partner)
{
    int before = (partner[-1] + *partner) / 2, after = (partner[1] + *partner) / 2;
    int low = vg_min(vg_min(before, after), *partner), high = vg_max(vg_max(before, after), *partner);
    return vg_max(vg_max(low - level, level - high), 0);
}

static void compare_row(struct vg_residuals *residuals, const struct vg_matched_pair *pair, int y)
{
    const uint8_t *left = vg_row(&pair->smooth[VG_LEFT], y), *right = vg_row(&residuals->right_levels, y);
    const uint8_t *labels = vg_row(&pair->matches->labels, y), *support = vg_row(&pair->support, y);
    const uint8_t *valid = vg_row(&pair->valid[VG_LEFT], y);
    uint8_t *left_residuals = vg_row(&residuals->planes[VG_LEFT], y),
            *right_residuals = vg_row(&residuals->planes[VG_RIGHT], y);
    int width = pair->support.width, nearest = pair->matches->range.nearest;
    memcpy(right_residuals, vg_row(&pair->valid[VG_RIGHT], y), width);
    memset(left_residuals, 0, width);
    for (int x = 0; x < width; x++) {
        int right_x = x + nearest + labels[x];
        if (!valid[x] || support[x] == VG_SUPPORT_OCCLUDED || right_x < 1 || right_x > width - 2)
            continue;
        int residual = residual_of(left[x], right + right_x);
        left_residuals[x] = residual;
        right_residuals[right_x] = vg_min(right_residuals[right_x], residual);
    }
}

static int median_difference(const struct vg_residuals *residuals, const struct vg_matched_pair *pair)
{
    int counts[LEVELS] = { 0 }, total = 0;
    for (int y = 0; y < pair->support.height; y += 3)
        for (int x = 0; x < pair->support.width; x += 3) {
            if (vg_row(&pair->support, y)[x] != VG_SUPPORT_MATCHED)
                continue;
            int right_x = x + pair->matches->range.nearest + vg_row(&pair->matches->labels, y)[x];
            counts[abs(vg_row(&pair->smooth[VG_LEFT], y)[x] - vg_row(&residuals->right_levels, y)[right_x])]++;
            total++;
        }
    return vg_histogram_rank(counts, LEVELS, total / 2.0);
}

void vg_residuals_compute(struct vg_residuals *residuals, const struct vg_matched_pair *pair)
{
    uint8_t exposure_curve[LEVELS];
    for (int level = 0; level < LEVELS; level++)
        exposure_curve[level] =
            vg_clamp((int)lrint(level * pair->photometric->gain + pair->photometric->offset), 0, LEVELS - 1);

    for (int y = 0, width = pair->support.width; y < pair->support.height; y++) {
        const uint8_t *original = vg_row(&pair->smooth[VG_RIGHT], y);
        uint8_t *levels = vg_row(&residuals->right_levels, y);
        for (int x = 0; x < width; x++)
            levels[x] = exposure_curve[original[x]];
        compare_row(residuals, pair, y);
    }
    residuals->tolerance = min_tolerance + tolerance_medians * median_difference(residuals, pair);
}
