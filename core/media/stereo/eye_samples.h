/* One eye as it lies in a decoded frame, and what its samples mean. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/media/stereo/colour.h"
#include "core/media/stereo/levels.h"
#include "core/media/stereo/packing.h"

enum vg_colour_model { VG_MODEL_GREY, VG_MODEL_YCBCR, VG_MODEL_RGB };

struct vg_eye_samples {
    const struct vg_kernels *kernels;
    enum vg_colour_model model;
    struct vg_samples components[3]; /* only the first for grey */

    int full_range_white; /* of grey or Y'CbCr in full range: the highest sample, in 16 bits; otherwise 0 */
    bool pq;              /* its transfer function is SMPTE ST 2084 */
    bool halved;          /* it is a lower level of a wavelet transform */
    bool oversampled;     /* the size that is wanted of it is already twice the size at which it is measured */
    struct vg_colour_space colour_space;
};

/* The frame has been through vg_frame_conform, and is borrowed. */
struct vg_eye_samples vg_eye_samples_of(const struct vg_packing *packing, int eye, const AVFrame *frame);

/* The map from a component of grey or Y'CbCr to 8 bits in video range. */
struct vg_levels vg_eye_samples_levels(const struct vg_eye_samples *eye, int component);

/* `count` pixels from (x, y), each (dx, dy) from the last. */
struct vg_line {
    int x, y, dx, dy, count;
};

/* Converts just those pixels to 8-bit luma in video range. `luma` has room for VG_ROW_CAPACITY. */
void vg_eye_samples_luma(const struct vg_eye_samples *eye, struct vg_line line, uint8_t *luma);
