/* Matched pixels join into surfaces where their labels differ by at most one. Smoothing makes surfaces out of noise
 * too, so each is judged by how well the two eyes' slopes correlate across it. Strong surfaces set the span of depth;
 * plausible ones may stay, but only within that span. */
#include "core/depth/dense_specks.h"

#include "core/base/util.h"

#include <stdlib.h>
#include <string.h>

/* Without a limit, one strong edge would vouch for all the blank around it. */
static const int slope_limit = 6;

/* Chance gives n pixels a correlation of about 1 / sqrt(n). A strong surface is that much above this share of the
 * whole frame's. */
static const double plausible_chances = 1.5;
static const double strong_share = 0.6;

/* The share of the picture that a surface needs if it stands apart in depth: a base, and more for each width of gap.
 * Behind the rest it needs far more, as both eyes see it only through an opening wider than the gap. */
static const double apart_share = 0.001;
static const double nearer_gap_share = 0.01;
static const double farther_gap_share = 0.1;

/* Neighbours in a row with one label. The first run of a surface stands for it, and holds its agreement. */
struct vg_speck_run {
    int parent;
    uint16_t start, end, y;
    uint8_t label;
    bool chosen;
    struct vg_agreement agreement;
};

struct vg_speck_run *vg_specks_take(struct vg_pool *pool, int width, int height)
{
    return vg_pool_take(pool, (size_t)width * height, sizeof(struct vg_speck_run));
}

static void add(struct vg_agreement *sum, const struct vg_agreement *more)
{
    sum->pixels += more->pixels;
    sum->left_squares += more->left_squares;
    sum->right_squares += more->right_squares;
    sum->products += more->products;
}

static inline struct vg_agreement agreement_of(int left_slope, int right_slope)
{
    int a = vg_clamp(left_slope - 128, -slope_limit, slope_limit);
    int b = vg_clamp(right_slope - 128, -slope_limit, slope_limit);
    return (struct vg_agreement){ 1, a * a, b * b, a * b };
}

void vg_agreement_add(struct vg_agreement *agreement, int left_slope, int right_slope)
{
    struct vg_agreement more = agreement_of(left_slope, right_slope);
    add(agreement, &more);
}

double vg_agreement_correlation(const struct vg_agreement *agreement)
{
    return agreement->products / sqrt((double)agreement->left_squares * agreement->right_squares + 1);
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
        add(&runs[first].agreement, &runs[second].agreement);
    }
}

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
            struct vg_agreement more = agreement_of(left[x], right[x + run.label]);
            add(&run.agreement, &more);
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

/* Chooses the runs of each surface that is large enough and correlates well enough, and returns their agreement. */
static struct vg_agreement choose_surfaces(struct vg_speck_run *runs, int count, int fewest_pixels, double correlation,
                                           double chances)
{
    struct vg_agreement all = { 0 };
    for (int i = 0; i < count; i++) {
        const struct vg_agreement *own = &runs[i].agreement;
        if (runs[i].parent != i) {
            runs[i].chosen = runs[runs[i].parent].chosen;
            continue;
        }
        runs[i].chosen =
            own->pixels >= fewest_pixels && vg_agreement_correlation(own) >= correlation + chances / sqrt(own->pixels);
        if (runs[i].chosen)
            add(&all, own);
    }
    return all;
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

void vg_specks_drop(struct vg_speck_run *runs, const struct vg_matcher *matcher, const struct vg_matches *matches,
                    int fewest_pixels, struct vg_survivors *survivors)
{
    int count = find_surfaces(runs, matcher, matches);
    *survivors =
        (struct vg_survivors){ .agreement = choose_surfaces(runs, count, fewest_pixels, 0, plausible_chances) };
    choose_surfaces(runs, count, fewest_pixels, strong_share * vg_agreement_correlation(&survivors->agreement), 1);
    for (const struct vg_speck_run *run = runs; run < runs + count; run++)
        survivors->strong_pixels[run->label] += run->chosen ? run->end - run->start : 0;
    survivors->first_label = span_end(survivors->strong_pixels, &matches->labels, -1, nearer_gap_share);
    survivors->last_label = span_end(survivors->strong_pixels, &matches->labels, 1, farther_gap_share);

    choose_surfaces(runs, count, fewest_pixels, 0, plausible_chances);
    survivors->agreement.pixels = 0;
    for (const struct vg_speck_run *run = runs; run < runs + count; run++) {
        if (run->chosen && run->label >= survivors->first_label && run->label <= survivors->last_label)
            survivors->agreement.pixels += run->end - run->start;
        else
            memset(vg_row(&matches->support, run->y) + run->start, VG_SUPPORT_FILLED, run->end - run->start);
    }
}
