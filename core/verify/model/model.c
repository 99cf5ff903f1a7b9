#include "core/verify/model/model.h"

#include "core/util/arithmetic.h"

/* Cosines of about 1 degree and 0.005 degrees. */
#define SAME_WING 0.9998
#define FLAT 0.999999996

void vg_model_free(struct vg_model *model)
{
    free(model->vertices.items);
    free(model->corners.items);
    free(model->faces.items);
    free(model->segments.items);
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
    return vg_vec_unit(sum);
}

bool vg_circle_fit(struct vg_circle *circle, const struct vg_vec *vertices)
{
    struct vg_vec origin = vertices[circle->vertices[0]];
    struct vg_vec a = vg_vec_sub(vertices[circle->vertices[1]], origin);
    struct vg_vec b = vg_vec_sub(vertices[circle->vertices[2]], origin);
    struct vg_vec normal = vg_vec_cross(a, b);
    if (!(vg_vec_length(normal) > 1e-9 * vg_vec_length(a) * vg_vec_length(b)))
        return false;
    struct vg_vec sides = vg_vec_sub(vg_vec_scale(b, vg_vec_dot(a, a)), vg_vec_scale(a, vg_vec_dot(b, b)));
    circle->u = vg_vec_scale(vg_vec_cross(normal, sides), 0.5 / vg_vec_dot(normal, normal));
    circle->v = vg_vec_cross(vg_vec_unit(normal), circle->u);
    circle->centre = vg_vec_sub(origin, circle->u);
    return true;
}

static int compare_places(struct vg_vec a, struct vg_vec b)
{
    double difference = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
    return (difference > 0) - (difference < 0);
}

static int compare_vertices(const void *left, const void *right, void *context)
{
    const struct vg_vec *vertices = context;
    int a = *(const int *)left;
    int b = *(const int *)right;
    int order = compare_places(vertices[a], vertices[b]);
    return order ? order : a - b;
}

static bool weld(struct vg_model *model)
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
        if (compare_places(vertices[order[i]], vertices[order[first]]))
            first = i;
        model->welded[order[i]] = order[first];
    }
    free(order);
    return true;
}

static struct vg_vec middle_of(const struct vg_model *model)
{
    struct vg_vec low = model->vertices.items[0];
    struct vg_vec high = low;
    for (int i = 1; i < model->vertices.count; i++) {
        struct vg_vec v = model->vertices.items[i];
        low = (struct vg_vec){ fmin(low.x, v.x), fmin(low.y, v.y), fmin(low.z, v.z) };
        high = (struct vg_vec){ fmax(high.x, v.x), fmax(high.y, v.y), fmax(high.z, v.z) };
    }
    return vg_vec_mix(low, high, 0.5);
}

/* One use of an edge, by a face or by a line. */
struct side {
    int low, high; /* welded */
    int face;      /* negative for a line */
    int from, to;
};

struct sides {
    VG_LIST(struct side) list;
    struct vg_vec *normals; /* by face */
};

static int compare_sides(const void *left, const void *right)
{
    const struct side *a = left;
    const struct side *b = right;
    return a->low != b->low ? a->low - b->low : a->high != b->high ? a->high - b->high : a->face - b->face;
}

static bool add_side(struct sides *sides, const struct vg_model *model, int face, int from, int to)
{
    int a = model->welded[from];
    int b = model->welded[to];
    return a == b || vg_list_add(&sides->list, (struct side){ vg_min(a, b), vg_max(a, b), face, from, to });
}

static bool list_sides(struct sides *sides, const struct vg_model *model)
{
    sides->normals = calloc(model->faces.count + 1, sizeof *sides->normals);
    if (!sides->normals)
        return false;
    for (int i = 0; i < model->segments.count; i++) {
        const int *ends = model->segments.items[i].ends;
        if (!add_side(sides, model, i - model->segments.count, ends[0], ends[1]))
            return false;
    }
    for (int i = 0; i < model->faces.count; i++) {
        struct vg_face face = model->faces.items[i];
        const int *corners = model->corners.items + face.first;
        sides->normals[i] = vg_face_normal(model, face);
        for (int j = 0; j < face.count && vg_vec_length(sides->normals[i]) > 0; j++)
            if (!add_side(sides, model, i, corners[j], corners[(j + 1) % face.count]))
                return false;
    }
    if (sides->list.count)
        qsort(sides->list.items, sides->list.count, sizeof(struct side), compare_sides);
    return true;
}

/* Judges an edge by the directions in which its faces leave it, so neither their winding nor doubled faces matter.
 * False for one inside a flat surface, such as a triangulation's diagonal. */
static bool classify(struct vg_segment *segment, const struct vg_model *model, const struct side *uses, int count,
                     const struct vg_vec *normals, double crease_cosine)
{
    *segment = (struct vg_segment){ .ends = { uses->from, uses->to }, .kind = VG_FEATURE_LINE };
    if (uses->face < 0)
        return true;
    int wings = 0;
    for (int i = 0; i < count && wings <= 2; i++) {
        struct vg_vec along = vg_vec_sub(model->vertices.items[uses[i].to], model->vertices.items[uses[i].from]);
        struct vg_vec wing = vg_vec_unit(vg_vec_cross(normals[uses[i].face], along));
        if (vg_vec_dot(wing, segment->wings[0]) > SAME_WING || vg_vec_dot(wing, segment->wings[1]) > SAME_WING)
            continue;
        if (wings < 2)
            segment->wings[wings] = wing;
        wings++;
    }
    double flatness = -vg_vec_dot(segment->wings[0], segment->wings[1]);
    if (wings == 1)
        segment->kind = VG_FEATURE_BOUNDARY;
    else
        segment->kind = wings > 2 || flatness < crease_cosine ? VG_FEATURE_CREASE : VG_FEATURE_SILHOUETTE;
    return segment->kind != VG_FEATURE_SILHOUETTE || flatness < FLAT;
}

static bool find_edges(struct vg_model *model, double crease_angle_deg)
{
    struct sides sides = { 0 };
    bool ok = list_sides(&sides, model);
    /* A little over, so that all the edges of a prism whose angle is exactly the limit fall on one side of it. */
    double crease_cosine = cos((crease_angle_deg + 0.05) * M_PI / 180);
    const struct side *all = sides.list.items;
    model->segments.count = 0;
    for (int first = 0, end = 0; ok && first < sides.list.count; first = end) {
        while (end < sides.list.count && all[end].low == all[first].low && all[end].high == all[first].high)
            end++;
        struct vg_segment segment;
        if (classify(&segment, model, all + first, end - first, sides.normals, crease_cosine))
            ok = vg_list_add(&model->segments, segment);
    }
    free(sides.list.items);
    free(sides.normals);
    return ok;
}

enum vg_status vg_model_finish(struct vg_model *model, double crease_angle_deg, struct vg_error *error)
{
    if (model->vertices.count > 0) {
        model->centre = middle_of(model);
        if (!weld(model) || !find_edges(model, crease_angle_deg))
            return vg_fail_memory(error);
    }
    if (model->segments.count + model->circles.count == 0)
        return vg_fail(error, VG_BAD_MODEL, "there is nothing to verify: give at least one face, line or circle");
    return VG_OK;
}
