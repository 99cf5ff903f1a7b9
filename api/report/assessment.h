/* An assessment: a job's stored frames, reviewed for the display and profile in its options. Every section of the
 * report and every export reads one. */
#pragma once

#include "api/report/result.h"
#include "core/correct/solve/solve.h"
#include "core/judge/verdict/verdict.h"

/* It points into itself, so it cannot be copied. */
struct vg_assessment {
    const struct vg_result *result;
    struct vg_records records;
    struct vg_footage footage; /* what is reviewed */
    struct vg_profile profile;
    struct vg_placement placement; /* of the edit and the waivers */
    struct vg_review review;
    struct vg_verdict verdict;

    /* Once it is planned. A corrected one has the plan that was applied, and no outcomes. */
    struct vg_solution solution;

    int64_t first; /* the archive's index of the review's first frame */
    bool partial;  /* only a recent window is reviewed, so there is no verdict, and shots have no numbers */
};

/* Close the assessment whether or not these succeed. The first follows the option `corrected`. */
enum vg_status vg_assessment_open(struct vg_assessment *assessment, const struct vg_result *result,
                                  struct vg_error *error);
/* Likewise, and then vg_assessment_plan. */
enum vg_status vg_assessment_open_planned(struct vg_assessment *assessment, const struct vg_result *result,
                                          struct vg_error *error);
/* As corrected by a plan: the one that is solved, if `edited` is NULL. */
enum vg_status vg_assessment_open_corrected(struct vg_assessment *assessment, const struct vg_result *result,
                                            const struct vg_corrections *edited, struct vg_error *error);
/* A partial one, of `records` without their first `skip`. The caller keeps them open. */
enum vg_status vg_assessment_open_part(struct vg_assessment *assessment, const struct vg_result *result,
                                       const struct vg_records *records, int64_t skip, struct vg_error *error);
void vg_assessment_close(struct vg_assessment *assessment);

/* Solves the plan of corrections, from which the findings' fixes and the advice's sentences come. */
enum vg_status vg_assessment_plan(struct vg_assessment *assessment, struct vg_error *error);

/* Assesses and plans the result, unless it comes with that done, has `write` make a document of it, and checks the
 * stream. `what` names it in a message. */
enum vg_status vg_assessment_write(const struct vg_result *result,
                                   enum vg_status (*write)(const struct vg_assessment *, FILE *, struct vg_error *),
                                   const char *what, FILE *out, struct vg_error *error);

/* A frame or a shot of the review as the API gives it, or null if it has no such frame or the shot has no number or
 * name. */
json_t *vg_assessment_index(const struct vg_assessment *assessment, int64_t frame);
json_t *vg_assessment_timecode(const struct vg_assessment *assessment, int64_t frame);
json_t *vg_assessment_shot_number(const struct vg_assessment *assessment, int64_t shot);
json_t *vg_assessment_shot_name(const struct vg_assessment *assessment, int64_t shot);

/* Which shot it is and where: its number and name, and its first and last frame and timecode. */
json_t *vg_assessment_shot(const struct vg_assessment *assessment, int index);
