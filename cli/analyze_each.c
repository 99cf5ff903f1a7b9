#include "cli/analyze_each.h"

#include "api/json/json.h"
#include "api/report/json/batch.h"
#include "api/report/page/batch.h"
#include "cli/shared/eye_names.h"
#include "cli/shared/judging.h"
#include "cli/shared/measuring.h"
#include "cli/shared/output.h"
#include "cli/shared/verdict_text.h"
#include "core/record/archive.h"
#include "core/util/arithmetic.h"
#include "core/util/files.h"

#include <string.h>

struct each {
    struct vg_arguments *arguments;
    struct vg_judging judging;
    struct vg_batch batch;
    int *partners;         /* for each operand: see eye_names.h */
    char folder[PATH_MAX]; /* holds one clip's archive at a time */
};

static enum vg_status check_arguments(const struct vg_arguments *arguments, struct vg_error *error)
{
    static const char *const for_one_clip[] = { "name",  "edit",     "region",    "part", "zones",
                                                "depth", "anaglyph", "disparity", "every" };

    for (size_t i = 0; i < VG_COUNT(for_one_clip); i++)
        if (json_object_get(arguments->options, for_one_clip[i]) || json_object_get(arguments->flags, for_one_clip[i]))
            return vg_fail(error, VG_BAD_OPTION, "--%s is for one clip, and cannot go with --each", for_one_clip[i]);

    if (!arguments->operand_count)
        return vg_fail(error, VG_BAD_OPTION, "give the clips to check");
    return vg_arguments_count(arguments, "threads", VG_MAX_THREADS, &(int){ 0 }, error);
}

/* Frames 0 to 11 of every clip is more than anyone signed for. */
static enum vg_status check_waivers(const json_t *waivers, struct vg_error *error)
{
    for (size_t i = 0; i < json_array_size(waivers); i++)
        if (!vg_json_get_text(json_array_get(waivers, i), "clip"))
            return vg_fail(error, VG_BAD_WAIVERS,
                           "waiver %zu does not say which clip it is for; with --each, give each a \"clip\", such as "
                           "\"sh010.mov\"",
                           i + 1);
    return VG_OK;
}

/* The file's name, unless another has it too, as in sh010/comp.mov and sh020/comp.mov. */
static json_t *name_of(const struct each *each, int operand)
{
    char *const *paths = each->arguments->operands;
    const char *name = basename(paths[operand]);

    for (int i = 0; *name && i < each->arguments->operand_count; i++)
        if (i != operand && each->partners[i] != VG_RIGHT_OF_PAIR && strcmp(basename(paths[i]), name) == 0)
            name = "";
    return vg_json_text(*name ? name : paths[operand]);
}

/* Sets `*job` once the clip has been measured. */
static enum vg_status measure(struct each *each, int operand, json_t **job, struct vg_error *error)
{
    char *eyes[2] = { each->arguments->operands[operand] };
    struct vg_arguments clip = *each->arguments;
    clip.operands = eyes;
    clip.operand_count = 1;
    if (each->partners[operand] != VG_UNPAIRED)
        eyes[clip.operand_count++] = each->arguments->operands[each->partners[operand]];

    struct vg_measuring measuring = { 0 };
    bool failed = vg_archive_erase(each->folder, error) || vg_measuring_init(&measuring, &clip, error) ||
                  vg_measuring_admit(&measuring, &each->judging, error) ||
                  vg_measuring_run(&measuring, each->folder, error);

    *job = failed ? NULL : vg_measuring_job(&measuring);
    json_decref(measuring.plan);
    if (failed)
        return error->status;

    struct vg_result result = vg_judging_result(&each->judging, each->folder, *job);
    return *job ? vg_job_complete(*job, &result, error) : vg_fail_memory(error);
}

/* A clip that cannot be measured gets a row that says why. */
static enum vg_status add_clip(struct each *each, int operand, struct vg_error *error)
{
    json_t *options = each->arguments->options, *job = NULL;
    if (json_object_set_new(options, "name", name_of(each, operand)))
        return vg_fail_memory(error);

    struct vg_error cause;
    const char *folder = each->folder;
    if (measure(each, operand, &job, &cause)) {
        json_decref(job);
        job = json_pack("{sO ss so}", "name", json_object_get(options, "name"), "state", "failed", "error",
                        vg_json_error(&cause));
        folder = NULL;
    }

    struct vg_result result = vg_judging_result(&each->judging, folder, job);
    bool failed =
        vg_check_interrupt(error) || (job ? vg_batch_add(&each->batch, &result, error) : vg_fail_memory(error));
    json_decref(job);
    return failed ? error->status : VG_OK;
}

static enum vg_status write_page(const void *batch, FILE *out, struct vg_error *error)
{
    return vg_batch_page_write(batch, out, error);
}

static enum vg_status present(const struct each *each, const json_t *batch, struct vg_error *error)
{
    const char *folder = vg_json_get_text(each->arguments->flags, "report");
    if (folder && (vg_output_write(folder, "report.html", write_page, batch, error) ||
                   vg_output_json(folder, "report.json", batch, error)))
        return error->status;

    if (!json_object_get(each->arguments->flags, "json"))
        vg_print_batch(batch, stdout);
    else if (vg_json_write_new(json_incref((json_t *)batch), stdout, error))
        return error->status;
    return vg_output_flush(error);
}

static enum vg_status run(struct each *each, int *exit_code, struct vg_error *error)
{
    const struct vg_arguments *arguments = each->arguments;
    const char *report = vg_json_get_text(arguments->flags, "report");
    if (check_arguments(arguments, error) || vg_judging_open(&each->judging, arguments, NULL, error) ||
        check_waivers(each->judging.all_waivers, error) || (report && vg_output_make(report, error)) ||
        vg_temporary_make(each->folder, error))
        return error->status;

    each->partners = calloc(arguments->operand_count, sizeof *each->partners);
    if (!each->partners || !vg_pair_eyes_by_name(arguments->operands, arguments->operand_count, each->partners))
        return vg_fail_memory(error);

    for (int i = 0; i < arguments->operand_count; i++)
        if (each->partners[i] != VG_RIGHT_OF_PAIR && add_clip(each, i, error))
            return error->status;

    json_t *batch = vg_batch_json(&each->batch);
    enum vg_status status = batch ? present(each, batch, error) : vg_fail_memory(error);
    *exit_code = vg_exit_for_verdict(batch);
    json_decref(batch);
    return status;
}

enum vg_status vg_analyze_each(struct vg_arguments *arguments, int *exit_code, struct vg_error *error)
{
    struct each each = { .arguments = arguments, .batch.name = vg_json_get_text(arguments->options, "batch") };
    enum vg_status status = run(&each, exit_code, error);

    vg_temporary_remove(each.folder);
    free(each.partners);
    vg_batch_free(&each.batch);
    vg_judging_close(&each.judging);
    return status;
}
