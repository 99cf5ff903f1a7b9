#include "core/measure/dense/span.h"

#include <stdlib.h>

/* The share of the picture that a surface needs if it stands apart in depth: a base, and more for each width of gap.
 * Behind the rest it needs far more, as both eyes see it only through an opening wider than the gap. */
static const double apart_share = 0.001;
static const double nearer_gap_share = 0.01;
static const double farther_gap_share = 0.1;

enum { FAINT_LABELS = 6 };
static const double crowd_share = 0.0025;

static bool is_witnessed(const struct vg_agreement *agreement)
{
    return agreement->witnesses >= 6 + 0.025 * agreement->pixels;
}

/* A wall with faint texture, say. Grain scatters over all the labels, so it seldom gives one of them much area. */
static bool is_sure(const struct vg_agreement *agreement, const struct vg_plane *labels)
{
    return agreement->sure >= 20 + 0.4 * agreement->pixels ||
           agreement->pixels > crowd_share * labels->width * labels->height;
}

static int median_label(const int *pixels)
{
    int total = 0, label = 0;
    for (int i = 0; i < VG_MAX_LABELS; i++)
        total += pixels[i];
    for (int passed = pixels[0]; 2 * passed < total; passed += pixels[label])
        label++;
    return label;
}

/* Walks out from the median, and crosses a gap only for enough pixels beyond it. */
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
        if (gap <= 1 || beyond >= (apart_share * labels->width + gap_share * gap) * labels->height) {
            end = label;
            beyond = 0;
        }
    }
    return end;
}

/* Beyond the last witnessed label there may be drift, and the bands and blocks that compression leaves in a sky. Only a
 * fair area at much the same depth is more than that. */
static int believed_end(const struct vg_agreement *by_label, const int *pixels, int end, int other_end, int drift,
                        double least_pixels)
{
    int inward = other_end > end ? 1 : -1, witnessed = end;
    while (witnessed != other_end && !is_witnessed(&by_label[witnessed]))
        witnessed += inward;
    if (!is_witnessed(&by_label[witnessed]))
        return end;
    for (int label = end; abs(witnessed - label) > drift; label += inward) {
        int together = 0;
        for (int i = 0; i < vg_min(FAINT_LABELS, abs(witnessed - label) - drift); i++)
            together += pixels[label + i * inward];
        if (pixels[label] > 0 && together >= least_pixels)
            return label;
    }
    return witnessed;
}

struct vg_span vg_span_find(const struct vg_agreement *by_label, const struct vg_plane *labels,
                            struct vg_span_rule rule, int *pixels)
{
    for (int label = 0; label < VG_MAX_LABELS; label++)
        pixels[label] =
            is_witnessed(&by_label[label]) || is_sure(&by_label[label], labels) ? by_label[label].pixels : 0;
    int first = span_end(pixels, labels, -1, nearer_gap_share), last = span_end(pixels, labels, 1, farther_gap_share);
    double least_pixels = rule.faint_share * labels->width * labels->height;
    first = believed_end(by_label, pixels, first, last, rule.drift, least_pixels);
    return (struct vg_span){ first, believed_end(by_label, pixels, last, first, rule.drift, least_pixels) };
}
