#include "core/depth/dense_survey.h"

#include "core/base/util.h"
#include "core/dsp/planes.h"

enum { WIDEST = 250 };

/* In widths: 35 % either way and what roll and zoom add, and then further if the scene comes close to that. */
static const double reach = 0.40, near_the_limit = 0.28, longer_reach = 0.60;

static const int fewest_pixels = 20;
static const int range_margin_px = 3;
static const double rough_scale = 0.5;

/* Depths further than this from the rest, in widths, may be a repeat in the picture. */
static const double suspect_gap = 0.02;
static const double explained_share = 0.7;

static const double clean_correlation = 0.9;
static const double most_noise = 0.5, most_gain = 4;

void vg_survey_take(struct vg_survey *survey, struct vg_pool *pool, int width, int height)
{
    for (int i = 0; i < 2; i++) {
        survey->labels[i] = vg_pool_plane(pool, width / 2, height / 2);
        survey->support[i] = vg_pool_plane(pool, width / 2, height / 2);
    }
}

/* Half, or a little less where that saves a barely used block of lanes. */
static int rough_side(int side)
{
    int half = (int)(side * rough_scale), over = half % VG_LANES;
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
static int group_labels(const struct vg_survivors *survivors, int gap, int groups[VG_MAX_LABELS])
{
    int pixels[VG_MAX_LABELS] = { 0 }, group = 0, largest = 0, empty = 0;
    for (int label = survivors->first_label; label <= survivors->last_label; label++) {
        int here = survivors->strong_pixels[label];
        group += here > 0 && empty > gap;
        empty = here > 0 ? 0 : empty + 1;
        groups[label] = group;
        pixels[group] += here;
        largest = pixels[group] > pixels[largest] ? group : largest;
    }
    return largest;
}

/* The agreement of each group's pixels at their own labels, and at those of another match. */
static void compare_groups(const struct vg_matcher *matcher, const struct vg_matches *own,
                           const struct vg_matches *other, const int *groups, int main_group,
                           struct vg_agreement (*agreements)[2])
{
    for (int y = 0; y < own->labels.height; y++) {
        const uint8_t *left = vg_traits_row(matcher, VG_LEFT, y, VG_TRAIT_SLOPE);
        const uint8_t *right = vg_traits_row(matcher, VG_RIGHT, y, VG_TRAIT_SLOPE);
        const uint8_t *labels = vg_row(&own->labels, y), *other_labels = vg_row(&other->labels, y);
        for (int x = 0; x < own->labels.width; x++) {
            if (!vg_row(&own->support, y)[x] || groups[labels[x]] == main_group)
                continue;
            struct vg_agreement *pair = agreements[groups[labels[x]]];
            vg_agreement_add(&pair[0], left[x], right[x + own->range.nearest + labels[x]]);
            vg_agreement_add(&pair[1], left[x],
                             vg_row(&other->support, y)[x] ? right[x + other->range.nearest + other_labels[x]] : 128);
        }
    }
}

/* A row of like windows matches as well one window along. So a group of depths apart from the main one is believed only
 * if the main one's depths cannot explain its pixels. */
static void drop_repeats(struct vg_survey *survey, struct vg_matcher *matcher, const struct vg_views *views,
                         double eye_width)
{
    struct vg_survivors *survivors = &survey->survivors;
    int groups[VG_MAX_LABELS] = { 0 }, main_group = group_labels(survivors, (int)(suspect_gap * eye_width), groups);
    if (groups[survivors->last_label] == 0)
        return;
    int first = survivors->first_label, last = survivors->last_label, nearest = survey->matches.range.nearest;
    while (groups[first] != main_group)
        first++;
    while (last > first && (groups[last] != main_group || survivors->strong_pixels[last] == 0))
        last--;
    struct vg_matches main =
        matches_in(survey, 1, views, range_between(nearest + first - 1, nearest + last + 1, views->luma->width));
    vg_match_one_way(matcher, views, &main);
    struct vg_agreement agreements[VG_MAX_LABELS][2] = { 0 };
    compare_groups(matcher, &survey->matches, &main, groups, main_group, agreements);
    for (int label = survivors->first_label; label <= survivors->last_label; label++) {
        const struct vg_agreement *pair = agreements[groups[label]];
        if (survivors->strong_pixels[label] > 0 &&
            vg_agreement_correlation(&pair[1]) < explained_share * vg_agreement_correlation(&pair[0])) {
            first = vg_min(first, label);
            last = vg_max(last, label);
        }
    }
    survivors->first_label = first;
    survivors->last_label = last;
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
    vg_specks_drop(runs, matcher, &survey->matches, fewest_pixels, &survey->survivors);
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
    if (searched->nearest + survivors->first_label < -near_the_limit * eye_width)
        search(survey, matcher, runs, &views, -longer_reach * eye_width, reach * eye_width);
    else if (searched->nearest + survivors->last_label > near_the_limit * eye_width)
        search(survey, matcher, runs, &views, -reach * eye_width, longer_reach * eye_width);

    drop_repeats(survey, matcher, &views, eye_width);
    survey->range = range_between((searched->nearest + survivors->first_label) * scale - range_margin_px,
                                  (searched->nearest + survivors->last_label) * scale + range_margin_px, window.width);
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
