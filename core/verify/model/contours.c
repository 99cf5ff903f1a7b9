#include "core/verify/model/contours.h"

#include <string.h>

enum {
    SHORT_PX = 16, /* a segment under this is joined to its neighbours */
    CHAIN_PX = 32, /* until they are this long together */
    MAX_LINKS = 512,
    MAX_BRANCHES = 32, /* looked at from one vertex */
    ARC_STEPS = 96,    /* so that a chord's direction is within a degree of the arc's */
};

struct walk {
    const struct vg_model *model;
    const struct vg_camera *camera;
    const struct vg_vec *seen;
    /* Segment s has ends 2 s and 2 s + 1. The short segments' ends at each welded vertex are a list, ending in -1. */
    int *first_end, *next_end;
    bool *waiting; /* by segment: it shows, and is in no contour yet */
};

/* Grows both ways from the middle of its array. */
struct chain {
    enum vg_feature_kind kind;
    int vertices[2 * MAX_LINKS + 2];
    int first, last;
    double length_px;
};

/* Where a vertex would be in the picture if the lens were perfect. */
static struct vg_vec flattened(const struct walk *walk, int vertex)
{
    struct vg_vec ray = vg_ray_of(walk->seen[vertex]);
    return (struct vg_vec){ ray.x * walk->camera->fx, ray.y * walk->camera->fy, 0 };
}

static double length_px(const struct walk *walk, const int ends[2])
{
    if (walk->seen[ends[0]].z <= 0 || walk->seen[ends[1]].z <= 0)
        return INFINITY;
    return vg_vec_length(vg_vec_sub(flattened(walk, ends[0]), flattened(walk, ends[1])));
}

/* A gentle edge shows when both its faces lie to one side of it in the picture. */
static bool shows(const struct walk *walk, const struct vg_segment *segment)
{
    if (segment->kind != VG_FEATURE_SILHOUETTE)
        return true;
    struct vg_vec across = vg_vec_cross(walk->seen[segment->ends[0]], walk->seen[segment->ends[1]]);
    return (vg_vec_dot(across, vg_camera_turn(walk->camera, segment->wings[0])) > 0) ==
           (vg_vec_dot(across, vg_camera_turn(walk->camera, segment->wings[1])) > 0);
}

static void link_short_segments(const struct walk *walk)
{
    const struct vg_model *model = walk->model;
    memset(walk->first_end, -1, model->vertices.count * sizeof(int));
    for (int i = 0; i < model->segments.count; i++) {
        const struct vg_segment *segment = &model->segments.items[i];
        walk->waiting[i] = shows(walk, segment);
        if (!walk->waiting[i] || !(length_px(walk, segment->ends) < SHORT_PX))
            continue;
        for (int side = 0; side < 2; side++) {
            int *first = &walk->first_end[model->welded[segment->ends[side]]];
            walk->next_end[2 * i + side] = *first;
            *first = 2 * i + side;
        }
    }
}

/* A silhouette zigzags in depth, and is smooth only in the picture. */
static struct vg_vec heading(const struct walk *walk, enum vg_feature_kind kind, int from, int to)
{
    return vg_vec_unit(kind == VG_FEATURE_SILHOUETTE ? vg_vec_sub(flattened(walk, to), flattened(walk, from))
                                                     : vg_vec_sub(walk->seen[to], walk->seen[from]));
}

/* Takes the segment that goes on straightest from one end of the chain, unless all turn a corner. */
static bool extend(const struct walk *walk, struct chain *chain, bool forward)
{
    int tip = chain->vertices[forward ? chain->last : chain->first];
    struct vg_vec ahead = heading(walk, chain->kind, chain->vertices[forward ? chain->first : chain->last], tip);
    double best_cosine = 0.6;
    int best = -1;
    int end = walk->first_end[walk->model->welded[tip]];
    for (int i = 0; end >= 0 && i < MAX_BRANCHES; i++, end = walk->next_end[end]) {
        const struct vg_segment *segment = &walk->model->segments.items[end / 2];
        if (!walk->waiting[end / 2] || segment->kind != chain->kind)
            continue;
        double cosine = vg_vec_dot(ahead, heading(walk, chain->kind, tip, segment->ends[1 - end % 2]));
        if (cosine > best_cosine) {
            best_cosine = cosine;
            best = end;
        }
    }
    if (best < 0)
        return false;
    const int *ends = walk->model->segments.items[best / 2].ends;
    chain->vertices[forward ? ++chain->last : --chain->first] = ends[1 - best % 2];
    chain->length_px += length_px(walk, ends);
    walk->waiting[best / 2] = false;
    return true;
}

static enum vg_status visit_chain(const struct walk *walk, int start, vg_contour_visitor *visit, void *context,
                                  struct vg_error *error)
{
    const struct vg_segment *segment = &walk->model->segments.items[start];
    struct chain chain;
    chain.kind = segment->kind;
    chain.vertices[chain.first = MAX_LINKS] = segment->ends[0];
    chain.vertices[chain.last = MAX_LINKS + 1] = segment->ends[1];
    chain.length_px = length_px(walk, segment->ends);
    walk->waiting[start] = false;
    bool is_short = chain.length_px < SHORT_PX;
    for (int forward = 0; is_short && forward < 2; forward++)
        for (bool grew = true; grew && chain.length_px < CHAIN_PX && chain.last - chain.first < MAX_LINKS;)
            grew = extend(walk, &chain, forward);

    struct vg_vec path[MAX_LINKS + 1];
    int count = chain.last - chain.first + 1;
    for (int i = 0; i < count; i++)
        path[i] = walk->seen[chain.vertices[chain.first + i]];
    return visit(context, &(struct vg_contour){ chain.kind, 0, chain.vertices + chain.first, count, path, count },
                 error);
}

/* The arc of c + u cos t + v sin t on one side of its image's major axis is t = middle +- spread.
 *
 * The image's dual conic is u u' + v v' - c c', from which come its centre and axes. The major axis and the camera
 * span a plane, which cuts the circle at the two ends. */
static void split(const struct vg_camera *camera, const struct vg_circle *circle, double *middle, double *spread)
{
    struct vg_vec u = { circle->u.x * camera->fx, circle->u.y * camera->fy, circle->u.z };
    struct vg_vec v = { circle->v.x * camera->fx, circle->v.y * camera->fy, circle->v.z };
    struct vg_vec c = { circle->centre.x * camera->fx, circle->centre.y * camera->fy, circle->centre.z };
#define DUAL(a, b) ((u.a * u.b + v.a * v.b - c.a * c.b) / scale)
    double scale = u.z * u.z + v.z * v.z - c.z * c.z;
    double x = DUAL(x, z);
    double y = DUAL(y, z);
    double angle = atan2(2 * (x * y - DUAL(x, y)), x * x - DUAL(x, x) - y * y + DUAL(y, y)) / 2;
#undef DUAL
    struct vg_vec plane = { -sin(angle), cos(angle), x * sin(angle) - y * cos(angle) };
    double cosine = -vg_vec_dot(plane, c) / hypot(vg_vec_dot(plane, u), vg_vec_dot(plane, v));
    /* A circle that is seen edge on, or reaches behind the camera, has no ellipse: any two halves will do. */
    bool ellipse = scale < 0 && fabs(cosine) < 1;
    *middle = ellipse ? atan2(vg_vec_dot(plane, v), vg_vec_dot(plane, u)) : atan2(v.z, u.z);
    *spread = ellipse ? acos(cosine) : M_PI / 2;
}

static struct vg_vec circle_at(const struct vg_circle *circle, double t)
{
    return vg_vec_add(circle->centre, vg_vec_add(vg_vec_scale(circle->u, cos(t)), vg_vec_scale(circle->v, sin(t))));
}

static enum vg_status visit_circle(const struct vg_camera *camera, struct vg_circle circle, vg_contour_visitor *visit,
                                   void *context, struct vg_error *error)
{
    circle.centre = vg_camera_see(camera, circle.centre);
    circle.u = vg_camera_turn(camera, circle.u);
    circle.v = vg_camera_turn(camera, circle.v);
    double middle;
    double spread;
    split(camera, &circle, &middle, &spread);
    bool starts_near = vg_vec_length(circle_at(&circle, middle)) <= vg_vec_length(circle_at(&circle, middle + M_PI));

    enum vg_status status = VG_OK;
    for (int half = VG_NEAR_HALF; !status && half <= VG_FAR_HALF; half++) {
        bool other = (half == VG_NEAR_HALF) != starts_near;
        double from = other ? middle + spread : middle - spread;
        double span = 2 * (other ? M_PI - spread : spread);
        struct vg_vec path[ARC_STEPS + 1];
        for (int i = 0; i <= ARC_STEPS; i++)
            path[i] = circle_at(&circle, from + span * i / ARC_STEPS);
        struct vg_contour arc = { VG_FEATURE_CIRCLE, half, circle.vertices, circle.vertex_count, path, ARC_STEPS + 1 };
        status = visit(context, &arc, error);
    }
    return status;
}

enum vg_status vg_visit_contours(const struct vg_model *model, const struct vg_camera *camera,
                                 const struct vg_vec *seen, vg_contour_visitor *visit, void *context,
                                 struct vg_error *error)
{
    struct walk walk = { .model = model, .camera = camera, .seen = seen };
    walk.first_end = calloc(model->vertices.count, sizeof(int));
    walk.next_end = calloc(model->segments.count + 1, 2 * sizeof(int));
    walk.waiting = calloc(model->segments.count + 1, sizeof(bool));
    enum vg_status status = walk.first_end && walk.next_end && walk.waiting ? VG_OK : vg_fail_memory(error);
    if (!status)
        link_short_segments(&walk);
    for (int i = 0; !status && i < model->segments.count; i++)
        if (walk.waiting[i])
            status = visit_chain(&walk, i, visit, context, error);
    for (int i = 0; !status && i < model->circles.count; i++)
        status = visit_circle(camera, model->circles.items[i], visit, context, error);
    free(walk.first_end);
    free(walk.next_end);
    free(walk.waiting);
    return status;
}
