#include "core/measure/dense/coarse_match.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"

enum { MAX_WIDTH = 250, MAX_ROUNDS = 3 };

/* Search limits, in picture widths. The first allows 35 % either way plus what roll and zoom add. The search is
 * extended on one side if the scene passes the threshold there. */
static const double search_limit = 0.40, extension_threshold = 0.28, extended_limit = 0.60;

static const struct vg_speckle_params coarse_speckle = { .min_pixels = 20 };
static const int range_margin_px = 3;

/* A group of depths this far from the rest, in picture widths, may be a false match on a repeating pattern. */
static const double repeat_gap = 0.02;

/* Such a group is dropped if the other depths explain its pixels with this share of its own correlation. The nearer
 * share is strict: a striped foreground object is almost explained one period farther back, and dropping it would hide
 * the worst of the scene. */
static const double nearer_explained_share = 0.9;
static const double farther_explained_share = 0.7;

/* The photometric model: noise is how far the gradient correlation falls short of that of a clean pair. */
static const double clean_correlation = 0.9;
static const double max_noise = 0.5, max_gain = 4;

void vg_coarse_match_init(struct vg_coarse_match *coarse, struct vg_arena *arena, int width, int height)
{
    for (int i = 0; i < 2; i++) {
        coarse->labels[i] = vg_arena_plane(arena, width / 2, height / 2);
        coarse->support[i] = vg_arena_plane(arena, width / 2, height / 2);
    }
}

/* Half of a side, or a little less where that avoids a nearly empty block of lanes. */
static int coarse_side(int side)
{
    int half = side / 2, excess = half % VG_LANES;
    return half > VG_LANES && excess <= half / 6 ? half - excess : half;
}

/* An odd label count keeps the volume's rows from mapping to just a few cache sets. A range that is too wide loses its
 * far end. */
static struct vg_disparity_range range_between(double nearest_px, double farthest_px, int width)
{
    int nearest = vg_max((int)floor(nearest_px), -width), farthest = vg_min((int)ceil(farthest_px), width);
    return (struct vg_disparity_range){ nearest, vg_min((farthest - nearest + 1) | 1, VG_MAX_LABELS) };
}

static struct vg_label_map matches_in(const struct vg_coarse_match *coarse, int slot,
                                      const struct vg_rectified_pair *views, struct vg_disparity_range range)
{
    return (struct vg_label_map){ range, vg_plane_part(&coarse->labels[slot], views->luma->width, views->luma->height),
                                  vg_plane_part(&coarse->support[slot], views->luma->width, views->luma->height) };
}

/* Splits the labels into groups at gaps wider than `gap`, and returns the group with the most pixels. */
static int group_labels(const struct vg_speckle_result *filtered, int gap, int *groups, struct vg_label_span *spans)
{
    int pixels[VG_MAX_LABELS] = { 0 }, group = 0, largest = 0, empty = 0;
    for (int label = filtered->span.first; label <= filtered->span.last; label++) {
        int count = filtered->strong_pixels[label];
        group += count > 0 && empty > gap;
        empty = count > 0 ? 0 : empty + 1;
        groups[label] = group;
        if (pixels[group] == 0)
            spans[group] = (struct vg_label_span){ label, label };
        else if (count > 0)
            spans[group].last = label;
        pixels[group] += count;
        largest = pixels[group] > pixels[largest] ? group : largest;
    }
    return largest;
}

/* Matches again within the accepted labels only, and marks the groups outside them whose pixels then correlate much
 * worse. */
static void find_unexplained(struct vg_coarse_match *coarse, struct vg_matcher *matcher,
                             const struct vg_rectified_pair *views, struct vg_label_span accepted, const int *groups,
                             bool *unexplained)
{
    const struct vg_label_map *wide = &coarse->matches;
    int nearest = wide->range.nearest, width = views->luma->width;
    struct vg_label_map narrow =
        matches_in(coarse, 1, views, range_between(nearest + accepted.first - 1, nearest + accepted.last + 1, width));
    vg_match_one_way(matcher, views, &narrow);

    struct vg_match_quality own[VG_MAX_LABELS] = { 0 }, alternative[VG_MAX_LABELS] = { 0 };
    for (int y = 0; y < wide->labels.height; y++) {
        const uint8_t *left = vg_feature_row(matcher, VG_LEFT, y, VG_FEATURE_GRADIENT);
        const uint8_t *right = vg_feature_row(matcher, VG_RIGHT, y, VG_FEATURE_GRADIENT);
        for (int x = 0; x < width; x++) {
            int label = vg_row(&wide->labels, y)[x], other = x + narrow.range.nearest + vg_row(&narrow.labels, y)[x];
            if (!vg_row(&wide->support, y)[x] || (label >= accepted.first && label <= accepted.last))
                continue;
            vg_quality_add_gradients(&own[groups[label]], left[x], right[x + nearest + label]);
            vg_quality_add_gradients(&alternative[groups[label]], left[x],
                                     vg_row(&narrow.support, y)[x] ? right[other] : VG_ZERO_GRADIENT);
        }
    }

    for (int group = 0; group < VG_MAX_LABELS; group++) {
        double share = group < groups[accepted.first] ? nearer_explained_share : farther_explained_share;
        unexplained[group] = vg_quality_correlation(&alternative[group]) < share * vg_quality_correlation(&own[group]);
    }
}

/* Widens the span to the closest chosen group on each side, or to all of them. Returns whether it changed. */
static bool widen(struct vg_label_span *span, const struct vg_label_span *spans, const bool *chosen, int count,
                  bool to_all)
{
    struct vg_label_span before = *span;
    for (int group = 0; group < count; group++) {
        if (chosen[group] && spans[group].last < before.first && (!to_all || span->first == before.first))
            span->first = spans[group].first;
        if (chosen[group] && spans[group].first > before.last && (to_all || span->last == before.last))
            span->last = spans[group].last;
    }
    return span->first != before.first || span->last != before.last;
}

/* A fence, or a row of identical windows, matches equally well one period along. So depths apart from the main group
 * are accepted only if those accepted so far cannot explain their pixels. */
static void reject_repeats(struct vg_coarse_match *coarse, struct vg_matcher *matcher,
                           const struct vg_rectified_pair *views, double eye_width)
{
    struct vg_speckle_result *filtered = &coarse->filtered;
    int groups[VG_MAX_LABELS] = { 0 };
    struct vg_label_span spans[VG_MAX_LABELS] = { 0 };
    struct vg_label_span accepted = spans[group_labels(filtered, (int)(repeat_gap * eye_width), groups, spans)];
    for (int round = 1; round <= MAX_ROUNDS; round++) {
        if (accepted.first == filtered->span.first && accepted.last == filtered->span.last)
            return;

        bool unexplained[VG_MAX_LABELS];
        find_unexplained(coarse, matcher, views, accepted, groups, unexplained);
        if (!widen(&accepted, spans, unexplained, groups[filtered->span.last] + 1, round == MAX_ROUNDS))
            break;
    }
    filtered->span = accepted;
}

static struct vg_photometric_model fit_photometric_model(const struct vg_coarse_match *coarse,
                                                         const struct vg_rectified_pair *views)
{
    const struct vg_label_map *matches = &coarse->matches;
    int64_t count = 0, sums[VG_EYES] = { 0 }, squares[VG_EYES] = { 0 };
    for (int y = 0; y < matches->labels.height; y += 2)
        for (int x = 0; x < matches->labels.width; x += 2) {
            if (!vg_row(&matches->support, y)[x])
                continue;

            int columns[VG_EYES] = { x, x + matches->range.nearest + vg_row(&matches->labels, y)[x] };
            for (int eye = 0; eye < VG_EYES; eye++) {
                int level = vg_row(&views->luma[eye], y)[columns[eye]];
                sums[eye] += level;
                squares[eye] += level * level;
            }
            count++;
        }

    double gain = sqrt((double)(count * squares[VG_LEFT] - sums[VG_LEFT] * sums[VG_LEFT] + 1) /
                       (double)(count * squares[VG_RIGHT] - sums[VG_RIGHT] * sums[VG_RIGHT] + 1));
    gain = fmin(fmax(gain, 1 / max_gain), max_gain);
    double noise = clean_correlation - vg_quality_correlation(&coarse->filtered.quality);

    return (struct vg_photometric_model){
        .gain = gain,
        .offset = ((double)sums[VG_LEFT] - gain * (double)sums[VG_RIGHT]) / fmax((double)count, 1),
        .noise = fmin(fmax(noise, 0), max_noise),
    };
}

static void search(struct vg_coarse_match *coarse, struct vg_matcher *matcher, const struct vg_speckle_filter *filter,
                   const struct vg_rectified_pair *views, double nearest_px, double farthest_px)
{
    coarse->matches = matches_in(coarse, 0, views, range_between(nearest_px, farthest_px, views->luma->width));
    vg_match_one_way(matcher, views, &coarse->matches);
    vg_speckle_filter_run(filter, matcher, &coarse->matches, coarse_speckle, &coarse->filtered);
}

enum vg_status vg_coarse_match_run(struct vg_coarse_match *coarse, struct vg_preprocessor *preprocessor,
                                   struct vg_matcher *matcher, const struct vg_speckle_filter *filter,
                                   struct vg_error *error)
{
    struct vg_rect window = coarse->window = preprocessor->window;
    struct vg_rectified_pair views;
    if (vg_preprocessor_views(preprocessor, vg_min(coarse_side(window.width), MAX_WIDTH), coarse_side(window.height),
                              &views, error))
        return error->status;

    double scale = (double)window.width / views.luma->width, eye_width = preprocessor->right.width / scale;
    vg_matcher_load(matcher, &views, NULL);
    search(coarse, matcher, filter, &views, -search_limit * eye_width, search_limit * eye_width);

    const struct vg_speckle_result *filtered = &coarse->filtered;
    const struct vg_disparity_range *searched = &coarse->matches.range;
    if (searched->nearest + filtered->span.first < -extension_threshold * eye_width)
        search(coarse, matcher, filter, &views, -extended_limit * eye_width, search_limit * eye_width);
    else if (searched->nearest + filtered->span.last > extension_threshold * eye_width)
        search(coarse, matcher, filter, &views, -search_limit * eye_width, extended_limit * eye_width);

    reject_repeats(coarse, matcher, &views, eye_width);
    coarse->range = range_between((searched->nearest + filtered->span.first) * scale - range_margin_px,
                                  (searched->nearest + filtered->span.last) * scale + range_margin_px, window.width);
    coarse->photometric = fit_photometric_model(coarse, &views);
    return VG_OK;
}

float vg_coarse_match_disparity(const void *context, int x, int y)
{
    const struct vg_coarse_match *coarse = context;
    const struct vg_label_map *matches = &coarse->matches;
    int column = (x - coarse->window.x) * matches->labels.width / coarse->window.width;
    int row = (y - coarse->window.y) * matches->labels.height / coarse->window.height;
    if (!vg_row(&matches->support, row)[column])
        return NAN;
    int disparity = matches->range.nearest + vg_row(&matches->labels, row)[column];
    return (float)(disparity * coarse->window.width) / (float)matches->labels.width;
}
