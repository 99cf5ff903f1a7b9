/* Chooses the projection of a clip. The request overrides a tag, and the content can only object to the default. */
#pragma once

#include "core/media/clip/track_info.h"

/* Sets the packing's projection from the request or from either track's tag. Refuses a tag that is neither flat nor
 * VR180. */
enum vg_status vg_projection_choose(const struct vg_input *input, const struct vg_track_info *tracks, int count,
                                    struct vg_packing *packing, json_t *warnings, struct vg_error *error);
