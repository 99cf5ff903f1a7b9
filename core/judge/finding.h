/* Findings: runs of frames in which something is over a profile's limit. */
#pragma once

#include "core/judge/findings/faults.h"

enum vg_finding_type {
    VG_FINDING_DIVERGENCE,
    VG_FINDING_TOO_NEAR,
    VG_FINDING_TOO_FAR,
    VG_FINDING_DEPTH_JUMP,
    VG_FINDING_DEPTH_MOTION,
    VG_FINDING_WINDOW,
    VG_FINDING_VERTICAL,
    VG_FINDING_ROTATION,
    VG_FINDING_ZOOM,
    VG_FINDING_COLOUR,
    VG_FINDING_FOCUS,
    VG_FINDING_SWAPPED,
    VG_FINDING_SYNC,
    VG_FINDING_FLAT,
    VG_FINDING_ONE_EYE,
    VG_FINDING_UNMEASURABLE,
    VG_FINDING_TYPES
};

/* Both a finding's severity and a verdict, from best to worst. */
enum vg_grade { VG_PASS, VG_WARN, VG_FAIL };

struct vg_finding_kind {
    const char *name, *title, *group;
    const char *unit, *symbol; /* of its value, for programs and for people; NULL if it is simply there or not */
    bool spans_cuts;           /* one finding covers any number of shots */
    bool noisy;                /* a frame or two just over the limit may be error in the measurement */
};

extern const struct vg_finding_kind vg_finding_kinds[VG_FINDING_TYPES];

/* Frames and shots are given by their places in the review. */
struct vg_finding {
    enum vg_finding_type type;
    int cause; /* tells apart findings of one type: a window's side as enum vg_fault, or an enum vg_reason */
    enum vg_grade severity;
    bool sustained; /* it fails for how long it lasts, not for its value */
    bool doubtful;  /* it may rest on false matches, so its value cannot fail it */
    int64_t first, last, worst;
    int64_t first_shot, last_shot;
    int64_t frames_over;               /* fewer than it spans, where it dips under the limit */
    double seconds_over, sum_over;     /* their time, and the sum of their values */
    struct vg_reading reading;         /* of the worst frame */
    double limit;                      /* the one that the value passed, with the value's sign */
    double excess;                     /* the value in multiples of the warning limit, by which findings are ranked */
    enum vg_confirmation confirmation; /* of the worst frame */
};

struct vg_findings {
    struct vg_finding *items;
    int64_t count, room;
    bool out_of_memory; /* something could not be added */
};

static inline double vg_finding_mean(const struct vg_finding *finding)
{
    return finding->sum_over / (double)finding->frames_over;
}

/* Whether its worst value is noticeably more than its usual one. */
static inline bool vg_finding_varies(const struct vg_finding *finding)
{
    return vg_finding_mean(finding) / finding->reading.value < 0.97;
}

void vg_findings_add(struct vg_findings *findings, const struct vg_finding *finding);
void vg_findings_sort_worst_first(struct vg_findings *findings);

/* "pass", "warn" or "fail". */
const char *vg_grade_name(enum vg_grade grade);
