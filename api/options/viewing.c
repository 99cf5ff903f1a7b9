#include "api/options/viewing.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "api/options/screens.h"

#include <math.h>

/* An adult's mean, and the comfort paper's weight for the uncomfortable zone. */
static const double DEFAULT_EYE_SEPARATION_MM = 63, DEFAULT_K = 0.7235;
static const double USUAL_ASPECT = 16.0 / 9;

bool vg_input_is_vr180(const json_t *input)
{
    return vg_json_has_text(input, "projection", "equirect180");
}

double vg_input_aspect(const json_t *input)
{
    double aspect = vg_json_get_number(input, "eye_width", NAN) * vg_json_get_number(input, "pixel_aspect", 1) /
                    vg_json_get_number(input, "eye_height", NAN);
    return isnormal(aspect) ? aspect : USUAL_ASPECT;
}

double vg_input_vr180_height_deg(const json_t *input)
{
    return vg_json_get_number(json_object_get(input, "measured_fov_deg"), "vertical", 0);
}

/* The option, or else the file's own figure; NAN if there is neither. */
static double option_or_input(const json_t *options, const json_t *input, const char *name)
{
    return vg_json_get_number(options, name, vg_json_get_number(input, name, NAN));
}

/* A flat picture's width grows without bound towards 180 degrees, so a file is held to the option's limit too. */
static double widest_fov_deg(void)
{
    return vg_option_find(VG_SCOPE_JUDGE, "fov_deg")->high;
}

/* An index into vg_screens. Before the probe, only the option says what the projection is. */
static int screen_of(const json_t *options, const json_t *input)
{
    bool is_vr180 = vg_input_is_vr180(json_is_object(input) ? input : options);
    if (is_vr180 && !json_object_get(options, "screen"))
        return vg_choice_find(vg_screen_names, "headset");
    return vg_options_choice(options, "screen");
}

static struct vg_field field_of(const json_t *options, const json_t *input)
{
    if (!vg_input_is_vr180(input))
        return vg_flat_field(option_or_input(options, input, "fov_deg"), vg_input_aspect(input));

    const json_t *measured = json_object_get(input, "measured_fov_deg");
    return vg_vr180_field(vg_json_get_number(measured, "horizontal", NAN),
                          vg_json_get_number(measured, "vertical", NAN));
}

struct vg_viewing vg_viewing_from_options(const json_t *options, const json_t *input)
{
    int index = screen_of(options, input);
    const struct vg_screen *preset = &vg_screens[index];
    struct vg_viewing viewing = {
        .display = preset->display,
        .width_m = vg_json_get_number(options, "screen_width_m", preset->width_m),
        .distance_m = vg_json_get_number(options, "viewing_distance_m", preset->distance_m),
        .eyes_m = vg_json_get_number(options, "eye_separation_mm", DEFAULT_EYE_SEPARATION_MM) / 1000,
        .k = vg_json_get_number(options, "k", DEFAULT_K),
        .shift_percent = vg_json_get_number(options, "shift_percent", 0),
    };

    if (vg_is_headset(&viewing) || (viewing.width_m == preset->width_m && viewing.distance_m == preset->distance_m))
        snprintf(viewing.screen, sizeof viewing.screen, "%s", vg_screen_names[index]);

    if (vg_is_headset(&viewing)) {
        viewing.field = field_of(options, input);
    } else if (!json_object_get(options, "shift_percent")) {
        viewing.shift_percent = vg_json_get_number(input, "disparity_adjustment_percent", 0);
        viewing.shift_is_from_file = viewing.shift_percent != 0;
    }
    return viewing;
}

enum vg_status vg_viewing_check(const json_t *options, const json_t *input, struct vg_error *error)
{
    struct vg_viewing viewing = vg_viewing_from_options(options, input);
    bool is_probed = json_is_object(input);
    bool is_vr180 = vg_input_is_vr180(is_probed ? input : options);
    bool has_size = vg_options_have_screen_size(options);

    if (is_vr180 && (has_size || !vg_is_headset(&viewing)))
        return vg_fail(error, VG_BAD_OPTION,
                       "the clip is VR180, which surrounds the viewer and fits no flat screen; give screen=headset");
    if (!vg_is_headset(&viewing))
        return VG_OK;

    if (has_size)
        return vg_fail(error, VG_BAD_OPTION,
                       "a headset shows the picture at its real size, so it has no screen_width_m or "
                       "viewing_distance_m; give fov_deg");
    if (is_probed && isnan(viewing.field.fov_deg))
        return vg_fail(error, VG_BAD_OPTION,
                       "a headset shows the picture at its real size, and the clip does not say its field of view; "
                       "give fov_deg");

    if (!is_vr180 && viewing.field.fov_deg > widest_fov_deg())
        return vg_fail(error, VG_BAD_OPTION,
                       "the clip says that its field of view is %g degrees, and a flat picture has at most %g; give "
                       "fov_deg, or projection=equirect180 for VR180",
                       viewing.field.fov_deg, widest_fov_deg());
    return VG_OK;
}

struct vg_rig_setup vg_rig_setup_from_options(const json_t *options, const json_t *input)
{
    double fov_deg = option_or_input(options, input, "fov_deg");

    return (struct vg_rig_setup){
        .baseline_mm = option_or_input(options, input, "baseline_mm"),
        .focal_length_mm = vg_json_get_number(options, "focal_length_mm", NAN),
        .sensor_width_mm = vg_json_get_number(options, "sensor_width_mm", NAN),
        .convergence_m = vg_json_get_number(options, "convergence_distance_m", NAN),
        .fov_deg = fov_deg <= widest_fov_deg() ? fov_deg : NAN,
    };
}
