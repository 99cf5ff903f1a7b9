/* Eye pairs, and the sources that deliver them: files, live feeds and generated scenes. */
#pragma once

#include "core/image/image.h"
#include "core/util/timecode.h"

#include <math.h>
#include <stdbool.h>

enum { VG_LEFT, VG_RIGHT, VG_EYES };

/* One eye as stored. Half side by side has pixels twice as wide as they are high: an aspect of 2. */
struct vg_eye_format {
    int width, height;
    double pixel_aspect;
    double span_deg; /* of a remapped VR180 eye, the angle that its columns span evenly; 0 for a flat one */
};

/* How much a pixel counts towards an area, at that share of an eye's width: its solid angle, relative to the middle. */
static inline double vg_area_weight(double span_deg, double across)
{
    return cos((across - 0.5) * span_deg * M_PI / 180);
}

struct vg_eye {
    struct vg_picture picture; /* upright, unflipped, and converted for display; see `wanted` for its size */
    /* The luma used for matching. For a source of more than 8 bits, the levels in use are stretched over 8 bits,
     * equally for both eyes, so that log and dark pictures keep their texture. Otherwise it is `picture.y`. */
    struct vg_plane detail;
    struct vg_rect active; /* in the format's pixels: inside bars and floating windows; empty if all is black */
};

/* When a frame occurs. */
struct vg_moment {
    int64_t source_frame; /* an image sequence's own number; otherwise the index in the clip, from 0 */
    double time_s;        /* since the clip's first frame, or since a live job began */
    double received_s;    /* Unix time at which a live frame arrived; 0 for files */
    struct vg_timecode timecode;
};

/* Used by one thread at a time. It stays valid across later reads, and must be released before its source closes. */
struct vg_pair {
    struct vg_moment moment;
    bool damaged;                /* not decoded intact: it is listed but not measured, and `unpack` is not called */
    bool resized;                /* it is not the size of the clip's first, and `unpack` scales it to that */
    struct vg_size wanted;       /* as in vg_source */
    struct vg_eye eyes[VG_EYES]; /* filled by `unpack` */

    /* Unpacks and converts the pixels. It is separate from `read` so that pairs can be unpacked in parallel. */
    enum vg_status (*unpack)(struct vg_pair *pair, struct vg_error *error);
    void (*release)(struct vg_pair *pair);
};

/* Read by one thread at a time. Every pair has the source's format. */
struct vg_source {
    struct vg_eye_format format;

    /* The reader may set this before its first read. Pictures may then have any size from this up to the format's,
     * whichever is cheapest, and cover the whole eye. While it is zeroed, they are full size. */
    struct vg_size wanted;

    /* Sets `*pair` to the next one, or to NULL at the end. */
    enum vg_status (*read)(struct vg_source *source, struct vg_pair **pair, struct vg_error *error);
    void (*close)(struct vg_source *source);
};
