/* What the header metadata of an MXF file (SMPTE 377) says about the picture of a digital cinema package. */
#pragma once

#include "core/media/io/file.h"

struct vg_mxf_header {
    bool stereoscopic; /* each edit unit is two packets: the left eye, and then the right (SMPTE 429-10) */
    bool xyz;          /* the components are X'Y'Z' (SMPTE 428-1) */
    bool encrypted;    /* SMPTE 429-6 */
};

/* Never fails: whatever cannot be parsed, and any file that is not MXF, is left zero. */
struct vg_mxf_header vg_mxf_header_read(const struct vg_file *file);
