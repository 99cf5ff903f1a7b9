/* The geometry of stereo packing: where each eye lies in decoded frames, and what size and shape it has. This serves
 * files and live feeds alike. */
#pragma once

#include "core/image/pair.h"
#include "core/media/io/input.h"
#include "core/media/stereo/samples.h"
#include "core/media/still/orientation.h"

#include <libavutil/frame.h>

struct vg_frame_shape {
    int width, height; /* as stored; a frame of another size is scaled to this */
    int orientation;   /* as in still/orientation.h */
};

struct vg_packing {
    enum vg_layout layout;
    enum vg_eye_projection
        projection;   /* VG_PROJECTION_AUTO if neither the request nor a tag gives it: it is then flat */
    bool right_first; /* the first half, line or frame is the right eye */
    bool interlaced;  /* only the top field is used, since the two fields show different moments */
    bool offset_eyes; /* the eyes are packed but offset in time, and so are cut from different frames */
    bool full_size;   /* the eyes are known not to be squeezed */
    enum vg_flip flips[VG_EYES];
    struct vg_frame_shape shapes[2]; /* the second applies only if each eye has a frame of its own */
    int halvings;                    /* the frames are decoded smaller than those shapes; see reduction.h */
    double sample_aspect;            /* of the upright frame, as tagged; 0 if unknown */
    double pixel_aspect;             /* of an eye, as requested or as squeeze.h decides; 0 if it is the sample aspect */
    double other_pixel_aspect;       /* if that was a guess, the value under the other reading; otherwise 0 */
};

struct vg_rows {
    int first, count;
};

/* The layouts as the API spells them, indexed by enum vg_layout and ending in NULL. */
extern const char *const vg_layout_names[];

static inline const char *vg_layout_name(enum vg_layout layout)
{
    return vg_layout_names[layout];
}

/* Likewise, the projections. */
extern const char *const vg_projection_names[];

static inline bool vg_packing_is_vr180(const struct vg_packing *packing)
{
    return packing->projection == VG_PROJECTION_EQUIRECT180;
}

bool vg_layout_has_frame_per_eye(enum vg_layout layout);

/* A packing in which an eye is the whole of the first frame: upright, unflipped, and with both of its fields. */
struct vg_packing vg_packing_whole_frame(const struct vg_packing *packing);

/* The format of an unpacked eye. If only one field is used, it is half as high as in the clip. */
struct vg_eye_format vg_packing_format(const struct vg_packing *packing);

/* Refuses eyes that are too small to measure. `name` is for the message. */
enum vg_status vg_packing_check(const struct vg_packing *packing, const char *name, struct vg_error *error);

/* Which of a pair's frames holds `eye`: 0 or 1. */
int vg_packing_frame_of(const struct vg_packing *packing, int eye);

/* A view of `eye` in one component of its frame, upright and with its flip undone. */
struct vg_samples vg_packing_eye_samples(const struct vg_packing *packing, int eye, const AVFrame *frame,
                                         int component);

/* The blank rows that HDMI frame packing leaves between the eyes, in an upright frame of that height. */
struct vg_rows vg_frame_packing_gap(int height);
