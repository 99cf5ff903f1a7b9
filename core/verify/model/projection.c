#include "core/verify/model/projection.h"

#include "core/verify/model/occlusion.h"

enum {
    MAX_POINTS = 256,       /* on one feature: more would not change its share */
    POINT_BUDGET = 2000000, /* once a view has this many, features get only a few each */
    FEW_POINTS = 16,
    PROBES = 5, /* tell whether the faces hide a feature that is outside the picture */
};

#define STROKE_TOLERANCE_PX 0.5

struct projector {
    struct vg_projection *projection;
    struct vg_trace trace;
    VG_LIST(struct vg_vec) rays; /* one for each of the projection's points */
};

void vg_projection_free(struct vg_projection *projection)
{
    free(projection->features.items);
    free(projection->vertices.items);
    free(projection->strokes.items);
    free(projection->points.items);
    *projection = (struct vg_projection){ 0 };
}

static bool add_stroke(struct vg_projection *projection, struct vg_vec pixel, bool starts)
{
    return vg_list_add(&projection->strokes, (struct vg_stroke){ (float)pixel.x, (float)pixel.y, starts });
}

/* Pieces that go on in a straight line share a stroke. */
static bool add_strokes(struct vg_projection *projection, const struct vg_trace *trace)
{
    const struct vg_piece *pieces = trace->pieces.items;
    const struct vg_piece *leader = pieces;
    for (int i = 0; i < trace->pieces.count; i++) {
        const struct vg_piece *piece = &pieces[i];
        bool joined = i > 0 && vg_vec_length(vg_vec_sub(piece->pixels[0], piece[-1].pixels[1])) < 0.01;
        struct vg_vec along = vg_vec_sub(leader->pixels[1], leader->pixels[0]);
        double off_px = vg_vec_cross(along, vg_vec_sub(piece->pixels[1], leader->pixels[0])).z / leader->length_px;
        bool onward = vg_vec_dot(along, vg_vec_sub(piece->pixels[1], piece->pixels[0])) > 0;
        if (joined && onward && fabs(off_px) < STROKE_TOLERANCE_PX)
            projection->strokes.count--;
        else
            leader = piece;
        if ((!joined && !add_stroke(projection, piece->pixels[0], true)) ||
            !add_stroke(projection, piece->pixels[1], false))
            return false;
    }
    return true;
}

static bool add_point(struct projector *projector, struct vg_edge_point point, struct vg_vec ray)
{
    return vg_list_add(&projector->projection->points, point) && vg_list_add(&projector->rays, ray);
}

static bool add_points(struct projector *projector)
{
    const struct vg_trace *trace = &projector->trace;
    int count = (int)fmin(ceil(trace->length_px), projector->rays.count < POINT_BUDGET ? MAX_POINTS : FEW_POINTS);
    struct vg_trace_cursor cursor = { 0 };
    for (int i = 0; i < count; i++) {
        struct vg_vec ray;
        struct vg_edge_point point = vg_trace_point(trace, &cursor, trace->length_px * (i + 0.5) / count, &ray);
        if (!add_point(projector, point, ray))
            return false;
    }
    return true;
}

static bool add_probes(struct projector *projector, const struct vg_contour *contour)
{
    for (int i = 0; i < PROBES; i++) {
        double place = (contour->path_count - 1) * (i + 0.5) / PROBES;
        const struct vg_vec *from = contour->path + (int)place;
        struct vg_vec probe = vg_vec_mix(from[0], from[1], place - floor(place));
        if (probe.z > 1e-30 && !add_point(projector, (struct vg_edge_point){ 0 }, vg_ray_of(probe)))
            return false;
    }
    return true;
}

static enum vg_status add_feature(void *context, const struct vg_contour *contour, struct vg_error *error)
{
    struct projector *projector = context;
    struct vg_projection *projection = projector->projection;
    if (projection->features.count == VG_MAX_FEATURES)
        return vg_fail(error, VG_TOO_LARGE,
                       "the model shows more than %d features; export a simpler one, or raise crease_angle_deg",
                       VG_MAX_FEATURES);

    struct vg_feature feature = { .kind = contour->kind,
                                  .half = contour->half,
                                  .vertices = { projection->vertices.count, contour->vertex_count },
                                  .strokes.first = projection->strokes.count,
                                  .points.first = projection->points.count };
    bool ok = vg_trace_path(&projector->trace, contour->path, contour->path_count) &&
              add_strokes(projection, &projector->trace) &&
              (projector->trace.pieces.count ? add_points(projector) : add_probes(projector, contour));
    for (int i = 0; ok && i < contour->vertex_count; i++)
        ok = vg_list_add(&projection->vertices, contour->vertices[i]);
    feature.strokes.count = projection->strokes.count - feature.strokes.first;
    feature.points.count = projection->points.count - feature.points.first;
    return ok && vg_list_add(&projection->features, feature) ? VG_OK : vg_fail_memory(error);
}

static void settle_visibility(struct vg_feature *feature, struct vg_edge_point *points, const bool *hidden)
{
    struct vg_run run = feature->points;
    int visible = 0;
    for (int i = run.first; i < run.first + run.count; i++)
        visible += !hidden[i];
    feature->expected = visible > 0 && 2 * visible >= run.count;
    if (feature->strokes.count == 0) {
        feature->points.count = 0;
    } else if (feature->expected) {
        feature->points.count = 0;
        for (int i = run.first; i < run.first + run.count; i++)
            if (!hidden[i])
                points[run.first + feature->points.count++] = points[i];
    }
}

static enum vg_status predict_visibility(const struct projector *projector, const struct vg_model *model,
                                         const struct vg_vec *seen, struct vg_error *error)
{
    struct vg_projection *projection = projector->projection;
    bool *hidden = calloc(projector->rays.count + 1, sizeof *hidden);
    if (!hidden)
        return vg_fail_memory(error);
    enum vg_status status = vg_find_hidden(model, seen, projector->rays.items, projector->rays.count, hidden, error);
    for (int i = 0; i < projection->features.count; i++)
        settle_visibility(&projection->features.items[i], projection->points.items, hidden);
    free(hidden);
    return status;
}

enum vg_status vg_project(struct vg_projection *projection, const struct vg_model *model,
                          const struct vg_camera *camera, int width, int height, struct vg_error *error)
{
    struct vg_vec *seen = calloc(model->vertices.count, sizeof *seen);
    if (!seen)
        return vg_fail_memory(error);
    for (int i = 0; i < model->vertices.count; i++)
        seen[i] = vg_camera_see(camera, model->vertices.items[i]);

    struct projector projector = { .projection = projection, .trace = vg_trace_new(camera, width, height) };
    enum vg_status status = vg_visit_contours(model, camera, seen, add_feature, &projector, error);
    if (!status)
        status = predict_visibility(&projector, model, seen, error);
    vg_trace_free(&projector.trace);
    free(projector.rays.items);
    free(seen);
    return status;
}
