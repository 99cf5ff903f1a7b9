/* Turns one eye of a decoded frame into an 8-bit, video-range BT.709 Y'CbCr picture. Planes that already have that form
 * are borrowed from the frame, and the rest are converted. */
#pragma once

#include "core/media/stereo/levels.h"
#include "core/media/stereo/packing.h"

/* Owns the converted pixels that a vg_eye points into. Starts zeroed, and may be freed in that state. */
struct vg_eye_buffers {
    struct vg_plane planes[3], detail;
    bool borrows_frame; /* the eye also points into the frame, which must then be kept */

    struct vg_samples deep_luma; /* set if the source has more than 8 bits; the detail plane is made from it */
    uint16_t *luma_from_rgb;     /* 16-bit, and freed once the detail plane is made */
};

/* Replaces the frame with a converted copy if its size is not `shape`, if vg_samples cannot describe its pixels, or if
 * they are a cinema's X'Y'Z'. */
enum vg_status vg_frame_conform(AVFrame **frame, struct vg_frame_shape shape, struct vg_error *error);

/* Fills `picture` from a frame that has been through vg_frame_conform. */
enum vg_status vg_eye_convert(const struct vg_packing *packing, int eye, const AVFrame *frame,
                              struct vg_picture *picture, struct vg_eye_buffers *buffers, struct vg_error *error);

/* Fills `detail` in both eyes, whose pictures and active areas are set. Call it once, before the frames are freed. */
enum vg_status vg_eyes_add_detail(struct vg_eye *eyes, struct vg_eye_buffers *buffers, struct vg_error *error);

void vg_eye_buffers_free(struct vg_eye_buffers *buffers);
