#include "api/http/handlers/files.h"

#include "api/http/handlers/renders.h"
#include "api/http/request/download.h"
#include "api/http/request/file_name.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "core/util/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FRAME_NUMBER "%06d" /* in the name of a sequence */

/* It stays open, so a download outlasts its job's deletion. */
struct open_file {
    int descriptor;
    struct vg_download download;
};

static enum vg_status read_file(struct vg_request *request, int64_t offset, void *bytes, size_t size,
                                struct vg_error *error)
{
    const struct open_file *file = request->state;
    errno = ENODATA; /* a short read sets no errno */
    if (pread(file->descriptor, bytes, size, offset) != (ssize_t)size)
        return vg_fail_errno(error, "cannot read a file in %s", request->job.folder);
    return VG_OK;
}

static void close_file(struct vg_request *request)
{
    struct open_file *file = request->state;
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file);
}

/* `name` is a path in the job's folder. */
static enum vg_status send_file(struct vg_request *request, const char *name, struct vg_error *error)
{
    struct open_file *file = request->state = calloc(1, sizeof *file);
    if (!file)
        return vg_fail_memory(error);
    request->free_state = close_file;

    char path[PATH_MAX];
    struct stat status;
    file->descriptor = open(vg_path_join(path, request->job.folder, name), O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0 && errno == ENOENT)
        return vg_fail(error, VG_NOT_FOUND, "this job has no %s; see its report", name);
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return vg_fail_errno(error, "cannot open %s", path);

    struct vg_download *download = &file->download;
    download->media_type = vg_media_type_of(name);
    download->size = status.st_size;
    download->read = read_file;
    snprintf(download->version, sizeof download->version, "%lx.%lx-%lx", (unsigned long)status.st_mtim.tv_sec,
             (unsigned long)status.st_mtim.tv_nsec, (unsigned long)status.st_size);
    return vg_reply_download(request, download, error);
}

/* `name` is our own text. */
static enum vg_status send_document(struct vg_request *request, const char *name, struct vg_error *error)
{
    if (send_file(request, name, error))
        return error->status;

    char suffix[64];
    snprintf(suffix, sizeof suffix, "-%s", name);
    vg_reply_job_file_name(request, VG_INLINE, suffix);
    return VG_OK;
}

static enum vg_status check_done(const struct vg_request *request, struct vg_error *error)
{
    const char *state = vg_json_get_text(request->job.job, "state");
    if (strcmp(state, "done") != 0)
        return vg_fail(error, VG_CONFLICT, "the verification is %s, so it has no results; see /v1/jobs/%s?wait=60",
                       state, request->id);
    return VG_OK;
}

enum vg_status vg_send_verification_file(struct vg_request *request, const char *name, struct vg_error *error)
{
    return check_done(request, error) ? error->status : send_document(request, name, error);
}

static enum vg_status find_verification(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;
    if (!(request->job.outputs & VG_OUTPUT_FILES))
        return vg_fail(error, VG_NOT_FOUND, "only a verification has %s; a clip has /v1/jobs/%s/frames/0/zones.png",
                       vg_request_basename(request), request->id);
    return check_done(request, error);
}

enum vg_status vg_get_verification_file(struct vg_request *request, struct vg_error *error)
{
    return find_verification(request, error) ? error->status
                                             : send_document(request, vg_request_basename(request), error);
}

static void on_overlay_drawn(void *context, const char *result, size_t size, const struct vg_error *error)
{
    (void)result, (void)size;
    vg_request_job_done(context, NULL, error);
}

enum vg_status vg_get_overlay(struct vg_request *request, struct vg_error *error)
{
    if (find_verification(request, error))
        return error->status;

    char path[PATH_MAX];
    if (access(vg_path_join(path, request->job.folder, vg_request_basename(request)), F_OK) == 0)
        return send_document(request, vg_request_basename(request), error);

    struct vg_jobs *jobs = request->server->jobs;
    json_t *task =
        json_pack("{ss ss sI}", "task", "overlay", "folder", request->job.folder, "index", (json_int_t)request->frame);
    vg_request_suspend(request, vg_get_verification_file);
    jobs->run_task(jobs, request->id, task, on_overlay_drawn, request);
    return VG_OK;
}

enum vg_status vg_get_applied_corrections(struct vg_request *request, struct vg_error *error)
{
    return vg_find_render(request, error) ? error->status : send_document(request, VG_CORRECTIONS_FILE, error);
}

static enum vg_status choose_eye(const json_t *query, const json_t *files, const char **name, struct vg_error *error)
{
    const char *eye = vg_json_get_text(query, "eye");
    bool has_two = json_array_size(files) > 1;
    if (has_two && !eye)
        return vg_fail(error, VG_BAD_OPTION, "each eye of this render has its own file; give eye=left or eye=right");
    if (!has_two && eye)
        return vg_fail(error, VG_BAD_OPTION, "this render has both eyes in one file; leave out eye");

    *name = json_string_value(json_array_get(files, has_two && strcmp(eye, "right") == 0));
    return VG_OK;
}

/* Gives the path, in the job's folder, of the file that the query asks for. */
static enum vg_status choose_file(const json_t *query, const json_t *output, char path[PATH_MAX],
                                  struct vg_error *error)
{
    const char *name;
    if (choose_eye(query, json_object_get(output, "files"), &name, error))
        return error->status;

    const char *number = strstr(name, FRAME_NUMBER);
    const json_t *frame = json_object_get(query, "frame");
    if (!number) {
        vg_path_join(path, VG_CLIP_FOLDER, name);
        return frame ? vg_fail(error, VG_BAD_OPTION, "this render is no image sequence; leave out frame") : VG_OK;
    }

    int64_t count = json_integer_value(json_object_get(output, "count")), index = json_integer_value(frame);
    if (!frame && count > 1)
        return vg_fail(error, VG_BAD_OPTION, "this render is an image sequence; give frame, from 0 to %" PRId64,
                       count - 1);
    if (index >= count)
        return vg_fail(error, VG_NOT_FOUND, "this render's last frame is %" PRId64, count - 1);

    int64_t first_number = json_integer_value(json_object_get(output, "first_number"));
    snprintf(path, PATH_MAX, VG_CLIP_FOLDER "/%.*s%06" PRId64 "%s", (int)(number - name), name, first_number + index,
             number + strlen(FRAME_NUMBER));
    return VG_OK;
}

enum vg_status vg_get_render_output(struct vg_request *request, struct vg_error *error)
{
    if (vg_find_render(request, error))
        return error->status;

    const json_t *output = json_object_get(json_object_get(request->job.job, "render"), "output");
    if (!json_is_object(output))
        return vg_fail(error, VG_CONFLICT, "the render is %s, and its clip is not written; see /v1/jobs/%s?wait=60",
                       vg_json_get_text(request->job.job, "state"), request->id);

    char path[PATH_MAX];
    if (choose_file(request->query, output, path, error) || send_file(request, path, error))
        return error->status;

    vg_reply_job_file_name(request, VG_ATTACHMENT, strchr(path, '.'));
    return VG_OK;
}
