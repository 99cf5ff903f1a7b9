/* View-dependency files: {"views": [{"name", "direction": [x, y, z], "seen": [{"vertices": [1, 2], "half"}]}]}. */
#include "api/json/json.h"
#include "api/json/verification/values.h"
#include "api/json/verification/verification.h"

#include <string.h>
#include <strings.h>

/* The cosine of about a degree: a view that near to a known one takes its place. */
#define SAME_DIRECTION 0.9998

const char *vg_half_name(int half)
{
    return half == VG_NEAR_HALF ? "near" : half == VG_FAR_HALF ? "far" : NULL;
}

int vg_half_named(const char *name)
{
    for (int half = VG_NEAR_HALF; name && half <= VG_FAR_HALF; half++)
        if (strcasecmp(name, vg_half_name(half)) == 0)
            return half;
    return 0;
}

static bool read_sighting(struct vg_sighting *sighting, const json_t *item, const struct vg_model *model)
{
    double numbers[3];
    *sighting = (struct vg_sighting){ .vertex_count = vg_json_get_numbers(item, "vertices", numbers, 3),
                                      .half = vg_half_named(vg_json_get_text(item, "half")) };
    for (int i = 0; i < sighting->vertex_count; i++) {
        if (numbers[i] < 1 || numbers[i] > model->vertices.count || numbers[i] != floor(numbers[i]))
            return false;
        sighting->vertices[i] = (int)numbers[i] - 1;
    }
    return sighting->vertex_count == (sighting->half ? 3 : 2);
}

static enum vg_status read_view(struct vg_known_view *view, const json_t *item, int number,
                                const struct vg_model *model, struct vg_error *error)
{
    const json_t *seen = json_object_get(item, "seen");
    if (!vg_json_get_vec(item, "direction", &view->direction) || vg_vec_length(view->direction) == 0 ||
        !json_is_array(seen))
        return vg_fail(error, VG_BAD_MODEL, "view %d: it needs \"direction\": [x, y, z] and \"seen\": [...]", number);
    view->direction = vg_vec_unit(view->direction);
    for (size_t i = 0; i < json_array_size(seen); i++) {
        struct vg_sighting sighting;
        if (!read_sighting(&sighting, json_array_get(seen, i), model))
            return vg_fail(error, VG_BAD_MODEL,
                           "view %d, feature %zu: give two \"vertices\" from 1 to %d, or a circle's three and its "
                           "\"half\"; is this file for another model?",
                           number, i + 1, model->vertices.count);
        if (!vg_list_add(&view->seen, sighting))
            return vg_fail_memory(error);
    }
    vg_known_view_sort(view, model);
    return VG_OK;
}

enum vg_status vg_verification_read_views(struct vg_verification *verification, const char *json,
                                          struct vg_error *error)
{
    enum vg_status status = vg_json_parse_list(json, "views", VG_BAD_MODEL, &verification->views_json, error);
    size_t count = json_array_size(verification->views_json);
    if (count > VG_MAX_KNOWN_VIEWS)
        return vg_fail(error, VG_TOO_LARGE, "it lists %zu views; keep at most %d", count, VG_MAX_KNOWN_VIEWS);
    for (int i = 0; !status && i < (int)count; i++) {
        if (!vg_list_add(&verification->views, (struct vg_known_view){ 0 }))
            return vg_fail_memory(error);
        status = read_view(&verification->views.items[i], json_array_get(verification->views_json, i), i + 1,
                           &verification->model, error);
    }
    return status;
}

static json_t *view_json(const struct vg_known_view *view, const char *name)
{
    json_t *seen = json_array();
    for (int i = 0; seen && i < view->seen.count; i++) {
        const struct vg_sighting *sighting = &view->seen.items[i];
        seen = vg_json_push(seen, json_pack("{s:o, s:s*}", "vertices",
                                            vg_vertices_json(sighting->vertices, sighting->vertex_count), "half",
                                            vg_half_name(sighting->half)));
    }
    return json_pack("{s:o, s:[o, o, o], s:o}", "name", vg_json_text(name), "direction",
                     vg_json_number(view->direction.x, 6), vg_json_number(view->direction.y, 6),
                     vg_json_number(view->direction.z, 6), "seen", seen);
}

json_t *vg_verification_views(const struct vg_verification *verification, const char *view_name)
{
    /* Features in 2D are seen from nowhere in particular. */
    const struct vg_hypothesis *best =
        verification->best >= 0 && !verification->labels ? &verification->hypotheses.items[verification->best] : NULL;
    struct vg_known_view learnt = { 0 };
    if (best)
        learnt.direction = vg_view_direction(&verification->model, &best->camera);
    bool learns = vg_vec_length(learnt.direction) > 0;

    json_t *views = json_array();
    for (int i = 0; i < verification->views.count; i++)
        if (vg_vec_dot(verification->views.items[i].direction, learnt.direction) < SAME_DIRECTION)
            views = vg_json_push(views, json_incref(json_array_get(verification->views_json, i)));
    if (best && learns) {
        struct vg_error error;
        bool failed = vg_known_view_learn(&learnt, &verification->model, &best->projection, &error);
        views = vg_json_push(views, failed ? NULL : view_json(&learnt, view_name));
    }
    free(learnt.seen.items);
    return json_pack("{s:o}", "views", views);
}
