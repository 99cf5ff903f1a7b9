/* Chooses a clip's layout: the request beats a tag, and a tag beats the content. */
#pragma once

#include "core/media/survey.h"

/* For a clip that is one track. Sets the layout and the eye order in `packing`, and says how they were chosen. */
enum vg_status vg_layout_choose(const struct vg_input *input, const struct vg_track_survey *track,
                                struct vg_heartbeat heartbeat, struct vg_packing *packing, const char **chosen_by,
                                json_t *warnings, struct vg_error *error);
