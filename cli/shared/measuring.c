#include "cli/shared/measuring.h"

#include "api/json/json.h"
#include "api/options/pipeline.h"
#include "cli/shared/output.h"
#include "core/measure/pipeline/range.h"
#include "core/record/archive.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>

struct sink {
    struct vg_archive *archive;
    struct vg_progress *progress;
};

/* Paths stay out of the options, which hold only UTF-8. */
enum vg_status vg_measuring_init(struct vg_measuring *measuring, const struct vg_arguments *arguments,
                                 struct vg_error *error)
{
    if (arguments->operand_count < 1 || arguments->operand_count > 2)
        return vg_fail(error, VG_BAD_OPTION,
                       "give one clip that holds both eyes, or the left and the right; for an "
                       "image sequence give its pattern, such as L.%%04d.exr");

    const char *path = arguments->operands[0];
    if (strstr(path, "://"))
        return vg_fail(error, VG_BAD_OPTION, "this command reads files; submit a live feed to vergenced");

    /* This basename() drops the final slash of a folder's path, in place. */
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (!json_object_get(arguments->options, "name") &&
        json_object_set_new(arguments->options, "name", vg_json_text(basename(copy))))
        return vg_fail_memory(error);

    *measuring = (struct vg_measuring){
        .options = arguments->options,
        .input = vg_options_input(arguments->options),
        .threads = vg_core_count(),
    };
    if (arguments->operand_count == 1) {
        measuring->input.clip = path;
    } else {
        measuring->input.left = path;
        measuring->input.right = arguments->operands[1];
    }
    return vg_arguments_count(arguments, "threads", VG_MAX_THREADS, &measuring->threads, error);
}

enum vg_status vg_measuring_probe(struct vg_measuring *measuring, struct vg_error *error)
{
    return vg_clip_probe(&measuring->input, NULL, NULL, &measuring->plan, error);
}

enum vg_status vg_measuring_admit(struct vg_measuring *measuring, struct vg_judging *judging, struct vg_error *error)
{
    if (vg_measuring_probe(measuring, error))
        return error->status;

    json_t *job = vg_measuring_job(measuring);
    enum vg_status status = vg_judging_admit(judging, job, measuring->options, error);
    json_decref(job);
    return status;
}

static enum vg_status store_frame(void *context, const struct vg_record *record,
                                  const struct vg_packed_pictures *pictures, struct vg_error *error)
{
    struct sink *sink = context;
    if (vg_check_interrupt(error) || vg_archive_append(sink->archive, record, pictures, error))
        return error->status;

    vg_progress_update(sink->progress, vg_archive_count(sink->archive));
    return VG_OK;
}

enum vg_status vg_measuring_run(struct vg_measuring *measuring, const char *folder, struct vg_error *error)
{
    struct sink sink = { .progress = &measuring->progress };
    if (vg_archive_open(&sink.archive, folder, 0, error))
        return error->status;

    struct vg_pipeline_params pipeline = vg_options_pipeline(measuring->options, store_frame, &sink);
    pipeline.threads = measuring->threads;
    pipeline.keep_pictures = measuring->keep_pictures;
    pipeline.stage_cpu_s = measuring->stage_cpu_s;

    measuring->progress = vg_progress_start(json_integer_value(json_object_get(measuring->plan, "count")));
    measuring->progress.label = measuring->label;
    enum vg_status status = vg_measure(&measuring->input, measuring->plan, 0, pipeline, error);
    vg_progress_end(&measuring->progress);

    vg_archive_close(sink.archive);
    return status ? status : vg_clip_report_growth(&measuring->input, measuring->plan, error);
}

json_t *vg_measuring_job(const struct vg_measuring *measuring)
{
    /* clang-format off */
    return json_pack("{sO sO sO ss ss}",
                     "name", json_object_get(measuring->options, "name"),
                     "input", json_object_get(measuring->plan, "input"),
                     "warnings", json_object_get(measuring->plan, "warnings"),
                     "kind", "file",
                     "state", "done");
    /* clang-format on */
}
