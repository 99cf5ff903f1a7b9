/* `vergence fix`: measures a clip, solves its corrections, renders them, and judges what it wrote. */
#include "api/json/corrections.h"
#include "api/json/json.h"
#include "api/report/json/corrections.h"
#include "cli/fix_plan.h"
#include "cli/fix_result.h"
#include "cli/shared/command.h"
#include "cli/shared/measuring.h"
#include "cli/shared/output.h"
#include "cli/shared/present.h"
#include "core/media/clip/clip.h"
#include "core/media/render/render.h"
#include "core/record/archive.h"

#include <signal.h>
#include <string.h>

static const struct vg_flag flags[] = {
    { "output", "FILE", "what to write; give it twice, or put %V in it, for a file for each eye" },
    { "overwrite", NULL, "replace the output if it exists" },
    VG_PRESENT_FLAGS,
    { "threads", "N", "how many cores to use (default: all)" },
    { 0 },
};

static const struct vg_syntax syntax = {
    .usage = "Usage: vergence fix [OPTION]... CLIP -o OUTPUT\n"
             "  or:  vergence fix [OPTION]... LEFT RIGHT -o OUTPUT [-o RIGHT-OUTPUT]\n"
             "Corrects a stereo clip for a screen, writes it, and reports on what it wrote.\n"
             "The output is a .mov, .mp4, .mkv or .mxf, or pictures such as out.%06d.dpx (or exr, tif, png, jpg).\n"
             "Exits with 0 for pass, 3 for warn, 4 for fail, 1 for an error, and 2 for a wrong option.",
    .scopes = VG_SCOPE_NAME | VG_SCOPE_MEASURE | VG_PRESENT_SCOPES | VG_SCOPE_RENDER,
    .flags = flags,
    .list_flag = "output",
};

struct fix {
    struct vg_arguments arguments;
    bool is_named; /* by the user */
    struct vg_judging judging;
    struct vg_measuring source, result;
    char folder[PATH_MAX]; /* holds the archive of one, and then of the other */

    struct vg_corrections corrections;
    json_t *predicted; /* NULL for a user's plan that has no prediction for this screen */
    struct vg_render *render;
};

static enum vg_status check_output_flags(const struct vg_arguments *arguments, struct vg_error *error)
{
    size_t count = json_array_size(json_object_get(arguments->flags, "output"));
    if (count < 1 || count > 2)
        return vg_fail(error, VG_BAD_OPTION, "give the file to write with -o, or one for each eye");
    return VG_OK;
}

static enum vg_status open_render(struct fix *fix, struct vg_error *error)
{
    const struct vg_arguments *arguments = &fix->arguments;
    const json_t *outputs = json_object_get(arguments->flags, "output");

    struct vg_render_params params = {
        .input = &fix->source.input,
        .plan = fix->source.plan,
        .outputs = { json_string_value(json_array_get(outputs, 0)), json_string_value(json_array_get(outputs, 1)) },
        .overwrite = json_object_get(arguments->flags, "overwrite"),
        .codec = vg_json_get_text(arguments->options, "codec"),
        .scale_to_fill = json_is_true(json_object_get(arguments->options, "scale_to_fill")),
        .threads = fix->source.threads,
    };
    return vg_render_open(&params, &fix->render, error);
}

/* The source need not be measured for a user's plan. */
static enum vg_status check_given_plan(struct fix *fix, struct vg_error *error)
{
    int64_t frame_count = json_integer_value(json_object_get(fix->source.plan, "count"));
    if (vg_corrections_check_length(&fix->corrections, frame_count, error))
        return error->status;
    return vg_clip_report_growth(&fix->source.input, fix->source.plan, error);
}

static enum vg_status solve_corrections(struct fix *fix, struct vg_error *error)
{
    fix->source.label = "Measuring";
    if (vg_measuring_run(&fix->source, fix->folder, error))
        return error->status;

    json_t *job = vg_measuring_job(&fix->source), *plan = NULL;
    if (!job)
        return vg_fail_memory(error);

    struct vg_result result = vg_judging_result(&fix->judging, fix->folder, job);
    bool failed = vg_corrections_predict(&result, NULL, &plan, error) ||
                  vg_corrections_from_json(&fix->corrections, plan, error) || vg_archive_erase(fix->folder, error);
    fix->predicted = json_incref(json_object_get(plan, "predicted"));

    json_decref(plan);
    json_decref(job);
    return failed ? error->status : VG_OK;
}

static enum vg_status show_progress(void *context, int64_t done, int64_t total, struct vg_error *error)
{
    (void)total;
    vg_progress_update(context, done);
    return vg_check_interrupt(error);
}

static enum vg_status write_output(struct fix *fix, struct vg_error *error)
{
    struct vg_progress progress = vg_progress_start(json_integer_value(json_object_get(fix->source.plan, "count")));
    progress.label = "Writing";

    enum vg_status status = vg_render_write(fix->render, &fix->corrections, show_progress, &progress, error);
    vg_progress_end(&progress);
    return status;
}

/* From here on the options describe the output, in which a planned shift has been made. */
static enum vg_status measure_output(struct fix *fix, struct vg_error *error)
{
    json_t *options = fix->arguments.options;
    json_object_del(options, "shift_percent");

    /* The output does not carry the source's tags about its cameras. */
    const json_t *source = json_object_get(fix->source.plan, "input");
    json_t *cameras = json_pack("{sO* sO*}", "fov_deg", json_object_get(source, "fov_deg"), "baseline_mm",
                                json_object_get(source, "baseline_mm"));
    if (json_object_update_missing_new(options, cameras))
        return vg_fail_memory(error);

    if (!fix->is_named &&
        json_object_set_new(options, "name", vg_json_text(basename(vg_render_output(fix->render, 0)))))
        return vg_fail_memory(error);

    struct vg_measuring *result = &fix->result;
    *result = (struct vg_measuring){
        .options = options,
        .input = vg_render_result(fix->render),
        .threads = fix->source.threads,
        .keep_pictures = vg_present_needs_pictures(&fix->arguments),
        .label = "Checking",
    };
    if (vg_render_probe_result(fix->render, &result->plan, error))
        return error->status;

    /* What was doubtful about the source, such as lost frames, is not cured by copying it. */
    if (!vg_json_add_missing(json_object_get(result->plan, "warnings"), json_object_get(fix->source.plan, "warnings")))
        return vg_fail_memory(error);
    return vg_measuring_run(result, fix->folder, error);
}

static enum vg_status present(struct fix *fix, int *exit_code, struct vg_error *error)
{
    json_t *job = vg_measuring_job(&fix->result), *render = NULL;
    struct vg_result result = vg_judging_result(&fix->judging, fix->folder, job);

    struct vg_presentation presentation;
    enum vg_status status = vg_presentation_open(&presentation, result, job, error);
    if (!status) {
        render = vg_fix_result_json(fix->render, &fix->corrections, fix->predicted, presentation.report);
        status = json_object_set(job, "render", render) ? vg_fail_memory(error) : VG_OK;
    }
    if (!status)
        status = vg_presentation_write(&presentation, &fix->arguments, exit_code, error);
    if (!status && !json_object_get(fix->arguments.flags, "json"))
        vg_fix_result_print(render, stdout);

    json_decref(render);
    vg_presentation_close(&presentation);
    json_decref(job);
    return status;
}

/* Every refusal that needs no measuring comes first. The output gets its name only once it has been measured. */
static enum vg_status run(struct fix *fix, int *exit_code, struct vg_error *error)
{
    struct vg_arguments *arguments = &fix->arguments;
    fix->is_named = json_object_get(arguments->options, "name");

    bool edited = json_object_get(arguments->options, "corrections");
    if (edited && vg_fix_plan_read(arguments, &fix->corrections, &fix->predicted, error))
        return error->status;

    /* A limit on the size of files is then an error, as a full disk is, and not the end of the process. */
    signal(SIGXFSZ, SIG_IGN);

    bool failed = vg_measuring_init(&fix->source, arguments, error) || check_output_flags(arguments, error) ||
                  vg_judging_open(&fix->judging, arguments, vg_json_get_text(arguments->options, "edit"), error) ||
                  vg_present_prepare(arguments, error) || vg_measuring_admit(&fix->source, &fix->judging, error) ||
                  open_render(fix, error) || (edited && check_given_plan(fix, error)) ||
                  vg_temporary_make(fix->folder, error) || vg_render_begin(fix->render, error);
    if (failed)
        return error->status;

    failed = (!edited && solve_corrections(fix, error)) || write_output(fix, error) || measure_output(fix, error) ||
             vg_check_interrupt(error) || vg_render_publish(fix->render, error) || present(fix, exit_code, error);
    return failed ? error->status : VG_OK;
}

int vg_command_fix(int argc, char **argv)
{
    struct fix fix = { 0 };
    struct vg_error error;
    int exit_code = VG_EXIT_PASS;

    if (vg_arguments_parse(&fix.arguments, &syntax, argc, argv, &error) || run(&fix, &exit_code, &error))
        exit_code = vg_exit_with(&error);

    vg_render_close(fix.render);
    vg_temporary_remove(fix.folder);
    vg_corrections_free(&fix.corrections);
    json_decref(fix.predicted);
    json_decref(fix.result.plan);
    json_decref(fix.source.plan);
    vg_judging_close(&fix.judging);
    vg_arguments_free(&fix.arguments);
    return exit_code;
}
