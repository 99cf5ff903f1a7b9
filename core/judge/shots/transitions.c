#include "core/judge/shots/transitions.h"

#include "core/record/thumbnail.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    /* The search looks this many frames to either side, doubling from the first to the second. */
    MIN_RADIUS = 4,
    MAX_RADIUS = 64,
    MAX_RAMP_FITS = 6,
    WIPE_INTERVALS = 6,
};

static const struct {
    double max_correlation;         /* of the ends' levels; a quick test, which most frames of a film fail */
    double max_shifted_correlation; /* of the ends' gradients, which a short pan keeps */
    double ramp_end;                /* progress within this of 0 or 1 is lost in the scenes' own motion */
    double margin;                  /* how far outside the ramp the ends are read, as a share of its length */
    double min_detail_ratio;        /* between the ends; with less, it is a fade or something blank fills the view */
    double same_depth_percent;      /* disparities closer than this may be one surface */

    double max_blend_residual; /* see struct vg_mixture; an unrelated picture has 0.87 */
    double min_dip, max_dip;   /* in detail, as shares of what a dissolve predicts; more than that is blur */

    double max_wipe_residual;  /* likewise, from the nearer end in each cell; an unrelated picture has 0.57 */
    double min_concentration;  /* of each cell's change in two adjacent intervals; a pan has about 0.55 */
    double max_interval_share; /* of all the change, in one interval */

    /* The correlation in any one tile. A transition leaves nothing but a logo, unlike a train that fills most of the
     * view. A dissolve is surer by its dip. */
    double max_wipe_tile, max_dissolve_tile;
} tuning = {
    .max_correlation = 0.8,
    .max_shifted_correlation = 0.5,
    .ramp_end = 0.15,
    .margin = 0.1,
    .min_detail_ratio = 0.2,
    .same_depth_percent = 0.2,
    .max_blend_residual = 0.45,
    .min_dip = 0.65,
    .max_dip = 1.7,
    .max_wipe_residual = 0.35,
    .min_concentration = 0.88,
    .max_interval_share = 0.6,
    .max_wipe_tile = 0.65,
    .max_dissolve_tile = 0.85,
};

/* Two frames that are taken to show one scene each. */
struct ends {
    const struct vg_record *records;
    int64_t first, last;
};

struct kind {
    /* How far the transition has come at a frame, and how badly the frame fits it. */
    struct vg_mixture (*progress)(const uint8_t *first, const uint8_t *middle, const uint8_t *last);
    const double *max_residual;
    bool (*verify)(struct ends ends);
};

static const uint8_t *thumbnail_at(struct ends ends, int64_t frame)
{
    return vg_thumbnail_of(&ends.records[frame]);
}

static double detail_at(struct ends ends, int64_t frame)
{
    return ends.records[frame].evidence.signature.detail;
}

static struct vg_mixture progress_at(const struct kind *kind, struct ends ends, int64_t frame)
{
    return kind->progress(thumbnail_at(ends, ends.first), thumbnail_at(ends, frame), thumbnail_at(ends, ends.last));
}

static bool is_midway(double share)
{
    return share > tuning.ramp_end && share < 1 - tuning.ramp_end;
}

static bool verify_dissolve(struct ends ends)
{
    double from = detail_at(ends, ends.first), to = detail_at(ends, ends.last), dip = 0, predicted_dip = 0;

    for (int64_t frame = ends.first + 1; frame < ends.last; frame++) {
        struct vg_mixture blend = vg_thumbnail_blend(thumbnail_at(ends, ends.first), thumbnail_at(ends, frame),
                                                     thumbnail_at(ends, ends.last));
        if (blend.residual > tuning.max_blend_residual)
            return false;
        if (!is_midway(blend.share))
            continue;

        double outgoing = (1 - blend.share) * from, incoming = blend.share * to;
        dip += outgoing + incoming - detail_at(ends, frame);
        predicted_dip += outgoing + incoming - sqrt(outgoing * outgoing + incoming * incoming);
    }
    return dip > tuning.min_dip * predicted_dip && dip < tuning.max_dip * predicted_dip &&
           vg_thumbnail_tile_correlation(thumbnail_at(ends, ends.first), thumbnail_at(ends, ends.last)) <
               tuning.max_dissolve_tile;
}

/* The progress of a wipe is the share of cells that are nearer the last picture than the first. A cell in which the
 * two are alike cannot tell, so the weights rise with the difference, up to its mean. */
static struct vg_mixture wipe_progress(const uint8_t *first, const uint8_t *middle, const uint8_t *last)
{
    int distance = 0, length_squared = 1, residual_squared = 0;
    for (int i = 0; i < VG_THUMBNAIL_CELLS; i++) {
        int nearer = vg_min(abs(middle[i] - first[i]), abs(middle[i] - last[i]));
        distance += abs(last[i] - first[i]);
        length_squared += (last[i] - first[i]) * (last[i] - first[i]);
        residual_squared += nearer * nearer;
    }

    int changed = 0, total = 1;
    for (int i = 0; i < VG_THUMBNAIL_CELLS; i++) {
        int weight = vg_min(abs(last[i] - first[i]), distance / VG_THUMBNAIL_CELLS);
        changed += abs(middle[i] - last[i]) < abs(middle[i] - first[i]) ? weight : 0;
        total += weight;
    }
    return (struct vg_mixture){ (double)changed / total, sqrt((double)residual_squared / length_squared) };
}

static bool verify_wipe(struct ends ends)
{
    const uint8_t *samples[WIPE_INTERVALS + 1];
    for (int k = 0; k <= WIPE_INTERVALS; k++)
        samples[k] = thumbnail_at(ends, ends.first + k * (ends.last - ends.first) / WIPE_INTERVALS);

    /* Squared changes. The wipe's edge may be inside a cell at a sample, so a cell is allowed two intervals. */
    int in_interval[WIPE_INTERVALS] = { 0 }, in_peaks = 0, total = 0, largest = 0;
    for (int i = 0; i < VG_THUMBNAIL_CELLS; i++) {
        int peak = 0;
        for (int k = 0, previous = 0; k < WIPE_INTERVALS; k++) {
            int change = (samples[k + 1][i] - samples[k][i]) * (samples[k + 1][i] - samples[k][i]);
            peak = vg_max(peak, previous + change);
            previous = change;
            in_interval[k] += change;
            largest = vg_max(largest, in_interval[k]);
            total += change;
        }
        in_peaks += peak;
    }

    return in_peaks > tuning.min_concentration * total && largest < tuning.max_interval_share * total &&
           vg_thumbnail_tile_correlation(samples[0], samples[WIPE_INTERVALS]) < tuning.max_wipe_tile;
}

static const struct kind kinds[] = {
    { vg_thumbnail_blend, &tuning.max_blend_residual, verify_dissolve },
    { wipe_progress, &tuning.max_wipe_residual, verify_wipe },
};

/* The time, in frames, at which the progress stops being midway. The search goes from a frame that is, by `step`. */
static double find_crossing(const struct kind *kind, struct ends ends, int64_t frame, int step)
{
    double level = step > 0 ? 1 - tuning.ramp_end : tuning.ramp_end, inner = progress_at(kind, ends, frame).share;

    for (; frame > ends.first && frame < ends.last; frame += step) {
        double outer = progress_at(kind, ends, frame + step).share;
        if (step * (outer - level) >= 0)
            return (double)frame + step * (level - inner) / (outer - inner);
        inner = outer;
    }
    return (double)frame;
}

/* Moves the ends to just outside the ramp around `middle`, but not past `limits`. Progress is measured between the
 * ends, so this is repeated until they stop spreading. False if they never do, as in a pan. */
static bool fit_ramp(const struct kind *kind, struct ends limits, int64_t middle, struct ends *ends)
{
    for (int fit = 0; fit < MAX_RAMP_FITS; fit++) {
        struct vg_mixture progress = progress_at(kind, *ends, middle);
        if (!is_midway(progress.share) || progress.residual > *kind->max_residual)
            return false;

        double low = find_crossing(kind, *ends, middle, -1), high = find_crossing(kind, *ends, middle, 1);
        double beyond = (tuning.ramp_end + tuning.margin) * (high - low) / (1 - 2 * tuning.ramp_end);
        struct ends before = *ends;
        ends->first = (int64_t)fmax(floor(low - beyond), (double)limits.first);
        ends->last = (int64_t)fmin(ceil(high + beyond), (double)limits.last);

        if (fit > 0 && ends->first >= before.first && ends->last <= before.last)
            return true;
        middle = llround((low + high) / 2);
    }
    return false;
}

/* Records of format 1 have no detail. */
static bool may_be_two_scenes(struct ends ends)
{
    double from = detail_at(ends, ends.first), to = detail_at(ends, ends.last);

    return fmin(from, to) > tuning.min_detail_ratio * fmax(from, to) &&
           vg_thumbnail_correlation(thumbnail_at(ends, ends.first), thumbnail_at(ends, ends.last)) <
               tuning.max_correlation;
}

/* Whether a frame's depth reaches beyond that of its own shot, but only as far as the other shot's does. */
static bool has_other_depth(const struct vg_record *frame, const struct vg_record *own, const struct vg_record *other)
{
    if (!vg_record_is_measured(frame) || !vg_record_is_measured(own) || !vg_record_is_measured(other))
        return false;

    int tolerance = vg_percent_to_steps(tuning.same_depth_percent);
    int near = frame->distribution.near + tolerance, far = frame->distribution.far - tolerance;
    return (near < own->distribution.near || far > own->distribution.far) &&
           near >= vg_min(own->distribution.near, other->distribution.near) &&
           far <= vg_max(own->distribution.far, other->distribution.far);
}

/* An iris opens from a spot that is too small for the thumbnails, but that has its depth. This hides no hazard, since
 * the other shot has it too. */
static struct vg_transition widen_by_depth(struct ends limits, struct ends ends)
{
    const struct vg_record *records = ends.records;
    int64_t reach = (ends.last - ends.first + 1) / 2;
    int64_t before = ends.first - reach > limits.first ? ends.first - reach : limits.first;
    int64_t after = ends.last + reach < limits.last ? ends.last + reach : limits.last;

    while (ends.first > before && has_other_depth(&records[ends.first], &records[before], &records[after]))
        ends.first--;
    while (ends.last < after && has_other_depth(&records[ends.last], &records[after], &records[before]))
        ends.last++;
    return (struct vg_transition){ ends.first + 1, ends.last };
}

static bool find_around(struct ends limits, int64_t middle, int radius, struct vg_transition *transition)
{
    struct ends window = limits;
    if (middle - radius > limits.first)
        window.first = middle - radius;
    if (middle + radius < limits.last)
        window.last = middle + radius;
    if (!may_be_two_scenes(window))
        return false;

    for (size_t i = 0; i < VG_COUNT(kinds); i++) {
        struct ends ends = window;
        if (fit_ramp(&kinds[i], limits, middle, &ends) && may_be_two_scenes(ends) && kinds[i].verify(ends) &&
            vg_thumbnail_shifted_correlation(thumbnail_at(ends, ends.first), thumbnail_at(ends, ends.last)) <
                tuning.max_shifted_correlation) {
            *transition = widen_by_depth(limits, ends);
            return true;
        }
    }
    return false;
}

bool vg_transition_find(const struct vg_record *records, int64_t start, int64_t end, struct vg_transition *transition)
{
    const struct ends limits = { records, start, end - 1 };

    /* Each radius is tried at steps of half itself. */
    for (int64_t middle = start + 1; middle < limits.last; middle++)
        for (int radius = MIN_RADIUS; radius <= MAX_RADIUS && middle % (radius / 2) == 0; radius *= 2)
            if (find_around(limits, middle, radius, transition))
                return true;
    return false;
}
