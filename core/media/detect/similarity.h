/* Tests whether two pictures show one scene from two viewpoints, however badly the cameras are aligned. */
#pragma once

#include "core/image/image.h"

/* A small, high-pass filtered picture with normalised contrast, so that exposure does not matter. */
enum { VG_SKETCH_WIDTH = 192, VG_SKETCH_HEIGHT = 112 };
struct vg_sketch {
    int width, height;
    uint8_t pixels[VG_SKETCH_HEIGHT][VG_SKETCH_WIDTH];
};

enum vg_status vg_sketch_make(struct vg_sketch *sketch, const struct vg_plane *plane, struct vg_error *error);

/* The mean absolute difference between two sketches of one size, with no alignment. */
double vg_sketch_difference(const struct vg_sketch *a, const struct vg_sketch *b);

enum vg_stereo_relation {
    VG_RELATION_BLANK, /* too little texture to tell */
    VG_RELATION_UNRELATED,
    VG_RELATION_IDENTICAL,
    VG_RELATION_STEREO,
};

struct vg_stereo_similarity {
    enum vg_stereo_relation relation;
    int matches;
    double share;    /* of the textured patches that have a match consistent with the rest */
    double vertical; /* the mean vertical disparity, as a share of the height */
    double parallax; /* the horizontal disparity that a quarter of the matches reach, as a share of the width */
};

/* The sketches are of one size. */
struct vg_stereo_similarity vg_stereo_similarity_of(const struct vg_sketch *a, const struct vg_sketch *b);
