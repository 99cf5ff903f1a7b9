/* The descriptor of a type of finding, and the table of all of them.
 *
 * To add a type, write core/judge/findings/NAME.c, end it with
 *
 *     const struct vg_finding_type vg_finding_NAME = { ... };
 *
 * and add its line to core/judge/findings/module.am, from which the table is generated. Profiles, the report, its page
 * and the exports then include it. focus_mismatch.c is a short example.
 *
 * A type gives a reading for each frame. The event engine (engine/events.h) compares the readings with the profile's
 * limits, joins them into findings and grades those. Every callback is pure, and may run on any thread. */
#pragma once

#include "core/image/image_kind.h"
#include "core/judge/display/display.h"
#include "core/judge/finding.h"
#include "core/judge/phrase.h"
#include "core/record/record.h"

/* Limits that any nonzero value passes, and that none does. */
#define VG_ALWAYS 0
#define VG_NEVER INFINITY

/* A limit of the display (struct vg_limits) that a type's own limits can be multiples of. */
enum vg_display_limit { VG_NO_DISPLAY_LIMIT, VG_NEAR_LIMIT, VG_FAR_LIMIT, VG_DIVERGENCE_LIMIT };

/* The part of the plan of corrections that acts on a type. */
enum vg_remedy { VG_NO_REMEDY, VG_BY_SWAP, VG_BY_SYNC, VG_BY_RIG, VG_BY_GAIN, VG_BY_CONVERGENCE };

/* One type being checked in one take (takes.h), without the frames that a dissolve or a wipe mixes with another. */
struct vg_check {
    const struct vg_review *review;
    int type, variant;
    int64_t take;
    const struct vg_record *records; /* the take's; readings are indexed like them */
    int64_t first, count;            /* records[0] is frame `first` of the review */
    uint16_t *scratch;               /* one element for each frame, for `read_shot` to use as it likes */
};

/* What the profile's rules on duration make of a warning. */
struct vg_duration_grade {
    bool allowed;  /* so brief that it is dropped */
    bool too_long; /* so long that it fails, which overrides `allowed` */
};

/* One of the two pictures that the report's page shows of a finding. */
struct vg_illustration {
    enum vg_image_kind image;
    const char *caption; /* NULL for the usual one */
    bool of_first_frame; /* rather than of the worst */
};

/* Only the names, the limits, one way to read and the two texts are required. */
struct vg_finding_type {
    const char *name, *title; /* as in "focus-mismatch" and "Focus mismatch" */
    const char *group;        /* "depth", "rig" or "delivery" */

    /* The value is a `quantity` in the display's unit, to which the engine converts what is read from the records; or
     * it has `unit`; or, with neither, it is just 1 or 0. */
    enum vg_quantity quantity;
    struct vg_unit unit;

    /* The default profile. `warn` and `fail` apply to the absolute value, and are multiples of `display_limit` if there
     * is one. A warning is dropped if it lasts up to `allow_s`, and fails past `fail_after_s` unless that is 0. */
    double warn, fail, allow_s, fail_after_s;
    enum vg_display_limit display_limit;
    double fail_outward_deg; /* for divergence: it fails only once the eyes turn this far outward (display/display.h) */
    double headset_warn, headset_fail; /* in degrees, for a `quantity` with no display limit */
    bool needs_window;                 /* it is never found on a display that has none */

    /* Reading. Give one of the two functions; `read_shot` gets zeroed readings, and must take linear time. */
    struct vg_reading (*read_frame)(const struct vg_check *check, int64_t frame);
    void (*read_shot)(const struct vg_check *check, struct vg_reading *readings);
    int variants;           /* if it is read several times over with separate findings, such as once for each side */
    bool reads_transitions; /* its check has the whole shot, with the mixed frames */

    /* One cause should give one type of finding, unless it is waived. On frames where this type reads nonzero, the
     * types named in `silences` (which ends in NULL) read as unknown. */
    const char *const *silences;
    /* Frames on which this type is over its limit have no valid depth (review.h), and every type of the group "depth"
     * reads as unknown on them. */
    bool invalidates_depth;
    /* The other way round: on frames within a finding of the type named here, this type's value is replaced by what
     * `discount` returns. Neither relation may form a circle. */
    const char *explained_by;
    float (*discount)(const struct vg_check *check, const struct vg_finding *cause, float value);

    /* Grading. */
    bool noisy;      /* a warning of a frame or two may be measurement error, and is dropped */
    bool spans_cuts; /* findings that continue across cuts are merged into one */
    /* Adjusts a finding once it has been graded by its worst value. */
    void (*refine)(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding);
    /* Whether a finding soon after a cut continues one before it. By default it does. */
    bool (*continues)(const struct vg_finding *earlier, const struct vg_finding *later);
    /* Adjusts what the profile's rules on duration make of a warning. */
    void (*grade_duration)(const struct vg_finding *finding, struct vg_duration_grade *grade);

    /* Wording, in ASCII with no quotation marks. Give each as constant text or as a function. The description is a
     * sentence without its full stop, since the limit is appended to it; the fix is whole sentences. */
    const char *description, *fix;
    struct vg_phrase (*describe)(const struct vg_finding *finding);
    struct vg_phrase (*suggest_fix)(const struct vg_finding *finding);
    struct vg_illustration illustrations[2];

    /* If the plan of corrections can act on it. `describe_correction` words the finding's `planned`, and is empty if
     * that does nothing. The fix above is then given only for what the plan leaves. */
    struct vg_phrase (*describe_correction)(const struct vg_finding *finding);
    enum vg_remedy remedy;

    /* If the fault distorts measured depth: what to do before following the advice on depth, as in "Align the eyes". Of
     * several, the advice gives the one of highest priority. */
    int prerequisite_priority;
    const char *prerequisite;
};

/* The size of arrays that are indexed by type. The table asserts that it fits. */
enum { VG_MAX_FINDING_TYPES = 128 };

/* In the order in which reports list them. */
extern const struct vg_finding_type *const vg_finding_types[];
extern const int vg_finding_type_count;

/* The index of the type with this name, which must exist. */
int vg_finding_type_index(const char *name);

/* Its members are NULL for a type without a unit. */
static inline struct vg_unit vg_finding_unit(const struct vg_finding_type *type, const struct vg_display_model *display)
{
    return type->quantity == VG_FIXED_UNIT ? type->unit : display->units[type->quantity];
}
