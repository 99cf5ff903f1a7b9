#include "cli/shared/present.h"

#include "api/json/json.h"
#include "api/json/region.h"
#include "api/options/viewing.h"
#include "api/report/json/frames.h"
#include "api/report/json/report.h"
#include "api/report/planned.h"
#include "api/report/view.h"
#include "cli/shared/output.h"
#include "cli/shared/summary.h"
#include "core/util/arithmetic.h"
#include "core/util/files.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

/* The flags that name an output folder: the report, and then the kinds of image. */
static const char *const outputs[] = { "report", "zones", "depth", "anaglyph", "disparity" };

enum vg_status vg_present_prepare(const struct vg_arguments *arguments, struct vg_error *error)
{
    int every;
    struct vg_place region;
    if (vg_region_from_options(arguments->options, &region, error) ||
        vg_arguments_count(arguments, "every", INT_MAX, &every, error))
        return error->status;
    if (region.width > 0 && !json_object_get(arguments->flags, "json"))
        return vg_fail(error, VG_BAD_OPTION, "--region narrows the frames that --json prints; add --json");

    for (size_t i = 0; i < VG_COUNT(outputs); i++) {
        const char *folder = vg_json_get_text(arguments->flags, outputs[i]);
        if (folder && vg_output_make(folder, error))
            return error->status;
    }
    return VG_OK;
}

bool vg_present_needs_pictures(const struct vg_arguments *arguments)
{
    for (size_t i = 0; i < VG_COUNT(outputs); i++)
        if (json_object_get(arguments->flags, outputs[i]))
            return true;
    return false;
}

struct document {
    const struct vg_view *view;
    const struct vg_result *result;
};

static enum vg_status write_document(const void *subject, FILE *out, struct vg_error *error)
{
    const struct document *document = subject;
    return document->view->write(document->result, out, error);
}

static enum vg_status save(const struct vg_view *view, const struct vg_result *result, const char *folder,
                           const char *name, struct vg_error *error)
{
    return vg_output_write(folder, name, write_document, &(struct document){ view, result }, error);
}

/* With their timecodes and shots, for the next version. The file that they were read from is the user's own. */
static enum vg_status save_waivers(const struct vg_result *result, const char *folder, struct vg_error *error)
{
    const char *given = vg_json_get_text(result->options, "waivers");
    char path[PATH_MAX];

    if (!given || vg_is_same_file(given, vg_path_join(path, folder, "waivers.json")))
        return VG_OK;
    return save(vg_view_find(vg_job_views, "waivers"), result, folder, "waivers.json", error);
}

static enum vg_status save_report(const struct vg_result *result, const char *folder, struct vg_error *error)
{
    static const char *const names[] = { "report",    "report.html", "frames.csv",      "findings.csv",  "markers.edl",
                                         "shots.csv", "corrections", "corrections.csv", "corrections.nk" };

    for (size_t i = 0; i < VG_COUNT(names); i++) {
        /* Nuke's script shifts flat pictures, which cannot correct VR180. */
        if (strcmp(names[i], "corrections.nk") == 0 && vg_input_is_vr180(vg_result_input(result)))
            continue;

        struct vg_phrase file = vg_phrase("%s%s", names[i], strchr(names[i], '.') ? "" : ".json");
        if (save(vg_view_find(vg_job_views, names[i]), result, folder, file.text, error))
            return error->status;
    }
    return save_waivers(result, folder, error);
}

static enum vg_status save_images(struct vg_result result, const char *kind, const char *folder, int64_t count,
                                  int every, struct vg_error *error)
{
    char name[64];
    snprintf(name, sizeof name, "%s.png", kind);
    const struct vg_view *view = vg_view_find(vg_frame_views, name);

    for (result.frame = 0; result.frame < count; result.frame += every) {
        snprintf(name, sizeof name, "%s-%06" PRId64 ".png", kind, result.frame);
        if (save(view, &result, folder, name, error))
            return error->status;
    }
    return VG_OK;
}

static enum vg_status save_files(const struct vg_arguments *arguments, const struct vg_result *result, int64_t count,
                                 struct vg_error *error)
{
    int every = 1;
    enum vg_status status = vg_arguments_count(arguments, "every", INT_MAX, &every, error);

    for (size_t i = 0; !status && i < VG_COUNT(outputs); i++) {
        const char *folder = vg_json_get_text(arguments->flags, outputs[i]);
        if (folder)
            status = i == 0 ? save_report(result, folder, error)
                            : save_images(*result, outputs[i], folder, count, every, error);
    }
    return status;
}

/* The frames are streamed, since a film's would not fit in memory as one value. */
static enum vg_status print_json(const struct vg_presentation *presentation, struct vg_error *error)
{
    if (json_object_set(presentation->job, "report", presentation->report))
        return vg_fail_memory(error);

    putchar('{');
    json_dumpf(presentation->job, stdout, VG_JSON_FLAGS | JSON_EMBED);
    fputs(",\n\"frames\":", stdout);
    enum vg_status status = vg_frames_write(&presentation->result, &presentation->records, stdout, error);
    puts("}");
    return status;
}

enum vg_status vg_presentation_open(struct vg_presentation *presentation, struct vg_result result, json_t *job,
                                    struct vg_error *error)
{
    *presentation = (struct vg_presentation){ .result = result, .job = job };
    if (!job)
        return vg_fail_memory(error);

    struct vg_result *kept = &presentation->result;
    if (vg_job_complete(job, kept, error) || vg_assessment_open_planned(&presentation->assessment, kept, error) ||
        vg_second_screen_open(&presentation->second, kept, error) ||
        vg_result_records(kept, 0, INT64_MAX, &presentation->records, error))
        return error->status;

    kept->assessment = &presentation->assessment;
    kept->second_assessment = presentation->second.assessment;
    if (vg_report_with_second(kept->assessment, kept->second_assessment, &presentation->report, error))
        return error->status;

    json_t *verdict = json_object_get(presentation->report, "verdict");
    return json_object_set(job, "verdict", verdict) ? vg_fail_memory(error) : VG_OK;
}

void vg_presentation_close(struct vg_presentation *presentation)
{
    json_decref(presentation->report);
    vg_records_close(&presentation->records);
    vg_second_screen_close(&presentation->second);
    vg_assessment_close(&presentation->assessment);
}

enum vg_status vg_presentation_write(const struct vg_presentation *presentation, const struct vg_arguments *arguments,
                                     int *exit_code, struct vg_error *error)
{
    *exit_code = vg_exit_for_verdict(presentation->report);
    if (save_files(arguments, &presentation->result, presentation->records.count, error))
        return error->status;

    if (!json_object_get(arguments->flags, "json"))
        vg_print_summary(presentation->job, presentation->report, stdout);
    else if (print_json(presentation, error))
        return error->status;
    return vg_output_flush(error);
}

enum vg_status vg_present(const struct vg_arguments *arguments, struct vg_result result, json_t *job, int *exit_code,
                          struct vg_error *error)
{
    struct vg_presentation presentation;
    bool failed = vg_presentation_open(&presentation, result, job, error) ||
                  vg_presentation_write(&presentation, arguments, exit_code, error);

    vg_presentation_close(&presentation);
    return failed ? error->status : VG_OK;
}
