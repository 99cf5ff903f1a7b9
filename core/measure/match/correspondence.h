/* One scene point as seen in both eyes. */
#pragma once

struct vg_correspondence {
    float left_x, left_y, right_x, right_y; /* in pixels */
    float weight;                           /* up to 1, by how precisely its vertical disparity is known */
};
