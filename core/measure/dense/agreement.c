#include "core/measure/dense/agreement.h"

#include <stdlib.h>
#include <string.h>

enum { DIFFERENCES = 256, BLOCK = 16 };

/* In median differences between the eyes, which for Gaussian grain is 3.8 standard deviations of one eye's slope. */
static const double clear_medians = 4;

static const double least_sure_share = 0.2, least_clear_share = 0.005;

static double median_of(const int *counts, int total)
{
    int bin = 0;
    double left_to_pass = total / 2.0;
    while (left_to_pass > counts[bin])
        left_to_pass -= counts[bin++];
    double within = left_to_pass / (counts[bin] + 1);
    return bin > 0 ? bin - 0.5 + within : within / 2;
}

struct vg_clear_slopes vg_clear_slopes(const struct vg_matcher *matcher, const struct vg_matches *matches)
{
    int counts[DIFFERENCES] = { 0 }, total = 0, left_sum = 1, right_sum = 1;
    for (int y = 0; y < matches->labels.height; y += 3) {
        const uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
        const uint8_t *left = vg_traits_row(matcher, VG_LEFT, y, VG_TRAIT_SLOPE);
        const uint8_t *right = vg_traits_row(matcher, VG_RIGHT, y, VG_TRAIT_SLOPE) + matches->range.nearest;
        for (int x = 0; x < matches->labels.width; x += 3) {
            counts[abs(left[x] - right[x + labels[x]])] += support[x];
            total += support[x];
            left_sum += support[x] * abs(left[x] - VG_NO_SLOPE);
            right_sum += support[x] * abs(right[x + labels[x]] - VG_NO_SLOPE);
        }
    }
    double scale = fmin(clear_medians * median_of(counts, total), VG_NO_SLOPE - 2) / vg_max(left_sum, right_sum);
    return (struct vg_clear_slopes){ vg_max((int)(scale * left_sum), 1), vg_max((int)(scale * right_sum), 1) };
}

struct block_counts {
    uint8_t clear[BLOCK], sure[BLOCK];
};

/* Column by column, since that is what vectors add cheaply. */
static struct block_counts count_block(const struct vg_matcher *matcher, const struct vg_plane *support,
                                       struct vg_rect block, int clear_slope)
{
    struct block_counts counts = { 0 };
    uint8_t low = VG_NO_SLOPE - clear_slope, high = VG_NO_SLOPE + clear_slope;
    for (int y = block.y; y < block.y + block.height; y++) {
        const uint8_t *slopes = vg_traits_row(matcher, VG_LEFT, y, VG_TRAIT_SLOPE) + block.x;
        const uint8_t *margins = vg_row(&matcher->margins, y) + block.x, *matched = vg_row(support, y) + block.x;
#pragma omp simd
        for (int x = 0; x < BLOCK; x++) {
            counts.clear[x] += (slopes[x] < low) | (slopes[x] > high);
            counts.sure[x] += matched[x] & (margins[x] >= VG_SURE_MARGIN);
        }
    }
    return counts;
}

int vg_drop_blanks(const struct vg_matcher *matcher, const struct vg_matches *matches, int clear_slope)
{
    const struct vg_plane *support = &matches->support;
    int all_clear = 0;
    for (int top = 0; top < support->height; top += BLOCK)
        for (int left = 0; left < support->width; left += BLOCK) {
            struct vg_rect block = { left, top, vg_min(BLOCK, support->width - left),
                                     vg_min(BLOCK, support->height - top) };
            struct block_counts counts = count_block(matcher, support, block, clear_slope);
            int clear = 0, sure = 0, area = block.width * block.height;
            for (int x = 0; x < block.width; x++) {
                clear += counts.clear[x];
                sure += counts.sure[x];
            }
            all_clear += clear;
            if (sure < least_sure_share * area && clear < least_clear_share * area)
                for (int y = top; y < top + block.height; y++)
                    memset(vg_row(support, y) + left, VG_SUPPORT_FILLED, block.width);
        }
    return all_clear;
}
