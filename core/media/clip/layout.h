/* Chooses a clip's layout: the request beats a tag, and a tag beats the content. */
#pragma once

#include "core/media/clip/track_info.h"
#include "core/media/stereo/layout_votes.h"

/* Fills `ballot` from a track's pictures. `packing` has the tagged layout, if any. */
typedef enum vg_status vg_content_poll(void *context, const struct vg_packing *packing, struct vg_ballot *ballot,
                                       struct vg_error *error);

/* For a clip or feed that is one track. Sets the layout and the eye order in `packing`, and says how they were chosen.
 * `look` is called only if the content is needed. */
enum vg_status vg_layout_choose_by(const struct vg_input *input, const struct vg_track_survey *track,
                                   vg_content_poll *look, void *context, struct vg_packing *packing,
                                   const char **chosen_by, json_t *warnings, struct vg_error *error);
