#include "api/report/json/waivers.h"

#include "api/json/json.h"

enum vg_status vg_waivers_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    json_t *waivers = result->waivers ? json_deep_copy(result->waivers) : json_array();
    return vg_json_write_new(json_pack("{so}", "waivers", waivers), out, error);
}
