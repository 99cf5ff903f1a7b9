/* The frame record: everything measured about one frame, and nothing about any screen.
 *
 * It is stored and sent as it lies in memory, little-endian, so its layout is part of the stored format. */
#pragma once

#include "core/image/pair.h"
#include "core/record/distribution.h"
#include "core/record/evidence.h"

/* Why a frame has no score. The values are stored. */
enum vg_reason {
    VG_MEASURED,
    VG_REASON_BLACK,
    VG_REASON_NO_DETAIL,
    VG_REASON_NO_MATCH,
    VG_REASON_DAMAGED,
    VG_REASON_ONE_EYE_BLACK,
    VG_REASON_COUNT
};

/* The right eye against the left, about the picture's centre. Positive is lower, clockwise and larger. */
struct vg_rig {
    float vertical_percent; /* of the eye's height */
    float rotation_deg;
    float zoom_percent;
};

struct vg_record {
    struct vg_moment moment;
    struct vg_rig rig;                   /* valid when measured */
    float confidence;                    /* 0 to 1 */
    uint16_t reason;                     /* enum vg_reason */
    struct vg_distribution distribution; /* valid when measured */
    struct vg_evidence evidence;
    uint32_t spare[5];

    /* The archive's own: where the frame's map and pictures lie, and checksums. */
    uint32_t pictures_size;
    uint64_t pictures_offset;
    uint32_t pictures_crc;
    uint32_t crc;
};

_Static_assert(sizeof(struct vg_record) == 1152, "the record is part of the stored format");

static inline bool vg_record_is_measured(const struct vg_record *record)
{
    return record->reason == VG_MEASURED;
}

/* Reads a record that was written with `size` bytes. Members that it lacks become zero, and bytes past ours are
 * ignored. */
void vg_record_read(struct vg_record *record, const void *bytes, size_t size);

/* Whether a record from a file or a pipe is safe to judge and show. */
bool vg_record_is_sane(const struct vg_record *record);

/* A code such as "black", and a sentence for people. */
const char *vg_reason_code(enum vg_reason reason);
const char *vg_reason_detail(enum vg_reason reason);
