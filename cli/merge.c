/* `vergence merge`: joins parts into one archive and judges it. */
#include "api/json/json.h"
#include "cli/shared/command.h"
#include "cli/shared/joined_parts.h"
#include "cli/shared/output.h"
#include "cli/shared/present.h"

static const struct vg_flag flags[] = { VG_PRESENT_FLAGS, VG_PARTIAL_FLAG, { 0 } };

static const struct vg_syntax syntax = {
    .usage = "Usage: vergence merge [OPTION]... PART...\n"
             "Joins the folders that vergence analyze --part wrote, in any order, and reports as analyze does.",
    .scopes = VG_SCOPE_NAME | VG_PRESENT_SCOPES | VG_SCOPE_REGION | VG_SCOPE_CORRECTED,
    .flags = flags,
};

static enum vg_status merge(const struct vg_arguments *arguments, int *exit_code, struct vg_error *error)
{
    if (!arguments->operand_count)
        return vg_fail(error, VG_BAD_OPTION, "give the folders that vergence analyze --part wrote");

    struct vg_judging judging;
    struct vg_joined_parts joined = { 0 };
    struct vg_result result;
    char folder[PATH_MAX] = "";
    bool failed = vg_judging_open(&judging, arguments, vg_json_get_text(arguments->options, "edit"), error) ||
                  vg_joined_parts_open(&joined, arguments->operands, arguments->operand_count, &judging, error) ||
                  vg_present_prepare(arguments, error) || vg_temporary_make(folder, error) ||
                  vg_joined_parts_copy(&joined, &judging, folder, &result, error) ||
                  vg_present(arguments, result, joined.job, exit_code, error);

    vg_temporary_remove(folder);
    vg_joined_parts_close(&joined);
    vg_judging_close(&judging);
    return failed ? error->status : VG_OK;
}

int vg_command_merge(int argc, char **argv)
{
    struct vg_arguments arguments;
    struct vg_error error;
    int exit_code = VG_EXIT_PASS;

    if (vg_arguments_parse(&arguments, &syntax, argc, argv, &error) || merge(&arguments, &exit_code, &error))
        exit_code = vg_exit_with(&error);

    vg_arguments_free(&arguments);
    return exit_code;
}
