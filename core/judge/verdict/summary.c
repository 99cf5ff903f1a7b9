#include "core/judge/verdict/summary.h"

#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>
#include <string.h>

struct vg_totals *vg_totals_new(const struct vg_viewing *viewing)
{
    struct vg_totals *totals = calloc(1, sizeof *totals);
    if (totals) {
        totals->viewing = *viewing;
        vg_totals_reset(totals);
    }
    return totals;
}

static int bins_in_use(const struct vg_totals *totals)
{
    return vg_max(totals->highest_median - totals->lowest_median + 1, 0);
}

void vg_totals_reset(struct vg_totals *totals)
{
    memset(totals->medians + totals->lowest_median, 0, bins_in_use(totals) * sizeof *totals->medians);
    totals->lowest_median = UINT16_MAX;
    totals->highest_median = 0;
    totals->sums = (struct vg_summary){ .near_percent = INFINITY, .far_percent = -INFINITY, .lowest_score = INFINITY };
}

double vg_totals_add(struct vg_totals *totals, const struct vg_record *record)
{
    struct vg_summary *sums = &totals->sums;
    sums->frames++;
    sums->damaged += record->reason == VG_REASON_DAMAGED;
    if (!vg_record_is_measured(record))
        return NAN;

    struct vg_judged_frame frame = vg_judge_frame(record, &totals->viewing);
    sums->scored++;
    sums->score += frame.score;
    sums->zones.cvr += frame.zones.cvr;
    sums->zones.ncvr += frame.zones.ncvr;
    sums->zones.div += frame.zones.div;
    sums->confidence += record->confidence;
    if (frame.score < sums->lowest_score) {
        sums->lowest_score = frame.score;
        sums->lowest_frame = sums->frames - 1;
    }

    sums->near_percent = fmin(sums->near_percent, vg_steps_to_percent(record->distribution.near));
    sums->far_percent = fmax(sums->far_percent, vg_steps_to_percent(record->distribution.far));

    int bin = record->distribution.median - INT16_MIN;
    totals->medians[bin]++;
    totals->lowest_median = vg_min(totals->lowest_median, bin);
    totals->highest_median = vg_max(totals->highest_median, bin);
    return frame.score;
}

/* The frames' median of this rank, counted from 1, in steps. */
static int median_of_rank(const struct vg_totals *totals, int64_t rank)
{
    const int *counts = (const int *)totals->medians + totals->lowest_median;
    return INT16_MIN + totals->lowest_median + vg_histogram_rank(counts, bins_in_use(totals), (double)rank);
}

struct vg_summary vg_totals_summary(const struct vg_totals *totals)
{
    const struct vg_summary *sums = &totals->sums;
    bool any = sums->scored > 0;
    double scored = any ? (double)sums->scored : NAN;
    double median_steps =
        any ? (median_of_rank(totals, (sums->scored + 1) / 2) + median_of_rank(totals, sums->scored / 2 + 1)) / 2.0
            : NAN;

    return (struct vg_summary){
        .frames = sums->frames,
        .scored = sums->scored,
        .damaged = sums->damaged,
        .score = sums->score / scored,
        .zones = { sums->zones.cvr / scored, sums->zones.ncvr / scored, sums->zones.div / scored },
        .confidence = sums->confidence / scored,
        .near_percent = any ? vg_shifted(&totals->viewing, sums->near_percent) : NAN,
        .far_percent = any ? vg_shifted(&totals->viewing, sums->far_percent) : NAN,
        .median_percent = vg_shifted(&totals->viewing, vg_steps_to_percent(median_steps)),
        .lowest_score = any ? sums->lowest_score : NAN,
        .lowest_frame = sums->lowest_frame,
    };
}

enum vg_status vg_summarise(const struct vg_record *records, int64_t count, const struct vg_viewing *viewing,
                            struct vg_summary *summary, struct vg_error *error)
{
    struct vg_totals *totals = vg_totals_new(viewing);
    if (!totals)
        return vg_fail_memory(error);

    for (int64_t i = 0; i < count; i++)
        vg_totals_add(totals, &records[i]);
    *summary = vg_totals_summary(totals);

    free(totals);
    return VG_OK;
}

void vg_summary_omit_mixed_frames(struct vg_summary *summary, const struct vg_review *review, int first_shot, int count)
{
    if (count <= 0)
        return;

    const struct vg_shot *last = &review->shots.items[first_shot + count - 1];
    double near = NAN, far = NAN;
    for (int index = vg_review_take_at(review, review->shots.items[first_shot].first); index < review->takes.count;
         index++) {
        const struct vg_shot *take = &review->takes.items[index];
        if (take->first >= last->first + last->count)
            break;

        for (int64_t i = take->first + take->mixed_before; i < take->first + take->count - take->mixed_after; i++)
            if (vg_record_is_measured(&review->records[i])) {
                near = fmin(near, vg_extreme_of(&review->records[i], VG_NEAREST));
                far = fmax(far, vg_extreme_of(&review->records[i], VG_FARTHEST));
            }
    }

    if (!isnan(near)) {
        summary->near_percent = vg_shifted(&review->viewing, near);
        summary->far_percent = vg_shifted(&review->viewing, far);
    }
}
