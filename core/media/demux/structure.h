/* What a file's own framing tells, and FFmpeg does not. */
#pragma once

#include "core/media/io/file.h"
#include "core/media/io/input.h"

struct vg_structure {
    bool cut_short;  /* the file is shorter than it says it is */
    bool fragmented; /* QuickTime whose tables are spread through the file */
    bool spherical;  /* including the mesh and fisheye projections that FFmpeg passes over */

    /* From an st3d box, which FFmpeg 7.1 forgets if Apple's boxes are there too */
    enum vg_layout layout;
    bool right_first;
};

struct vg_structure vg_structure_of(const struct vg_file *file);
