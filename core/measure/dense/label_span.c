#include "core/measure/dense/label_span.h"

#include "core/measure/dense/params.h"
#include "core/util/statistics.h"

#include <stdlib.h>

/* One object's pixels can be spread over this many labels. */
enum { OBJECT_LABELS = 6 };

static bool is_label(int label)
{
    return label >= 0 && label < VG_MAX_LABELS;
}

/* Walks outward from the label `end`, and returns the last label that has enough pixels for the gap before it. */
static int span_end(const int *pixels, const struct vg_plane *labels, int end, int direction, double gap_area)
{
    double min_pixels = vg_dense_params.span.min_area * labels->width * labels->height;

    for (int label = end + direction; is_label(label); label += direction) {
        int gap = abs(label - end) - 1, together = 0;
        for (int i = 0; i < OBJECT_LABELS && is_label(label + i * direction); i++)
            together += pixels[label + i * direction];

        if (pixels[label] > 0 && together >= min_pixels + gap_area * gap * labels->height)
            end = label;
    }
    return end;
}

int vg_median_label(const int pixels[VG_MAX_LABELS])
{
    int total = 0;
    for (int label = 0; label < VG_MAX_LABELS; label++)
        total += pixels[label];
    return vg_histogram_rank(pixels, VG_MAX_LABELS, total / 2.0);
}

struct vg_label_span vg_label_span_find(const int pixels[VG_MAX_LABELS], const struct vg_plane *labels)
{
    int median = vg_median_label(pixels);
    if (pixels[median] == 0)
        return (struct vg_label_span){ 0, -1 };

    return (struct vg_label_span){ span_end(pixels, labels, median, -1, vg_dense_params.span.nearer_gap_area),
                                   span_end(pixels, labels, median, 1, vg_dense_params.span.farther_gap_area) };
}

void vg_label_span_keep(struct vg_label_span span, const struct vg_label_map *matches)
{
    uint8_t first = (uint8_t)span.first, last = (uint8_t)span.last;
    int width = matches->labels.width;

    for (int y = 0; y < matches->labels.height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y);
        uint8_t *support = vg_row(&matches->support, y);
#pragma omp simd
        for (int x = 0; x < width; x++)
            support[x] &= (labels[x] >= first) & (labels[x] <= last);
    }
}
