/* Image sequences, named as shot.%04d.exr or shot.####.exr. */
#pragma once

#include "core/media/io/file.h"

#include <limits.h>

/* Whether the path is a pattern. One that names an existing file is not. */
bool vg_is_sequence(const char *path);

/* Finds the numbers that exist, and fails if there is a gap among them. */
enum vg_status vg_sequence_find(const struct vg_location *pattern, int *first, int *count, struct vg_error *error);

/* The location of one frame. It borrows `path`. */
struct vg_location vg_sequence_member(const struct vg_location *pattern, int number, char path[PATH_MAX]);
