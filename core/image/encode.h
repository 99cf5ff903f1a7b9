/* PNG and JPEG encoders, for the pictures that we produce. Users' media is decoded in core/media. */
#pragma once

#include "core/image/image.h"

#include <stdio.h>

enum vg_status vg_png_write(const struct vg_rgb *rgb, FILE *out, struct vg_error *error);
enum vg_status vg_jpeg_write(const struct vg_rgb *rgb, FILE *out, struct vg_error *error);
