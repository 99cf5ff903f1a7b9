/* `vergence compare`: which findings of a clip are fixed in its next version, which remain, and which are new. */
#include "api/editorial/waiver_file.h"
#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "api/report/assessment.h"
#include "api/report/json/comparison.h"
#include "cli/shared/command.h"
#include "cli/shared/joined_parts.h"
#include "cli/shared/measuring.h"
#include "cli/shared/output.h"
#include "cli/shared/verdict_text.h"

#include <string.h>

static const struct vg_flag flags[] = {
    { "previous-edit", "FILE", "the EDL of the previous version; with --edit too, shots are followed as they move" },
    { "json", NULL, "print the comparison as JSON" },
    { "profile-dir", "DIR", "where your own profiles are" },
    VG_PARTIAL_FLAG,
    { "threads", "N", "how many cores to use (default: all)" },
    { 0 },
};

static const struct vg_syntax syntax = {
    .usage = "Usage: vergence compare [OPTION]... PREVIOUS CURRENT\n"
             "  or:  vergence compare [OPTION]... PREVIOUS-LEFT PREVIOUS-RIGHT LEFT RIGHT\n"
             "Tells which findings of the previous version are fixed, which remain, and which are new.\n"
             "A version is a clip, or what vergence analyze --part kept: one part, or a folder of them.\n"
             "Exits as vergence analyze does for the current version.",
    .scopes = VG_SCOPE_MEASURE | VG_JUDGING_SCOPES,
    .flags = flags,
};

/* It is either measured now, or joined from parts. */
struct version {
    struct vg_arguments arguments; /* its own operands and options */
    struct vg_judging judging;
    struct vg_measuring measuring;
    glob_t part_folders;
    struct vg_joined_parts joined;

    char folder[PATH_MAX];
    json_t *job;
    struct vg_result result;
};

static enum vg_status open_version(struct version *version, const struct vg_arguments *arguments, int first_operand,
                                   const char *edit_path, struct vg_error *error)
{
    struct vg_arguments *own = &version->arguments;
    *own = (struct vg_arguments){
        .options = json_copy(arguments->options),
        .flags = json_incref(arguments->flags),
        .operands = arguments->operands + first_operand,
        .operand_count = arguments->operand_count / 2,
    };
    if (!own->options)
        return vg_fail_memory(error);
    if (vg_judging_open(&version->judging, own, edit_path, error))
        return error->status;

    glob_t *folders = &version->part_folders;
    if (own->operand_count == 1 && vg_part_find(own->operands[0], folders))
        return vg_joined_parts_open(&version->joined, folders->gl_pathv, (int)folders->gl_pathc, &version->judging,
                                    error);
    if (vg_measuring_init(&version->measuring, own, error))
        return error->status;
    return vg_measuring_admit(&version->measuring, &version->judging, error);
}

static enum vg_status gather_frames(struct version *version, struct vg_error *error)
{
    if (vg_temporary_make(version->folder, error))
        return error->status;

    if (version->joined.count) {
        version->job = json_incref(version->joined.job);
        if (vg_joined_parts_copy(&version->joined, &version->judging, version->folder, &version->result, error))
            return error->status;
    } else {
        if (vg_measuring_run(&version->measuring, version->folder, error))
            return error->status;
        version->job = vg_measuring_job(&version->measuring);
        version->result = vg_judging_result(&version->judging, version->folder, version->job);
    }
    return version->job ? vg_job_complete(version->job, &version->result, error) : vg_fail_memory(error);
}

/* Frames and timecodes in the file are the previous version's, so its waivers are placed there and then carried. The
 * current one also keeps those that name its own clip. */
static enum vg_status carry_waivers(const struct version *previous, struct version *current, struct vg_error *error)
{
    if (!json_array_size(previous->result.waivers))
        return VG_OK;

    struct vg_assessment assessment;
    json_t *waivers = NULL, *waiver;
    bool failed = vg_assessment_open(&assessment, &previous->result, error) ||
                  vg_waivers_from_json(vg_json_waivers(&assessment.placement, &assessment.review), &waivers, error);
    vg_assessment_close(&assessment);
    if (failed)
        return error->status;

    size_t i;
    json_array_foreach(current->judging.waivers, i, waiver) {
        const char *clip = vg_json_get_text(waiver, "clip");
        if (clip && !vg_json_has_text(previous->job, "name", clip))
            waivers = vg_json_push(waivers, json_incref(waiver));
    }

    json_decref(current->judging.waivers);
    current->judging.waivers = waivers;
    return waivers ? VG_OK : vg_fail_memory(error);
}

static void close_version(struct version *version)
{
    json_decref(version->job);
    vg_temporary_remove(version->folder);
    vg_joined_parts_close(&version->joined);
    globfree(&version->part_folders);
    json_decref(version->measuring.plan);
    vg_judging_close(&version->judging);
    vg_arguments_free(&version->arguments);
}

static enum vg_status refuse_in(const char *which, struct vg_error *error)
{
    return vg_fail(error, error->status, "the %s version: %s", which, error->detail);
}

/* Both are opened before either is measured, so that a mistake costs no time. */
static enum vg_status compare(const struct vg_arguments *arguments, struct version *previous, struct version *current,
                              int *exit_code, struct vg_error *error)
{
    int count = arguments->operand_count;
    if (count != 2 && count != 4)
        return vg_fail(error, VG_BAD_OPTION, "give the previous version and the current, or the two eyes of each");

    if (open_version(previous, arguments, 0, vg_json_get_text(arguments->flags, "previous-edit"), error))
        return refuse_in("previous", error);
    if (open_version(current, arguments, count / 2, vg_json_get_text(arguments->options, "edit"), error))
        return refuse_in("current", error);
    if (gather_frames(previous, error) || carry_waivers(previous, current, error))
        return refuse_in("previous", error);
    if (gather_frames(current, error))
        return refuse_in("current", error);

    json_t *comparison;
    if (vg_comparison_json(&previous->result, &current->result, &comparison, error))
        return error->status;
    *exit_code = vg_exit_for_verdict(json_object_get(comparison, "current"));

    if (json_object_get(arguments->flags, "json"))
        return vg_json_write_new(comparison, stdout, error) ? error->status : vg_output_flush(error);
    vg_print_comparison(comparison, stdout);
    json_decref(comparison);
    return vg_output_flush(error);
}

int vg_command_compare(int argc, char **argv)
{
    struct vg_arguments arguments;
    struct version previous = { 0 }, current = { 0 };
    struct vg_error error;
    int exit_code = VG_EXIT_PASS;

    if (vg_arguments_parse(&arguments, &syntax, argc, argv, &error) ||
        compare(&arguments, &previous, &current, &exit_code, &error))
        exit_code = vg_exit_with(&error);

    close_version(&previous);
    close_version(&current);
    vg_arguments_free(&arguments);
    return exit_code;
}
