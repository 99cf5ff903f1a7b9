/* The JSON values that a verification's files and report have in common. */
#pragma once

#include "core/util/status.h"
#include "core/verify/model/vector.h"

#include <jansson.h>
#include <stdbool.h>

/* The limit on the name of a camera or a feature. */
enum { VG_MAX_LABEL_BYTES = 256 };

/* Parses a list, and returns a new array or NULL. The list may be wrapped as {"`name`": [...]}, and a single object is
 * a list of one. Invalid JSON fails with `invalid_status`. */
json_t *vg_json_parse_list(const char *text, const char *name, enum vg_status invalid_status, struct vg_error *error);

/* These read a number or an array of them, which may be a row or a column as NumPy and OpenCV write it. They return the
 * count, or -1 for anything else, for more than `capacity`, and for a number beyond 1e12. */
int vg_json_get_numbers(const json_t *object, const char *name, double *numbers, int capacity);
int vg_json_read_numbers(const json_t *value, double *numbers, int capacity);

bool vg_json_get_vec(const json_t *object, const char *name, struct vg_vec *vec);

/* A new array of the vertices, numbered from 1 as in OBJ. */
json_t *vg_vertices_json(const int *vertices, int count);

/* A circle's half as "near" or "far", and back. NULL and 0 stand for neither. */
const char *vg_half_name(int half);
int vg_half_named(const char *name);
