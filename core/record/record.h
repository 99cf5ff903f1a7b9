/* The frame record: everything measured about one frame, and nothing about any display.
 *
 * It is stored and sent as it lies in memory, little-endian, together with its size.
 *
 * To add a stored field, append a member at the very end. In older records it reads as zero, so zero must mean "not
 * known". Never move, resize or remove a member: a nested struct can grow only while nothing follows it. */
#pragma once

#include "core/image/pair.h"
#include "core/record/depth_grid.h"
#include "core/record/distribution.h"
#include "core/record/evidence.h"

/* Why a frame has no score. The values are stored, so new ones go at the end. */
enum vg_reason {
    VG_MEASURED,
    VG_REASON_BLACK,
    VG_REASON_NO_DETAIL,
    VG_REASON_NO_MATCH,
    VG_REASON_DAMAGED,
    VG_REASON_ONE_EYE_BLACK,
    VG_REASON_COUNT
};

/* Padding is an error, because a later member could take its place and would then read old bytes that need not be
 * zero. Fill a gap with a `spare` member. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* The right eye against the left, about the picture's centre. Positive is lower, clockwise and larger. */
struct vg_rig {
    float vertical_percent; /* of the eye's height */
    float rotation_deg;
    float zoom_percent;
};

/* The clearest case of a title or a layer that is drawn over something nearer than itself. */
struct vg_depth_conflict {
    uint16_t known; /* 1 if it was looked for */
    int16_t step;   /* how far it lies behind what it covers, in steps; 0 if there is none */
    struct vg_box box;
};

/* The part of the picture, of up to a quarter, in which reversed depth edges have the largest lead, and its share of
 * the evidence's `edges_correct` and `edges_reversed`. */
struct vg_reversed_region {
    uint16_t edges_correct, edges_reversed;
    struct vg_box box;
};

/* The black that both eyes have at their sides, in steps of the eye's width or height. */
struct vg_bars {
    uint16_t left, right, top, bottom;
};

/* Filled in by the archive. It comes first in the record, so that the record can grow at its end. */
struct vg_record_storage {
    uint32_t crc; /* CRC-32 of the rest of the record, at the size that it was stored with */
    uint32_t pictures_crc;
    uint32_t pictures_offset, pictures_size; /* of the packed pictures in their segment, in bytes */

    uint64_t proxy_offset;   /* the sum of `proxy_size` over all earlier frames */
    uint32_t proxy_size;     /* of the VP8 frame among the packed pictures; 0 if there is none that can be decoded */
    uint32_t group_position; /* how many frames back its key frame lies */
};

struct vg_record {
    struct vg_record_storage storage;
    struct vg_moment moment;
    struct vg_rig rig;                   /* valid when measured */
    float confidence;                    /* 0 to 1 */
    uint16_t reason;                     /* enum vg_reason */
    struct vg_distribution distribution; /* valid when measured */
    struct vg_evidence evidence;
    struct vg_depth_grid grid; /* valid when measured */

    /* The vertical disparity that toed-in cameras give at the corners, in percent of the eye's height. Positive: the
     * right eye is taller at its right side. */
    float keystone_percent;

    struct vg_depth_conflict conflict;
    struct vg_bars bars;
    uint32_t resized; /* 1 if the frame was not the size of the clip's first, and was scaled to that */
    struct vg_reversed_region reversed_region;
    struct vg_depth_conflict exchanged_conflict; /* if the eyes were exchanged; known only where they may be swapped */
};

#pragma GCC diagnostic pop

_Static_assert(offsetof(struct vg_record, evidence.row_motion) == 1124, "stored members must not move");

static inline bool vg_record_is_measured(const struct vg_record *record)
{
    return record->reason == VG_MEASURED;
}

/* Reads a record that was written with `size` bytes. Members that it lacks become zero, and extra bytes are ignored. */
void vg_record_read(struct vg_record *record, const void *bytes, size_t size);

/* Whether a record from a file or a pipe is safe to judge and show. */
bool vg_record_is_valid(const struct vg_record *record);

/* A code such as "black", and a sentence for people. */
const char *vg_reason_code(enum vg_reason reason);
const char *vg_reason_detail(enum vg_reason reason);
