#include "core/judge/review.h"

#include "core/judge/events.h"
#include "core/judge/findings/checks.h"
#include "core/judge/shots.h"

#include <stdlib.h>

static const double LONGEST_FRAME_S = 1; /* a longer wait is a lost signal */

double vg_frame_seconds(const struct vg_review *review, int64_t frame)
{
    const struct vg_moment *moment = &review->records[frame].moment;
    double until_next = frame + 1 < review->count ? review->records[frame + 1].moment.time_s - moment->time_s : 0;
    if (until_next > 0 && until_next <= LONGEST_FRAME_S)
        return until_next;
    return (double)moment->timecode.rate_den / moment->timecode.rate_num;
}

enum vg_grade vg_review_coverage(const struct vg_review *review)
{
    if (!review->scored || 2 * review->scored < review->count - review->black)
        return VG_FAIL;
    return 2 * review->scored < review->count ? VG_WARN : VG_PASS;
}

static enum vg_status find_shots(struct vg_review *review, struct vg_error *error)
{
    for (int64_t first = 0, room = 0; first < review->count;) {
        if (review->shot_count == room) {
            room = 2 * room + 16;
            struct vg_shot *shots = realloc(review->shots, room * sizeof *shots);
            if (!shots)
                return vg_fail_memory(error);
            review->shots = shots;
        }
        int64_t end = vg_shot_end(review->records, review->count, first);
        struct vg_shot shot = { .first = first, .count = end - first };
        shot.depth = vg_span_of(review->records + first, shot.count);
        for (; first < end; first++) {
            shot.scored += vg_record_is_measured(&review->records[first]);
            review->black += review->records[first].reason == VG_REASON_BLACK;
        }
        review->scored += shot.scored;
        review->shots[review->shot_count++] = shot;
    }
    return VG_OK;
}

static enum vg_status check_shots(struct vg_review *review, struct vg_error *error)
{
    int64_t longest = 1;
    for (int64_t shot = 0; shot < review->shot_count; shot++)
        if (review->shots[shot].count > longest)
            longest = review->shots[shot].count;
    struct vg_reading *room = malloc(sizeof *room * longest * VG_FAULTS);
    if (!room)
        return vg_fail_memory(error);
    struct vg_reading *readings[VG_FAULTS];
    for (int fault = 0; fault < VG_FAULTS; fault++)
        readings[fault] = room + fault * longest;

    enum vg_status status = VG_OK;
    for (int64_t shot = 0; shot < review->shot_count && !status; shot++) {
        int64_t earlier = review->findings.count;
        status = vg_check_pictures(review, shot, readings, error);
        if (status)
            break;
        vg_check_rig(review, shot, earlier, room);
        vg_check_depth(review, shot, room);
        vg_check_cut(review, shot);
        vg_check_measured(review, shot, earlier, room);
    }
    free(room);
    return !status && review->findings.out_of_memory ? vg_fail_memory(error) : status;
}

enum vg_status vg_review_run(struct vg_review *review, struct vg_error *error)
{
    enum vg_status status = find_shots(review, error);
    if (status || (status = check_shots(review, error)))
        return status;
    vg_events_settle(review);
    vg_findings_sort_worst_first(&review->findings);
    for (int64_t i = 0; i < review->findings.count; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        for (int64_t shot = finding->first_shot; shot <= finding->last_shot; shot++) {
            review->shots[shot].warnings += finding->severity == VG_WARN;
            review->shots[shot].failures += finding->severity == VG_FAIL;
            review->shots[shot].types |= 1u << finding->type;
        }
    }
    return VG_OK;
}

void vg_review_close(struct vg_review *review)
{
    free(review->shots);
    free(review->findings.items);
}
