/* What findings need to know about a frame's pictures, measured once and stored in its record. */
#pragma once

#include <stdint.h>

enum { VG_EVIDENCE_BYTES = 408 };

/* Stored as it lies in memory: fixed-width members and no hidden padding. All zeros means that nothing was gathered. */
struct vg_evidence {
    uint8_t spare[VG_EVIDENCE_BYTES];
};

_Static_assert(sizeof(struct vg_evidence) == VG_EVIDENCE_BYTES, "the evidence is part of the stored format");
