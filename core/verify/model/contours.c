#include "core/verify/model/contours.h"

#include <string.h>

enum {
    SHORT_PX = 16,     /* an edge shorter than this is chained to its neighbours */
    CHAIN_PX = 32,     /* a chain stops growing at this length */
    MAX_LINKS = 512,   /* the edges in one chain */
    MAX_BRANCHES = 32, /* the edges that are examined at one vertex, which bounds the time */
    ARC_STEPS = 96,    /* so that a chord's direction is within a degree of the arc's */
};

/* A chain does not continue round a corner of more than about 53 degrees. */
#define MIN_TURN_COSINE 0.6

struct edge_linker {
    const struct vg_model *model;
    const struct vg_camera *camera;
    const struct vg_vec *camera_points;

    /* Edge e has the ends 2 e and 2 e + 1. The ends of the short edges at each welded vertex form a linked list, which
     * is terminated by -1. */
    int *first_end, *next_end;
    bool *pending; /* by edge: it is a feature for this camera, and is in no contour yet */
};

/* Connected edges. The chain grows in both directions from the middle of its array. */
struct edge_chain {
    enum vg_feature_kind kind;
    int vertices[2 * MAX_LINKS + 2];
    int first, last;
    double length_px;
};

/* A vertex's projection without distortion, relative to the principal point. */
static struct vg_vec pinhole_projection(const struct edge_linker *linker, int vertex)
{
    struct vg_vec ray = vg_ray_to(linker->camera_points[vertex]);
    return (struct vg_vec){ ray.x * linker->camera->fx, ray.y * linker->camera->fy, 0 };
}

static double length_px(const struct edge_linker *linker, const int ends[2])
{
    if (linker->camera_points[ends[0]].z <= 0 || linker->camera_points[ends[1]].z <= 0)
        return INFINITY;
    return vg_vec_length(vg_vec_sub(pinhole_projection(linker, ends[0]), pinhole_projection(linker, ends[1])));
}

/* A smooth edge is a feature only where it is on the silhouette: both its faces project to the same side of it. */
static bool is_feature(const struct edge_linker *linker, const struct vg_model_edge *edge)
{
    if (edge->kind != VG_FEATURE_SILHOUETTE)
        return true;

    struct vg_vec plane_normal =
        vg_vec_cross(linker->camera_points[edge->ends[0]], linker->camera_points[edge->ends[1]]);
    return (vg_vec_dot(plane_normal, vg_camera_rotate(linker->camera, edge->face_tangents[0])) > 0) ==
           (vg_vec_dot(plane_normal, vg_camera_rotate(linker->camera, edge->face_tangents[1])) > 0);
}

static void index_short_edges(const struct edge_linker *linker)
{
    const struct vg_model *model = linker->model;
    memset(linker->first_end, -1, model->vertices.count * sizeof(int));

    for (int i = 0; i < model->edges.count; i++) {
        const struct vg_model_edge *edge = &model->edges.items[i];
        linker->pending[i] = is_feature(linker, edge);
        if (!linker->pending[i] || !(length_px(linker, edge->ends) < SHORT_PX))
            continue;
        for (int side = 0; side < 2; side++) {
            int *first = &linker->first_end[model->welded[edge->ends[side]]];
            linker->next_end[2 * i + side] = *first;
            *first = 2 * i + side;
        }
    }
}

/* A silhouette zigzags in depth and is smooth only in the picture, so its direction is taken in 2D. */
static struct vg_vec chain_direction(const struct edge_linker *linker, enum vg_feature_kind kind, int from, int to)
{
    return vg_vec_normalize(kind == VG_FEATURE_SILHOUETTE
                                ? vg_vec_sub(pinhole_projection(linker, to), pinhole_projection(linker, from))
                                : vg_vec_sub(linker->camera_points[to], linker->camera_points[from]));
}

/* Extends one end of the chain by the edge that turns least. Returns false if there is none. */
static bool extend(const struct edge_linker *linker, struct edge_chain *chain, bool forward)
{
    int tip = chain->vertices[forward ? chain->last : chain->first];
    struct vg_vec direction =
        chain_direction(linker, chain->kind, chain->vertices[forward ? chain->first : chain->last], tip);

    double best_cosine = MIN_TURN_COSINE;
    int best = -1;
    int end = linker->first_end[linker->model->welded[tip]];
    for (int i = 0; end >= 0 && i < MAX_BRANCHES; i++, end = linker->next_end[end]) {
        const struct vg_model_edge *edge = &linker->model->edges.items[end / 2];
        if (!linker->pending[end / 2] || edge->kind != chain->kind)
            continue;
        double cosine = vg_vec_dot(direction, chain_direction(linker, chain->kind, tip, edge->ends[1 - end % 2]));
        if (cosine > best_cosine) {
            best_cosine = cosine;
            best = end;
        }
    }

    if (best < 0)
        return false;

    const int *ends = linker->model->edges.items[best / 2].ends;
    chain->vertices[forward ? ++chain->last : --chain->first] = ends[1 - best % 2];
    chain->length_px += length_px(linker, ends);
    linker->pending[best / 2] = false;
    return true;
}

static enum vg_status visit_chain(const struct edge_linker *linker, int start, vg_contour_visitor *visit, void *context,
                                  struct vg_error *error)
{
    const struct vg_model_edge *edge = &linker->model->edges.items[start];

    /* This runs for every edge, so the large array is left uninitialised. */
    struct edge_chain chain;
    chain.kind = edge->kind;
    chain.first = MAX_LINKS;
    chain.last = MAX_LINKS + 1;
    memcpy(chain.vertices + chain.first, edge->ends, sizeof edge->ends);
    chain.length_px = length_px(linker, edge->ends);
    linker->pending[start] = false;

    /* Grow backward as far as possible, and then forward. */
    bool is_short = chain.length_px < SHORT_PX;
    for (int forward = 0; is_short && forward < 2; forward++)
        for (bool grew = true; grew && chain.length_px < CHAIN_PX && chain.last - chain.first < MAX_LINKS;)
            grew = extend(linker, &chain, forward);

    struct vg_vec path[MAX_LINKS + 1];
    int count = chain.last - chain.first + 1;
    for (int i = 0; i < count; i++)
        path[i] = linker->camera_points[chain.vertices[chain.first + i]];

    struct vg_model_contour contour = {
        .kind = chain.kind,
        .vertices = chain.vertices + chain.first,
        .vertex_count = count,
        .path = path,
        .path_count = count,
    };
    return visit(context, &contour, error);
}

/* Splits the circle c + u cos t + v sin t on the major axis of its projection. One arc is t = middle +- spread.
 *
 * The projection's dual conic is u u' + v v' - c c', which gives the ellipse's centre and axes. The major axis and the
 * camera's centre span a plane, which cuts the circle at the ends of the arcs. */
static void split_circle(const struct vg_camera *camera, const struct vg_circle *circle, double *middle, double *spread)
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

    /* A circle that is seen edge on, or extends behind the camera, projects to no ellipse. Any two halves will do. */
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
    circle.centre = vg_camera_transform(camera, circle.centre);
    circle.u = vg_camera_rotate(camera, circle.u);
    circle.v = vg_camera_rotate(camera, circle.v);

    double middle;
    double spread;
    split_circle(camera, &circle, &middle, &spread);
    bool starts_near = vg_vec_length(circle_at(&circle, middle)) <= vg_vec_length(circle_at(&circle, middle + M_PI));

    enum vg_status status = VG_OK;
    for (int half = VG_NEAR_HALF; !status && half <= VG_FAR_HALF; half++) {
        bool complement = (half == VG_NEAR_HALF) != starts_near;
        double from = complement ? middle + spread : middle - spread;
        double span = 2 * (complement ? M_PI - spread : spread);

        struct vg_vec path[ARC_STEPS + 1];
        for (int i = 0; i <= ARC_STEPS; i++)
            path[i] = circle_at(&circle, from + span * i / ARC_STEPS);

        struct vg_model_contour arc = {
            .kind = VG_FEATURE_CIRCLE,
            .half = half,
            .vertices = circle.vertices,
            .vertex_count = circle.vertex_count,
            .path = path,
            .path_count = ARC_STEPS + 1,
        };
        status = visit(context, &arc, error);
    }
    return status;
}

enum vg_status vg_visit_contours(const struct vg_model *model, const struct vg_camera *camera,
                                 const struct vg_vec *camera_points, vg_contour_visitor *visit, void *context,
                                 struct vg_error *error)
{
    struct edge_linker linker = {
        .model = model,
        .camera = camera,
        .camera_points = camera_points,
        .first_end = calloc(model->vertices.count, sizeof(int)),
        .next_end = calloc(model->edges.count + 1, 2 * sizeof(int)),
        .pending = calloc(model->edges.count + 1, sizeof(bool)),
    };
    enum vg_status status = linker.first_end && linker.next_end && linker.pending ? VG_OK : vg_fail_memory(error);
    if (!status)
        index_short_edges(&linker);

    for (int i = 0; !status && i < model->edges.count; i++)
        if (linker.pending[i])
            status = visit_chain(&linker, i, visit, context, error);
    for (int i = 0; !status && i < model->circles.count; i++)
        status = visit_circle(camera, model->circles.items[i], visit, context, error);

    free(linker.first_end);
    free(linker.next_end);
    free(linker.pending);
    return status;
}
