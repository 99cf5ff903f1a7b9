/* Whether two pictures show one scene from two places, however badly the cameras are aligned. */
#pragma once

#include "core/image/image.h"

/* A picture brought down to its fine pattern, whatever its exposure. */
enum { VG_SKETCH_WIDTH = 192, VG_SKETCH_HEIGHT = 112 };
struct vg_sketch {
    int width, height;
    uint8_t pixels[VG_SKETCH_HEIGHT][VG_SKETCH_WIDTH];
};

enum vg_status vg_sketch_make(struct vg_sketch *sketch, const struct vg_plane *plane, struct vg_error *error);

/* The mean difference between two sketches of one size, as they lie. */
double vg_sketch_difference(const struct vg_sketch *a, const struct vg_sketch *b);

enum vg_kinship {
    VG_KIN_BLANK, /* too little pattern to tell */
    VG_KIN_UNRELATED,
    VG_KIN_IDENTICAL,
    VG_KIN_STEREO,
};

struct vg_likeness {
    enum vg_kinship kinship;
    int matches;
    double share;    /* of the patterned patches, that were found in the other picture in line with the rest */
    double vertical; /* how far apart they lie at the centre, as a share of the height */
    double parallax; /* how far apart sideways a quarter of them lie at least, as a share of the width */
};

struct vg_likeness vg_likeness_of(const struct vg_sketch *a, const struct vg_sketch *b);
