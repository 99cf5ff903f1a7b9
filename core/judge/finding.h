/* Findings: runs of frames in which something is over a profile's limit. */
#pragma once

#include "core/record/evidence.h"

#include <math.h>
#include <stdbool.h>

/* Both a finding's severity and a verdict, from best to worst. */
enum vg_grade { VG_PASS, VG_WARN, VG_FAIL };

/* Whether the other eye's edges are found at the disparity that a finding rests on. */
enum vg_confirmation { VG_UNTESTED, VG_CONFIRMED, VG_CONTRADICTED };

/* A rectangle of the left eye, in shares of its width and height. A width of 0 means no particular place. */
struct vg_place {
    float x, y, width, height;
};

/* What one frame shows of one type of finding. */
struct vg_reading {
    float value; /* in the type's unit, with a sign if it has a direction; 0 if absent, and NAN if unknown */
    struct vg_place place;
    const char *part; /* static text such as a side, an eye or a colour channel; or NULL */
};

#define VG_UNKNOWN_READING ((struct vg_reading){ .value = NAN })

/* What the plan of corrections (core/correct) does where a finding is. All zeros is nothing. */
struct vg_planned_fix {
    bool cures;
    int right_offset_frames;
    double rig;                    /* on the finding's own axis, if it has one */
    double gain[VG_CHANNELS];      /* all 0 if there are none */
    double shift_percent[2];       /* the lowest and the highest over its frames; at a cut, those before and after */
    double mask_percent[VG_SIDES]; /* the widest */
};

/* Frames, takes and shots are indexes into the review. */
struct vg_finding {
    const struct vg_review *review;
    int type;    /* an index into vg_finding_types */
    int variant; /* from 0 to one less than the type's `variants` */
    enum vg_grade severity;
    bool sustained;                        /* it fails for its duration, not for its value */
    bool doubtful;                         /* it may rest on false matches, so its value cannot fail it */
    const struct vg_placed_waiver *waiver; /* if one covers it: it is then listed, and counts for nothing */

    int64_t first, last, worst;
    int64_t first_take, last_take;
    int64_t first_shot, last_shot; /* those that hold its takes */
    int64_t frames_over;           /* fewer than it spans, if it dips under the limit */
    double seconds_over, sum_over; /* the duration of those frames, and the sum of their values */
    double chain_s;                /* `seconds_over`, with that of the findings that continue it across cuts */

    struct vg_reading reading;         /* of the worst frame */
    enum vg_confirmation confirmation; /* of the worst frame */
    double limit;                      /* the one that the value passed, with the value's sign */
    double excess;                     /* the value in multiples of the warning limit, by which findings are ranked */

    struct vg_planned_fix planned;
};

/* "pass", "warn" or "fail". */
const char *vg_grade_name(enum vg_grade grade);

struct vg_place vg_place_of(struct vg_box box);

/* The absolute value of the worst reading. */
static inline double vg_finding_size(const struct vg_finding *finding)
{
    return fabsf(finding->reading.value);
}

static inline bool vg_finding_is_shifted(const struct vg_finding *finding)
{
    return finding->planned.shift_percent[0] != 0 || finding->planned.shift_percent[1] != 0;
}

static inline bool vg_finding_is_masked(const struct vg_finding *finding)
{
    return finding->planned.mask_percent[VG_SIDE_LEFT] > 0 || finding->planned.mask_percent[VG_SIDE_RIGHT] > 0;
}

/* Chooses a word by the sign of the worst reading. */
static inline const char *vg_by_sign(const struct vg_finding *finding, const char *positive, const char *negative)
{
    return finding->reading.value > 0 ? positive : negative;
}

double vg_finding_mean(const struct vg_finding *finding);

/* Whether the worst value is noticeably larger than the mean. */
bool vg_finding_varies(const struct vg_finding *finding);

/* For qsort: failures first and waived findings last, then by excess, by length and by time. */
int vg_finding_compare_worst_first(const void *left, const void *right);
