/* Where each row of the left eye lies in the right eye.
 *
 * If the right eye is rolled by t, zoomed by s and lowered by V, then about the centre and at any depth
 *
 *     y_right = V + tan(t) x_right + s / cos(t) y_left.
 *
 * Toed-in cameras add a keystone term in x y, and a tilted one a term in y squared. With u and v for x_right and y_left
 * from the centre, in widths, the drop y_right - y_left is a weighted sum of 1, u, v, u v and v v. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/record/record.h"

enum { VG_FLAT_TERMS = 3, VG_ALIGNMENT_TERMS = 5 };

struct vg_alignment {
    int width, height; /* of the pictures that it is for */
    double terms_px[VG_ALIGNMENT_TERMS];
};

/* One point seen in both eyes, in pixels. */
struct vg_correspondence {
    float left_x, left_y, right_x, right_y;
    float weight; /* up to 1, by how well its height is known */
};

double vg_alignment_drop(const struct vg_alignment *alignment, double right_x, double left_y);

/* Fits the terms to the largest set of ties that agree within `tolerance_px`. Moves those to the front, and returns how
 * many they are. With none, the alignment is left as it was. */
int vg_alignment_fit(struct vg_alignment *alignment, struct vg_correspondence *ties, int count, double tolerance_px);

struct vg_rig vg_alignment_rig(const struct vg_alignment *alignment, const struct vg_eye_format *format);

/* Moves the right eye's pixels up or down onto the left eye's rows. Nothing moves sideways, so disparity stays as the
 * viewer sees it. `seen` becomes 255 where the pixel came from within `active`, and 0 elsewhere. */
void vg_align(const struct vg_kernels *kernels, const struct vg_alignment *alignment, const struct vg_plane *right,
              struct vg_rect active, const struct vg_plane *aligned, const struct vg_plane *seen);
