#include "core/verify/model/model.h"

#include "core/util/arithmetic.h"

/* Faces that leave an edge within about 1 degree of each other are duplicates. */
#define DUPLICATE_FACE_COSINE 0.9998
/* Faces within about 0.005 degrees of one plane have no edge between them. */
#define COPLANAR_COSINE 0.999999996
/* Added to the crease angle, so that all the edges of a prism whose angle is exactly the limit are classified alike. */
#define CREASE_MARGIN_DEG 0.05
/* Three points define no circle if the sine of the angle between them is less than this. */
#define COLLINEAR_SINE 1e-9

void vg_model_free(struct vg_model *model)
{
    free(model->vertices.items);
    free(model->corners.items);
    free(model->faces.items);
    free(model->edges.items);
    free(model->circles.items);
    free(model->welded);
    *model = (struct vg_model){ 0 };
}

struct vg_vec vg_face_normal(const struct vg_model *model, struct vg_face face)
{
    const int *corners = model->corners.items + face.first;
    const struct vg_vec *vertices = model->vertices.items;

    struct vg_vec sum = { 0 };
    for (int i = 2; i < face.count; i++)
        sum = vg_vec_add(sum, vg_vec_cross(vg_vec_sub(vertices[corners[i - 1]], vertices[corners[0]]),
                                           vg_vec_sub(vertices[corners[i]], vertices[corners[0]])));
    return vg_vec_normalize(sum);
}

bool vg_circle_fit(struct vg_circle *circle, const struct vg_vec *vertices)
{
    struct vg_vec origin = vertices[circle->vertices[0]];
    struct vg_vec a = vg_vec_sub(vertices[circle->vertices[1]], origin);
    struct vg_vec b = vg_vec_sub(vertices[circle->vertices[2]], origin);
    struct vg_vec normal = vg_vec_cross(a, b);
    if (!(vg_vec_length(normal) > COLLINEAR_SINE * vg_vec_length(a) * vg_vec_length(b)))
        return false;

    /* The circumcentre is at origin + (|a|^2 b - |b|^2 a) x normal / (2 |normal|^2). */
    struct vg_vec weighted = vg_vec_sub(vg_vec_scale(b, vg_vec_dot(a, a)), vg_vec_scale(a, vg_vec_dot(b, b)));
    circle->u = vg_vec_scale(vg_vec_cross(normal, weighted), 0.5 / vg_vec_dot(normal, normal));
    circle->v = vg_vec_cross(vg_vec_normalize(normal), circle->u);
    circle->centre = vg_vec_sub(origin, circle->u);
    return true;
}

static int compare_positions(struct vg_vec a, struct vg_vec b)
{
    if (a.x != b.x)
        return vg_compare_coordinates(a.x, b.x);
    return a.y != b.y ? vg_compare_coordinates(a.y, b.y) : vg_compare_coordinates(a.z, b.z);
}

static int compare_vertices(const void *left, const void *right, void *context)
{
    const struct vg_vec *vertices = context;
    int a = *(const int *)left;
    int b = *(const int *)right;
    int order = compare_positions(vertices[a], vertices[b]);
    return order ? order : a - b;
}

/* Fills `welded`, by sorting the vertices by position. Returns false when out of memory. */
static bool weld_vertices(struct vg_model *model)
{
    int count = model->vertices.count;
    struct vg_vec *vertices = model->vertices.items;
    model->welded = calloc(count, sizeof(int));
    int *order = calloc(count, sizeof(int));
    if (!order || !model->welded) {
        free(order);
        return false;
    }

    for (int i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_vertices, vertices);

    for (int i = 0, first = 0; i < count; i++) {
        if (compare_positions(vertices[order[i]], vertices[order[first]]))
            first = i;
        model->welded[order[i]] = order[first];
    }

    free(order);
    return true;
}

static struct vg_vec bounding_box_centre(const struct vg_model *model)
{
    struct vg_vec low = model->vertices.items[0];
    struct vg_vec high = low;
    for (int i = 1; i < model->vertices.count; i++) {
        struct vg_vec v = model->vertices.items[i];
        low = (struct vg_vec){ fmin(low.x, v.x), fmin(low.y, v.y), fmin(low.z, v.z) };
        high = (struct vg_vec){ fmax(high.x, v.x), fmax(high.y, v.y), fmax(high.z, v.z) };
    }
    return vg_vec_lerp(low, high, 0.5);
}

/* One use of an edge, by a face or by a line. */
struct half_edge {
    int low, high; /* its welded vertices, which identify the edge */
    int face;      /* negative for a line, so that lines sort first */
    int from, to;
};

struct mesh_topology {
    VG_LIST(struct half_edge) half_edges;
    struct vg_vec *normals; /* by face */
};

static int compare_half_edges(const void *left, const void *right)
{
    const struct half_edge *a = left;
    const struct half_edge *b = right;

    if (a->low != b->low)
        return a->low - b->low;
    return a->high != b->high ? a->high - b->high : a->face - b->face;
}

static bool add_half_edge(struct mesh_topology *topology, const struct vg_model *model, int face, int from, int to)
{
    int a = model->welded[from];
    int b = model->welded[to];
    return a == b ||
           vg_list_add(&topology->half_edges, (struct half_edge){ vg_min(a, b), vg_max(a, b), face, from, to });
}

/* Lists the half-edges, sorted so that those of one edge are adjacent. Returns false when out of memory. */
static bool list_half_edges(struct mesh_topology *topology, const struct vg_model *model)
{
    topology->normals = calloc(model->faces.count + 1, sizeof *topology->normals);
    if (!topology->normals)
        return false;

    for (int i = 0; i < model->edges.count; i++) {
        const int *ends = model->edges.items[i].ends;
        if (!add_half_edge(topology, model, i - model->edges.count, ends[0], ends[1]))
            return false;
    }

    for (int i = 0; i < model->faces.count; i++) {
        struct vg_face face = model->faces.items[i];
        const int *corners = model->corners.items + face.first;
        topology->normals[i] = vg_face_normal(model, face);

        for (int j = 0; j < face.count && vg_vec_length(topology->normals[i]) > 0; j++)
            if (!add_half_edge(topology, model, i, corners[j], corners[(j + 1) % face.count]))
                return false;
    }

    if (topology->half_edges.count)
        qsort(topology->half_edges.items, topology->half_edges.count, sizeof(struct half_edge), compare_half_edges);
    return true;
}

/* Classifies an edge by the directions in which its faces leave it, so that neither their winding nor duplicate faces
 * matter. Returns false for an edge inside a flat surface, such as a triangulation's diagonal. */
static bool classify_edge(struct vg_model_edge *edge, const struct vg_model *model, const struct half_edge *uses,
                          int count, const struct vg_vec *normals, double crease_cosine)
{
    *edge = (struct vg_model_edge){ .ends = { uses->from, uses->to }, .kind = VG_FEATURE_LINE };
    if (uses->face < 0)
        return true;

    struct vg_vec *tangents = edge->face_tangents;
    int faces = 0;
    for (int i = 0; i < count && faces <= 2; i++) {
        struct vg_vec along = vg_vec_sub(model->vertices.items[uses[i].to], model->vertices.items[uses[i].from]);
        struct vg_vec tangent = vg_vec_normalize(vg_vec_cross(normals[uses[i].face], along));
        if (vg_vec_dot(tangent, tangents[0]) > DUPLICATE_FACE_COSINE ||
            vg_vec_dot(tangent, tangents[1]) > DUPLICATE_FACE_COSINE)
            continue;

        if (faces < 2)
            tangents[faces] = tangent;
        faces++;
    }

    double bend_cosine = -vg_vec_dot(tangents[0], tangents[1]);
    if (faces == 1)
        edge->kind = VG_FEATURE_BOUNDARY;
    else
        edge->kind = faces > 2 || bend_cosine < crease_cosine ? VG_FEATURE_CREASE : VG_FEATURE_SILHOUETTE;
    return edge->kind != VG_FEATURE_SILHOUETTE || bend_cosine < COPLANAR_COSINE;
}

static bool find_edges(struct vg_model *model, double crease_angle_deg)
{
    struct mesh_topology topology = { 0 };
    bool ok = list_half_edges(&topology, model);

    double crease_cosine = cos((crease_angle_deg + CREASE_MARGIN_DEG) * M_PI / 180);
    const struct half_edge *all = topology.half_edges.items;
    model->edges.count = 0;
    for (int first = 0, end = 0; ok && first < topology.half_edges.count; first = end) {
        while (end < topology.half_edges.count && all[end].low == all[first].low && all[end].high == all[first].high)
            end++;

        struct vg_model_edge edge;
        if (classify_edge(&edge, model, all + first, end - first, topology.normals, crease_cosine))
            ok = vg_list_add(&model->edges, edge);
    }

    free(topology.half_edges.items);
    free(topology.normals);
    return ok;
}

enum vg_status vg_model_finish(struct vg_model *model, double crease_angle_deg, struct vg_error *error)
{
    if (model->vertices.count > 0) {
        model->centre = bounding_box_centre(model);
        if (!weld_vertices(model) || !find_edges(model, crease_angle_deg))
            return vg_fail_memory(error);
    }

    if (model->edges.count + model->circles.count == 0)
        return vg_fail(error, VG_BAD_MODEL, "there is nothing to verify: give at least one face, line or circle");
    return VG_OK;
}
