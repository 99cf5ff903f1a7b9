#include "core/measure/dense/match_quality.h"

#include <stdlib.h>
#include <string.h>

enum { DIFFERENCES = 256, BLOCK = 16 };

/* The threshold for a strong gradient, in median differences between the eyes. For Gaussian noise that is 3.8 standard
 * deviations of one eye's gradient. */
static const double threshold_medians = 4;

/* A block is flat if it falls short of both shares of its area. */
static const double min_confident_share = 0.2, min_strong_share = 0.005;

static double interpolated_median(const int *counts, int total)
{
    int bin = 0;
    double remaining = total / 2.0;
    while (remaining > counts[bin])
        remaining -= counts[bin++];
    double within = remaining / (counts[bin] + 1);
    return bin > 0 ? bin - 0.5 + within : within / 2;
}

struct vg_gradient_thresholds vg_gradient_thresholds(const struct vg_matcher *matcher,
                                                     const struct vg_label_map *matches)
{
    int counts[DIFFERENCES] = { 0 }, total = 0, left_sum = 1, right_sum = 1;
    for (int y = 0; y < matches->labels.height; y += 3) {
        const uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
        const uint8_t *left = vg_feature_row(matcher, VG_LEFT, y, VG_FEATURE_GRADIENT);
        const uint8_t *right = vg_feature_row(matcher, VG_RIGHT, y, VG_FEATURE_GRADIENT) + matches->range.nearest;
        for (int x = 0; x < matches->labels.width; x += 3) {
            counts[abs(left[x] - right[x + labels[x]])] += support[x];
            total += support[x];
            left_sum += support[x] * abs(left[x] - VG_ZERO_GRADIENT);
            right_sum += support[x] * abs(right[x + labels[x]] - VG_ZERO_GRADIENT);
        }
    }

    double scale = fmin(threshold_medians * interpolated_median(counts, total), VG_ZERO_GRADIENT - 2) /
                   vg_max(left_sum, right_sum);
    return (struct vg_gradient_thresholds){ vg_max((int)(scale * left_sum), 1), vg_max((int)(scale * right_sum), 1) };
}

struct block_counts {
    uint8_t strong[BLOCK], confident[BLOCK];
};

/* Counts each column separately, which vectorises well. */
static struct block_counts count_block(const struct vg_matcher *matcher, const struct vg_plane *support,
                                       struct vg_rect block, int threshold)
{
    struct block_counts counts = { 0 };
    uint8_t low = VG_ZERO_GRADIENT - threshold, high = VG_ZERO_GRADIENT + threshold;
    for (int y = block.y; y < block.y + block.height; y++) {
        const uint8_t *gradients = vg_feature_row(matcher, VG_LEFT, y, VG_FEATURE_GRADIENT) + block.x;
        const uint8_t *margins = vg_row(&matcher->margins, y) + block.x, *matched = vg_row(support, y) + block.x;
#pragma omp simd
        for (int x = 0; x < BLOCK; x++) {
            counts.strong[x] += (gradients[x] < low) | (gradients[x] > high);
            counts.confident[x] += matched[x] & (margins[x] >= VG_CONFIDENT_MARGIN);
        }
    }
    return counts;
}

int vg_reject_flat_blocks(const struct vg_matcher *matcher, const struct vg_label_map *matches, int threshold)
{
    const struct vg_plane *support = &matches->support;
    int total_strong = 0;
    for (int top = 0; top < support->height; top += BLOCK)
        for (int left = 0; left < support->width; left += BLOCK) {
            struct vg_rect block = { left, top, vg_min(BLOCK, support->width - left),
                                     vg_min(BLOCK, support->height - top) };
            struct block_counts counts = count_block(matcher, support, block, threshold);
            int strong = 0, confident = 0, area = block.width * block.height;
            for (int x = 0; x < block.width; x++) {
                strong += counts.strong[x];
                confident += counts.confident[x];
            }

            total_strong += strong;
            if (confident < min_confident_share * area && strong < min_strong_share * area)
                for (int y = top; y < top + block.height; y++)
                    memset(vg_row(support, y) + left, VG_SUPPORT_FILLED, block.width);
        }
    return total_strong;
}
