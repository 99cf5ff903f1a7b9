/* An assessment: a job's stored frames, reviewed for the display and profile in its options. Every section of the
 * report and every export reads one. */
#pragma once

#include "api/report/result.h"
#include "core/judge/verdict.h"
#include "core/record/reader.h"

/* It points into itself, so it cannot be copied. */
struct vg_assessment {
    const struct vg_result *result;
    struct vg_records records;
    struct vg_profile profile;
    struct vg_review review;
    struct vg_verdict verdict;
    int64_t first; /* the archive's index of the review's first frame */
    bool partial;  /* only a recent window is reviewed, so there is no verdict, and shots have no numbers */
};

/* Close the assessment whether or not these succeed. The second makes a partial one, of `records` without their first
 * `skip`; the caller keeps them open. */
enum vg_status vg_assessment_open(struct vg_assessment *assessment, const struct vg_result *result,
                                  struct vg_error *error);
enum vg_status vg_assessment_open_part(struct vg_assessment *assessment, const struct vg_result *result,
                                       const struct vg_records *records, int64_t skip, struct vg_error *error);
void vg_assessment_close(struct vg_assessment *assessment);

/* Assesses the result, has `write` make a document of it, and checks the stream. `what` names it in a message. */
enum vg_status vg_assessment_write(const struct vg_result *result,
                                   enum vg_status (*write)(const struct vg_assessment *, FILE *, struct vg_error *),
                                   const char *what, FILE *out, struct vg_error *error);

/* A frame or a shot of the review as the API gives it, or null if it has no such frame or the shot has no number. */
json_t *vg_assessment_index(const struct vg_assessment *assessment, int64_t frame);
json_t *vg_assessment_timecode(const struct vg_assessment *assessment, int64_t frame);
json_t *vg_assessment_shot_number(const struct vg_assessment *assessment, int64_t shot);

/* Whether a text member of the result's job has this value. */
bool vg_result_job_is(const struct vg_result *result, const char *member, const char *value);
