/* Says which of a source's metadata and tracks, besides its sound, a render leaves out. */
#pragma once

#include "core/media/render/target.h"

/* Appends to `notes`, as in io/warnings.h. */
enum vg_status vg_render_note_metadata(const struct vg_render_source *source, const struct vg_render_target *target,
                                       json_t *notes, struct vg_error *error);
