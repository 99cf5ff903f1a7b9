#include "api/subtitles/placed.h"

#include "api/json/json.h"
#include "api/json/region.h"
#include "api/options/viewing.h"

#include <string.h>

/* Room for two lines, inside the title-safe area. */
static const struct vg_place DEFAULT_REGION = { 0.1F, 0.8F, 0.8F, 0.15F };
static const double DEFAULT_MARGIN_PERCENT = 0.3;

static enum vg_status check_job(const struct vg_result *result, struct vg_error *error)
{
    if (vg_result_job_is(result, "kind", "live"))
        return vg_fail(error, VG_CONFLICT, "a live feed has no timeline for subtitles; submit a recording of it");
    if (vg_result_is_active(result))
        return vg_fail(error, VG_CONFLICT, "the job is still being measured; wait until it ends");
    if (vg_input_is_vr180(vg_result_input(result)))
        return vg_fail(error, VG_UNSUPPORTED,
                       "subtitles cannot be placed in VR180, where they follow the viewer's head and cover no fixed "
                       "part of the picture");
    return VG_OK;
}

static enum vg_status read_options(struct vg_placed_subtitles *placed, const json_t *options, struct vg_error *error)
{
    if (vg_region_from_options(options, &placed->params.region, error))
        return error->status;
    if (placed->params.region.width == 0)
        placed->params.region = DEFAULT_REGION;

    placed->params.margin_percent = vg_json_get_number(options, "margin_percent", DEFAULT_MARGIN_PERCENT);
    placed->offset_ms = llround(1000 * vg_json_get_number(options, "start_s", 0));
    return VG_OK;
}

/* The usual region, moved up or down to where the file puts the cue. It is zeroed if the file does not. */
static struct vg_place own_region_of(const json_t *cue, struct vg_place region)
{
    double y = vg_json_get_number(cue, "y", NAN);
    if (isnan(y))
        return (struct vg_place){ 0 };

    double top = y - vg_json_get_number(cue, "anchor", 0) * region.height;
    region.y = (float)fmax(fmin(top, 1 - region.height), 0);
    return region;
}

/* The cues may come from a worker, so nothing that later code relies on is taken on trust. */
static bool read_cue(const struct vg_placed_subtitles *placed, const json_t *json, struct vg_cue *cue)
{
    int start_ms, end_ms;
    if (json_unpack((json_t *)json, "{si si ss ss}", "start_ms", &start_ms, "end_ms", &end_ms, "text", &cue->text,
                    "styles", &cue->styles))
        return false;

    cue->start_ms = start_ms - placed->offset_ms;
    cue->end_ms = end_ms - placed->offset_ms;
    cue->own_region = own_region_of(json, placed->params.region);
    cue->may_be_anywhere = json_is_true(json_object_get(json, "may_be_anywhere"));
    return start_ms <= end_ms && strlen(cue->text) == strlen(cue->styles);
}

static enum vg_status read_cues(struct vg_placed_subtitles *placed, struct vg_error *error)
{
    const json_t *cues = json_object_get(placed->parsed, "cues");
    placed->count = (int)json_array_size(cues);
    placed->cues = calloc(placed->count + 1, sizeof *placed->cues);
    if (!placed->cues)
        return vg_fail_memory(error);

    bool valid = placed->count > 0;
    for (int i = 0; valid && i < placed->count; i++)
        valid = read_cue(placed, json_array_get(cues, i), &placed->cues[i]) &&
                (i == 0 || placed->cues[i - 1].start_ms <= placed->cues[i].start_ms);
    return valid ? VG_OK : vg_fail(error, VG_WORKER_FAILED, "the worker sent cues that cannot be read");
}

enum vg_status vg_placed_subtitles_open(struct vg_placed_subtitles *placed, const struct vg_result *result,
                                        const json_t *parsed, struct vg_error *error)
{
    *placed = (struct vg_placed_subtitles){ .parsed = parsed };
    if (check_job(result, error) || read_options(placed, result->options, error) || read_cues(placed, error) ||
        vg_assessment_open(&placed->assessment, result, error))
        return error->status;

    if (!placed->assessment.review.count)
        return vg_fail(error, VG_CONFLICT, "the job has no frames to place subtitles over");
    return vg_cues_place(placed->cues, placed->count, &placed->assessment.review, &placed->params, error);
}

void vg_placed_subtitles_close(struct vg_placed_subtitles *placed)
{
    free(placed->cues);
    vg_assessment_close(&placed->assessment);
}
