#include "api/json/verification/views.h"

#include "api/json/json.h"
#include "api/json/verification/values.h"

enum { MAX_KNOWN_VIEWS = 10000 };

/* A new view replaces the known views within about a degree of it. */
#define SAME_DIRECTION_COSINE 0.9998

static bool read_feature_id(struct vg_feature_id *id, const json_t *item, const struct vg_model *model)
{
    double numbers[3];
    *id = (struct vg_feature_id){ .vertex_count = vg_json_get_numbers(item, "vertices", numbers, 3),
                                  .half = vg_half_named(vg_json_get_text(item, "half")) };

    for (int i = 0; i < id->vertex_count; i++) {
        if (numbers[i] < 1 || numbers[i] > model->vertices.count || numbers[i] != floor(numbers[i]))
            return false;
        id->vertices[i] = (int)numbers[i] - 1;
    }

    return id->vertex_count == (id->half ? 3 : 2);
}

static enum vg_status read_view(struct vg_known_view *view, const json_t *item, int number,
                                const struct vg_model *model, struct vg_error *error)
{
    const json_t *visible = json_object_get(item, "seen");
    if (!vg_json_get_vec(item, "direction", &view->direction) || vg_vec_length(view->direction) == 0 ||
        !json_is_array(visible))
        return vg_fail(error, VG_BAD_MODEL, "view %d: it needs \"direction\": [x, y, z] and \"seen\": [...]", number);

    view->direction = vg_vec_normalize(view->direction);

    for (size_t i = 0; i < json_array_size(visible); i++) {
        struct vg_feature_id id;
        if (!read_feature_id(&id, json_array_get(visible, i), model))
            return vg_fail(error, VG_BAD_MODEL,
                           "view %d, feature %zu: give two \"vertices\" from 1 to %d, or a circle's three and its "
                           "\"half\"; is this file for another model?",
                           number, i + 1, model->vertices.count);
        if (!vg_list_add(&view->visible, id))
            return vg_fail_memory(error);
    }

    vg_known_view_sort(view, model);
    return VG_OK;
}

enum vg_status vg_verification_read_views(struct vg_verification *verification, const char *json,
                                          struct vg_error *error)
{
    verification->views_json = vg_json_parse_list(json, "views", VG_BAD_MODEL, error);
    if (!verification->views_json)
        return error->status;

    size_t count = json_array_size(verification->views_json);
    if (count > MAX_KNOWN_VIEWS)
        return vg_fail(error, VG_TOO_LARGE, "it lists %zu views; keep at most %d", count, MAX_KNOWN_VIEWS);

    for (int i = 0; i < (int)count; i++) {
        if (!vg_list_add(&verification->views, (struct vg_known_view){ 0 }))
            return vg_fail_memory(error);
        if (read_view(&verification->views.items[i], json_array_get(verification->views_json, i), i + 1,
                      &verification->model, error))
            return error->status;
    }
    return VG_OK;
}

static json_t *view_json(const struct vg_known_view *view, const char *name)
{
    json_t *visible = json_array();
    for (int i = 0; visible && i < view->visible.count; i++) {
        const struct vg_feature_id *id = &view->visible.items[i];
        json_t *vertices = vg_vertices_json(id->vertices, id->vertex_count);
        visible = vg_json_push(visible, json_pack("{s:o, s:s*}", "vertices", vertices, "half", vg_half_name(id->half)));
    }

    /* clang-format off */
    return json_pack("{s:o, s:[o, o, o], s:o}",
        "name", vg_json_text(name),
        "direction",
            vg_json_number(view->direction.x, 6),
            vg_json_number(view->direction.y, 6),
            vg_json_number(view->direction.z, 6),
        "seen", visible);
    /* clang-format on */
}

json_t *vg_verification_views(const struct vg_verification *verification, const char *view_name)
{
    /* Features in 2D have no viewing direction. */
    const struct vg_hypothesis *best =
        verification->best >= 0 && !verification->labels ? &verification->hypotheses.items[verification->best] : NULL;
    struct vg_known_view new_view = { 0 };
    if (best)
        new_view.direction = vg_view_direction(&verification->model, &best->camera);

    json_t *views = json_array();
    for (int i = 0; i < verification->views.count; i++)
        if (vg_vec_dot(verification->views.items[i].direction, new_view.direction) < SAME_DIRECTION_COSINE)
            views = vg_json_push(views, json_incref(json_array_get(verification->views_json, i)));

    if (best && vg_vec_length(new_view.direction) > 0) {
        bool ok = vg_known_view_learn(&new_view, &verification->model, &best->projection);
        views = vg_json_push(views, ok ? view_json(&new_view, view_name) : NULL);
    }

    free(new_view.visible.items);
    return json_pack("{s:o}", "views", views);
}
