/* Generated stereo scenes whose disparity is known exactly: a textured backdrop, and boxes in front of it. */
#pragma once

#include "core/measure/frame.h"

enum { SCENE_BOXES = 4 };

/* Sizes are shares of the left eye. Later boxes are drawn over earlier ones, and one with no width is absent. */
struct scene_box {
    double x, y, width, height;
    double disparity_percent;
    double x_per_frame, y_per_frame;
};

struct scene {
    int width, height;
    unsigned seed;
    double backdrop_percent;
    struct scene_box boxes[SCENE_BOXES];
    struct vg_rig rig;
};

/* Allocates and draws one eye. */
void scene_draw(const struct scene *scene, int frame, int eye, struct vg_picture *picture);

/* The true disparity, as the viewer sees it, at a place in the left eye given in shares of its size. */
double scene_disparity(const struct scene *scene, int frame, double x, double y);

/* A frame as a method receives it. It points into itself, so it cannot be copied. */
struct scene_frame {
    struct vg_frame frame;
    struct vg_eye eyes[VG_EYES];
    struct vg_depth depth; /* allocated, for a method to fill */
};

void scene_frame_open(struct scene_frame *result, const struct scene *scene, int frame);
/* Recomputes the small pictures after a test has changed the eyes. */
void scene_frame_refresh(struct scene_frame *result);
void scene_frame_close(struct scene_frame *result);

/* The frames from `first` to `first + count - 1`, at 25 a second. */
struct vg_source *scene_source(const struct scene *scene, int first, int count);

/* Writes a YUV4MPEG file for ffmpeg to encode: one eye, or both side by side for VG_EYES. Returns `path`. */
const char *scene_write_y4m(const struct scene *scene, int eye, int count, const char *path);

/* Writes side-by-side H.264, in the container that the path's extension names. Returns `path`. */
const char *scene_write_clip(const struct scene *scene, int count, const char *path);
