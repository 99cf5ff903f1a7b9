/* A job's stored frames, reviewed for the screen and profile in its options: what every part of the report reads. */
#pragma once

#include "api/report/view.h"
#include "core/judge/advice.h"
#include "core/record/archive.h"

/* It points into itself, so it cannot be copied. */
struct vg_assessment {
    const struct vg_result *result;
    struct vg_records records;
    struct vg_profile profile;
    struct vg_review review;
    int64_t first; /* the index of the review's first frame */
    bool partial;  /* only a recent window is reviewed, so its shots have no numbers */
    struct vg_span allowed;
    struct vg_camera camera;
};

/* Close it whether or not these succeed. The second reviews records that the caller keeps open. */
enum vg_status vg_assessment_open(struct vg_assessment *assessment, const struct vg_result *result,
                                  struct vg_error *error);
enum vg_status vg_assessment_open_part(struct vg_assessment *assessment, const struct vg_result *result,
                                       const struct vg_records *records, int64_t skip, struct vg_error *error);
void vg_assessment_close(struct vg_assessment *assessment);

/* A frame of the review, as the API gives it. */
json_t *vg_assessment_index(const struct vg_assessment *assessment, int64_t frame);
json_t *vg_assessment_timecode(const struct vg_assessment *assessment, int64_t frame);

/* A share of the eye's width in its pixels; NAN if the job does not give its size. */
double vg_assessment_pixels(const struct vg_assessment *assessment, double percent);

bool vg_job_has(const struct vg_result *result, const char *member, const char *value);
