/* Generated pictures whose edges are known exactly. */
#pragma once

#include "core/image/image.h"

/* The grey level at a position, in pixels whose centres are at whole numbers. */
typedef double drawing_shade(double x, double y, const void *context);

/* Allocates the picture. Each pixel is the mean of 16 samples, plus Gaussian noise. */
struct vg_plane drawing_paint(int width, int height, drawing_shade *shade, const void *context, double noise);

/* The cube from -1 to 1, with a grey of its own on each face, on 240 x 180 pixels. The camera has a focal length of
 * 300 and sees the faces x = 1, y = -1 and z = -1, so vertex 7 at (-1, 1, 1) is the hidden one. */
struct vg_plane drawing_cube(double noise);

#define DRAWING_CUBE_VERTICES "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
#define DRAWING_CUBE_FACES "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
#define DRAWING_CUBE_LINES "l 1 3 4 2 1\nl 5 6 8 7 5\nl 1 5\nl 2 6\nl 3 7\nl 4 8\n"

/* The cube's camera as JSON; it is right with cx = 120. */
#define DRAWING_CUBE_CAMERA(name, cx)                                                                                  \
    "{\"name\": \"" name "\", \"fx\": 300, \"fy\": 300, \"cx\": " #cx ", \"cy\": 90, \"rvec\": [0.5, 0.6, 0.1], "      \
    "\"tvec\": [0, 0, 7]}"

/* Writes a PGM file, and frees the picture. Returns `path`. */
const char *drawing_save(struct vg_plane picture, const char *path);
