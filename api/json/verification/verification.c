#include "api/json/verification/verification.h"

#include "api/json/json.h"
#include "core/verify/model/obj.h"

enum vg_status vg_verification_read_model(struct vg_verification *verification, char *obj, const json_t *options,
                                          struct vg_error *error)
{
    enum vg_status status = vg_obj_parse(&verification->model, obj, error);
    double crease_angle_deg = vg_json_get_number(options, "crease_angle_deg", VG_CREASE_ANGLE_DEG);
    return status ? status : vg_model_finish(&verification->model, crease_angle_deg, error);
}

static struct vg_edge_params params_from(const json_t *options, const struct vg_plane *picture)
{
    struct vg_edge_params params = vg_edge_defaults(vg_edge_noise(picture));
    params.noise = (float)vg_json_get_number(options, "noise", params.noise);
    params.edge_scale = (float)vg_json_get_number(options, "edge_scale", params.edge_scale);
    params.orientation_scale = (float)vg_json_get_number(options, "orientation_scale", params.orientation_scale);
    params.max_shift_px = (float)vg_json_get_number(options, "max_shift_px", params.max_shift_px);
    return params;
}

/* Bounds the time and memory that cameras and a model, each within its own limit, can take together. */
static enum vg_status check_size(const struct vg_verification *verification, struct vg_error *error)
{
    enum { MAX_POINTS = 16000000, MAX_CORNER_VIEWS = 400000000 };
    int64_t cameras = verification->hypotheses.count;
    int64_t features = 0;
    int64_t points = 0;
    for (int i = 0; i < cameras; i++) {
        features += verification->hypotheses.items[i].projection.features.count;
        points += verification->hypotheses.items[i].projection.points.count;
    }
    int64_t model_size = verification->model.corners.count + verification->model.vertices.count;
    if (features <= VG_MAX_FEATURES && points <= MAX_POINTS && cameras * model_size <= MAX_CORNER_VIEWS)
        return VG_OK;
    return vg_fail(error, VG_TOO_LARGE,
                   "%d cameras are too many for this model: together they may see %d features, %d points on them, and "
                   "%d vertices and corners; send fewer cameras at a time",
                   (int)cameras, VG_MAX_FEATURES, MAX_POINTS, MAX_CORNER_VIEWS);
}

enum vg_status vg_verification_run(struct vg_verification *verification, const struct vg_plane *picture,
                                   const json_t *options, struct vg_error *error)
{
    verification->trial = (struct vg_trial){ picture, params_from(options, picture), &verification->model,
                                             verification->views.items, verification->views.count };
    enum vg_status status = VG_OK;
    for (int i = 0; !status && i < verification->hypotheses.count; i++) {
        status = vg_hypothesis_test(&verification->hypotheses.items[i], &verification->trial, error);
        if (!status)
            status = check_size(verification, error);
    }
    verification->best = vg_hypotheses_rank(verification->hypotheses.items, verification->hypotheses.count);
    return status;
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
        free(verification->views.items[i].seen.items);
    free(verification->hypotheses.items);
    free(verification->views.items);
    vg_model_free(&verification->model);
    json_decref(verification->labels);
    json_decref(verification->names);
    json_decref(verification->views_json);
    *verification = (struct vg_verification){ 0 };
}
