#include "cli/worker/overlay.h"

#include "api/json/json.h"
#include "cli/shared/verify_job.h"
#include "core/media/clip/still.h"
#include "core/util/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bool add_path(struct vg_projection *projection, const json_t *path)
{
    for (size_t i = 0; i < json_array_size(path); i++) {
        const json_t *pair = json_array_get(path, i);
        struct vg_polyline_point point = { .x = (float)json_number_value(json_array_get(pair, 0)),
                                           .y = (float)json_number_value(json_array_get(pair, 1)),
                                           .starts = i == 0 };
        if (!vg_list_add(&projection->polyline, point))
            return false;
    }
    return true;
}

/* Takes from the report only what is drawn. */
static bool add_feature(struct vg_projection *projection, const json_t *reported)
{
    struct vg_feature feature = {
        .polyline.first = projection->polyline.count,
        .expected = json_is_true(json_object_get(reported, "expected_visible")),
        .result.tested = (int)vg_json_get_number(reported, "points_tested", 0),
        .result.present = json_is_true(json_object_get(reported, "present")),
    };

    const json_t *paths = json_object_get(reported, "paths");
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (!add_path(projection, json_array_get(paths, i)))
            return false;

    feature.polyline.count = projection->polyline.count - feature.polyline.first;
    return vg_list_add(&projection->features, feature);
}

static enum vg_status read_projection(const char *folder, size_t index, struct vg_projection *projection,
                                      struct vg_error *error)
{
    char path[PATH_MAX];
    json_t *report = json_load_file(vg_path_join(path, folder, "report.json"), 0, NULL);
    if (!report)
        return vg_fail(error, VG_STORE_DAMAGED, "the verification's report cannot be read; submit it again");

    const json_t *hypotheses = json_object_get(report, "hypotheses");
    enum vg_status status = VG_OK;
    if (index >= json_array_size(hypotheses))
        status = vg_fail(error, VG_NOT_FOUND, "this verification's last overlay is overlay-%zu.png",
                         json_array_size(hypotheses) - 1);

    const json_t *features = json_object_get(json_array_get(hypotheses, index), "features");
    for (size_t i = 0; !status && i < json_array_size(features); i++)
        status = add_feature(projection, json_array_get(features, i)) ? VG_OK : vg_fail_memory(error);

    json_decref(report);
    return status;
}

static enum vg_status read_view(const char *folder, struct vg_rgb *view, struct vg_error *error)
{
    char path[PATH_MAX];
    struct vg_picture picture = { 0 };
    bool failed = vg_still_read(vg_location_from_path(vg_path_join(path, folder, "view.png"), NULL), &picture, error) ||
                  vg_rgb_from_picture(view, &picture, error);

    vg_picture_free(&picture);
    return failed ? error->status : VG_OK;
}

/* Two workers may draw the same overlay, and would share its temporary file. So they take turns. */
static enum vg_status save(const struct vg_rgb *view, const struct vg_projection *projection, const char *folder,
                           size_t index, struct vg_error *error)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return vg_fail_errno(error, "cannot open the verification's folder");

    char name[40];
    snprintf(name, sizeof name, "overlay-%zu.png", index);
    enum vg_status status = flock(lock, LOCK_EX) ? vg_fail_errno(error, "cannot lock the verification's folder")
                                                 : vg_verify_save_png(view, projection, folder, name, NULL, error);
    close(lock);
    return status;
}

enum vg_status vg_task_overlay(struct vg_task *task, struct vg_error *error)
{
    const char *folder = vg_json_get_text(task->request, "folder");
    size_t index = (size_t)json_integer_value(json_object_get(task->request, "index"));
    if (!folder)
        return vg_fail(error, VG_BAD_REQUEST, "an overlay task needs the folder of a verification");

    struct vg_projection projection = { 0 };
    struct vg_rgb view = { 0 };
    bool failed = read_projection(folder, index, &projection, error) || read_view(folder, &view, error) ||
                  save(&view, &projection, folder, index, error);

    vg_rgb_free(&view);
    vg_projection_free(&projection);
    return failed ? error->status : VG_OK;
}
