#include "api/json/verification/features.h"

#include "api/json/json.h"
#include "api/json/verification/values.h"

#define fail_in_feature(error, number, text) vg_fail(error, VG_BAD_MODEL, "feature %d: " text, number)

static bool add_vertex(struct vg_verification *verification, const double xy[2], json_t *label)
{
    return vg_list_add(&verification->model.vertices, (struct vg_vec){ xy[0], xy[1], 1 }) &&
           json_array_append(verification->labels, label) == 0;
}

static enum vg_status read_line(struct vg_verification *verification, const json_t *points, int number, json_t *label,
                                struct vg_error *error)
{
    struct vg_model *model = &verification->model;
    if (json_array_size(points) < 2)
        return fail_in_feature(error, number, "\"points\" must be two or more [x, y]");

    for (size_t i = 0; i < json_array_size(points); i++) {
        double xy[2];
        if (vg_json_read_numbers(json_array_get(points, i), xy, 2) != 2)
            return fail_in_feature(error, number, "each of its \"points\" must be [x, y], in pixels");
        int vertex = model->vertices.count;
        if (!add_vertex(verification, xy, label) ||
            (i > 0 && !vg_list_add(&model->edges, (struct vg_model_edge){ .ends = { vertex - 1, vertex } })))
            return vg_fail_memory(error);
    }
    return VG_OK;
}

static enum vg_status read_ellipse(struct vg_verification *verification, const json_t *item, int number, json_t *label,
                                   struct vg_error *error)
{
    double xy[2];
    if (vg_json_get_numbers(item, json_object_get(item, "centre") ? "centre" : "center", xy, 2) != 2)
        return fail_in_feature(error, number, "give \"points\": [[x, y], ...], or \"center\": [x, y] and \"radius\"");

    double radii[2];
    int count = vg_json_get_numbers(item, "radius", radii, 2);
    if (count < 1 || radii[0] <= 0 || radii[count - 1] <= 0)
        return fail_in_feature(error, number, "\"radius\" must be a number above 0, or two for an ellipse");

    double angle_deg = 0;
    if (json_object_get(item, "angle_deg") && vg_json_get_numbers(item, "angle_deg", &angle_deg, 1) != 1)
        return fail_in_feature(error, number, "\"angle_deg\" must be a number");

    struct vg_vec axis = { cos(angle_deg * M_PI / 180), sin(angle_deg * M_PI / 180), 0 };
    struct vg_circle circle = {
        .centre = { xy[0], xy[1], 1 },
        .u = vg_vec_scale(axis, radii[0]),
        .v = vg_vec_scale((struct vg_vec){ -axis.y, axis.x, 0 }, radii[count - 1]),
        .vertices = { verification->model.vertices.count },
        .vertex_count = 1,
    };

    if (!add_vertex(verification, xy, label) || !vg_list_add(&verification->model.circles, circle))
        return vg_fail_memory(error);
    return VG_OK;
}

static enum vg_status read_feature(struct vg_verification *verification, const json_t *item, int number,
                                   struct vg_error *error)
{
    const char *name = vg_json_get_text(item, "name");
    json_t *label = name ? json_sprintf("%s", name) : json_sprintf("feature %d", number);
    const json_t *points = json_object_get(item, "points");

    enum vg_status status;
    if (json_string_length(label) > VG_MAX_LABEL_BYTES)
        status = vg_fail(error, VG_BAD_MODEL, "feature %d: \"name\" must be text of at most %d bytes", number,
                         VG_MAX_LABEL_BYTES);
    else if (points)
        status = read_line(verification, points, number, label, error);
    else
        status = read_ellipse(verification, item, number, label, error);

    json_decref(label);
    return status;
}

enum vg_status vg_verification_read_features(struct vg_verification *verification, const char *json,
                                             struct vg_error *error)
{
    json_t *list = vg_json_parse_list(json, "features", VG_BAD_MODEL, error);
    if (!list)
        return error->status;

    enum vg_status status = VG_OK;
    verification->labels = json_array();
    verification->names = json_pack("[s]", "features");
    if (!verification->names ||
        !vg_list_add(&verification->hypotheses, (struct vg_hypothesis){ .camera = vg_camera_identity() }))
        status = vg_fail_memory(error);

    for (size_t i = 0; !status && i < json_array_size(list); i++)
        status = read_feature(verification, json_array_get(list, i), (int)i + 1, error);
    json_decref(list);

    return status ? status : vg_model_finish(&verification->model, VG_CREASE_ANGLE_DEG, error);
}
