/* What findings need to know about a frame's pictures, measured once and stored in its record.
 *
 * Disparities are in the steps of map.h. Nothing here depends on a screen, a shift or a limit. */
#pragma once

#include "core/image/pair.h"

#include <stdint.h>

enum {
    VG_EVIDENCE_BYTES = 408,
    VG_THUMBNAIL_WIDTH = 16,
    VG_THUMBNAIL_HEIGHT = 9,
    VG_BORDER_BANDS = 32,
    VG_DEPTH_LAYERS = 6,
    VG_MAX_LAG = 5,
    VG_ROW_MOTION_BANDS = 10,
    VG_BOX_UNITS = 255,
    VG_LAG_UNITS_PER_PIXEL = 64,
};

enum vg_side { VG_SIDE_LEFT, VG_SIDE_RIGHT, VG_SIDES };
enum vg_extreme { VG_NEAREST, VG_FARTHEST, VG_EXTREMES };
enum vg_channel { VG_RED, VG_GREEN, VG_BLUE, VG_CHANNELS };

/* The parts of the evidence that a frame was able to give. */
enum vg_known {
    VG_KNOWN_CHANGE = 1 << 0,
    VG_KNOWN_COLOUR = 1 << 1,
    VG_KNOWN_FOCUS = 1 << 2,
    VG_KNOWN_DEPTH_RANGE = 1 << 3,
    VG_KNOWN_BORDERS = 1 << 4,
    VG_KNOWN_DEPTH_VELOCITY = 1 << 5,
    VG_KNOWN_ONE_EYE = 1 << 6,
};

/* A part of the left eye, whose width and height are each VG_BOX_UNITS. */
struct vg_box {
    uint8_t x, y, width, height;
};

/* The left eye's active picture in brief, and how it differs from the frame before. */
struct vg_scene_signature {
    uint8_t thumbnail[VG_THUMBNAIL_HEIGHT * VG_THUMBNAIL_WIDTH];
    uint8_t brightness, contrast; /* the luma's mean and deviation */
    uint8_t plain_percent;        /* of the picture, that has one and the same level */
    /* 0 is the same picture, and about 70 an unrelated one. Brightness and contrast do not count. */
    uint8_t change_in_place, change_after_motion;
    uint8_t spare;
};

/* What touches one side of the picture. */
struct vg_border {
    int16_t window;                 /* the disparity of the side itself: 0 unless a mask floats it */
    int16_t bands[VG_BORDER_BANDS]; /* from the eye's top to its bottom; VG_NOT_MEASURED where unsure */
};

/* What changes its disparity fastest in one layer of the scene's depth. */
struct vg_depth_velocity {
    int16_t disparity, steps_per_frame;
    struct vg_box box;
};

/* How badly the eyes' motions agree as they are, and with one eye held back. Both are 0 if nothing moves. */
struct vg_lag_trial {
    uint8_t as_is, held_back;
};

/* The largest thing that only one eye shows. */
struct vg_monocular_object {
    uint16_t area;    /* in hundredths of a percent of the active picture */
    uint8_t shown_by; /* VG_LEFT, VG_RIGHT, or VG_EYES if it could be either */
    uint8_t spare;
    struct vg_box box;
};

/* Where the nearest or farthest part lies, and how many of its contour points the right eye has at that disparity. */
struct vg_extreme_test {
    struct vg_box box;
    uint8_t tested, passed;
};

/* Stored as it lies in memory: fixed-width members and no hidden padding. All zeros means that nothing was gathered. */
struct vg_evidence {
    uint16_t known; /* enum vg_known */
    struct vg_scene_signature signature;

    int16_t colour[VG_CHANNELS]; /* the right eye against the left, in hundredths of a percent */
    int16_t blur;                /* that the right eye has over the left: a Gaussian's deviation, in steps */
    int16_t depth_range;         /* the span of disparity in the textured parts, beyond noise, in steps */

    /* Depth edges whose outline goes with the nearer side, as it must, and with the farther. */
    uint16_t edges_in_order, edges_reversed;

    struct vg_border borders[VG_SIDES];
    struct vg_depth_velocity depth_velocity[VG_DEPTH_LAYERS];
    struct vg_lag_trial lags[2 * VG_MAX_LAG + 1]; /* for a right eye that is late by -VG_MAX_LAG to VG_MAX_LAG frames */
    struct vg_monocular_object monocular;
    struct vg_extreme_test extremes[VG_EXTREMES];
    /* How much each band of rows differs from the frame before: 24 times the root of the mean difference in levels. */
    uint8_t row_motion[VG_EYES][VG_ROW_MOTION_BANDS];
};

_Static_assert(sizeof(struct vg_evidence) == VG_EVIDENCE_BYTES, "the evidence is part of the stored format");
