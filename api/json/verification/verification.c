#include "api/json/verification/verification.h"

#include "api/json/json.h"
#include "core/verify/model/obj.h"

/* Limits on all the hypotheses together, which bound the time and memory of a run. */
enum { MAX_TOTAL_POINTS = 16000000, MAX_TOTAL_MODEL_SIZE = 400000000 };

enum vg_status vg_verification_read_model(struct vg_verification *verification, char *obj, const json_t *options,
                                          struct vg_error *error)
{
    enum vg_status status = vg_obj_parse(&verification->model, obj, error);
    double crease_angle_deg = vg_json_get_number(options, "crease_angle_deg", VG_CREASE_ANGLE_DEG);
    return status ? status : vg_model_finish(&verification->model, crease_angle_deg, error);
}

static struct vg_edge_params edge_params(const json_t *options, const struct vg_plane *picture)
{
    struct vg_edge_params params = vg_edge_defaults(vg_edge_noise(picture));
    params.noise = (float)vg_json_get_number(options, "noise", params.noise);
    params.edge_scale = (float)vg_json_get_number(options, "edge_scale", params.edge_scale);
    params.orientation_scale = (float)vg_json_get_number(options, "orientation_scale", params.orientation_scale);
    params.max_shift_px = (float)vg_json_get_number(options, "max_shift_px", params.max_shift_px);
    params.chance_correction = !json_is_false(json_object_get(options, "chance_correction"));
    return params;
}

/* The cameras and the model may each be within their own limit, and still be too much together. */
static enum vg_status check_size(const struct vg_verification *verification, struct vg_error *error)
{
    int64_t cameras = verification->hypotheses.count;
    int64_t features = 0;
    int64_t points = 0;
    for (int i = 0; i < cameras; i++) {
        features += verification->hypotheses.items[i].projection.features.count;
        points += verification->hypotheses.items[i].projection.points.count;
    }

    int64_t model_size = verification->model.corners.count + verification->model.vertices.count;
    if (features <= VG_MAX_FEATURES && points <= MAX_TOTAL_POINTS && cameras * model_size <= MAX_TOTAL_MODEL_SIZE)
        return VG_OK;

    return vg_fail(error, VG_TOO_LARGE,
                   "%d cameras are too many for this model: together they may see %d features, %d points on them, and "
                   "%d vertices and corners; send fewer cameras at a time",
                   (int)cameras, VG_MAX_FEATURES, MAX_TOTAL_POINTS, MAX_TOTAL_MODEL_SIZE);
}

enum vg_status vg_verification_run(struct vg_verification *verification, const struct vg_plane *picture,
                                   const json_t *options, struct vg_error *error)
{
    verification->context = (struct vg_hypothesis_context){
        .picture = picture,
        .params = edge_params(options, picture),
        .model = &verification->model,
        .views = verification->views.items,
        .view_count = verification->views.count,
    };

    for (int i = 0; i < verification->hypotheses.count; i++)
        if (vg_hypothesis_test(&verification->hypotheses.items[i], &verification->context, error) ||
            check_size(verification, error))
            return error->status;

    verification->best = vg_hypotheses_rank(verification->hypotheses.items, verification->hypotheses.count);
    return VG_OK;
}

int vg_verification_leader(const struct vg_verification *verification)
{
    if (verification->best >= 0)
        return verification->best;

    int first = 0;
    while (verification->hypotheses.items[first].rank != 1)
        first++;
    return first;
}

void vg_verification_free(struct vg_verification *verification)
{
    for (int i = 0; i < verification->hypotheses.count; i++)
        vg_projection_free(&verification->hypotheses.items[i].projection);
    for (int i = 0; i < verification->views.count; i++)
        free(verification->views.items[i].visible.items);

    free(verification->hypotheses.items);
    free(verification->views.items);
    vg_model_free(&verification->model);
    json_decref(verification->labels);
    json_decref(verification->names);
    json_decref(verification->views_json);
    *verification = (struct vg_verification){ 0 };
}
