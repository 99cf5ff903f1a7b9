#include "api/http/request/request.h"

#include "api/json/json.h"
#include "api/options/options.h"

#include <string.h>

const char *vg_request_header(const struct vg_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

int64_t vg_request_length(const struct vg_request *request)
{
    if (vg_request_header(request, "Transfer-Encoding"))
        return -1;
    const char *length = vg_request_header(request, "Content-Length");
    return length ? strtoll(length, NULL, 10) : 0;
}

bool vg_request_is_read(const struct vg_request *request)
{
    return strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
}

const char *vg_request_basename(const struct vg_request *request)
{
    return strrchr(request->path, '/') + 1;
}

enum vg_status vg_request_find_other(const struct vg_request *request, const char *id, struct vg_job_view *view,
                                     struct vg_error *error)
{
    struct vg_jobs *jobs = request->server->jobs;
    struct vg_job_view found;
    if (jobs->find(jobs, id, &found, error))
        return error->status;

    vg_job_view_free(view);
    *view = found;
    view->options = vg_options_merge(found.options, request->query);
    json_decref(found.options);
    return view->options ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_request_find_job(struct vg_request *request, struct vg_error *error)
{
    return vg_request_find_other(request, request->id, &request->job, error);
}

enum vg_status vg_request_find_editorial(const struct vg_request *request, struct vg_job_view *view,
                                         struct vg_error *error)
{
    struct vg_jobs *jobs = request->server->jobs;
    return jobs->find_editorial(jobs, vg_json_get_text(view->job, "id"), &view->editorial, error);
}

struct vg_result vg_request_result_of(const struct vg_request *request, const struct vg_job_view *view)
{
    return (struct vg_result){
        .folder = view->folder,
        .job = view->job,
        .options = view->options,
        .edit = view->editorial.edit,
        .waivers = view->editorial.waivers,
        .profile_dir = request->server->settings.profile_dir,
        .frame = request->frame,
    };
}

struct vg_result vg_request_result(const struct vg_request *request)
{
    return vg_request_result_of(request, &request->job);
}

void vg_request_free_json(struct vg_request *request)
{
    json_decref(request->state);
}

enum vg_status vg_request_check_frames(const struct vg_request *request, bool whole, struct vg_error *error)
{
    if (!(request->job.outputs & VG_OUTPUT_FRAMES))
        return vg_fail(error, VG_NOT_FOUND, "a verification has no frames; see /v1/jobs/%s/report", request->id);

    if (whole && request->job.frames_lost)
        return vg_fail(error, VG_STORE_DAMAGED,
                       "frames that the job measured are no longer stored, so %s would be incomplete; restore the "
                       "job's folder in the state directory, or submit the clip again",
                       vg_request_basename(request));
    return VG_OK;
}

enum vg_status vg_request_find_whole_job(struct vg_request *request, struct vg_error *error)
{
    return vg_request_find_job(request, error) ? error->status : vg_request_check_frames(request, true, error);
}
