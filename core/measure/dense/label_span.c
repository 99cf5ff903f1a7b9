#include "core/measure/dense/label_span.h"

#include "core/util/statistics.h"

#include <stdlib.h>

/* A surface that is isolated in depth needs this share of the picture, plus more for each picture width of gap. Behind
 * the scene it needs far more, because both eyes see it only through an opening wider than the gap. */
static const double isolated_share = 0.001;
static const double nearer_gap_share = 0.01;
static const double farther_gap_share = 0.1;

enum { UNTEXTURED_LABELS = 6 };
static const double large_area_share = 0.0025;

static bool is_textured(const struct vg_match_quality *quality)
{
    return quality->textured_matches >= 6 + 0.025 * quality->pixels;
}

/* This accepts a wall with faint texture, for example. Noise scatters over all the labels, so it seldom gives one of
 * them a large area. */
static bool is_confident(const struct vg_match_quality *quality, const struct vg_plane *labels)
{
    return quality->confident >= 20 + 0.4 * quality->pixels ||
           quality->pixels > large_area_share * labels->width * labels->height;
}

static int median_label(const int *pixels)
{
    int total = 0;
    for (int i = 0; i < VG_MAX_LABELS; i++)
        total += pixels[i];
    return vg_histogram_rank(pixels, VG_MAX_LABELS, total / 2.0);
}

/* Walks outward from the median label, and crosses a gap only if enough pixels lie beyond it. */
static int span_end(const int *pixels, const struct vg_plane *labels, int direction, double gap_share)
{
    int end = median_label(pixels), beyond = 0, gap = 0, empty = 0;
    for (int label = end + direction; label >= 0 && label < VG_MAX_LABELS; label += direction) {
        empty = pixels[label] ? 0 : empty + 1;
        if (empty > 2)
            beyond = 0;
        if (empty > 0)
            continue;
        if (beyond == 0)
            gap = abs(label - end) - 1;
        beyond += pixels[label];
        if (gap <= 1 || beyond >= (isolated_share * labels->width + gap_share * gap) * labels->height) {
            end = label;
            beyond = 0;
        }
    }
    return end;
}

/* Labels beyond the last textured one may come from drift, or from the banding and blocking that compression leaves in
 * a sky. They are kept only if a large enough area shares nearly the same depth. */
static int reliable_end(const struct vg_match_quality *by_label, const int *pixels, int end, int other_end, int drift,
                        double min_pixels)
{
    int inward = other_end > end ? 1 : -1, textured = end;
    while (textured != other_end && !is_textured(&by_label[textured]))
        textured += inward;

    if (!is_textured(&by_label[textured]))
        return end;

    for (int label = end; abs(textured - label) > drift; label += inward) {
        int together = 0;
        for (int i = 0; i < vg_min(UNTEXTURED_LABELS, abs(textured - label) - drift); i++)
            together += pixels[label + i * inward];
        if (pixels[label] > 0 && together >= min_pixels)
            return label;
    }
    return textured;
}

struct vg_label_span vg_label_span_find(const struct vg_match_quality *by_label, const struct vg_plane *labels,
                                        struct vg_label_span_params params, int *pixels)
{
    for (int label = 0; label < VG_MAX_LABELS; label++)
        pixels[label] =
            is_textured(&by_label[label]) || is_confident(&by_label[label], labels) ? by_label[label].pixels : 0;
    int first = span_end(pixels, labels, -1, nearer_gap_share), last = span_end(pixels, labels, 1, farther_gap_share);
    double min_pixels = params.untextured_share * labels->width * labels->height;
    first = reliable_end(by_label, pixels, first, last, params.drift, min_pixels);
    return (struct vg_label_span){ first, reliable_end(by_label, pixels, last, first, params.drift, min_pixels) };
}
