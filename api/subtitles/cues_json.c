#include "api/subtitles/cues_json.h"

#include "api/json/json.h"
#include "api/json/region.h"
#include "api/json/shapes.h"
#include "api/subtitles/warnings.h"

static json_t *flags_json(const struct vg_cue *cue)
{
    json_t *codes = json_array();
    for (int flag = 0; flag < VG_CUE_FLAGS; flag++)
        if (cue->flags & 1U << flag)
            codes = vg_json_push(codes, json_string(vg_cue_flag_code(flag)));
    return codes;
}

static json_t *cue_json(const struct vg_placed_subtitles *placed, const struct vg_cue *cue)
{
    const struct vg_assessment *assessment = &placed->assessment;
    const struct vg_viewing *viewing = &assessment->review.viewing;
    double disparity_deg = vg_disparity_deg(viewing, cue->disparity_percent);

    /* clang-format off */
    return json_pack("{sf sf so so so so so so so so* so so*}",
        "start_s", vg_subtitle_time_s(placed, cue->start_ms),
        "end_s", vg_subtitle_time_s(placed, cue->end_ms),
        "first_frame", vg_assessment_index(assessment, cue->first_frame),
        "last_frame", vg_assessment_index(assessment, cue->last_frame),
        "timecode", vg_assessment_timecode(assessment, cue->first_frame),
        "text", vg_json_text(cue->text),
        "nearest_percent", vg_json_number(cue->nearest_percent, 3),
        "nearest_frame", vg_assessment_index(assessment, cue->nearest_frame),
        "disparity_percent", vg_json_number(cue->disparity_percent, 3),
        "disparity_deg", vg_is_headset(viewing) ? vg_json_number(disparity_deg, 3) : NULL,
        "flags", flags_json(cue),
        "region", cue->own_region.width > 0 ? vg_json_region(cue->own_region) : NULL);
    /* clang-format on */
}

static json_t *heading_json(const struct vg_placed_subtitles *placed)
{
    /* clang-format off */
    return json_pack("{s{ss? ss?} so so sf so}",
        "file",
            "format", vg_json_get_text(placed->parsed, "format"),
            "encoding", vg_json_get_text(placed->parsed, "encoding"),
        "viewing", vg_json_viewing(&placed->assessment.review.viewing),
        "region", vg_json_region(placed->params.region),
        "margin_percent", placed->params.margin_percent,
        "warnings", vg_subtitles_warnings(placed));
    /* clang-format on */
}

/* The cues are written one at a time, since as values they take many times the memory. */
enum vg_status vg_cues_json_write(const struct vg_placed_subtitles *placed, FILE *out, struct vg_error *error)
{
    json_t *heading = heading_json(placed);
    if (!heading)
        return vg_fail_memory(error);

    fputc('{', out);
    int failed = json_dumpf(heading, out, VG_JSON_FLAGS | JSON_EMBED);
    json_decref(heading);
    if (failed)
        return vg_fail_errno(error, "cannot write the subtitles");

    fputs(",\"cues\":[\n", out);
    for (int i = 0; i < placed->count; i++) {
        fputs(i ? "," : "", out);
        if (vg_json_write_new(cue_json(placed, &placed->cues[i]), out, error))
            return error->status;
    }
    fputs("]}\n", out);
    return VG_OK;
}
