#include "cli/worker/render.h"

#include "api/json/corrections.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "cli/shared/corrections_file.h"
#include "cli/shared/render_json.h"
#include "core/media/clip/probe.h"
#include "core/media/render/render.h"

static enum vg_status read_corrections(const char *path, const json_t *plan, struct vg_corrections *corrections,
                                       struct vg_error *error)
{
    if (!path)
        return vg_fail(error, VG_BAD_REQUEST, "a render task needs its corrections");

    json_t *document;
    bool failed = vg_corrections_file_read(path, corrections, &document, error) ||
                  vg_corrections_check_length(corrections, json_integer_value(json_object_get(plan, "count")), error);
    json_decref(document);
    return failed ? error->status : VG_OK;
}

static enum vg_status send_progress(void *context, int64_t done, int64_t total, struct vg_error *error)
{
    (void)error;
    vg_task_progress(context, done, total);
    return VG_OK;
}

/* The options that read the output. NULL when out of memory. */
static json_t *result_options(const struct vg_render *render)
{
    struct vg_input input = vg_render_result(render);
    const char *layout = vg_option_find(VG_SCOPE_MEASURE, "layout")->choices[input.layout];
    const char *projection = vg_option_find(VG_SCOPE_MEASURE, "projection")->choices[input.projection];

    /* clang-format off */
    return json_pack("{ss* ss* ss* ss* ss* so* so*}",
                     "clip", input.clip,
                     "left", input.left,
                     "right", input.right,
                     "layout", input.layout ? layout : NULL,
                     "projection", input.projection ? projection : NULL,
                     "frame_rate", input.frame_rate ? json_real(input.frame_rate) : NULL,
                     "pixel_aspect", input.pixel_aspect ? json_real(input.pixel_aspect) : NULL);
    /* clang-format on */
}

static enum vg_status set_result(struct vg_task *task, const struct vg_render *render, struct vg_error *error)
{
    json_t *members = vg_json_join(vg_render_output_json(render), json_pack("{so}", "options", result_options(render)));
    return json_object_update_new(task->result, members) ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status write_output(struct vg_task *task, struct vg_render *render, const json_t *plan,
                                   struct vg_error *error)
{
    struct vg_corrections corrections = { 0 };
    json_t *written = NULL;
    bool failed = read_corrections(vg_json_get_text(task->request, "corrections"), plan, &corrections, error) ||
                  vg_render_begin(render, error) || vg_render_write(render, &corrections, send_progress, task, error) ||
                  vg_render_probe_result(render, &written, error) || vg_render_publish(render, error) ||
                  set_result(task, render, error);

    json_decref(written);
    vg_corrections_free(&corrections);
    return failed ? error->status : VG_OK;
}

static enum vg_status run(struct vg_task *task, const struct vg_input *input, const json_t *plan,
                          struct vg_error *error)
{
    /* The folder is the job's own, and may hold what a worker wrote just before the daemon was lost. */
    struct vg_render_params params = {
        .input = input,
        .plan = plan,
        .outputs = { vg_json_get_text(task->request, "output") },
        .overwrite = true,
        .codec = vg_json_get_text(task->options, "codec"),
        .scale_to_fill = json_is_true(json_object_get(task->options, "scale_to_fill")),
        .threads = *task->thread_limit,
    };
    if (!params.outputs[0])
        return vg_fail(error, VG_BAD_REQUEST, "a render task needs an output");

    struct vg_render *render;
    enum vg_status status = vg_render_open(&params, &render, error);
    if (!status && !json_is_true(json_object_get(task->request, "check_only")))
        status = write_output(task, render, plan, error);
    else if (!status &&
             json_object_set_new(task->result, "estimated_bytes", json_integer(vg_render_estimate_bytes(render))))
        status = vg_fail_memory(error);

    vg_render_close(render);
    return status;
}

enum vg_status vg_task_render(struct vg_task *task, struct vg_error *error)
{
    struct vg_input input = vg_options_input(task->options);
    input.roots = task->roots;
    input.heartbeat = (struct vg_heartbeat){ vg_task_heartbeat, task };

    json_t *plan = json_incref(json_object_get(task->request, "plan"));
    bool failed = vg_options_check_source(task->options, error) ||
                  (!plan && vg_clip_probe(&input, vg_task_heartbeat, task, &plan, error)) ||
                  run(task, &input, plan, error);
    json_decref(plan);
    return failed ? error->status : VG_OK;
}
