/* Inspects the reels of a digital cinema package, and joins them into one track. */
#pragma once

#include "core/media/clip/track_info.h"

/* Fills `track`, which starts zeroed. Free its plan even if this fails. */
enum vg_status vg_inspect_package(const struct vg_inspect_params *params, struct vg_track_info *track,
                                  struct vg_error *error);
