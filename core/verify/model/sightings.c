#include "core/verify/model/sightings.h"

#include "core/util/arithmetic.h"

#include <string.h>

struct vg_vec vg_view_direction(const struct vg_model *model, const struct vg_camera *camera)
{
    return vg_vec_unit(vg_vec_sub(vg_camera_position(camera), model->centre));
}

int vg_nearest_view(const struct vg_known_view *views, int count, struct vg_vec direction)
{
    double best_cosine = cos(VG_MAX_SIGHTING_ANGLE_DEG * M_PI / 180);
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

/* A segment is the same from either end, and under any of the numbers that its ends have. */
static struct vg_sighting canonical(struct vg_sighting sighting, const struct vg_model *model)
{
    if (sighting.half)
        return sighting;
    int a = model->welded[sighting.vertices[0]];
    int b = model->welded[sighting.vertices[1]];
    return (struct vg_sighting){ { vg_min(a, b), vg_max(a, b) }, 2, 0 };
}

static int compare_sightings(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct vg_sighting));
}

void vg_known_view_sort(struct vg_known_view *view, const struct vg_model *model)
{
    for (int i = 0; i < view->seen.count; i++)
        view->seen.items[i] = canonical(view->seen.items[i], model);
    if (view->seen.count)
        qsort(view->seen.items, view->seen.count, sizeof(struct vg_sighting), compare_sightings);
}

/* Short segments are joined differently in each view, so they are remembered one by one. */
static int part_count(const struct vg_feature *feature)
{
    return feature->half ? 1 : feature->vertices.count - 1;
}

static struct vg_sighting part_of(const struct vg_projection *projection, const struct vg_feature *feature, int part)
{
    struct vg_sighting sighting = { .vertex_count = feature->half ? feature->vertices.count : 2,
                                    .half = feature->half };
    memcpy(sighting.vertices, projection->vertices.items + feature->vertices.first + part,
           sighting.vertex_count * sizeof(int));
    return sighting;
}

void vg_expect_from_view(struct vg_projection *projection, const struct vg_model *model,
                         const struct vg_known_view *view)
{
    for (int i = 0; i < projection->features.count; i++) {
        struct vg_feature *feature = &projection->features.items[i];
        int seen = 0;
        for (int part = 0; view->seen.count && part < part_count(feature); part++) {
            struct vg_sighting key = canonical(part_of(projection, feature, part), model);
            seen += bsearch(&key, view->seen.items, view->seen.count, sizeof key, compare_sightings) != NULL;
        }
        feature->expected &= 2 * seen >= part_count(feature);
    }
}

enum vg_status vg_known_view_learn(struct vg_known_view *view, const struct vg_model *model,
                                   const struct vg_projection *projection, struct vg_error *error)
{
    for (int i = 0; i < projection->features.count; i++) {
        const struct vg_feature *feature = &projection->features.items[i];
        if (!feature->result.present || (model->faces.count && !feature->expected))
            continue;
        for (int part = 0; part < part_count(feature); part++)
            if (!vg_list_add(&view->seen, part_of(projection, feature, part)))
                return vg_fail_memory(error);
    }
    return VG_OK;
}
