/* One component of a decoded frame, seen through strides. Turning, mirroring and unpacking only change the strides. */
#pragma once

#include "core/media/stereo/packing.h"

struct vg_samples {
    uint8_t *data;
    ptrdiff_t step, stride; /* bytes to the next sample and the next row; either may be negative */
    int width, height;
};

/* The samples of `eye` in a component of its frame, upright and unflipped. */
struct vg_samples vg_packing_cut(const struct vg_packing *packing, int eye, const AVFrame *frame, int component);

/* Which of the pair's frames holds `eye`: 0 or 1. */
int vg_packing_frame_of(const struct vg_packing *packing, int eye);
