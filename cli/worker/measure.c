#include "api/json/json.h"
#include "api/options/options.h"
#include "api/options/pipeline.h"
#include "api/protocol/protocol.h"
#include "cli/worker/worker.h"
#include "core/util/clock.h"

static enum vg_status send_frame(void *context, const struct vg_record *record, const struct vg_packed *pictures,
                                 struct vg_error *error)
{
    const struct vg_task *task = context;
    return vg_message_send_frame(task->out, record, pictures, error);
}

struct vg_pipeline_params vg_task_pipeline(struct vg_task *task)
{
    struct vg_pipeline_params pipeline = vg_options_pipeline(task->options, send_frame, task);
    pipeline.threads = task->max_threads;
    pipeline.thread_limit = task->thread_limit;
    return pipeline;
}

struct pulse {
    FILE *out;
    double last_s;
};

static void send_pulse(void *context)
{
    struct pulse *pulse = context;
    struct vg_error ignored; /* the next message that matters will fail too */
    if (vg_monotonic_s() - pulse->last_s < 0.5)
        return;
    pulse->last_s = vg_monotonic_s();
    vg_message_send(pulse->out, VG_MESSAGE_ALIVE, NULL, &ignored);
}

static enum vg_status probe(const struct vg_task *task, const struct vg_input *input, json_t **plan,
                            struct vg_error *error)
{
    struct pulse pulse = { task->out, vg_monotonic_s() };
    if (vg_clip_probe(input, send_pulse, &pulse, plan, error) ||
        vg_message_send(task->out, VG_MESSAGE_PLAN, json_incref(*plan), error))
        return error->status;
    return VG_OK;
}

static enum vg_status send_input(const struct vg_task *task, const json_t *plan, struct vg_error *error)
{
    json_t *body = json_pack("{sO sO sO}", "input", json_object_get(plan, "input"), "warnings",
                             json_object_get(plan, "warnings"), "frames_total", json_object_get(plan, "count"));
    if (!body)
        return vg_fail(error, VG_STORE_DAMAGED, "the job's stored plan is damaged; submit the clip again");
    return vg_message_send(task->out, VG_MESSAGE_INPUT, body, error);
}

enum vg_status vg_task_measure(struct vg_task *task, struct vg_error *error)
{
    struct vg_input input = vg_options_input(task->options);
    input.roots = task->roots;
    struct vg_pipeline_params pipeline = vg_task_pipeline(task);
    const json_t *count = json_object_get(task->request, "count");
    json_int_t from = json_integer_value(json_object_get(task->request, "from"));
    if (json_is_integer(count))
        pipeline.count = json_integer_value(count);
    if (from < 0)
        return vg_fail(error, VG_BAD_REQUEST, "the task starts before the clip");

    json_t *plan = json_incref(json_object_get(task->request, "plan"));
    enum vg_status status = vg_options_check_source(task->options, error);
    if (!status && !json_is_object(plan))
        status = probe(task, &input, &plan, error);
    if (!status)
        status = send_input(task, plan, error);
    if (!status)
        status = vg_measure(&input, plan, from, pipeline, error);
    json_decref(plan);
    return status;
}
