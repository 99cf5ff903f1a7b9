#include "core/judge/summary.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

struct vg_totals *vg_totals_new(const struct vg_viewing *viewing)
{
    struct vg_totals *tally = calloc(1, sizeof *tally);
    if (tally) {
        tally->viewing = *viewing;
        vg_totals_reset(tally);
    }
    return tally;
}

void vg_totals_reset(struct vg_totals *tally)
{
    if (tally->sums.scored)
        memset(tally->medians + tally->lowest_median, 0,
               sizeof *tally->medians * (tally->highest_median - tally->lowest_median + 1));
    tally->sums = (struct vg_summary){ .near_percent = INFINITY, .far_percent = -INFINITY, .lowest_score = INFINITY };
    tally->lowest_median = UINT16_MAX;
    tally->highest_median = 0;
}

double vg_totals_add(struct vg_totals *tally, const struct vg_record *record)
{
    struct vg_summary *sums = &tally->sums;
    sums->frames++;
    sums->damaged += record->reason == VG_REASON_DAMAGED;
    if (!vg_record_is_measured(record))
        return NAN;

    const struct vg_distribution *distribution = &record->distribution;
    struct vg_zones zones = vg_zones_of(distribution, &tally->viewing);
    double score = vg_score_of(zones, tally->viewing.k);
    sums->scored++;
    sums->score += score;
    sums->zones.cvr += zones.cvr;
    sums->zones.ncvr += zones.ncvr;
    sums->zones.div += zones.div;
    sums->confidence += record->confidence;
    sums->near_percent = fmin(sums->near_percent, vg_percent_of(distribution->near));
    sums->far_percent = fmax(sums->far_percent, vg_percent_of(distribution->far));
    if (score < sums->lowest_score) {
        sums->lowest_score = score;
        sums->lowest_frame = sums->frames - 1;
    }
    int bin = distribution->median - INT16_MIN;
    tally->medians[bin]++;
    tally->lowest_median = vg_min(tally->lowest_median, bin);
    tally->highest_median = vg_max(tally->highest_median, bin);
    return score;
}

/* The frames' median that has `rank` others before it, in steps. */
static int ranked_median(const struct vg_totals *tally, int64_t rank)
{
    int bin = tally->lowest_median;
    while (bin < tally->highest_median && (rank -= tally->medians[bin]) >= 0)
        bin++;
    return bin + INT16_MIN;
}

struct vg_summary vg_totals_summary(const struct vg_totals *tally)
{
    struct vg_summary summary = tally->sums;
    double scored = summary.scored ? (double)summary.scored : NAN;
    double shift = summary.scored ? tally->viewing.shift_percent : NAN;
    summary.score /= scored;
    summary.zones.cvr /= scored;
    summary.zones.ncvr /= scored;
    summary.zones.div /= scored;
    summary.confidence /= scored;
    summary.near_percent += shift;
    summary.far_percent += shift;
    int middles = ranked_median(tally, (summary.scored - 1) / 2) + ranked_median(tally, summary.scored / 2);
    summary.median_percent = vg_percent_of(middles / 2.0) + shift;
    if (!summary.scored)
        summary.lowest_score = NAN;
    return summary;
}

enum vg_status vg_summarise(const struct vg_record *records, int64_t count, const struct vg_viewing *viewing,
                            struct vg_summary *summary, struct vg_error *error)
{
    struct vg_totals *tally = vg_totals_new(viewing);
    if (!tally)
        return vg_fail_memory(error);
    for (int64_t i = 0; i < count; i++)
        vg_totals_add(tally, &records[i]);
    *summary = vg_totals_summary(tally);
    free(tally);
    return VG_OK;
}
