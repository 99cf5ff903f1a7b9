#include "api/report/assessment.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/options/options.h"
#include "api/report/profiles.h"

#include <string.h>

static enum vg_status assess(struct vg_assessment *assessment, const struct vg_records *records, int64_t skip,
                             struct vg_error *error)
{
    const json_t *options = assessment->result->options;
    enum vg_status status = vg_profile_load(&assessment->profile, vg_json_get_text(options, "profile"),
                                            assessment->result->profile_dir, error);
    if (status)
        return status;
    assessment->first = records->first + skip;
    assessment->review = (struct vg_review){
        .records = skip < records->count ? records->items + skip : NULL,
        .count = records->count - skip,
        .profile = &assessment->profile,
        .viewing = vg_options_viewing(options),
    };
    assessment->allowed = vg_allowed_span(&assessment->profile, &assessment->review.viewing);
    assessment->camera = (struct vg_camera){
        .baseline_mm = vg_json_get_number(options, "baseline_mm", NAN),
        .focal_length_mm = vg_json_get_number(options, "focal_length_mm", NAN),
        .sensor_width_mm = vg_json_get_number(options, "sensor_width_mm", NAN),
        .convergence_m = vg_json_get_number(options, "convergence_distance_m", NAN),
    };
    return vg_review_run(&assessment->review, error);
}

enum vg_status vg_assessment_open(struct vg_assessment *assessment, const struct vg_result *result,
                                  struct vg_error *error)
{
    *assessment = (struct vg_assessment){ .result = result };
    enum vg_status status = vg_records_open_all(&assessment->records, result->folder, error);
    return status ? status : assess(assessment, &assessment->records, 0, error);
}

enum vg_status vg_assessment_open_part(struct vg_assessment *assessment, const struct vg_result *result,
                                       const struct vg_records *records, int64_t skip, struct vg_error *error)
{
    *assessment = (struct vg_assessment){ .result = result, .partial = true };
    return assess(assessment, records, skip, error);
}

void vg_assessment_close(struct vg_assessment *assessment)
{
    vg_review_close(&assessment->review);
    vg_records_close(&assessment->records);
}

json_t *vg_assessment_index(const struct vg_assessment *assessment, int64_t frame)
{
    return frame >= 0 && frame < assessment->review.count ? json_integer(assessment->first + frame) : json_null();
}

json_t *vg_assessment_timecode(const struct vg_assessment *assessment, int64_t frame)
{
    const struct vg_review *review = &assessment->review;
    return frame >= 0 && frame < review->count ? vg_json_timecode(review->records[frame].moment.timecode) : json_null();
}

double vg_assessment_pixels(const struct vg_assessment *assessment, double percent)
{
    return percent / 100 * vg_json_get_number(json_object_get(assessment->result->job, "input"), "eye_width", NAN);
}

bool vg_job_has(const struct vg_result *result, const char *member, const char *value)
{
    const char *text = vg_json_get_text(result->job, member);
    return text && strcmp(text, value) == 0;
}
