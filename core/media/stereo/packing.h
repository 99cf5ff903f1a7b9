/* Where the eyes lie in decoded frames, and the pairs made from such frames. Nothing here assumes a file. */
#pragma once

#include "core/image/pair.h"
#include "core/media/io/input.h"

#include <libavutil/frame.h>

/* How a stored frame is set upright: transposed first, then mirrored. The low bits are an enum vg_flip. */
enum { VG_TURN_MIRROR_X = VG_FLIP_HORIZONTAL, VG_TURN_MIRROR_Y = VG_FLIP_VERTICAL, VG_TURN_TRANSPOSE = 4 };

struct vg_frame_shape {
    int width, height; /* as stored; a frame of another size is scaled to this */
    int turn;
};

struct vg_packing {
    enum vg_layout layout;
    bool right_first; /* the first half, line or frame is the right eye */
    bool one_field;   /* interlaced: only the top field is used, since the two show different moments */
    bool out_of_step; /* packed eyes that are taken from a frame each, the left from the first */
    enum vg_flip flips[VG_EYES];
    struct vg_frame_shape shapes[2]; /* the second counts only where each eye has a frame of its own */
    double sample_aspect;            /* of the upright frame, as tagged; 0 if unknown */
    bool full_size;                  /* the eyes are known not to be squeezed */
};

/* The layout as the API spells it. */
const char *vg_layout_name(enum vg_layout layout);

/* Whether each eye has a frame of its own. */
bool vg_layout_takes_two_frames(enum vg_layout layout);

/* Takes the shape of a decoded frame for both of `shapes`, and its aspect and interlacing. */
struct vg_packing vg_packing_for(const AVFrame *frame, int turn);

/* An eye as it is developed: half as high as in the clip if `one_field` applies. */
struct vg_eye_format vg_packing_format(const struct vg_packing *packing);

/* Refuses eyes that are too small to measure. */
enum vg_status vg_packing_check(const struct vg_packing *packing, const char *name, struct vg_error *error);

/* The blank rows between the eyes of an upright frame of that height, in HDMI frame packing. */
struct vg_rows {
    int first, count;
};
struct vg_rows vg_frame_packing_gap(int height);

/* Makes a pair that holds references of its own to the frames, and is ready but for its moment. `second` is NULL
 * unless the layout takes two or the eyes are out of step. With no `first`, the pair is damaged. */
enum vg_status vg_pair_from_frames(const struct vg_packing *packing, const AVFrame *first, const AVFrame *second,
                                   struct vg_pair **pair, struct vg_error *error);
