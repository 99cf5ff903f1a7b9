#include "core/judge/findings/checks.h"

#include "core/judge/events.h"

static const double FOREGROUND_SHARE = 0.1;
static const double BLINK_S = 0.2; /* a longer spell of black between shots lets the eyes rest */

/* Looks at the frames that give the event its severity. If all are doubtful it is still reported, but only warns. */
static void confirm(const struct vg_review *review, struct vg_finding *event, enum vg_extreme extreme,
                    const struct vg_reading *readings)
{
    const struct vg_shot *shot = &review->shots[event->first_shot];
    const struct vg_record *records = review->records + shot->first;
    event->doubtful = true;
    for (int64_t i = event->first - shot->first; i <= event->last - shot->first && event->doubtful; i++)
        if (vg_is_over(readings[i].value, fabs(event->limit)))
            event->doubtful = vg_extreme_is_doubtful(records, shot->count, i, extreme);
    event->confirmation = vg_extreme_confirmation(&review->records[event->worst], extreme);
    event->reading.place = vg_extreme_place(&review->records[event->worst], extreme);
    if (event->doubtful) {
        event->severity = VG_WARN;
        event->limit = copysign(vg_bounds_for(review->profile, event->type, &review->viewing).warn, event->limit);
        event->excess = 1;
    }
}

static void read_extremes(const struct vg_review *review, const struct vg_shot *shot, enum vg_extreme extreme,
                          struct vg_reading *readings)
{
    const struct vg_record *records = review->records + shot->first;
    for (int64_t i = 0; i < shot->count; i++) {
        readings[i] = (struct vg_reading){ .value = NAN };
        if (!vg_record_is_measured(&records[i]))
            continue;
        double percent = vg_extreme_of(&records[i], extreme) + review->viewing.shift_percent;
        readings[i].value = extreme == VG_NEAREST ? fmin(percent, 0) : fmax(percent, 0);
    }
}

/* Clears the readings under what it finds, so that a diverging stretch is not also too far. */
static void find_extremes(struct vg_review *review, int64_t shot, enum vg_finding_type type, enum vg_extreme extreme,
                          struct vg_reading *readings)
{
    int64_t earlier = review->findings.count, start = review->shots[shot].first;
    vg_events_find(review, shot, type, 0, readings);
    for (int64_t i = earlier; i < review->findings.count; i++) {
        struct vg_finding *event = &review->findings.items[i];
        bool fails = event->severity == VG_FAIL;
        confirm(review, event, extreme, readings);
        for (int64_t at = event->first - start; at <= event->last - start && fails; at++)
            if (!event->doubtful || vg_is_over(readings[at].value, fabs(event->limit)))
                readings[at].value = 0;
    }
}

void vg_check_depth(struct vg_review *review, int64_t shot, struct vg_reading *scratch)
{
    read_extremes(review, &review->shots[shot], VG_NEAREST, scratch);
    find_extremes(review, shot, VG_FINDING_TOO_NEAR, VG_NEAREST, scratch);
    read_extremes(review, &review->shots[shot], VG_FARTHEST, scratch);
    find_extremes(review, shot, VG_FINDING_DIVERGENCE, VG_FARTHEST, scratch);
    find_extremes(review, shot, VG_FINDING_TOO_FAR, VG_FARTHEST, scratch);
}

/* The mean disparity of the nearest `share` of the picture, with its specks cut back to the near percentile. */
static double mean_of_nearest(const struct vg_distribution *distribution, double share)
{
    double sum = 0;
    for (int cell = 0; cell < VG_CELLS && vg_cell_edge(cell) < share; cell++)
        sum += fmax(distribution->cells[cell], distribution->near) *
               (fmin(vg_cell_edge(cell + 1), share) - vg_cell_edge(cell));
    return vg_percent_of(sum / share);
}

/* We do not know where the viewer looks, so the jump is the larger of the foreground's and the whole picture's. */
void vg_check_cut(struct vg_review *review, int64_t shot)
{
    if (shot == 0 || !review->shots[shot].scored || !review->shots[shot - 1].scored)
        return;
    const struct vg_record *records = review->records;
    int64_t after = review->shots[shot].first, before = after - 1;
    while (!vg_record_is_measured(&records[after]))
        after++;
    while (!vg_record_is_measured(&records[before]))
        before--;
    if (records[after].moment.time_s - records[before].moment.time_s > vg_frame_seconds(review, before) + BLINK_S)
        return;

    const struct vg_distribution *from = &records[before].distribution, *to = &records[after].distribution;
    double foreground = mean_of_nearest(to, FOREGROUND_SHARE) - mean_of_nearest(from, FOREGROUND_SHARE);
    double whole = mean_of_nearest(to, 1) - mean_of_nearest(from, 1);
    struct vg_finding jump = {
        .type = VG_FINDING_DEPTH_JUMP,
        .first = before,
        .last = after,
        .worst = after,
        .first_shot = shot,
        .last_shot = shot,
        .frames_over = 1,
        .seconds_over = vg_frame_seconds(review, after),
        .reading = { .value = whole, .part = "picture" },
    };
    if (fabs(foreground) > fabs(whole))
        jump.reading = (struct vg_reading){ foreground, vg_extreme_place(&records[after], VG_NEAREST), "foreground" };
    jump.sum_over = jump.reading.value;
    if (!vg_is_over(jump.reading.value, vg_bounds_for(review->profile, jump.type, &review->viewing).warn))
        return;
    vg_event_grade(review, &jump);
    vg_findings_add(&review->findings, &jump);
}
