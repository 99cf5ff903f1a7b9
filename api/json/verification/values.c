#include "api/json/verification/values.h"

enum vg_status vg_json_parse_list(const char *text, const char *name, enum vg_status refusal, json_t **list,
                                  struct vg_error *error)
{
    json_error_t problem;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!root)
        return vg_fail(error, refusal, "line %d: not valid JSON (%s)", problem.line, problem.text);
    json_t *wrapped = json_object_get(root, name);
    json_t *items = json_is_array(wrapped) ? wrapped : root;
    *list = json_is_array(items) ? json_incref(items) : json_pack("[O]", items);
    json_decref(root);
    return *list ? VG_OK : vg_fail_memory(error);
}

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
        if (!json_is_number(number) || fabs(numbers[i]) > 1e12)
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
