/* The verdict on a job: pass, warn or fail, with its reasons.
 *
 * It comes from the findings, never from the score. A job passes only if it is finished and complete, raised no
 * warning, and had most of its frames measured. */
#pragma once

#include "core/judge/review.h"

/* Something that the job noticed about its source. Either text may be NULL. */
struct vg_source_warning {
    const char *code, *detail;
};

/* What the verdict needs to know about the job, beyond its frames. Everything is borrowed. */
struct vg_job_facts {
    bool active, done, failed, cancelled; /* active is queued or running; at most one is set */
    const char *error_detail;             /* why it failed, or NULL */
    const struct vg_source_warning *warnings;
    size_t warning_count;
    /* If the eyes' packing, full or half, was a guess: the pixel aspect assumed, and the other. Otherwise that is 0. */
    double pixel_aspect, other_pixel_aspect;
    double rotation_deg; /* with such a guess: the size of the largest rotation among the shots' fitted rigs */

    int64_t frames_measured, frames_stored; /* both include the expired frames */
    int64_t frames_expired, frames_dropped; /* of a live job */
};

struct vg_verdict_reason {
    const char *code; /* static, or borrowed from the facts */
    enum vg_grade severity;
    struct vg_phrase detail;
};

struct vg_verdict {
    enum vg_grade grade;
    VG_LIST(struct vg_verdict_reason) reasons; /* failures first; empty for a pass */
    bool out_of_memory;                        /* a reason could not be added */
};

/* The caller frees `verdict->reasons.items`, whether or not this succeeds. */
enum vg_status vg_verdict_decide(const struct vg_review *review, const struct vg_job_facts *job,
                                 struct vg_verdict *verdict, struct vg_error *error);

/* The types of a shot's findings of this severity that are not waived, worst first, as in "too near, rotation". */
struct vg_phrase vg_shot_faults(const struct vg_review *review, int64_t shot, enum vg_grade severity);
