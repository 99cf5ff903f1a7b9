#include "cli/worker/measure.h"

#include "api/editorial/edit.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "core/measure/pipeline/range.h"
#include "core/media/clip/identity.h"

/* The task's "edit" is JSON text, which the daemon passes on unparsed. */
static enum vg_status check_edit(const struct vg_task *task, const json_t *plan, struct vg_error *error)
{
    const char *text = vg_json_get_text(task->request, "edit");
    if (!text)
        return VG_OK;

    json_t *edit = json_loads(text, 0, NULL);
    if (!edit)
        return vg_fail(error, VG_STORE_DAMAGED, "the job's stored edit is damaged; submit the clip again");

    enum vg_status status = vg_edit_check(edit, json_object_get(plan, "input"), task->options, error);
    json_decref(edit);
    return status;
}

/* The plan is sent only if the edit fits, since a job that has a plan is not checked again. */
static enum vg_status probe(struct vg_task *task, const struct vg_input *input, json_t **plan, struct vg_error *error)
{
    if (vg_clip_probe(input, vg_task_heartbeat, task, plan, error) || check_edit(task, *plan, error))
        return error->status;

    /* clang-format off */
    json_t *body = json_pack("{sO sO sO sO}",
                             "input", json_object_get(*plan, "input"),
                             "warnings", json_object_get(*plan, "warnings"),
                             "frames_total", json_object_get(*plan, "count"),
                             "plan", *plan);
    /* clang-format on */
    return vg_message_send(task->out, VG_MESSAGE_INPUT, body, error);
}

/* The range that ends the job reports the warnings again, since a sequence may have grown in the meantime. */
static enum vg_status finish(struct vg_task *task, const struct vg_input *input, const json_t *plan, int64_t from,
                             int64_t count, struct vg_error *error)
{
    int64_t remaining = json_integer_value(json_object_get(plan, "count")) - from;
    if (count < remaining)
        return VG_OK;

    /* With no frame left to read, nothing else has looked at the source. */
    if ((remaining <= 0 && vg_identity_check_plan(input, plan, error)) || vg_clip_report_growth(input, plan, error))
        return error->status;
    return json_object_set(task->result, "warnings", json_object_get(plan, "warnings")) ? vg_fail_memory(error) : VG_OK;
}

enum vg_status vg_task_measure(struct vg_task *task, struct vg_error *error)
{
    json_int_t from = json_integer_value(json_object_get(task->request, "from"));
    if (from < 0)
        return vg_fail(error, VG_BAD_REQUEST, "the task starts before the clip");

    struct vg_input input = vg_options_input(task->options);
    input.roots = task->roots;
    input.heartbeat = (struct vg_heartbeat){ vg_task_heartbeat, task };
    struct vg_pipeline_params pipeline = vg_task_pipeline(task);
    if (json_is_integer(json_object_get(task->request, "count")))
        pipeline.count = json_integer_value(json_object_get(task->request, "count"));

    json_t *plan = json_object_get(task->request, "plan");
    if (plan && !json_is_integer(json_object_get(plan, "count")))
        return vg_fail(error, VG_STORE_DAMAGED, "the job's stored plan is damaged; submit the clip again");

    json_incref(plan);
    bool failed = vg_options_check_source(task->options, error) || (!plan && probe(task, &input, &plan, error)) ||
                  vg_measure(&input, plan, from, pipeline, error) ||
                  finish(task, &input, plan, from, pipeline.count, error);
    json_decref(plan);
    return failed ? error->status : VG_OK;
}
