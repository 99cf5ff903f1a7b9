#include "core/verify/model/view_dependency.h"

#include "core/util/arithmetic.h"

#include <string.h>

/* A view from further away than this says too little about what is visible. */
#define MAX_VIEW_ANGLE_DEG 45.0

struct vg_vec vg_view_direction(const struct vg_model *model, const struct vg_camera *camera)
{
    return vg_vec_normalize(vg_vec_sub(vg_camera_position(camera), model->centre));
}

int vg_nearest_view(const struct vg_known_view *views, int count, struct vg_vec direction)
{
    double best_cosine = cos(MAX_VIEW_ANGLE_DEG * M_PI / 180);
    int best = -1;
    for (int i = 0; i < count; i++) {
        double cosine = vg_vec_dot(views[i].direction, direction);
        if (cosine >= best_cosine) {
            best_cosine = cosine;
            best = i;
        }
    }
    return best;
}

/* An edge is the same from either end, and under any duplicates of its vertices. */
static struct vg_feature_id canonical(struct vg_feature_id id, const struct vg_model *model)
{
    if (id.half)
        return id;

    int a = model->welded[id.vertices[0]];
    int b = model->welded[id.vertices[1]];
    return (struct vg_feature_id){ .vertices = { vg_min(a, b), vg_max(a, b) }, .vertex_count = 2 };
}

static int compare_ids(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct vg_feature_id));
}

void vg_known_view_sort(struct vg_known_view *view, const struct vg_model *model)
{
    for (int i = 0; i < view->visible.count; i++)
        view->visible.items[i] = canonical(view->visible.items[i], model);
    if (view->visible.count)
        qsort(view->visible.items, view->visible.count, sizeof(struct vg_feature_id), compare_ids);
}

/* Short edges are chained differently in each view, so a chain is recorded edge by edge. */
static int part_count(const struct vg_feature *feature)
{
    return feature->half ? 1 : feature->vertices.count - 1;
}

static struct vg_feature_id part_of(const struct vg_projection *projection, const struct vg_feature *feature, int part)
{
    struct vg_feature_id id = { .vertex_count = feature->half ? feature->vertices.count : 2, .half = feature->half };
    memcpy(id.vertices, projection->vertices.items + feature->vertices.first + part, id.vertex_count * sizeof(int));
    return id;
}

void vg_expect_from_view(struct vg_projection *projection, const struct vg_model *model,
                         const struct vg_known_view *view)
{
    for (int i = 0; i < projection->features.count; i++) {
        struct vg_feature *feature = &projection->features.items[i];
        int visible_parts = 0;
        for (int part = 0; view->visible.count && part < part_count(feature); part++) {
            struct vg_feature_id key = canonical(part_of(projection, feature, part), model);
            visible_parts += bsearch(&key, view->visible.items, view->visible.count, sizeof key, compare_ids) != NULL;
        }

        feature->expected &= 2 * visible_parts >= part_count(feature);
    }
}

bool vg_known_view_learn(struct vg_known_view *view, const struct vg_model *model,
                         const struct vg_projection *projection)
{
    for (int i = 0; i < projection->features.count; i++) {
        const struct vg_feature *feature = &projection->features.items[i];
        if (!feature->result.present || (model->faces.count && !feature->expected))
            continue;
        for (int part = 0; part < part_count(feature); part++)
            if (!vg_list_add(&view->visible, part_of(projection, feature, part)))
                return false;
    }
    return true;
}
