/* A source of VR180 pairs whose eyes are remapped as they are unpacked: see remap.h. */
#pragma once

#include "core/image/pair.h"

/* `equirect` has not been read yet. The new source owns it, and it is closed if this fails. */
enum vg_status vg_remapped_source_open(struct vg_source *equirect, struct vg_source **source, struct vg_error *error);
