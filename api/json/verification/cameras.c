/* cameras.json: [{"name", "fx", "fy", "cx", "cy", "rvec", "tvec", "distortion"}]. */
#include "api/json/json.h"
#include "api/json/verification/values.h"
#include "api/json/verification/verification.h"
#include "core/util/arithmetic.h"

#include <string.h>
#include <strings.h>

#define refuse(error, number, format, ...) vg_fail(error, VG_BAD_CAMERAS, "camera %d: " format, number, __VA_ARGS__)

static enum vg_status read_intrinsics(struct vg_camera *camera, const json_t *item, int number, struct vg_error *error)
{
    const struct {
        const char *name;
        double *value, least;
    } members[] = {
        { "fx", &camera->fx, 1 }, { "fy", &camera->fy, 1 }, { "cx", &camera->cx, -1e7 }, { "cy", &camera->cy, -1e7 }
    };
    for (size_t i = 0; i < VG_COUNT(members); i++) {
        double *value = members[i].value;
        if (vg_json_get_numbers(item, members[i].name, value, 1) != 1 || *value < members[i].least || *value > 1e7)
            return refuse(error, number, "\"%s\" must be a number of pixels, from %g to 1e7", members[i].name,
                          members[i].least);
    }
    return VG_OK;
}

/* Other members are the user's own business, but a lens that is silently left out would give a wrong answer. */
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
        return refuse(error, number, "\"%.40s\" is not read; give the lens as \"distortion\": [k1, k2, p1, p2, k3]",
                      misnamed);
    const json_t *terms = json_object_get(item, "distortion");
    int count =
        !terms || json_is_null(terms) ? 0 : vg_json_read_numbers(terms, camera->distortion, VG_DISTORTION_TERMS);
    if (count != 0 && count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        return refuse(error, number, "%s", "\"distortion\" must be 4, 5, 8, 12 or 14 numbers, starting k1, k2, p1, p2");
    return VG_OK;
}

static enum vg_status read_camera(struct vg_camera *camera, json_t *item, int number, struct vg_error *error)
{
    if (!json_is_object(item))
        return refuse(error, number, "%s", "it must be an object with fx, fy, cx, cy, rvec and tvec");
    if (read_intrinsics(camera, item, number, error) || read_distortion(camera, item, number, error))
        return VG_BAD_CAMERAS;
    struct vg_vec rvec;
    struct vg_vec tvec;
    if (!vg_json_get_vec(item, "rvec", &rvec))
        return refuse(error, number, "%s", "\"rvec\" must be 3 numbers: a Rodrigues vector, in radians");
    if (!vg_json_get_vec(item, "tvec", &tvec))
        return refuse(error, number, "%s", "\"tvec\" must be 3 numbers, in the model's units");
    vg_camera_set_pose(camera, rvec, tvec);
    return VG_OK;
}

static enum vg_status add_name(json_t *names, const json_t *item, int number, struct vg_error *error)
{
    const json_t *given = json_object_get(item, "name");
    given = json_is_null(given) ? NULL : given;
    if (given && !json_is_integer(given) && (!json_is_string(given) || json_string_length(given) > 256))
        return refuse(error, number, "%s", "\"name\" must be text of at most 256 bytes");
    json_t *name = json_is_string(given) ? json_deep_copy(given)
                   : given               ? json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(given))
                                         : json_sprintf("camera %d", number);
    if (json_array_append_new(names, name))
        return vg_fail_memory(error);
    for (int other = 1; other < number; other++)
        if (json_equal(name, json_array_get(names, other - 1)))
            return refuse(error, number, "camera %d is also named \"%s\"; give each a name of its own", other,
                          json_string_value(name));
    return VG_OK;
}

enum vg_status vg_verification_read_cameras(struct vg_verification *verification, const char *json,
                                            struct vg_error *error)
{
    json_t *list;
    enum vg_status status = vg_json_parse_list(json, "cameras", VG_BAD_CAMERAS, &list, error);
    if (status)
        return status;
    size_t count = json_array_size(list);
    if (count < 1 || count > VG_MAX_HYPOTHESES)
        status = vg_fail(error, VG_BAD_CAMERAS, "it lists %zu cameras; give from 1 to %d", count, VG_MAX_HYPOTHESES);
    verification->names = json_array();
    for (int i = 0; !status && i < (int)count; i++) {
        struct vg_hypothesis hypothesis = { 0 };
        status = read_camera(&hypothesis.camera, json_array_get(list, i), i + 1, error);
        if (!status)
            status = add_name(verification->names, json_array_get(list, i), i + 1, error);
        if (!status && !vg_list_add(&verification->hypotheses, hypothesis))
            status = vg_fail_memory(error);
    }
    json_decref(list);
    return status;
}
