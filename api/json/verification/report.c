#include "api/json/verification/report.h"

#include "api/json/json.h"
#include "api/json/verification/values.h"

static const char *const kinds[] = {
    [VG_FEATURE_LINE] = "line",     [VG_FEATURE_BOUNDARY] = "boundary",
    [VG_FEATURE_CREASE] = "crease", [VG_FEATURE_SILHOUETTE] = "silhouette",
    [VG_FEATURE_CIRCLE] = "circle",
};

/* A feature that leaves the picture and comes back has more than one path. */
static json_t *paths_json(const struct vg_projection *projection, struct vg_projection_range polyline)
{
    const struct vg_polyline_point *all = projection->polyline.items;
    json_t *paths = json_array();
    for (int i = polyline.first, end = i + polyline.count; i < end;) {
        json_t *path = json_array();
        do
            path = vg_json_push(path, json_pack("[o, o]", vg_json_number(all[i].x, 2), vg_json_number(all[i].y, 2)));
        while (++i < end && !all[i].starts);
        paths = vg_json_push(paths, path);
    }
    return paths;
}

static json_t *feature_json(const struct vg_verification *verification, const struct vg_projection *projection,
                            const struct vg_feature *feature)
{
    const int *vertices = projection->vertices.items + feature->vertices.first;
    const struct vg_edge_result *result = &feature->result;
    bool tested = result->tested > 0;
    const char *reason = feature->polyline.count ? "too-short" : "outside-picture";

    /* clang-format off */
    return json_pack("{s:O*, s:o, s:s, s:s*, s:b, s:o, s:s*, s:o, s:o, s:o, s:i, s:o}",
        "name", json_array_get(verification->labels, vertices[0]),
        "vertices", vg_vertices_json(vertices, feature->vertices.count),
        "kind", kinds[feature->kind],
        "half", vg_half_name(feature->half),
        "expected_visible", feature->expected,
        "present", tested ? json_boolean(result->present) : json_null(),
        "reason", tested ? NULL : reason,
        "pass_share", vg_json_number(tested ? result->share : NAN, 4),
        "chance_share", vg_json_number(tested ? result->chance : NAN, 4),
        "shift_px", vg_json_number(tested ? result->shift_px : NAN, 1),
        "points_tested", result->tested,
        "paths", paths_json(projection, feature->polyline));
    /* clang-format on */
}

static json_t *hypothesis_json(const struct vg_verification *verification, int index)
{
    const struct vg_hypothesis *hypothesis = &verification->hypotheses.items[index];
    const struct vg_projection *projection = &hypothesis->projection;
    json_t *features = json_array();
    for (int i = 0; features && i < projection->features.count; i++)
        features = vg_json_push(features, feature_json(verification, projection, &projection->features.items[i]));

    const char *without_view = verification->model.faces.count ? "faces" : "none";
    /* clang-format off */
    return json_pack("{s:O, s:b, s:i, s:o, s:i, s:i, s:o, s:s, s:o}",
        "name", json_array_get(verification->names, index),
        "verified", hypothesis->verified,
        "rank", hypothesis->rank,
        "pass_share", vg_json_number(hypothesis->share, 4),
        "features_expected", hypothesis->expected,
        "features_present", hypothesis->present,
        "mean_shift_px", vg_json_number(hypothesis->present ? hypothesis->shift_px : NAN, 2),
        "visibility_from", hypothesis->known_view >= 0 ? "views" : without_view,
        "features", features);
    /* clang-format on */
}

json_t *vg_scales_json(struct vg_edge_samples *samples)
{
    if (samples->ranks.count < VG_MIN_SCALE_POINTS)
        return json_null();

    struct vg_scales scales = vg_scales_fit(samples);
    /* clang-format off */
    return json_pack("{s:i, s:o, s:o, s:o, s:o}",
        "points", samples->ranks.count,
        "edge_scale", vg_json_number(scales.edge_scale, 2),
        "edge_d", vg_json_number(scales.edge_d, 3),
        "orientation_scale", vg_json_number(scales.orientation_scale, 2),
        "orientation_d", vg_json_number(scales.orientation_d, 3));
    /* clang-format on */
}

static json_t *calibration_json(const struct vg_verification *verification)
{
    if (verification->best < 0)
        return json_null();

    struct vg_edge_samples samples = { 0 };
    struct vg_error error;
    const struct vg_hypothesis *best = &verification->hypotheses.items[verification->best];
    json_t *scales =
        vg_edge_samples_add(&samples, &verification->context, best, &error) ? NULL : vg_scales_json(&samples);
    vg_edge_samples_free(&samples);
    return scales;
}

json_t *vg_verification_report(const struct vg_verification *verification)
{
    const struct vg_hypothesis_context *context = &verification->context;
    json_t *hypotheses = json_array();
    for (int i = 0; hypotheses && i < verification->hypotheses.count; i++)
        hypotheses = vg_json_push(hypotheses, hypothesis_json(verification, i));

    /* clang-format off */
    return json_pack("{s:O, s:{s:i, s:i, s:o}, s:{s:o, s:o, s:o, s:b}, s:o, s:o}",
        "best", verification->best < 0 ? json_null() : json_array_get(verification->names, verification->best),
        "input",
            "width", context->picture->width,
            "height", context->picture->height,
            "noise", vg_json_number(context->params.noise, 2),
        "settings",
            "edge_scale", vg_json_number(context->params.edge_scale, 3),
            "orientation_scale", vg_json_number(context->params.orientation_scale, 3),
            "max_shift_px", vg_json_number(context->params.max_shift_px, 3),
            "chance_correction", context->params.chance_correction,
        "calibration", calibration_json(verification),
        "hypotheses", hypotheses);
    /* clang-format on */
}
