#include "core/measure/dense/misfits.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { LEVELS = 256 };

static const int least_tolerance = 3;
static const int tolerance_medians = 2;

void vg_misfits_take(struct vg_misfits *misfits, struct vg_arena *pool, int width, int height)
{
    misfits->right_levels = vg_arena_plane(pool, width, height);
    for (int eye = 0; eye < VG_EYES; eye++)
        misfits->by[eye] = vg_arena_plane(pool, width, height);
}

/* Labels are whole pixels, so any level within half a pixel of the partner will do (Birchfield and Tomasi 1998). */
static int misfit_of(int level, const uint8_t *partner)
{
    int before = (partner[-1] + *partner) / 2, after = (partner[1] + *partner) / 2;
    int low = vg_min(vg_min(before, after), *partner), high = vg_max(vg_max(before, after), *partner);
    return vg_max(vg_max(low - level, level - high), 0);
}

static void compare_row(struct vg_misfits *misfits, const struct vg_matched_pair *pair, int y)
{
    const uint8_t *left = vg_row(&pair->smooth[VG_LEFT], y), *right = vg_row(&misfits->right_levels, y);
    const uint8_t *labels = vg_row(&pair->matches->labels, y), *support = vg_row(&pair->support, y);
    const uint8_t *seen = vg_row(&pair->seen[VG_LEFT], y);
    uint8_t *by_left = vg_row(&misfits->by[VG_LEFT], y), *by_right = vg_row(&misfits->by[VG_RIGHT], y);
    int width = pair->support.width, nearest = pair->matches->range.nearest;
    memcpy(by_right, vg_row(&pair->seen[VG_RIGHT], y), width);
    memset(by_left, 0, width);
    for (int x = 0; x < width; x++) {
        int there = x + nearest + labels[x];
        if (!seen[x] || support[x] == VG_SUPPORT_OCCLUDED || there < 1 || there > width - 2)
            continue;
        int misfit = misfit_of(left[x], right + there);
        by_left[x] = misfit;
        by_right[there] = vg_min(by_right[there], misfit);
    }
}

static int median_difference(const struct vg_misfits *misfits, const struct vg_matched_pair *pair)
{
    int counts[LEVELS] = { 0 }, total = 0, median = 0;
    for (int y = 0; y < pair->support.height; y += 3)
        for (int x = 0; x < pair->support.width; x += 3) {
            if (vg_row(&pair->support, y)[x] != VG_SUPPORT_MATCHED)
                continue;
            int there = x + pair->matches->range.nearest + vg_row(&pair->matches->labels, y)[x];
            counts[abs(vg_row(&pair->smooth[VG_LEFT], y)[x] - vg_row(&misfits->right_levels, y)[there])]++;
            total++;
        }
    for (int passed = counts[0]; 2 * passed < total; passed += counts[median])
        median++;
    return median;
}

void vg_misfits_find(struct vg_misfits *misfits, const struct vg_matched_pair *pair)
{
    uint8_t regraded[LEVELS];
    for (int level = 0; level < LEVELS; level++)
        regraded[level] = vg_clamp((int)lrint(level * pair->likeness->gain + pair->likeness->offset), 0, LEVELS - 1);
    for (int y = 0, width = pair->support.width; y < pair->support.height; y++) {
        const uint8_t *shot = vg_row(&pair->smooth[VG_RIGHT], y);
        uint8_t *levels = vg_row(&misfits->right_levels, y);
        for (int x = 0; x < width; x++)
            levels[x] = regraded[shot[x]];
        compare_row(misfits, pair, y);
    }
    misfits->tolerance = least_tolerance + tolerance_medians * median_difference(misfits, pair);
}
