#include "core/verify/model/projection.h"

#include "core/verify/model/occlusion.h"

enum {
    MAX_POINTS = 256,       /* on one feature: more would not change its share */
    POINT_BUDGET = 2000000, /* once a projection has this many, each further feature gets only FEW_POINTS */
    FEW_POINTS = 16,
    PROBES = 5, /* the points that decide whether a feature outside the picture is occluded */
};

#define JOIN_TOLERANCE_PX 0.01     /* segments whose ends are closer than this are connected */
#define COLLINEAR_TOLERANCE_PX 0.5 /* the error that simplifying a polyline may cause */

struct projector {
    struct vg_projection *projection;
    struct vg_projected_path path;
    VG_LIST(struct vg_vec) rays; /* one for each of the projection's points */
};

void vg_projection_free(struct vg_projection *projection)
{
    free(projection->features.items);
    free(projection->vertices.items);
    free(projection->polyline.items);
    free(projection->points.items);
    *projection = (struct vg_projection){ 0 };
}

static bool add_polyline_point(struct vg_projection *projection, struct vg_vec pixel, bool starts)
{
    return vg_list_add(&projection->polyline, (struct vg_polyline_point){ (float)pixel.x, (float)pixel.y, starts });
}

/* Adds the path's polyline, simplified by merging collinear segments. */
static bool add_polyline(struct vg_projection *projection, const struct vg_projected_path *path)
{
    const struct vg_path_segment *anchor = path->segments.items; /* the first segment of the current straight stretch */
    for (int i = 0; i < path->segments.count; i++) {
        const struct vg_path_segment *segment = &path->segments.items[i];
        bool joined = i > 0 && vg_vec_length(vg_vec_sub(segment->pixels[0], segment[-1].pixels[1])) < JOIN_TOLERANCE_PX;
        struct vg_vec along = vg_vec_sub(anchor->pixels[1], anchor->pixels[0]);
        double off_px = vg_vec_cross(along, vg_vec_sub(segment->pixels[1], anchor->pixels[0])).z / anchor->length_px;
        bool onward = vg_vec_dot(along, vg_vec_sub(segment->pixels[1], segment->pixels[0])) > 0;

        /* A segment that continues the stretch replaces its last point. */
        if (joined && onward && fabs(off_px) < COLLINEAR_TOLERANCE_PX)
            projection->polyline.count--;
        else
            anchor = segment;

        if ((!joined && !add_polyline_point(projection, segment->pixels[0], true)) ||
            !add_polyline_point(projection, segment->pixels[1], false))
            return false;
    }
    return true;
}

static bool add_point(struct projector *projector, struct vg_edge_point point, struct vg_vec ray)
{
    return vg_list_add(&projector->projection->points, point) && vg_list_add(&projector->rays, ray);
}

/* Samples the path evenly. */
static bool add_points(struct projector *projector)
{
    const struct vg_projected_path *path = &projector->path;
    int count = (int)fmin(ceil(path->length_px), projector->rays.count < POINT_BUDGET ? MAX_POINTS : FEW_POINTS);

    struct vg_path_cursor cursor = { 0 };
    for (int i = 0; i < count; i++) {
        struct vg_vec ray;
        struct vg_edge_point point = vg_path_point_at(path, &cursor, path->length_px * (i + 0.5) / count, &ray);
        if (!add_point(projector, point, ray))
            return false;
    }
    return true;
}

/* A feature outside the picture has no points to test, but its visibility is still reported. */
static bool add_probes(struct projector *projector, const struct vg_model_contour *contour)
{
    for (int i = 0; i < PROBES; i++) {
        double position = (contour->path_count - 1) * (i + 0.5) / PROBES;
        const struct vg_vec *from = contour->path + (int)position;
        struct vg_vec probe = vg_vec_lerp(from[0], from[1], position - floor(position));
        if (probe.z > VG_MIN_DEPTH && !add_point(projector, (struct vg_edge_point){ 0 }, vg_ray_to(probe)))
            return false;
    }
    return true;
}

static enum vg_status add_feature(void *context, const struct vg_model_contour *contour, struct vg_error *error)
{
    struct projector *projector = context;
    struct vg_projection *projection = projector->projection;
    if (projection->features.count == VG_MAX_FEATURES)
        return vg_fail(error, VG_TOO_LARGE,
                       "the model shows more than %d features; export a simpler one, or raise crease_angle_deg",
                       VG_MAX_FEATURES);

    struct vg_feature feature = {
        .kind = contour->kind,
        .half = contour->half,
        .vertices = { projection->vertices.count, contour->vertex_count },
        .polyline.first = projection->polyline.count,
        .points.first = projection->points.count,
    };

    bool ok = vg_project_path(&projector->path, contour->path, contour->path_count) &&
              add_polyline(projection, &projector->path) &&
              (projector->path.segments.count ? add_points(projector) : add_probes(projector, contour));
    for (int i = 0; ok && i < contour->vertex_count; i++)
        ok = vg_list_add(&projection->vertices, contour->vertices[i]);

    feature.polyline.count = projection->polyline.count - feature.polyline.first;
    feature.points.count = projection->points.count - feature.points.first;
    return ok && vg_list_add(&projection->features, feature) ? VG_OK : vg_fail_memory(error);
}

/* Decides whether a feature is expected. Then drops its probes or, if it is expected, its occluded points. */
static void apply_occlusion(struct vg_feature *feature, struct vg_edge_point *points, const bool *hidden)
{
    struct vg_projection_range range = feature->points;
    int visible = 0;
    for (int i = range.first; i < range.first + range.count; i++)
        visible += !hidden[i];
    feature->expected = visible > 0 && 2 * visible >= range.count;

    if (feature->polyline.count == 0) {
        feature->points.count = 0;
    } else if (feature->expected) {
        feature->points.count = 0;
        for (int i = range.first; i < range.first + range.count; i++)
            if (!hidden[i])
                points[range.first + feature->points.count++] = points[i];
    }
}

static enum vg_status predict_visibility(const struct projector *projector, const struct vg_model *model,
                                         const struct vg_vec *camera_points, struct vg_error *error)
{
    struct vg_projection *projection = projector->projection;
    bool *hidden = calloc(projector->rays.count + 1, sizeof *hidden);
    if (!hidden)
        return vg_fail_memory(error);

    enum vg_status status =
        vg_find_hidden(model, camera_points, projector->rays.items, projector->rays.count, hidden, error);
    for (int i = 0; i < projection->features.count; i++)
        apply_occlusion(&projection->features.items[i], projection->points.items, hidden);
    free(hidden);
    return status;
}

enum vg_status vg_project(struct vg_projection *projection, const struct vg_model *model,
                          const struct vg_camera *camera, int width, int height, struct vg_error *error)
{
    struct vg_vec *camera_points = calloc(model->vertices.count, sizeof *camera_points);
    if (!camera_points)
        return vg_fail_memory(error);

    for (int i = 0; i < model->vertices.count; i++)
        camera_points[i] = vg_camera_transform(camera, model->vertices.items[i]);

    struct projector projector = { .projection = projection, .path = vg_projected_path_new(camera, width, height) };
    enum vg_status status = vg_visit_contours(model, camera, camera_points, add_feature, &projector, error);
    if (!status)
        status = predict_visibility(&projector, model, camera_points, error);

    free(projector.path.segments.items);
    free(projector.rays.items);
    free(camera_points);
    return status;
}
