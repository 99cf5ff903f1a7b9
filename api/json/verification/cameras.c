#include "api/json/verification/cameras.h"

#include "api/json/verification/values.h"
#include "core/util/arithmetic.h"

#include <string.h>
#include <strings.h>

enum { MAX_CAMERAS = 1000 };
#define MAX_PIXELS 1e7

#define fail_in_camera(error, number, format, ...)                                                                     \
    vg_fail(error, VG_BAD_CAMERAS, "camera %d: " format, number, __VA_ARGS__)

static enum vg_status read_intrinsics(struct vg_camera *camera, const json_t *item, int number, struct vg_error *error)
{
    const struct {
        const char *name;
        double *value, min;
    } members[] = {
        { "fx", &camera->fx, 1 },
        { "fy", &camera->fy, 1 },
        { "cx", &camera->cx, -MAX_PIXELS },
        { "cy", &camera->cy, -MAX_PIXELS },
    };

    for (size_t i = 0; i < VG_COUNT(members); i++) {
        double *value = members[i].value;
        if (vg_json_get_numbers(item, members[i].name, value, 1) != 1 || *value < members[i].min || *value > MAX_PIXELS)
            return fail_in_camera(error, number, "\"%s\" must be a number of pixels, from %g to 1e7", members[i].name,
                                  members[i].min);
    }
    return VG_OK;
}

/* Unknown members are ignored, except those that look like distortion: ignoring it would give a wrong answer. */
static const char *misnamed_distortion(json_t *item)
{
    const char *key;
    json_t *value;
    json_object_foreach(item, key, value) {
        if (strcmp(key, "distortion") != 0 &&
            (strcasecmp(key, "dist") == 0 || strcasestr(key, "distortion") || strcasestr(key, "coef") ||
             strcasecmp(key, "k1") == 0 || strcasecmp(key, "d") == 0))
            return key;
    }
    return NULL;
}

static enum vg_status read_distortion(struct vg_camera *camera, json_t *item, int number, struct vg_error *error)
{
    const char *misnamed = misnamed_distortion(item);
    if (misnamed)
        return fail_in_camera(error, number,
                              "\"%.40s\" is not read; give the lens as \"distortion\": [k1, k2, p1, p2, k3]", misnamed);

    const json_t *terms = json_object_get(item, "distortion");
    int count =
        !terms || json_is_null(terms) ? 0 : vg_json_read_numbers(terms, camera->distortion, VG_DISTORTION_TERMS);
    if (count != 0 && count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        return fail_in_camera(error, number, "%s",
                              "\"distortion\" must be 4, 5, 8, 12 or 14 numbers, starting k1, k2, p1, p2");
    return VG_OK;
}

static enum vg_status read_camera(struct vg_camera *camera, json_t *item, int number, struct vg_error *error)
{
    if (!json_is_object(item))
        return fail_in_camera(error, number, "%s", "it must be an object with fx, fy, cx, cy, rvec and tvec");
    if (read_intrinsics(camera, item, number, error) || read_distortion(camera, item, number, error))
        return VG_BAD_CAMERAS;

    struct vg_vec rvec;
    struct vg_vec tvec;
    if (!vg_json_get_vec(item, "rvec", &rvec))
        return fail_in_camera(error, number, "%s", "\"rvec\" must be 3 numbers: a Rodrigues vector, in radians");
    if (!vg_json_get_vec(item, "tvec", &tvec))
        return fail_in_camera(error, number, "%s", "\"tvec\" must be 3 numbers, in the model's units");

    vg_camera_set_pose(camera, rvec, tvec);
    return VG_OK;
}

static enum vg_status add_name(json_t *names, const json_t *item, int number, struct vg_error *error)
{
    const json_t *given = json_object_get(item, "name");
    json_t *name;
    if (!given || json_is_null(given))
        name = json_sprintf("camera %d", number);
    else if (json_is_integer(given))
        name = json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(given));
    else if (json_is_string(given) && json_string_length(given) <= VG_MAX_LABEL_BYTES)
        name = json_deep_copy(given);
    else
        return fail_in_camera(error, number, "\"name\" must be text of at most %d bytes", VG_MAX_LABEL_BYTES);

    if (json_array_append_new(names, name))
        return vg_fail_memory(error);

    for (int other = 1; other < number; other++)
        if (json_equal(name, json_array_get(names, other - 1)))
            return fail_in_camera(error, number, "camera %d is also named \"%s\"; give each a name of its own", other,
                                  json_string_value(name));
    return VG_OK;
}

static enum vg_status add_cameras(struct vg_verification *verification, const json_t *list, struct vg_error *error)
{
    size_t count = json_array_size(list);
    if (count < 1 || count > MAX_CAMERAS)
        return vg_fail(error, VG_BAD_CAMERAS, "it lists %zu cameras; give from 1 to %d", count, MAX_CAMERAS);

    verification->names = json_array();
    for (int i = 0; i < (int)count; i++) {
        struct vg_hypothesis hypothesis = { 0 };
        if (read_camera(&hypothesis.camera, json_array_get(list, i), i + 1, error) ||
            add_name(verification->names, json_array_get(list, i), i + 1, error))
            return error->status;
        if (!vg_list_add(&verification->hypotheses, hypothesis))
            return vg_fail_memory(error);
    }
    return VG_OK;
}

enum vg_status vg_verification_read_cameras(struct vg_verification *verification, const char *json,
                                            struct vg_error *error)
{
    json_t *list = vg_json_parse_list(json, "cameras", VG_BAD_CAMERAS, error);
    enum vg_status status = list ? add_cameras(verification, list, error) : error->status;
    json_decref(list);
    return status;
}
