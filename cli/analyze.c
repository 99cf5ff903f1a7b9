/* `vergence analyze`: measures and judges a clip without the daemon. */
#include "api/json/json.h"
#include "cli/analyze_each.h"
#include "cli/shared/command.h"
#include "cli/shared/measuring.h"
#include "cli/shared/output.h"
#include "cli/shared/part.h"
#include "cli/shared/present.h"
#include "core/media/clip/identity.h"
#include "core/util/clock.h"

#include <limits.h>
#include <time.h>

static const struct vg_flag flags[] = {
    VG_PRESENT_FLAGS,
    { "each", NULL, "check every clip that is given, pairing eyes by their names, and sum them up" },
    { "part", "DIR", "keep the frames there for vergence merge or compare, and judge nothing" },
    { "threads", "N", "how many cores to use (default: all)" },
    { 0 },
};

static const struct vg_syntax syntax = {
    .usage = "Usage: vergence analyze [OPTION]... CLIP\n"
             "  or:  vergence analyze [OPTION]... LEFT RIGHT\n"
             "  or:  vergence analyze [OPTION]... --each CLIP...\n"
             "Scores a stereo clip, still or image sequence for a screen, and reports what to change.\n"
             "Exits with 0 for pass, 3 for warn, 4 for fail, 1 if it cannot be judged, and 2 for a wrong option.",
    .scopes =
        VG_SCOPE_NAME | VG_SCOPE_MEASURE | VG_PRESENT_SCOPES | VG_SCOPE_REGION | VG_SCOPE_CORRECTED | VG_SCOPE_BATCH,
    .flags = flags,
};

struct analysis {
    struct vg_arguments arguments;
    struct vg_judging judging;
    struct vg_measuring measuring;
};

static json_t *timing_json(const struct analysis *analysis)
{
    /* The decoder has threads of its own, so it gets the time that no other stage accounts for. */
    const double *stages = analysis->measuring.stage_cpu_s;
    double decode_s = (double)clock() / CLOCKS_PER_SEC;
    for (int stage = VG_STAGE_DECODE + 1; stage < VG_STAGES; stage++)
        decode_s -= stages[stage];

    /* clang-format off */
    return json_pack("{so s{so so so so so}}",
                     "elapsed_s", vg_json_number(vg_monotonic_s() - analysis->measuring.progress.started_s, 3),
                     "cpu_s",
                         "decode", vg_json_number(decode_s, 3),
                         "develop", vg_json_number(stages[VG_STAGE_UNPACK], 3),
                         "depth", vg_json_number(stages[VG_STAGE_DEPTH], 3),
                         "evidence", vg_json_number(stages[VG_STAGE_EVIDENCE], 3),
                         "pack", vg_json_number(stages[VG_STAGE_PACK], 3));
    /* clang-format on */
}

static enum vg_status write_part(struct analysis *analysis, const char *folder, struct vg_error *error)
{
    const struct vg_arguments *arguments = &analysis->arguments;
    unsigned for_judging = VG_JUDGING_SCOPES | VG_SCOPE_SECOND_SCREEN | VG_SCOPE_REGION | VG_SCOPE_CORRECTED;
    if (vg_present_needs_pictures(arguments) || json_object_get(arguments->flags, "json") ||
        vg_options_have(arguments->options, for_judging))
        return vg_fail(error, VG_BAD_OPTION,
                       "--part judges nothing; give the screen, the edit and the outputs to vergence merge");

    struct vg_measuring *measuring = &analysis->measuring;
    if (vg_measuring_init(measuring, arguments, error) || vg_measuring_probe(measuring, error))
        return error->status;
    measuring->keep_pictures = true;

    char digest[VG_CONTENT_DIGEST_SIZE];
    if (vg_part_prepare(folder, error) || vg_identity_content_digest(&measuring->input, digest, error) ||
        vg_measuring_run(measuring, folder, error))
        return error->status;
    return vg_part_finish(folder, arguments->options, measuring->plan, digest, error);
}

static enum vg_status present(struct analysis *analysis, const char *folder, int *exit_code, struct vg_error *error)
{
    json_t *job =
        vg_json_join(vg_measuring_job(&analysis->measuring), json_pack("{so}", "timing", timing_json(analysis)));
    enum vg_status status =
        vg_present(&analysis->arguments, vg_judging_result(&analysis->judging, folder, job), job, exit_code, error);

    json_decref(job);
    return status;
}

static enum vg_status measure_and_judge(struct analysis *analysis, int *exit_code, struct vg_error *error)
{
    const struct vg_arguments *arguments = &analysis->arguments;
    struct vg_measuring *measuring = &analysis->measuring;
    if (vg_measuring_init(measuring, arguments, error) ||
        vg_judging_open(&analysis->judging, arguments, vg_json_get_text(arguments->options, "edit"), error) ||
        vg_present_prepare(arguments, error) || vg_measuring_admit(measuring, &analysis->judging, error))
        return error->status;
    measuring->keep_pictures = vg_present_needs_pictures(arguments);

    char folder[PATH_MAX];
    bool failed = vg_temporary_make(folder, error) || vg_measuring_run(measuring, folder, error) ||
                  present(analysis, folder, exit_code, error);
    vg_temporary_remove(folder);
    return failed ? error->status : VG_OK;
}

static enum vg_status analyze(struct analysis *analysis, int *exit_code, struct vg_error *error)
{
    struct vg_arguments *arguments = &analysis->arguments;
    if (json_object_get(arguments->flags, "each"))
        return vg_analyze_each(arguments, exit_code, error);
    if (json_object_get(arguments->options, "batch") || arguments->operand_count > 2)
        return vg_fail(error, VG_BAD_OPTION, "give one clip, or the left and the right; for a batch, add --each");

    const char *part = vg_json_get_text(arguments->flags, "part");
    return part ? write_part(analysis, part, error) : measure_and_judge(analysis, exit_code, error);
}

int vg_command_analyze(int argc, char **argv)
{
    struct analysis analysis = { 0 };
    struct vg_error error;
    int exit_code = VG_EXIT_PASS;

    enum vg_status status = vg_arguments_parse(&analysis.arguments, &syntax, argc, argv, &error);

    /* However a rerun fails, the part of the run before must not be left to be merged. */
    const char *part = vg_json_get_text(analysis.arguments.flags, "part");
    if ((part && vg_part_invalidate(part, &error)) || status || analyze(&analysis, &exit_code, &error))
        exit_code = vg_exit_with(&error);

    json_decref(analysis.measuring.plan);
    vg_judging_close(&analysis.judging);
    vg_arguments_free(&analysis.arguments);
    return exit_code;
}
