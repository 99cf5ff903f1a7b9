/* An eye of a decoded frame as an 8-bit picture: a view of the frame where it is one already, or else a conversion. */
#pragma once

#include "core/media/stereo/levels.h"

/* What an eye's views point into, besides the frame. Freeing a zeroed one is fine. */
struct vg_eye_pixels {
    struct vg_plane planes[3], detail;
    bool borrows; /* the eye has views of the frame */

    /* The luma of a source of more than 8 bits, until its detail is made */
    struct vg_samples deep;
    struct vg_coding deep_coding;
    uint16_t *luma_from_rgb;
};

/* Replaces a frame of another size, or in a pixel format that strides cannot describe. */
enum vg_status vg_frame_conform(AVFrame **frame, struct vg_frame_shape shape, struct vg_error *error);

/* Fills `picture`. The frame must be conformed. */
enum vg_status vg_eye_convert(const struct vg_packing *packing, int eye, const AVFrame *frame,
                              struct vg_picture *picture, struct vg_eye_pixels *pixels, struct vg_error *error);

/* Fills `detail` in both eyes, which have the rest. The frames must still be there. */
enum vg_status vg_eyes_add_detail(struct vg_eye *eyes, struct vg_eye_pixels *pixels, struct vg_error *error);

void vg_eye_pixels_free(struct vg_eye_pixels *pixels);
