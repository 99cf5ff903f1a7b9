/* Whole-plane steps. Except where said, the planes come from vg_arena_plane, whose spare room these use. */
#pragma once

#include "core/image/kernels/kernels.h"

/* The top left of a plane, as a smaller one. */
struct vg_plane vg_plane_part(const struct vg_plane *plane, int width, int height);

/* Repeats the outermost pixels into the border. */
void vg_plane_extend(const struct vg_plane *plane);

/* Both planes have their borders extended: `from` beforehand, and `to` by this. */
void vg_plane_blur(const struct vg_kernels *kernels, const struct vg_plane *from, const struct vg_plane *to);

void vg_plane_transpose(const struct vg_kernels *kernels, const struct vg_plane *from, const struct vg_plane *to);
