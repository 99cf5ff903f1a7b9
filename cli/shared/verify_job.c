#include "cli/shared/verify_job.h"

#include "api/json/json.h"
#include "api/json/verification/cameras.h"
#include "api/json/verification/features.h"
#include "api/json/verification/report.h"
#include "api/json/verification/views.h"
#include "api/options/options.h"
#include "cli/shared/output.h"
#include "cli/shared/text_file.h"
#include "core/image/encode.h"
#include "core/media/clip/still.h"
#include "core/util/arithmetic.h"
#include "core/verify/overlay.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MODEL_MEGABYTES = 512, MAX_JSON_MEGABYTES = 32 };

struct vg_verify_paths vg_verify_paths_of(const json_t *options)
{
    return (struct vg_verify_paths){
        .image = vg_json_get_text(options, "image"),
        .model = vg_json_get_text(options, "model"),
        .cameras = vg_json_get_text(options, "cameras"),
        .features = vg_json_get_text(options, "features"),
        .visibility = vg_json_get_text(options, "visibility"),
    };
}

static enum vg_status check_paths(const struct vg_verify_paths *paths, struct vg_error *error)
{
    if (paths->features && (paths->model || paths->cameras || paths->visibility))
        return vg_fail(error, VG_BAD_OPTION, "features are already in pixels; leave out model, cameras and visibility");
    if (paths->image && (paths->features || (paths->model && paths->cameras)))
        return VG_OK;

    const char *model_or_cameras = paths->model ? "cameras" : "model";
    return vg_fail(error, VG_BAD_OPTION, "%s is missing; give an image with a model and cameras, or with features",
                   paths->image ? model_or_cameras : "image");
}

static struct vg_location locate(const char *option, const char *path, const char *const *roots, const json_t *options)
{
    return vg_location_named(path, vg_options_upload_name(options, option), roots);
}

static enum vg_status fail_in_file(const char *option, struct vg_location location, struct vg_error *error)
{
    return vg_fail(error, error->status, "%.200s, given as %s: %s", location.name, option, error->detail);
}

static enum vg_status read_model(struct vg_verification *verification, struct vg_location location,
                                 const json_t *options, struct vg_error *error)
{
    char *text;
    bool failed = vg_text_read(location, MAX_MODEL_MEGABYTES, &text, error) ||
                  vg_verification_read_model(verification, text, options, error);
    free(text);
    return failed ? fail_in_file("model", location, error) : VG_OK;
}

static enum vg_status read_inputs(struct vg_verification *verification, const struct vg_verify_paths *paths,
                                  const char *const *roots, const json_t *options, struct vg_error *error)
{
    const struct {
        const char *option, *path;
        enum vg_status (*read)(struct vg_verification *verification, const char *json, struct vg_error *error);
    } files[] = {
        { "cameras", paths->cameras, vg_verification_read_cameras },
        { "features", paths->features, vg_verification_read_features },
        { "visibility", paths->visibility, vg_verification_read_views },
    };

    if (paths->model && read_model(verification, locate("model", paths->model, roots, options), options, error))
        return error->status;

    for (size_t i = 0; i < VG_COUNT(files); i++) {
        if (!files[i].path)
            continue;

        char *text;
        struct vg_location location = locate(files[i].option, files[i].path, roots, options);
        bool failed =
            vg_text_read(location, MAX_JSON_MEGABYTES, &text, error) || files[i].read(verification, text, error);
        free(text);
        if (failed)
            return fail_in_file(files[i].option, location, error);
    }
    return VG_OK;
}

enum vg_status vg_verify_job_run(struct vg_verify_job *job, const struct vg_verify_paths *paths,
                                 const char *const *roots, const json_t *options, struct vg_error *error)
{
    if (check_paths(paths, error) || read_inputs(&job->verification, paths, roots, options, error) ||
        vg_still_read(locate("image", paths->image, roots, options), &job->picture, error) ||
        vg_verification_run(&job->verification, &job->picture.y, options, error))
        return error->status;

    job->report = vg_verification_report(&job->verification);
    return job->report ? VG_OK : vg_fail_memory(error);
}

static enum vg_status save_json(const json_t *value, const char *folder, const char *name, struct vg_error *error)
{
    char *text = json_dumps(value, VG_JSON_FLAGS);
    enum vg_status status = text ? vg_output_replace(folder, name, text, strlen(text), error) : vg_fail_memory(error);
    free(text);
    return status;
}

enum vg_status vg_verify_save_png(const struct vg_rgb *view, const struct vg_projection *projection, const char *folder,
                                  const char *name, const char *second_name, struct vg_error *error)
{
    struct vg_rgb rgb;
    if (vg_rgb_alloc(&rgb, view->width, view->height, error))
        return error->status;

    memcpy(rgb.data, view->data, (size_t)view->width * view->height * 3);
    if (projection)
        vg_overlay_draw(&rgb, projection);

    char *png = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&png, &size);
    enum vg_status status = stream ? vg_png_write(&rgb, stream, error) : vg_fail_memory(error);
    if (stream && fclose(stream) != 0)
        status = vg_fail_memory(error);

    if (!status && name)
        status = vg_output_replace(folder, name, png, size, error);
    if (!status && second_name)
        status = vg_output_replace(folder, second_name, png, size, error);

    free(png);
    vg_rgb_free(&rgb);
    return status;
}

/* A reused folder must not keep an earlier run's overlays among this one's. */
static enum vg_status remove_overlays(const char *folder, int first, struct vg_error *error)
{
    for (int i = first; i < VG_MAX_OVERLAYS; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/overlay-%d.png", folder, i);
        if (unlink(path) != 0 && errno != ENOENT)
            return vg_fail_errno(error, "cannot remove %s", path);
    }
    return VG_OK;
}

static enum vg_status save_pictures(const struct vg_verify_job *job, const char *folder, struct vg_error *error)
{
    struct vg_rgb view;
    if (vg_rgb_from_picture(&view, &job->picture, error))
        return error->status;

    enum vg_status status = vg_verify_save_png(&view, NULL, folder, "view.png", NULL, error);

    int leader = vg_verification_leader(&job->verification);
    for (int i = 0; !status && i < job->verification.hypotheses.count; i++) {
        char name[32];
        snprintf(name, sizeof name, "overlay-%d.png", i);
        if (i < VG_MAX_OVERLAYS || i == leader)
            status = vg_verify_save_png(&view, &job->verification.hypotheses.items[i].projection, folder,
                                        i < VG_MAX_OVERLAYS ? name : NULL, i == leader ? "overlay.png" : NULL, error);
    }

    vg_rgb_free(&view);
    return status ? status : remove_overlays(folder, job->verification.hypotheses.count, error);
}

enum vg_status vg_verify_job_save(const struct vg_verify_job *job, const char *folder, const char *view_name,
                                  struct vg_error *error)
{
    json_t *views = vg_verification_views(&job->verification, view_name);
    bool failed = save_pictures(job, folder, error) || save_json(views, folder, "visibility.json", error) ||
                  save_json(job->report, folder, "report.json", error);
    json_decref(views);
    return failed ? error->status : VG_OK;
}

void vg_verify_job_free(struct vg_verify_job *job)
{
    vg_picture_free(&job->picture);
    vg_verification_free(&job->verification);
    json_decref(job->report);
}
