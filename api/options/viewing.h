/* How a clip is viewed and was shot: a set of options, laid over the defaults that the clip itself gives.
 *
 * `input` is a job's "input". It is NULL or null where there is no clip, or none has been probed yet. */
#pragma once

#include "core/judge/display/display.h"
#include "core/judge/review.h"
#include "core/util/status.h"

#include <jansson.h>

/* VR180 is seen in a headset. On a flat screen, the file's disparity adjustment is the default shift. */
struct vg_viewing vg_viewing_from_options(const json_t *options, const json_t *input);

/* Refuses a display that cannot show the clip: a flat screen for VR180, or a headset for an unknown field of view. */
enum vg_status vg_viewing_check(const json_t *options, const json_t *input, struct vg_error *error);

struct vg_rig_setup vg_rig_setup_from_options(const json_t *options, const json_t *input);

bool vg_input_is_vr180(const json_t *input);

/* The width over the height of the picture that was measured, as it is shown. */
double vg_input_aspect(const json_t *input);

/* The angle that the rows of its measured view span; 0 unless it is VR180. */
double vg_input_vr180_height_deg(const json_t *input);
