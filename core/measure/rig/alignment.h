/* A model of vertical disparity, and its robust fit: where each row of the left eye lies in the right eye.
 *
 * If the right eye is rolled by t, zoomed by s and lowered by V, then about the centre and at any depth
 *
 *     y_right = V + tan(t) x_right + s / cos(t) y_left.
 *
 * Toed-in cameras add a keystone term in x y, and a tilted one a term in y squared. With u and v for x_right and y_left
 * from the centre, in widths, the vertical disparity y_right - y_left is a weighted sum of 1, u, v, u v and v v. The
 * first three terms are the affine model.
 *
 * In a remapped VR180 eye, u and v stand for the angles a and b. A small roll adds tan a cos b to b, and a small toe-in
 * tan a sin b. Those replace u and u v, scaled so as to equal them near the centre. */
#pragma once

#include "core/measure/match/correspondence.h"
#include "core/record/record.h"

enum { VG_AFFINE_TERMS = 3, VG_ALIGNMENT_TERMS = 5 };

struct vg_alignment {
    int width, height; /* of the pictures that it is for */
    double terms_px[VG_ALIGNMENT_TERMS];
    double span_deg; /* as in vg_eye_format */
};

/* The vertical disparity y_right - y_left that the model predicts, in pixels. */
double vg_alignment_vertical_disparity(const struct vg_alignment *alignment, double right_x, double left_y);

/* Fits the model to matches of which most may be wrong: RANSAC (Fischler and Bolles 1981), then least squares with
 * Tukey's biweight. `alignment` gives the picture size, the span and a first hypothesis. Moves the inliers, which lie
 * within `tolerance_px`, to the front, and returns their number. */
int vg_alignment_fit(struct vg_alignment *alignment, struct vg_correspondence *matches, int count, double tolerance_px);

/* The offset, roll and zoom that the affine terms stand for, in an eye of this format. */
struct vg_rig vg_alignment_rig(const struct vg_alignment *alignment, const struct vg_eye_format *format);

/* The keystone term's vertical disparity at the corners, in percent of the height. In VR180 it is the angle that the
 * viewer sees there, where the rows converge. */
float vg_alignment_keystone_percent(const struct vg_alignment *alignment);

/* The same model, for the pictures scaled to another size. */
struct vg_alignment vg_alignment_resize(const struct vg_alignment *alignment, int width, int height);
