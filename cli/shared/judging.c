#include "cli/shared/judging.h"

#include "api/editorial/edit.h"
#include "api/editorial/waiver_file.h"
#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/options/viewing.h"
#include "api/report/json/verdict.h"
#include "api/report/planned.h"
#include "api/report/profiles.h"
#include "api/report/second_screen.h"
#include "cli/shared/command.h"
#include "cli/shared/editorial_files.h"

#include <string.h>

enum vg_status vg_judging_open(struct vg_judging *judging, const struct vg_arguments *arguments, const char *edit_path,
                               struct vg_error *error)
{
    *judging = (struct vg_judging){ .arguments = arguments };
    const char *waivers_path = vg_json_get_text(arguments->options, "waivers");

    bool failed =
        vg_viewing_check(arguments->options, NULL, error) ||
        vg_profile_check(vg_json_get_text(arguments->options, "profile"),
                         vg_json_get_text(arguments->flags, "profile-dir"), error) ||
        (edit_path && vg_edit_file_read(vg_location_from_path(edit_path, NULL), &judging->edit, error)) ||
        (waivers_path && vg_waiver_file_read(vg_location_from_path(waivers_path, NULL), &judging->all_waivers, error));
    return failed ? error->status : VG_OK;
}

void vg_judging_close(struct vg_judging *judging)
{
    json_decref(judging->edit);
    json_decref(judging->all_waivers);
    json_decref(judging->waivers);
}

static enum vg_status check_screens(const struct vg_result *result, struct vg_error *error)
{
    if (vg_viewing_check(result->options, vg_result_input(result), error))
        return error->status;
    if (!vg_has_second_screen(result))
        return VG_OK;

    json_t *second = vg_second_screen_options(result);
    enum vg_status status = second ? vg_viewing_check(second, vg_result_input(result), error) : vg_fail_memory(error);
    json_decref(second);
    return status;
}

enum vg_status vg_judging_admit(struct vg_judging *judging, const json_t *job, const json_t *range,
                                struct vg_error *error)
{
    if (!job)
        return vg_fail_memory(error);

    struct vg_result result = vg_judging_result(judging, NULL, job);
    if (check_screens(&result, error) || vg_edit_check(judging->edit, vg_result_input(&result), range, error))
        return error->status;

    struct vg_viewing viewing = vg_result_viewing(&result);
    json_decref(judging->waivers);
    judging->waivers = vg_waivers_for_clip(judging->all_waivers, vg_json_get_text(job, "name"), &viewing);
    return judging->waivers ? VG_OK : vg_fail_memory(error);
}

struct vg_result vg_judging_result(const struct vg_judging *judging, const char *folder, const json_t *job)
{
    return (struct vg_result){
        .folder = folder,
        .job = job,
        .options = judging->arguments->options,
        .profile_dir = vg_json_get_text(judging->arguments->flags, "profile-dir"),
        .edit = judging->edit,
        .waivers = judging->waivers,
    };
}

enum vg_status vg_job_complete(json_t *job, const struct vg_result *result, struct vg_error *error)
{
    struct vg_viewing viewing = vg_result_viewing(result);
    struct vg_records records;
    struct vg_summary summary;
    bool failed = vg_result_records(result, 0, INT64_MAX, &records, error) ||
                  vg_summarise(records.items, records.count, &viewing, &summary, error);

    vg_records_close(&records);
    if (failed)
        return error->status;
    vg_warn_of_damage(json_object_get(job, "warnings"), &summary);

    /* clang-format off */
    json_t *members = json_pack("{ss ss s{sI sI} so so}",
                                "kind", "file",
                                "state", "done",
                                "progress",
                                    "frames_done", (json_int_t)summary.frames,
                                    "frames_total", (json_int_t)summary.frames,
                                "viewing", vg_json_viewing(&viewing),
                                "summary", vg_json_summary(&summary, &viewing));
    /* clang-format on */
    return json_object_update_new(job, members) ? vg_fail_memory(error) : VG_OK;
}

int vg_exit_for_verdict(const json_t *document)
{
    const char *verdict = vg_json_overall_verdict(document);
    if (!verdict || strcmp(verdict, "fail") == 0)
        return VG_EXIT_FAIL;
    return strcmp(verdict, "pass") == 0 ? VG_EXIT_PASS : VG_EXIT_WARN;
}
