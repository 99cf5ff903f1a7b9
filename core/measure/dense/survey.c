#include "core/measure/dense/survey.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"

enum { WIDEST = 250, MOST_ROUNDS = 3 };

/* In widths: 35 % either way and what roll and zoom add, and then further if the scene comes close to that. */
static const double reach = 0.40, near_the_limit = 0.28, longer_reach = 0.60;

static const struct vg_speck_rule rough_specks = { .fewest_pixels = 20 };
static const int range_margin_px = 3;

/* Depths further than this from the rest, in widths, may be a repeat in the picture. */
static const double suspect_gap = 0.02;

/* How well the rest must explain such a group's pixels, as a share of how well it does itself. Something striped in
 * front is nearly explained one stripe further back, and to drop it would hide the worst of the scene. */
static const double nearer_explained_share = 0.9;
static const double farther_explained_share = 0.7;

static const double clean_correlation = 0.9;
static const double most_noise = 0.5, most_gain = 4;

void vg_survey_take(struct vg_survey *survey, struct vg_arena *pool, int width, int height)
{
    for (int i = 0; i < 2; i++) {
        survey->labels[i] = vg_arena_plane(pool, width / 2, height / 2);
        survey->support[i] = vg_arena_plane(pool, width / 2, height / 2);
    }
}

/* Half, or a little less where that saves a barely used block of lanes. */
static int rough_side(int side)
{
    int half = side / 2, over = half % VG_LANES;
    return half > VG_LANES && over <= half / 6 ? half - over : half;
}

/* An odd count keeps the volume's rows from crowding into a few cache sets. Too wide a range loses its far end. */
static struct vg_range range_between(double nearest_px, double farthest_px, int width)
{
    int nearest = vg_max((int)floor(nearest_px), -width), farthest = vg_min((int)ceil(farthest_px), width);
    return (struct vg_range){ nearest, vg_min((farthest - nearest + 1) | 1, VG_MAX_LABELS) };
}

static struct vg_matches matches_in(const struct vg_survey *survey, int slot, const struct vg_views *views,
                                    struct vg_range range)
{
    return (struct vg_matches){ range, vg_plane_part(&survey->labels[slot], views->luma->width, views->luma->height),
                                vg_plane_part(&survey->support[slot], views->luma->width, views->luma->height) };
}

/* Numbers the groups of labels that gaps set apart, and returns the one with the most pixels. */
static int group_labels(const struct vg_survivors *survivors, int gap, int *groups, struct vg_span *spans)
{
    int pixels[VG_MAX_LABELS] = { 0 }, group = 0, largest = 0, empty = 0;
    for (int label = survivors->span.first; label <= survivors->span.last; label++) {
        int here = survivors->strong_pixels[label];
        group += here > 0 && empty > gap;
        empty = here > 0 ? 0 : empty + 1;
        groups[label] = group;
        if (pixels[group] == 0)
            spans[group] = (struct vg_span){ label, label };
        else if (here > 0)
            spans[group].last = label;
        pixels[group] += here;
        largest = pixels[group] > pixels[largest] ? group : largest;
    }
    return largest;
}

/* Which groups outside the believed labels hold pixels that a match within those labels explains far worse. */
static void find_unexplained(struct vg_survey *survey, struct vg_matcher *matcher, const struct vg_views *views,
                             struct vg_span believed, const int *groups, bool *unexplained)
{
    const struct vg_matches *wide = &survey->matches;
    int nearest = wide->range.nearest, width = views->luma->width;
    struct vg_matches narrow =
        matches_in(survey, 1, views, range_between(nearest + believed.first - 1, nearest + believed.last + 1, width));
    vg_match_one_way(matcher, views, &narrow);
    struct vg_agreement own[VG_MAX_LABELS] = { 0 }, rival[VG_MAX_LABELS] = { 0 };
    for (int y = 0; y < wide->labels.height; y++) {
        const uint8_t *left = vg_traits_row(matcher, VG_LEFT, y, VG_TRAIT_SLOPE);
        const uint8_t *right = vg_traits_row(matcher, VG_RIGHT, y, VG_TRAIT_SLOPE);
        for (int x = 0; x < width; x++) {
            int label = vg_row(&wide->labels, y)[x], other = x + narrow.range.nearest + vg_row(&narrow.labels, y)[x];
            if (!vg_row(&wide->support, y)[x] || (label >= believed.first && label <= believed.last))
                continue;
            vg_agreement_add_slopes(&own[groups[label]], left[x], right[x + nearest + label]);
            vg_agreement_add_slopes(&rival[groups[label]], left[x],
                                    vg_row(&narrow.support, y)[x] ? right[other] : VG_NO_SLOPE);
        }
    }
    for (int group = 0; group < VG_MAX_LABELS; group++) {
        double share = group < groups[believed.first] ? nearer_explained_share : farther_explained_share;
        unexplained[group] = vg_agreement_correlation(&rival[group]) < share * vg_agreement_correlation(&own[group]);
    }
}

/* Widens the span to the closest chosen group on each side, or to all of them. Returns whether there was one. */
static bool widen(struct vg_span *span, const struct vg_span *spans, const bool *chosen, int count, bool to_all)
{
    struct vg_span before = *span;
    for (int group = 0; group < count; group++) {
        if (chosen[group] && spans[group].last < before.first && (!to_all || span->first == before.first))
            span->first = spans[group].first;
        if (chosen[group] && spans[group].first > before.last && (to_all || span->last == before.last))
            span->last = spans[group].last;
    }
    return span->first != before.first || span->last != before.last;
}

/* A fence, or a row of like windows, matches as well one post along. So depths apart from the main group are believed
 * only if those believed so far cannot explain their pixels. */
static void drop_repeats(struct vg_survey *survey, struct vg_matcher *matcher, const struct vg_views *views,
                         double eye_width)
{
    struct vg_survivors *survivors = &survey->survivors;
    int groups[VG_MAX_LABELS] = { 0 };
    struct vg_span spans[VG_MAX_LABELS] = { 0 };
    struct vg_span believed = spans[group_labels(survivors, (int)(suspect_gap * eye_width), groups, spans)];
    for (int round = 1; round <= MOST_ROUNDS; round++) {
        if (believed.first == survivors->span.first && believed.last == survivors->span.last)
            return;
        bool unexplained[VG_MAX_LABELS];
        find_unexplained(survey, matcher, views, believed, groups, unexplained);
        if (!widen(&believed, spans, unexplained, groups[survivors->span.last] + 1, round == MOST_ROUNDS))
            break;
    }
    survivors->span = believed;
}

static struct vg_likeness find_likeness(const struct vg_survey *survey, const struct vg_views *views)
{
    const struct vg_matches *matches = &survey->matches;
    int64_t count = 0, sums[VG_EYES] = { 0 }, squares[VG_EYES] = { 0 };
    for (int y = 0; y < matches->labels.height; y += 2)
        for (int x = 0; x < matches->labels.width; x += 2) {
            if (!vg_row(&matches->support, y)[x])
                continue;
            int places[VG_EYES] = { x, x + matches->range.nearest + vg_row(&matches->labels, y)[x] };
            for (int eye = 0; eye < VG_EYES; eye++) {
                int level = vg_row(&views->luma[eye], y)[places[eye]];
                sums[eye] += level;
                squares[eye] += level * level;
            }
            count++;
        }
    double gain = sqrt((double)(count * squares[VG_LEFT] - sums[VG_LEFT] * sums[VG_LEFT] + 1) /
                       (double)(count * squares[VG_RIGHT] - sums[VG_RIGHT] * sums[VG_RIGHT] + 1));
    gain = fmin(fmax(gain, 1 / most_gain), most_gain);
    double noise = clean_correlation - vg_agreement_correlation(&survey->survivors.agreement);
    return (struct vg_likeness){ gain, ((double)sums[VG_LEFT] - gain * (double)sums[VG_RIGHT]) / fmax((double)count, 1),
                                 fmin(fmax(noise, 0), most_noise) };
}

static void search(struct vg_survey *survey, struct vg_matcher *matcher, struct vg_speck_run *runs,
                   const struct vg_views *views, double nearest_px, double farthest_px)
{
    survey->matches = matches_in(survey, 0, views, range_between(nearest_px, farthest_px, views->luma->width));
    vg_match_one_way(matcher, views, &survey->matches);
    vg_specks_drop(runs, matcher, &survey->matches, rough_specks, &survey->survivors);
}

enum vg_status vg_survey_run(struct vg_survey *survey, struct vg_stage *stage, struct vg_matcher *matcher,
                             struct vg_speck_run *runs, struct vg_error *error)
{
    struct vg_rect window = survey->window = stage->window;
    struct vg_views views;
    if (vg_stage_views(stage, vg_min(rough_side(window.width), WIDEST), rough_side(window.height), &views, error))
        return error->status;
    double scale = (double)window.width / views.luma->width, eye_width = stage->right.width / scale;
    vg_matcher_load(matcher, &views, NULL);
    search(survey, matcher, runs, &views, -reach * eye_width, reach * eye_width);

    const struct vg_survivors *survivors = &survey->survivors;
    const struct vg_range *searched = &survey->matches.range;
    if (searched->nearest + survivors->span.first < -near_the_limit * eye_width)
        search(survey, matcher, runs, &views, -longer_reach * eye_width, reach * eye_width);
    else if (searched->nearest + survivors->span.last > near_the_limit * eye_width)
        search(survey, matcher, runs, &views, -reach * eye_width, longer_reach * eye_width);

    drop_repeats(survey, matcher, &views, eye_width);
    survey->range = range_between((searched->nearest + survivors->span.first) * scale - range_margin_px,
                                  (searched->nearest + survivors->span.last) * scale + range_margin_px, window.width);
    survey->likeness = find_likeness(survey, &views);
    return VG_OK;
}

float vg_survey_guess(const void *context, int x, int y)
{
    const struct vg_survey *survey = context;
    const struct vg_matches *matches = &survey->matches;
    int column = (x - survey->window.x) * matches->labels.width / survey->window.width;
    int row = (y - survey->window.y) * matches->labels.height / survey->window.height;
    if (!vg_row(&matches->support, row)[column])
        return NAN;
    int disparity = matches->range.nearest + vg_row(&matches->labels, row)[column];
    return (float)(disparity * survey->window.width) / (float)matches->labels.width;
}
