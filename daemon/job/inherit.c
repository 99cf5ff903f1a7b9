#include "daemon/job/inherit.h"

#include "api/json/json.h"
#include "api/options/options.h"

json_t *vg_inherit_select(const json_t *options, unsigned scopes)
{
    json_t *chosen = json_object();
    for (const struct vg_option *option = vg_options; option->name; option++)
        if (option->scope & scopes)
            chosen = vg_json_join(chosen, json_pack("{sO*}", option->name, json_object_get(options, option->name)));
    return chosen;
}

bool vg_inherit_options(json_t **options, json_t *inherited)
{
    json_object_del(inherited, "shift_percent");
    json_t *merged = inherited ? vg_options_merge(inherited, *options) : NULL;
    json_decref(inherited);
    if (!merged)
        return false;

    json_decref(*options);
    *options = merged;
    return true;
}
