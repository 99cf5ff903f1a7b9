/* Chooses the packing of a clip or feed. For the layout, the request overrides a tag, and a tag overrides the content.
 */
#pragma once

#include "core/media/clip/track_info.h"
#include "core/media/detect/layout_votes.h"

/* The track's frame shape with the requested eye swap, flips and pixel aspect, and no layout yet. */
struct vg_packing vg_requested_packing(const struct vg_input *input, const struct vg_track_info *track);

/* For one track that holds both eyes. Completes a requested packing with its layout, eye order and pixel aspect, and
 * sets `*layout_from` to "request", "tag" or "content". It also checks the projection. The sampler runs only if the
 * content is needed. */
enum vg_status vg_layout_choose(const struct vg_input *input, const struct vg_track_info *track,
                                struct vg_layout_sampler sampler, struct vg_packing *packing, const char **layout_from,
                                json_t *warnings, struct vg_error *error);
