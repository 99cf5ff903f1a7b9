/* Chooses the projection of a clip. The request overrides a tag, and the content can only object to the default. */
#pragma once

#include "core/media/clip/track_info.h"
#include "core/media/detect/layout_votes.h"

/* Sets the packing's projection from the request or from either track's tag. Without a request, refuses a tag that
 * is neither flat nor VR180. */
enum vg_status vg_projection_choose(const struct vg_input *input, const struct vg_track_info *tracks, int count,
                                    struct vg_packing *packing, json_t *warnings, struct vg_error *error);

/* For a complete packing whose projection nothing gave: refuses pictures that look like 360°, and warns of those that
 * look like VR180. `votes` are those that the layout needed. If there are none, the sampler runs. */
enum vg_status vg_projection_check(const struct vg_packing *packing, struct vg_layout_sampler sampler,
                                   struct vg_layout_votes votes, const char *name, json_t *warnings,
                                   struct vg_error *error);
