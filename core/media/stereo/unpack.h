/* Wraps decoded frames in a vg_pair, which cuts out and converts its eyes when its `unpack` is called. */
#pragma once

#include "core/media/stereo/packing.h"

/* The pair holds references of its own to the frames, and the caller sets its moment. `second` is NULL unless each eye
 * comes from a different frame. If `first` is NULL, the pair is marked as damaged. */
enum vg_status vg_pair_from_frames(const struct vg_packing *packing, const AVFrame *first, const AVFrame *second,
                                   struct vg_pair **pair, struct vg_error *error);
