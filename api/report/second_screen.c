#include "api/report/second_screen.h"

#include "api/options/options.h"

bool vg_has_second_screen(const struct vg_result *result)
{
    return json_object_get(result->options, "second_screen") != NULL;
}

json_t *vg_second_screen_options(const struct vg_result *result)
{
    json_t *screen = json_pack("{sO}", "screen", json_object_get(result->options, "second_screen"));
    json_t *options = screen ? vg_options_merge(result->options, screen) : NULL;

    json_object_del(options, "second_screen");
    json_decref(screen);
    return options;
}

enum vg_status vg_second_screen_open(struct vg_second_screen *second, const struct vg_result *result,
                                     struct vg_error *error)
{
    *second = (struct vg_second_screen){ .assessment = result->second_assessment };
    if (second->assessment || !vg_has_second_screen(result))
        return VG_OK;

    second->options = vg_second_screen_options(result);
    if (!second->options)
        return vg_fail_memory(error);

    second->result = vg_result_with_options(result, second->options);
    second->assessment = &second->own;
    return vg_assessment_open_planned(&second->own, &second->result, error);
}

void vg_second_screen_close(struct vg_second_screen *second)
{
    vg_assessment_close(&second->own);
    json_decref(second->options);
}
