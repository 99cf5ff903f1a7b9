#include "api/json/verification/values.h"

#include "api/json/json.h"
#include "core/verify/model/contours.h"

#include <strings.h>

#define MAX_MAGNITUDE 1e12

json_t *vg_json_parse_list(const char *text, const char *name, enum vg_status invalid_status, struct vg_error *error)
{
    json_error_t problem;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!root) {
        vg_error_set(error, invalid_status, "line %d: not valid JSON (%s)", problem.line, problem.text);
        return NULL;
    }

    json_t *wrapped = json_object_get(root, name);
    json_t *items = json_is_array(wrapped) ? wrapped : root;
    json_t *list = json_is_array(items) ? json_incref(items) : json_pack("[O]", items);
    json_decref(root);

    if (!list)
        (void)vg_fail_memory(error);
    return list;
}

/* An array of one item stands for that item. */
static const json_t *unwrapped(const json_t *value)
{
    return json_array_size(value) == 1 ? json_array_get(value, 0) : value;
}

int vg_json_read_numbers(const json_t *value, double *numbers, int capacity)
{
    value = unwrapped(value);
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    if (count > (size_t)capacity)
        return -1;

    for (size_t i = 0; i < count; i++) {
        const json_t *number = json_is_array(value) ? unwrapped(json_array_get(value, i)) : value;
        numbers[i] = json_number_value(number);
        if (!json_is_number(number) || fabs(numbers[i]) > MAX_MAGNITUDE)
            return -1;
    }
    return (int)count;
}

int vg_json_get_numbers(const json_t *object, const char *name, double *numbers, int capacity)
{
    return vg_json_read_numbers(json_object_get(object, name), numbers, capacity);
}

bool vg_json_get_vec(const json_t *object, const char *name, struct vg_vec *vec)
{
    double xyz[3];
    if (vg_json_get_numbers(object, name, xyz, 3) != 3)
        return false;

    *vec = (struct vg_vec){ xyz[0], xyz[1], xyz[2] };
    return true;
}

json_t *vg_vertices_json(const int *vertices, int count)
{
    json_t *numbers = json_array();
    for (int i = 0; i < count; i++)
        numbers = vg_json_push(numbers, json_integer(vertices[i] + 1));
    return numbers;
}

const char *vg_half_name(int half)
{
    static const char *const names[] = { [VG_NEAR_HALF] = "near", [VG_FAR_HALF] = "far" };
    return names[half];
}

int vg_half_named(const char *name)
{
    for (int half = VG_NEAR_HALF; name && half <= VG_FAR_HALF; half++)
        if (strcasecmp(name, vg_half_name(half)) == 0)
            return half;
    return 0;
}
