/* Reading the JSON files that come with a verification. */
#pragma once

#include "core/util/status.h"
#include "core/verify/model/vector.h"

#include <jansson.h>
#include <stdbool.h>

/* Parses a list. It may be wrapped as {"`name`": [...]}, and one object stands for a list of itself.
 * Failures have the status `refusal`. */
enum vg_status vg_json_parse_list(const char *text, const char *name, enum vg_status refusal, json_t **list,
                                  struct vg_error *error);

/* Reads a number or an array of them, which may be a row or a column as NumPy and OpenCV write it. Gives their
 * count, or -1 for anything else, for more than `capacity`, and for a number beyond 1e12. */
int vg_json_get_numbers(const json_t *object, const char *name, double *numbers, int capacity);
int vg_json_read_numbers(const json_t *value, double *numbers, int capacity);

bool vg_json_get_vec(const json_t *object, const char *name, struct vg_vec *vec);
