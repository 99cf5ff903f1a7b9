#include "api/http/handlers/renders.h"

#include "api/http/handlers/submit.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/corrections.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "api/report/json/corrections.h"
#include "api/report/json/prediction.h"
#include "api/report/json/report.h"
#include "core/util/files.h"
#include "core/util/text.h"

#include <string.h>

static enum vg_status find_source_job(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;

    const char *kind = vg_json_get_text(request->job.job, "kind"), *state = vg_json_get_text(request->job.job, "state");
    if (request->job.outputs & VG_OUTPUT_CLIP)
        return vg_fail(error, VG_CONFLICT,
                       "this job is a render, and a second generation would lose quality; edit its plan, and give that "
                       "to /v1/jobs/%s/renders",
                       vg_json_get_text(json_object_get(request->job.job, "render"), "source_job"));
    if (strcmp(kind, "file") != 0)
        return vg_fail(error, VG_CONFLICT, "a %s job has no source to render", kind);
    if (strcmp(state, "done") != 0)
        return vg_fail(error, VG_CONFLICT,
                       "the job is %s, and only one that is done can be rendered; see /v1/jobs/%s?wait=60", state,
                       request->id);
    if (request->job.frames_lost)
        return vg_fail(error, VG_CONFLICT, "frames that the job measured are no longer stored; submit the clip again");
    return VG_OK;
}

enum vg_status vg_begin_render(struct vg_request *request, struct vg_error *error)
{
    static const struct vg_upload_params params = {
        .main_file = "corrections",
        .document_member = "shots",
        .max_bytes = (int64_t)VG_MAX_CORRECTIONS_MEGABYTES << 20,
    };
    return find_source_job(request, error) ? error->status : vg_submission_begin(request, &params, error);
}

static enum vg_status load_plan(const char *path, json_t **plan, struct vg_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return vg_fail_errno(error, "cannot read the corrections");

    char start[3];
    fseek(file, (long)vg_bom_length(start, fread(start, 1, sizeof start, file)), SEEK_SET);
    json_error_t syntax;
    *plan = json_loadf(file, JSON_REJECT_DUPLICATES, &syntax);
    fclose(file);

    if (!*plan)
        return vg_fail(error, VG_BAD_OPTION, "corrections is malformed JSON at line %d, column %d: %s", syntax.line,
                       syntax.column, syntax.text);
    return VG_OK;
}

/* A plan that came as a file joins those that came as JSON, in the form's `document`. */
static enum vg_status read_edited_plan(struct vg_request *request, struct vg_error *error)
{
    struct vg_upload *upload = request->upload;
    if (!json_object_get(request->query, "corrections"))
        return VG_OK;

    const char *path = vg_upload_main_path(upload);
    if (!path || upload->form.document)
        return vg_fail(error, VG_BAD_OPTION,
                       "corrections must be the plan itself, as a JSON object or an upload (with curl, -F "
                       "corrections=@FILE)");
    if (load_plan(path, &upload->form.document, error) || vg_folder_remove(upload->draft.spool, error))
        return error->status;

    upload->form.parts.has_files = false;
    json_object_del(request->query, "corrections");
    json_object_del(request->query, VG_UPLOAD_NAMES);
    return VG_OK;
}

static enum vg_status predict(struct vg_request *request, struct vg_error *error)
{
    struct vg_result result = vg_request_result(request);
    json_t *plan = NULL;
    enum vg_status status = vg_corrections_predict(&result, request->upload->form.document, &plan, error);
    request->state = status ? NULL : plan;
    return status;
}

static enum vg_status submit_render(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_submission_send(
        request, (struct vg_submission){ .kind = "render", .source_job = request->id, .corrections = request->state });
}

/* The job is found again, for the options that came in the body. */
static enum vg_status start_prediction(struct vg_request *request, struct vg_error *error)
{
    if (find_source_job(request, error))
        return error->status;

    request->free_state = vg_request_free_json;
    return vg_request_judge(request, VG_QUEUE_REPORT, predict, submit_render, error);
}

enum vg_status vg_post_render(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_upload_finish(request, read_edited_plan, start_prediction);
}

enum vg_status vg_find_render(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;
    if (!(request->job.outputs & VG_OUTPUT_CLIP))
        return vg_fail(error, VG_NOT_FOUND, "only a render has %s; POST /v1/jobs/%s/renders makes one of a clip",
                       vg_request_basename(request), request->id);
    return VG_OK;
}

static enum vg_status compare(struct vg_request *request, struct vg_error *error)
{
    struct vg_result result = vg_request_result(request);
    char path[PATH_MAX];
    json_t *plan = NULL, *report = NULL;
    bool failed = load_plan(vg_path_join(path, result.folder, VG_CORRECTIONS_FILE), &plan, error) ||
                  vg_report_json(&result, &report, error);

    if (!failed)
        request->state = vg_json_against_prediction(json_object_get(plan, "predicted"), report);
    json_decref(report);
    json_decref(plan);
    return failed ? error->status : VG_OK;
}

enum vg_status vg_get_prediction(struct vg_request *request, struct vg_error *error)
{
    if (vg_find_render(request, error) || vg_request_check_frames(request, true, error))
        return error->status;

    const char *state = vg_json_get_text(request->job.job, "state");
    if (strcmp(state, "done") != 0)
        return vg_fail(error, VG_CONFLICT, "the render is %s, so it is not measured whole; see /v1/jobs/%s?wait=60",
                       state, request->id);

    request->free_state = vg_request_free_json;
    return vg_request_judge(request, VG_QUEUE_REPORT, compare, vg_reply_state, error);
}
