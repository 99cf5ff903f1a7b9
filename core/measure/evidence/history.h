/* The earlier frames that evidence may use. It never uses later ones, so that a live reading does not wait for them. */
#pragma once

#include "core/image/image.h"

enum { VG_EVIDENCE_HISTORY = 6 };

/* earlier[k] borrows both small pictures of the frame k + 1 before. NULL before the clip, and for damaged frames. */
struct vg_history {
    const struct vg_picture *earlier[VG_EVIDENCE_HISTORY];
};
