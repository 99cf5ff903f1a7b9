#include "core/measure/dense/trust.h"

#include "core/measure/dense/params.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 16, DIFFERENCES = 256, SAMPLE_STEP = 3 };

/* A peak is the fullest of the labels this close to it, and has their area too. */
enum { PEAK_RADIUS = 2 };

/* What a pixel needs for a vote. A gradient is strong if it is steeper than noise can make it. */
struct thresholds {
    int gradients[VG_EYES];
    int margin;
};

/* Matched pixels, and how many of them have each kind of vote. */
struct tally {
    int pixels, textured, confident;
};

/* Over the whole picture. */
struct totals {
    int matched[VG_MAX_LABELS];
    struct tally trusted[VG_MAX_LABELS];
    int strong_gradients; /* in the left eye, matched or not */
};

static double interpolated_median(const int *counts, int total)
{
    int bin = 0;
    double remaining = total / 2.0;
    while (remaining > counts[bin])
        remaining -= counts[bin++];

    double within = remaining / (counts[bin] + 1);
    return bin > 0 ? bin - 0.5 + within : within / 2;
}

/* Noise is estimated from the difference between matched gradients. The blurrier eye gets the lower threshold. */
static struct thresholds find_thresholds(const struct vg_matcher *matcher, const struct vg_label_map *matches)
{
    int counts[DIFFERENCES] = { 0 }, total = 0, left_sum = 1, right_sum = 1;

    for (int y = 0; y < matches->labels.height; y += SAMPLE_STEP) {
        const uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
        const uint8_t *left = vg_feature_row(matcher, VG_LEFT, y, VG_FEATURE_GRADIENT);
        const uint8_t *right = vg_feature_row(matcher, VG_RIGHT, y, VG_FEATURE_GRADIENT) + matches->range.nearest;

        for (int x = 0; x < matches->labels.width; x += SAMPLE_STEP) {
            counts[abs(left[x] - right[x + labels[x]])] += support[x];
            total += support[x];
            left_sum += support[x] * abs(left[x] - VG_ZERO_GRADIENT);
            right_sum += support[x] * abs(right[x + labels[x]] - VG_ZERO_GRADIENT);
        }
    }

    double strong = vg_dense_params.trust.strong_medians * interpolated_median(counts, total);
    double scale = fmin(strong, VG_ZERO_GRADIENT - 2) / vg_max(left_sum, right_sum);
    int left = vg_max((int)(scale * left_sum), 1), right = vg_max((int)(scale * right_sum), 1);

    return (struct thresholds){
        .gradients = { left, right },
        .margin = vg_dense_params.trust.confident_margin + (int)(vg_dense_params.trust.margin_per_level * left),
    };
}

/* Adds one row of a block to its tallies, by label. Returns the number of strong gradients in the left eye. */
static int count_row(struct tally *tallies, const struct vg_matcher *matcher, const struct vg_label_map *matches,
                     struct vg_rect row, struct thresholds thresholds)
{
    const uint8_t *labels = vg_row(&matches->labels, row.y), *support = vg_row(&matches->support, row.y);
    const uint8_t *margins = vg_row(&matcher->margins, row.y);
    const uint8_t *left = vg_feature_row(matcher, VG_LEFT, row.y, VG_FEATURE_GRADIENT);
    const uint8_t *right = vg_feature_row(matcher, VG_RIGHT, row.y, VG_FEATURE_GRADIENT) + matches->range.nearest;
    int strong_gradients = 0;

    /* Neighbours mostly share a label, so each run is summed in registers. */
    for (int x = row.x, end = row.x + row.width; x < end;) {
        int label = labels[x];
        struct tally run = tallies[label];

        for (; x < end && labels[x] == label; x++) {
            int a = left[x] - VG_ZERO_GRADIENT, b = right[x + label] - VG_ZERO_GRADIENT;
            int is_strong = abs(a) > thresholds.gradients[VG_LEFT];

            strong_gradients += is_strong;
            run.pixels += support[x];
            run.textured += support[x] & is_strong & ((a > 0 ? b : -b) > thresholds.gradients[VG_RIGHT]);
            run.confident += support[x] & (margins[x] >= thresholds.margin);
        }
        tallies[label] = run;
    }
    return strong_gradients;
}

static void add_tally(struct tally *sum, const struct tally *more)
{
    sum->pixels += more->pixels;
    sum->textured += more->textured;
    sum->confident += more->confident;
}

static bool is_trusted(struct tally tally)
{
    double votes = tally.textured + vg_dense_params.trust.confident_vote * tally.confident;
    return votes >= vg_dense_params.trust.min_votes + vg_dense_params.trust.votes_per_px * tally.pixels;
}

/* A narrow block at the right side runs on into the planes' padding. */
static void reject_label(const struct vg_label_map *matches, struct vg_rect block, uint8_t label)
{
    for (int y = block.y; y < block.y + block.height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y) + block.x;
        uint8_t *support = vg_row(&matches->support, y) + block.x;
#pragma omp simd
        for (int x = 0; x < BLOCK; x++)
            support[x] &= labels[x] != label;
    }
}

static void test_block(struct totals *totals, const struct vg_matcher *matcher, const struct vg_label_map *matches,
                       struct vg_rect block, struct thresholds thresholds)
{
    /* A spare entry at each end gives every label two neighbours. */
    struct tally padded[VG_MAX_LABELS + 2], *tallies = padded + 1;
    memset(padded, 0, (matches->range.labels + 2) * sizeof *padded);

    for (int y = block.y; y < block.y + block.height; y++)
        totals->strong_gradients +=
            count_row(tallies, matcher, matches, (struct vg_rect){ block.x, y, block.width, 1 }, thresholds);

    for (int label = 0; label < matches->range.labels; label++) {
        struct tally segment = tallies[label];
        if (segment.pixels == 0)
            continue;
        totals->matched[label] += segment.pixels;

        add_tally(&segment, &tallies[label - 1]);
        add_tally(&segment, &tallies[label + 1]);
        if (is_trusted(segment))
            add_tally(&totals->trusted[label], &tallies[label]);
        else
            reject_label(matches, block, (uint8_t)label);
    }
}

/* 0 unless the label is a peak. */
static int peak_pixels(const int *pixels, int label)
{
    int sum = 0;
    for (int i = vg_max(label - PEAK_RADIUS, 0); i <= vg_min(label + PEAK_RADIUS, VG_MAX_LABELS - 1); i++) {
        if (pixels[i] > pixels[label])
            return 0;
        sum += pixels[i];
    }
    return sum;
}

void vg_trust_test(const struct vg_matcher *matcher, const struct vg_label_map *matches, struct vg_trust *trust)
{
    struct thresholds thresholds = find_thresholds(matcher, matches);
    struct totals totals = { 0 };
    int width = matches->labels.width, height = matches->labels.height, textured = 0;

    for (int y = 0; y < height; y += BLOCK)
        for (int x = 0; x < width; x += BLOCK) {
            struct vg_rect block = { x, y, vg_min(BLOCK, width - x), vg_min(BLOCK, height - y) };
            test_block(&totals, matcher, matches, block, thresholds);
        }

    *trust = (struct vg_trust){ 0 };
    for (int label = 0; label < matches->range.labels; label++) {
        struct tally tally = totals.trusted[label];
        trust->pixels += tally.pixels;
        textured += tally.textured;

        trust->is_peak[label] = peak_pixels(totals.matched, label) > vg_dense_params.trust.peak_area * width * height;

        struct tally whole = { .pixels = totals.matched[label],
                               .textured = tally.textured,
                               .confident = (int)(vg_dense_params.trust.label_vote_share * tally.confident) };
        if (trust->is_peak[label] || is_trusted(whole))
            trust->label_pixels[label] = tally.pixels;
    }
    trust->detail = textured / (totals.strong_gradients + 1.0);
}
