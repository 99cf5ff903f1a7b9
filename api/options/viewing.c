#include "api/options/viewing.h"

#include "api/json/json.h"
#include "api/options/options.h"

#include <math.h>

bool vg_input_is_vr180(const json_t *input)
{
    return vg_json_has_text(input, "projection", "equirect180");
}

/* The option, or else the file's own figure; NAN if there is neither. */
static double option_or_input(const json_t *options, const json_t *input, const char *name)
{
    return vg_json_get_number(options, name, vg_json_get_number(input, name, NAN));
}

struct vg_viewing vg_viewing_from_options(const json_t *options, const json_t *input)
{
    struct vg_viewing viewing = vg_options_viewing(options);
    viewing.shift_percent =
        vg_json_get_number(options, "shift_percent", vg_json_get_number(input, "disparity_adjustment_percent", 0));
    return viewing;
}

enum vg_status vg_viewing_check(const json_t *options, const json_t *input, struct vg_error *error)
{
    if (vg_input_is_vr180(input) && json_object_get(options, "screen_width_m"))
        return vg_fail(error, VG_BAD_OPTION, "VR180 surrounds the viewer, so it is judged only for screen=headset");
    return VG_OK;
}

struct vg_rig_setup vg_rig_setup_from_options(const json_t *options, const json_t *input)
{
    return (struct vg_rig_setup){
        .baseline_mm = option_or_input(options, input, "baseline_mm"),
        .focal_length_mm = vg_json_get_number(options, "focal_length_mm", NAN),
        .sensor_width_mm = vg_json_get_number(options, "sensor_width_mm", NAN),
        .convergence_m = vg_json_get_number(options, "convergence_distance_m", NAN),
    };
}
