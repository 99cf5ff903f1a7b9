/* Reads a file of waivers: what GET /v1/jobs/{id}/waivers gives, or an array of requests written by hand. */
#pragma once

#include "core/judge/review.h"

#include <jansson.h>

enum { VG_MAX_WAIVER_FILE_BYTES = 32 << 20 };

/* Sets `*waivers` to a new array in the stored form, or to NULL on failure. One that has timecodes may be of another
 * version, so it loses its frames, and is placed as a carried one is. VG_BAD_WAIVERS says which is wrong. */
enum vg_status vg_waivers_from_bytes(const char *bytes, size_t size, json_t **waivers, struct vg_error *error);

/* Likewise from the file's JSON, which it releases. NULL means out of memory. */
enum vg_status vg_waivers_from_json(json_t *document, json_t **waivers, struct vg_error *error);

/* A new array of those that are for a clip; NULL when out of memory. One that was written without a unit gets that of
 * this display, so that a second screen does not take its percent for degrees. */
json_t *vg_waivers_for_clip(const json_t *waivers, const char *name, const struct vg_viewing *viewing);
