/* Operations on whole planes. They read and write the padding, so the planes must come from vg_arena_plane. */
#pragma once

#include "core/image/kernels/kernels.h"

/* A view of the top left corner of a plane. */
struct vg_plane vg_plane_part(const struct vg_plane *plane, int width, int height);

/* Replicates the outermost pixels into the border. */
void vg_plane_extend(const struct vg_plane *plane);

/* A 3 x 3 binomial blur. The border of `from` must be extended already; that of `to` is extended here. */
void vg_plane_blur(const struct vg_kernels *kernels, const struct vg_plane *from, const struct vg_plane *to);

void vg_plane_transpose(const struct vg_kernels *kernels, const struct vg_plane *from, const struct vg_plane *to);
