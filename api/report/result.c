#include "api/report/result.h"

#include "api/json/json.h"
#include "api/options/viewing.h"
#include "api/report/profiles.h"
#include "core/judge/engine/detect.h"

const char *vg_result_picture_folder(const struct vg_result *result, int64_t *frame)
{
    int part = 0;
    for (; part + 1 < result->part_count && *frame >= result->parts[part].count; part++)
        *frame -= result->parts[part].count;
    return result->part_count ? result->parts[part].folder : result->folder;
}

bool vg_result_job_is(const struct vg_result *result, const char *member, const char *value)
{
    return vg_json_has_text(result->job, member, value);
}

bool vg_result_is_active(const struct vg_result *result)
{
    return vg_result_job_is(result, "state", "queued") || vg_result_job_is(result, "state", "running");
}

struct vg_result vg_result_with_options(const struct vg_result *result, const json_t *options)
{
    struct vg_result other = *result;
    other.options = options;
    other.assessment = other.second_assessment = NULL;
    return other;
}

const json_t *vg_result_input(const struct vg_result *result)
{
    return json_object_get(result->job, "input");
}

const char *vg_result_profile_name(const struct vg_result *result)
{
    const char *name = vg_json_get_text(result->options, "profile");
    return name ? name : "default";
}

struct vg_viewing vg_result_viewing(const struct vg_result *result)
{
    struct vg_viewing viewing = vg_viewing_from_options(result->options, vg_result_input(result));
    viewing.corrected = json_is_true(json_object_get(result->options, "corrected"));
    if (viewing.corrected)
        viewing.shift_percent = 0;
    return viewing;
}

struct vg_footage vg_result_footage(const struct vg_result *result, const struct vg_records *records, int64_t skip)
{
    const json_t *input = vg_result_input(result);

    return (struct vg_footage){
        .records = skip < records->count ? records->items + skip : NULL,
        .first = records->first + skip,
        .count = records->count - skip,
        .aspect = vg_input_aspect(input),
        .vr180_height_deg = vg_input_vr180_height_deg(input),
    };
}

struct vg_review vg_result_review_inputs(const struct vg_result *result, const struct vg_footage *footage,
                                         struct vg_viewing viewing, const struct vg_profile *profile)
{
    const json_t *input = vg_result_input(result);

    return (struct vg_review){
        .records = footage->records,
        .first = footage->first,
        .count = footage->count,
        .profile = profile,
        .viewing = viewing,
        .rig_setup = vg_rig_setup_from_options(result->options, input),
        /* The pixels of a VR180 eye as it is remapped are not those of the file. */
        .eye_width_px = vg_input_is_vr180(input) ? NAN : vg_json_get_number(input, "eye_width", NAN),
    };
}

enum vg_status vg_result_find_shots(const struct vg_result *result, struct vg_review *review,
                                    struct vg_placement *placement, struct vg_error *error)
{
    if (vg_placement_open(placement, review, result->edit, result->waivers, vg_result_input(result), error))
        return error->status;
    return vg_review_open(review, error);
}

enum vg_status vg_result_review(const struct vg_result *result, const struct vg_footage *footage,
                                struct vg_viewing viewing, struct vg_profile *profile, struct vg_placement *placement,
                                struct vg_review *review, struct vg_error *error)
{
    *review = vg_result_review_inputs(result, footage, viewing, profile);

    if (vg_viewing_check(result->options, vg_result_input(result), error) ||
        vg_profile_load(profile, vg_json_get_text(result->options, "profile"), result->profile_dir, error) ||
        vg_result_find_shots(result, review, placement, error))
        return error->status;
    return vg_detect_findings(review, NULL, error);
}
