#include "core/judge/findings/checks.h"

#include "core/judge/events.h"

static const enum vg_finding_type fault_types[VG_FAULTS] = {
    [VG_FAULT_WINDOW_LEFT] = VG_FINDING_WINDOW,
    [VG_FAULT_WINDOW_RIGHT] = VG_FINDING_WINDOW,
    [VG_FAULT_DEPTH_MOTION] = VG_FINDING_DEPTH_MOTION,
    [VG_FAULT_COLOUR] = VG_FINDING_COLOUR,
    [VG_FAULT_FOCUS] = VG_FINDING_FOCUS,
    [VG_FAULT_SWAPPED] = VG_FINDING_SWAPPED,
    [VG_FAULT_SYNC] = VG_FINDING_SYNC,
    [VG_FAULT_FLAT] = VG_FINDING_FLAT,
    [VG_FAULT_ONE_EYE] = VG_FINDING_ONE_EYE,
};

enum vg_status vg_check_pictures(struct vg_review *review, int64_t shot, struct vg_reading *const scratch[VG_FAULTS],
                                 struct vg_error *error)
{
    const struct vg_shot *span = &review->shots[shot];
    enum vg_status status =
        vg_faults_read(review->records + span->first, span->count, &review->viewing, scratch, error);
    for (int fault = 0; fault < VG_FAULTS && !status; fault++)
        vg_events_find(review, shot, fault_types[fault], fault, scratch[fault]);
    return status;
}

void vg_silence_out_of_sync(const struct vg_review *review, int64_t shot, int64_t pictures, double size,
                            struct vg_reading *readings)
{
    int64_t start = review->shots[shot].first;
    for (int64_t i = pictures; i < review->findings.count; i++) {
        const struct vg_finding *sync = &review->findings.items[i];
        if (sync->type != VG_FINDING_SYNC || sync->severity != VG_FAIL)
            continue;
        for (int64_t at = sync->first - start; at <= sync->last - start; at++)
            if (fabsf(readings[at].value) < size)
                readings[at].value = NAN;
    }
}

void vg_check_measured(struct vg_review *review, int64_t shot, int64_t pictures, struct vg_reading *scratch)
{
    const struct vg_shot *span = &review->shots[shot];
    for (int reason = VG_MEASURED + 1; reason < VG_REASON_COUNT && span->scored < span->count; reason++) {
        /* Black cannot hurt. It is listed only to explain a clip that has little else. */
        if (reason == VG_REASON_BLACK && vg_review_coverage(review) == VG_PASS)
            continue;
        for (int64_t i = 0; i < span->count; i++)
            scratch[i] = (struct vg_reading){ .value = review->records[span->first + i].reason == reason };
        if (reason == VG_REASON_NO_MATCH)
            vg_silence_out_of_sync(review, shot, pictures, INFINITY, scratch);
        vg_events_find(review, shot, VG_FINDING_UNMEASURABLE, reason, scratch);
    }
}
