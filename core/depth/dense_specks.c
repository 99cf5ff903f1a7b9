/* Matched pixels join into surfaces where their labels differ by at most one. Smoothing makes such surfaces out of
 * noise too, so a surface stays only if it is large enough, and the two eyes' slopes really correlate across it. */
#include "core/depth/dense_specks.h"

#include "core/base/util.h"

#include <stdlib.h>

static const float least_correlation = 0.3F;
static const float chance_correlation = 3.0F;
static const int slope_limit = 12;

struct evidence {
    int pixels;
    int left_squares, right_squares, products;
};

/* Neighbours in a row with one label. The first run of a surface stands for it, and holds its evidence. */
struct vg_speck_run {
    int parent;
    uint16_t start, end, y;
    uint8_t label;
    bool kept;
    struct evidence evidence;
};

struct vg_speck_run *vg_specks_take(struct vg_pool *pool, int width, int height)
{
    return vg_pool_take(pool, (size_t)width * height, sizeof(struct vg_speck_run));
}

static void add(struct evidence *sum, const struct evidence *more)
{
    sum->pixels += more->pixels;
    sum->left_squares += more->left_squares;
    sum->right_squares += more->right_squares;
    sum->products += more->products;
}

static double correlation(const struct evidence *evidence)
{
    return evidence->products / sqrt((double)evidence->left_squares * evidence->right_squares + 1);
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
        add(&runs[first].evidence, &runs[second].evidence);
    }
}

/* Slopes are limited, or one strong edge would vouch for all the blank around it. */
static int cut_row(struct vg_speck_run *runs, int count, const struct vg_matcher *matcher,
                   const struct vg_matches *matches, int y)
{
    const uint8_t *labels = vg_row(&matches->labels, y), *support = vg_row(&matches->support, y);
    const uint8_t *left = vg_traits_row(matcher, VG_LEFT, y, VG_TRAIT_SLOPE);
    const uint8_t *right = vg_traits_row(matcher, VG_RIGHT, y, VG_TRAIT_SLOPE) + matches->range.nearest;
    int width = matches->labels.width;
    for (int x = 0; x < width;) {
        if (support[x] != VG_SUPPORT_MATCHED) {
            x++;
            continue;
        }
        struct vg_speck_run run = { .parent = count, .start = x, .y = y, .label = labels[x] };
        for (; x < width && support[x] == VG_SUPPORT_MATCHED && labels[x] == run.label; x++) {
            int a = vg_clamp(left[x] - 128, -slope_limit, slope_limit);
            int b = vg_clamp(right[x + run.label] - 128, -slope_limit, slope_limit);
            add(&run.evidence, &(struct evidence){ 1, a * a, b * b, a * b });
        }
        run.end = x;
        runs[count++] = run;
    }
    return count;
}

static int find_surfaces(struct vg_speck_run *runs, const struct vg_matcher *matcher, const struct vg_matches *matches)
{
    int count = 0, above = 0;
    for (int y = 0; y < matches->labels.height; y++) {
        int first = count;
        count = cut_row(runs, count, matcher, matches, y);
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

static bool is_convincing(const struct evidence *evidence, int fewest_pixels)
{
    return evidence->pixels >= fewest_pixels &&
           correlation(evidence) >= least_correlation + chance_correlation / sqrt(evidence->pixels);
}

struct vg_survivors vg_specks_drop(struct vg_speck_run *runs, const struct vg_matcher *matcher,
                                   const struct vg_matches *matches, int fewest_pixels)
{
    int count = find_surfaces(runs, matcher, matches), nearest = VG_MAX_LABELS, farthest = 0;
    struct evidence kept = { 0 };
    for (int i = 0; i < count; i++) {
        struct vg_speck_run *run = &runs[i];
        run->kept = run->parent == i ? is_convincing(&run->evidence, fewest_pixels) : runs[run->parent].kept;
        if (!run->kept) {
            for (int x = run->start; x < run->end; x++)
                vg_row(&matches->support, run->y)[x] = VG_SUPPORT_FILLED;
            continue;
        }
        if (run->parent == i)
            add(&kept, &run->evidence);
        nearest = vg_min(nearest, run->label);
        farthest = vg_max(farthest, run->label);
    }
    return (struct vg_survivors){ kept.pixels, matches->range.nearest + nearest, matches->range.nearest + farthest,
                                  correlation(&kept) };
}
