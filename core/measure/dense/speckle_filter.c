/* Matched pixels form connected components, or surfaces, where their labels differ by at most one. Smoothing also makes
 * surfaces out of noise, so each is scored by the correlation of the two eyes' gradients across it. Strong surfaces set
 * the span of depth, and the others are kept only within that span. */
#include "core/measure/dense/speckle_filter.h"

#include "core/util/union_find.h"

#include <stdlib.h>
#include <string.h>

/* A strong surface reaches this share of the whole frame's correlation, plus the 1 / sqrt(pixels) that chance gives. */
static const double strong_share = 0.6;

/* Adjacent pixels of a row with the same label. The first run of a surface holds the surface's totals. */
struct vg_speckle_run {
    uint16_t start, end, y;
    uint8_t label;
    bool selected;
    struct vg_match_quality own, surface;
};

void vg_speckle_filter_init(struct vg_speckle_filter *filter, struct vg_arena *arena, int width, int height)
{
    filter->runs = vg_arena_alloc(arena, (size_t)width * height, sizeof *filter->runs);
    filter->parents = vg_arena_alloc(arena, (size_t)width * height, sizeof *filter->parents);
}

static void join_if_continuous(const struct vg_speckle_filter *filter, int one, int other)
{
    struct vg_speckle_run *runs = filter->runs;
    if (abs(runs[one].label - runs[other].label) > 1)
        return;

    int a = vg_set_find(filter->parents, one), b = vg_set_find(filter->parents, other);
    if (a != b) {
        vg_set_union(filter->parents, a, b);
        vg_quality_add(&runs[vg_min(a, b)].surface, &runs[vg_max(a, b)].surface);
    }
}

static int split_into_runs(const struct vg_speckle_filter *filter, int count, const struct vg_matcher *matcher,
                           const struct vg_label_map *matches, int y, struct vg_gradient_thresholds thresholds)
{
    const uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
    const uint8_t *left = vg_feature_row(matcher, VG_LEFT, y, VG_FEATURE_GRADIENT),
                  *margins = vg_row(&matcher->margins, y);
    const uint8_t *right = vg_feature_row(matcher, VG_RIGHT, y, VG_FEATURE_GRADIENT) + matches->range.nearest;
    int width = matches->labels.width;
    for (int x = 0; x < width;) {
        if (support[x] != VG_SUPPORT_MATCHED) {
            x++;
            continue;
        }
        int start = x, label = labels[x];
        struct vg_match_quality own = { 0 };
        for (; x < width && support[x] == VG_SUPPORT_MATCHED && labels[x] == label; x++) {
            int a = left[x], b = right[x + label];
            vg_quality_add_gradients(&own, a, b);
            own.textured_matches +=
                ((a > VG_ZERO_GRADIENT + thresholds.left) & (b > VG_ZERO_GRADIENT + thresholds.right)) |
                ((a < VG_ZERO_GRADIENT - thresholds.left) & (b < VG_ZERO_GRADIENT - thresholds.right));
            own.confident += margins[x] >= VG_CONFIDENT_MARGIN;
        }
        filter->parents[count] = count;
        filter->runs[count++] = (struct vg_speckle_run){ start, x, y, label, false, own, own };
    }
    return count;
}

static int find_surfaces(const struct vg_speckle_filter *filter, const struct vg_matcher *matcher,
                         const struct vg_label_map *matches, struct vg_gradient_thresholds thresholds)
{
    const struct vg_speckle_run *runs = filter->runs;
    int count = 0, above = 0;
    for (int y = 0; y < matches->labels.height; y++) {
        int first = count;
        count = split_into_runs(filter, count, matcher, matches, y, thresholds);
        for (int run = first; run < count; run++) {
            if (run > first && runs[run - 1].end == runs[run].start)
                join_if_continuous(filter, run - 1, run);
            while (above < first && runs[above].end <= runs[run].start)
                above++;
            for (int other = above; other < first && runs[other].start < runs[run].end; other++)
                join_if_continuous(filter, other, run);
        }
        above = first;
    }
    return count;
}

/* Selects the runs of each surface that is large enough and correlates well enough, and returns their total quality. */
static struct vg_match_quality select_surfaces(const struct vg_speckle_filter *filter, int count, int min_pixels,
                                               double correlation, double chance_weight)
{
    struct vg_speckle_run *runs = filter->runs;
    struct vg_match_quality all = { 0 };
    for (int i = 0; i < count; i++) {
        const struct vg_match_quality *surface = &runs[i].surface;
        if (filter->parents[i] != i) {
            runs[i].selected = runs[filter->parents[i]].selected;
            continue;
        }
        runs[i].selected = surface->pixels >= min_pixels &&
                           vg_quality_correlation(surface) > correlation + chance_weight / sqrt(surface->pixels);
        if (runs[i].selected)
            vg_quality_add(&all, surface);
    }
    return all;
}

void vg_speckle_filter_run(const struct vg_speckle_filter *filter, const struct vg_matcher *matcher,
                           const struct vg_label_map *matches, struct vg_speckle_params params,
                           struct vg_speckle_result *filtered)
{
    struct vg_gradient_thresholds thresholds = vg_gradient_thresholds(matcher, matches);
    *filtered =
        (struct vg_speckle_result){ .strong_gradients = vg_reject_flat_blocks(matcher, matches, thresholds.left) };
    int count = find_surfaces(filter, matcher, matches, thresholds);

    struct vg_match_quality all = select_surfaces(filter, count, params.min_pixels, 0, 0),
                            by_label[VG_MAX_LABELS] = { 0 };
    select_surfaces(filter, count, params.min_pixels, strong_share * vg_quality_correlation(&all), 1);
    for (const struct vg_speckle_run *run = filter->runs; run < filter->runs + count; run++)
        if (run->selected)
            vg_quality_add(&by_label[run->label], &run->own);

    struct vg_label_span span = filtered->span =
        vg_label_span_find(by_label, &matches->labels, params.span, filtered->strong_pixels);

    select_surfaces(filter, count, params.min_pixels, 0, 0);
    for (const struct vg_speckle_run *run = filter->runs; run < filter->runs + count; run++) {
        if (run->selected && run->label >= span.first && run->label <= span.last)
            vg_quality_add(&filtered->quality, &run->own);
        else
            memset(vg_row(&matches->support, run->y) + run->start, VG_SUPPORT_FILLED, run->end - run->start);
    }
}
