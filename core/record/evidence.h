/* What findings need to know about a frame's pictures, measured once and stored in its record.
 *
 * Disparities are in the steps of map.h. Nothing here depends on a display, a shift or a limit.
 * These structs are part of the stored format: record.h says how they may grow. */
#pragma once

#include "core/image/pair.h"

#include <stdint.h>

enum {
    VG_THUMBNAIL_WIDTH = 16,
    VG_THUMBNAIL_HEIGHT = 9,
    VG_BORDER_BANDS = 32,
    VG_DEPTH_LAYERS = 6,
    VG_MAX_LAG = 5,
    VG_ROW_MOTION_BANDS = 10,
    VG_BOX_UNITS = 255,
    VG_LAG_UNITS_PER_PIXEL = 64,
    VG_LAG_UNITS_PER_FRAME = 50,
    VG_VELOCITY_FRAMES = 3, /* a depth velocity is measured over this many */
};

enum vg_side { VG_SIDE_LEFT, VG_SIDE_RIGHT, VG_SIDES };
enum vg_extreme { VG_NEAREST, VG_FARTHEST, VG_EXTREMES };
enum vg_channel { VG_RED, VG_GREEN, VG_BLUE, VG_CHANNELS };

/* Flags for the parts of the evidence that could be measured in a frame. */
enum vg_known {
    VG_KNOWN_CHANGE = 1 << 0,
    VG_KNOWN_COLOUR = 1 << 1,
    VG_KNOWN_FOCUS = 1 << 2,
    VG_KNOWN_DEPTH_RANGE = 1 << 3,
    VG_KNOWN_BORDERS = 1 << 4,
    VG_KNOWN_DEPTH_VELOCITY = 1 << 5,
    VG_KNOWN_ONE_EYE = 1 << 6,
};

/* An object within this share of the width of a side touches it. */
#define VG_TOUCHING_SHARE 0.01F

/* See record.h. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* A rectangle in the left eye, in units of which the eye's width and height each have VG_BOX_UNITS. */
struct vg_box {
    uint8_t x, y, width, height;
};

/* A summary of the left eye's active picture, and of its change since the previous frame, for finding cuts. */
struct vg_scene_signature {
    uint8_t thumbnail[VG_THUMBNAIL_HEIGHT * VG_THUMBNAIL_WIDTH];
    uint8_t brightness, contrast; /* the mean and standard deviation of the luma */
    uint8_t flat_percent;         /* the share of the picture that has a single flat level */
    /* 0 is the same picture, and about 70 an unrelated one. Both are normalised for brightness and contrast. */
    uint8_t change_in_place, change_after_motion;
    uint8_t detail; /* the root mean square of the high-passed luma; 0 if it is not known */
};

/* The disparity of the content that touches one side of the picture. */
struct vg_border {
    int16_t window;                 /* the disparity of the edge itself: 0 without a floating window */
    int16_t bands[VG_BORDER_BANDS]; /* from the eye's top to its bottom; VG_NOT_MEASURED where unsure */
};

/* The region whose disparity changes fastest within one depth layer of the scene. */
struct vg_depth_velocity {
    int16_t disparity, steps_per_frame;
    struct vg_box box;
};

/* The mismatch between the eyes' motion as delivered, and with one eye delayed. Both are 0 if nothing moves. */
struct vg_lag_trial {
    uint8_t undelayed, delayed;
};

/* The lag of the right eye that fits the last few frames best, if it is under about a frame. */
struct vg_lag_fit {
    int8_t lag;     /* VG_LAG_UNITS_PER_FRAME to a frame */
    uint8_t weight; /* about the number of blocks that it rests on */
};

/* Numbers of tracked blocks, by what they did in each eye since the previous frame. */
struct vg_cadence {
    uint8_t moving[VG_EYES];
    uint8_t stopped[VG_EYES]; /* while the other eye moved on */
    uint8_t skipped[VG_EYES]; /* moved twice as far as in the other eye */
};

/* The largest change of disparity since the previous frame that a tenth of the tracked blocks share. */
struct vg_depth_leap {
    int16_t steps;
    struct vg_box box;
};

/* How far the blocks' disparities are from those of the previous frame, and from their negatives, apart from a common
 * shift. In the units of a lag trial; both are 0 if too few blocks were tracked. */
struct vg_order_trial {
    uint8_t kept, exchanged;
};

/* The largest object that only one eye shows. */
struct vg_monocular_object {
    uint16_t area;      /* in hundredths of a percent of the active picture */
    uint8_t visible_in; /* VG_LEFT, VG_RIGHT, or VG_EYES if it could be either */
    uint8_t spare;
    struct vg_box box;
};

/* Only in records without a grid of near and far: the nearest or farthest region, and how many of its contour points
 * the right eye confirms at that disparity. */
struct vg_extreme_test {
    struct vg_box box;
    uint8_t tested, passed;
};

/* All zeros means that nothing was measured. */
struct vg_evidence {
    uint16_t known; /* enum vg_known */
    struct vg_scene_signature signature;

    int16_t colour[VG_CHANNELS]; /* the right eye against the left, in hundredths of a percent */
    int16_t blur;                /* the right eye's extra blur of an edge, as a Gaussian's sigma in steps */
    int16_t depth_range;         /* the span of disparity in the textured parts, beyond noise, in steps */

    /* Occlusion order: depth edges whose outline belongs to the nearer side, as it should, and to the farther. */
    uint16_t edges_correct, edges_reversed;

    struct vg_border borders[VG_SIDES];
    struct vg_depth_velocity depth_velocity[VG_DEPTH_LAYERS];
    struct vg_lag_trial lags[2 * VG_MAX_LAG + 1]; /* for a right eye that is late by -VG_MAX_LAG to VG_MAX_LAG frames */
    struct vg_monocular_object monocular;
    struct vg_extreme_test extremes[VG_EXTREMES];
    /* Each band of rows against the previous frame: 24 times the square root of the mean difference in levels. */
    uint8_t row_motion[VG_EYES][VG_ROW_MOTION_BANDS];

    struct vg_lag_fit lag_fit;
    struct vg_cadence cadence;
    struct vg_depth_leap leap;
    struct vg_order_trial order;
};

#pragma GCC diagnostic pop

/* Whether the depths are those of the previous frame turned inside out. The margin covers the noise of tracking. */
static inline bool vg_eyes_were_just_exchanged(const struct vg_evidence *evidence)
{
    return 3 * evidence->order.exchanged / 2 + VG_LAG_UNITS_PER_PIXEL / 8 < evidence->order.kept;
}
