/* What FFmpeg does not report about a container, parsed from its boxes (QuickTime), elements (Matroska), chunks (AVI)
 * or packets (transport streams). */
#pragma once

#include "core/media/io/file.h"
#include "core/media/io/input.h"

struct vg_container_info {
    bool truncated;  /* the file is shorter than its own sizes say */
    bool fragmented; /* QuickTime whose sample tables are spread through the file */
    bool spherical;  /* including the mesh and fisheye projections that FFmpeg ignores */

    /* From an st3d box, which FFmpeg 7.1 drops if Apple's stereo boxes are present too. */
    enum vg_layout layout;
    bool right_first;
};

/* Never fails: whatever cannot be parsed is left zero. */
struct vg_container_info vg_container_info_read(const struct vg_file *file);
