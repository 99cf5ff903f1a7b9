#include "core/depth/dense_span.h"

#include <stdlib.h>

/* The share of the picture that a surface needs if it stands apart in depth: a base, and more for each width of gap.
 * Behind the rest it needs far more, as both eyes see it only through an opening wider than the gap. */
static const double apart_share = 0.001;
static const double nearer_gap_share = 0.01;
static const double farther_gap_share = 0.1;

static bool is_witnessed(const struct vg_agreement *agreement)
{
    return agreement->witnesses >= 6 + 0.025 * agreement->pixels;
}

/* A wall with faint texture, say. */
static bool is_sure(const struct vg_agreement *agreement)
{
    return agreement->sure >= 20 + 0.4 * agreement->pixels;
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

/* An end that is only sure, and close to a witnessed one, is more likely that one's drift. */
static int without_drift(const struct vg_agreement *by_label, int end, int other_end, int drift)
{
    int inward = other_end > end ? 1 : -1;
    for (int steps = 0; steps <= vg_min(drift, abs(other_end - end)); steps++)
        if (is_witnessed(&by_label[end + steps * inward]))
            return end + steps * inward;
    return end;
}

struct vg_span vg_span_find(const struct vg_agreement *by_label, const struct vg_plane *labels, int drift, int *pixels)
{
    for (int label = 0; label < VG_MAX_LABELS; label++)
        pixels[label] = is_witnessed(&by_label[label]) || is_sure(&by_label[label]) ? by_label[label].pixels : 0;
    int first = span_end(pixels, labels, -1, nearer_gap_share), last = span_end(pixels, labels, 1, farther_gap_share);
    first = without_drift(by_label, first, last, drift);
    return (struct vg_span){ first, without_drift(by_label, last, first, drift) };
}
