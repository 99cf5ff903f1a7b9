/* Matched pixels join into surfaces where their labels differ by at most one. Smoothing makes surfaces out of grain
 * too, so each is judged by how well the two eyes' slopes correlate across it. Strong surfaces set the span of depth;
 * the others may stay, but only within that span. */
#include "core/measure/dense/specks.h"

#include <stdlib.h>
#include <string.h>

/* A strong surface has this share of the whole frame's correlation, and the 1 / sqrt(pixels) that chance gives. */
static const double strong_share = 0.6;

/* Neighbours in a row with one label. The first run of a surface stands for it. */
struct vg_speck_run {
    int parent;
    uint16_t start, end, y;
    uint8_t label;
    bool chosen;
    struct vg_agreement own, surface;
};

struct vg_speck_run *vg_specks_take(struct vg_arena *pool, int width, int height)
{
    return vg_arena_alloc(pool, (size_t)width * height, sizeof(struct vg_speck_run));
}

static int surface_of(struct vg_speck_run *runs, int run)
{
    while (runs[run].parent != run)
        run = runs[run].parent = runs[runs[run].parent].parent;
    return run;
}

static void join_if_level(struct vg_speck_run *runs, int one, int other)
{
    if (abs(runs[one].label - runs[other].label) > 1)
        return;
    int a = surface_of(runs, one), b = surface_of(runs, other), first = vg_min(a, b), second = vg_max(a, b);
    if (a != b) {
        runs[second].parent = first;
        vg_agreement_add(&runs[first].surface, &runs[second].surface);
    }
}

static int cut_row(struct vg_speck_run *runs, int count, const struct vg_matcher *matcher,
                   const struct vg_matches *matches, int y, struct vg_clear_slopes clear)
{
    const uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
    const uint8_t *left = vg_traits_row(matcher, VG_LEFT, y, VG_TRAIT_SLOPE), *margins = vg_row(&matcher->margins, y);
    const uint8_t *right = vg_traits_row(matcher, VG_RIGHT, y, VG_TRAIT_SLOPE) + matches->range.nearest;
    int width = matches->labels.width;
    for (int x = 0; x < width;) {
        if (support[x] != VG_SUPPORT_MATCHED) {
            x++;
            continue;
        }
        int start = x, label = labels[x];
        struct vg_agreement own = { 0 };
        for (; x < width && support[x] == VG_SUPPORT_MATCHED && labels[x] == label; x++) {
            int a = left[x], b = right[x + label];
            vg_agreement_add_slopes(&own, a, b);
            own.witnesses += ((a > VG_NO_SLOPE + clear.left) & (b > VG_NO_SLOPE + clear.right)) |
                             ((a < VG_NO_SLOPE - clear.left) & (b < VG_NO_SLOPE - clear.right));
            own.sure += margins[x] >= VG_SURE_MARGIN;
        }
        runs[count] = (struct vg_speck_run){ count, start, x, y, label, false, own, own };
        count++;
    }
    return count;
}

static int find_surfaces(struct vg_speck_run *runs, const struct vg_matcher *matcher, const struct vg_matches *matches,
                         struct vg_clear_slopes clear)
{
    int count = 0, above = 0;
    for (int y = 0; y < matches->labels.height; y++) {
        int first = count;
        count = cut_row(runs, count, matcher, matches, y, clear);
        for (int run = first; run < count; run++) {
            if (run > first && runs[run - 1].end == runs[run].start)
                join_if_level(runs, run - 1, run);
            while (above < first && runs[above].end <= runs[run].start)
                above++;
            for (int other = above; other < first && runs[other].start < runs[run].end; other++)
                join_if_level(runs, other, run);
        }
        above = first;
    }
    return count;
}

/* Chooses the runs of each surface that is large enough and correlates well enough, and returns their agreement. */
static struct vg_agreement choose_surfaces(struct vg_speck_run *runs, int count, int fewest_pixels, double correlation,
                                           double chances)
{
    struct vg_agreement all = { 0 };
    for (int i = 0; i < count; i++) {
        const struct vg_agreement *surface = &runs[i].surface;
        if (runs[i].parent != i) {
            runs[i].chosen = runs[runs[i].parent].chosen;
            continue;
        }
        runs[i].chosen = surface->pixels >= fewest_pixels &&
                         vg_agreement_correlation(surface) > correlation + chances / sqrt(surface->pixels);
        if (runs[i].chosen)
            vg_agreement_add(&all, surface);
    }
    return all;
}

void vg_specks_drop(struct vg_speck_run *runs, const struct vg_matcher *matcher, const struct vg_matches *matches,
                    struct vg_speck_rule rule, struct vg_survivors *survivors)
{
    struct vg_clear_slopes clear = vg_clear_slopes(matcher, matches);
    *survivors = (struct vg_survivors){ .clear_slopes = vg_drop_blanks(matcher, matches, clear.left) };
    int count = find_surfaces(runs, matcher, matches, clear);

    struct vg_agreement all = choose_surfaces(runs, count, rule.fewest_pixels, 0, 0), by_label[VG_MAX_LABELS] = { 0 };
    choose_surfaces(runs, count, rule.fewest_pixels, strong_share * vg_agreement_correlation(&all), 1);
    for (const struct vg_speck_run *run = runs; run < runs + count; run++)
        if (run->chosen)
            vg_agreement_add(&by_label[run->label], &run->own);
    struct vg_span span = survivors->span =
        vg_span_find(by_label, &matches->labels, rule.span, survivors->strong_pixels);

    choose_surfaces(runs, count, rule.fewest_pixels, 0, 0);
    for (const struct vg_speck_run *run = runs; run < runs + count; run++) {
        if (run->chosen && run->label >= span.first && run->label <= span.last)
            vg_agreement_add(&survivors->agreement, &run->own);
        else
            memset(vg_row(&matches->support, run->y) + run->start, VG_SUPPORT_FILLED, run->end - run->start);
    }
}
