/* Reads a file of waivers: what GET /v1/jobs/{id}/waivers gives, or an array of requests written by hand. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>

enum { VG_MAX_WAIVER_FILE_BYTES = 32 << 20 };

/* Sets `*waivers` to a new array in the stored form, or to NULL on failure. One that has timecodes may be of another
 * version, so it loses its frames, and is placed as a carried one is. VG_BAD_WAIVERS says which is wrong. */
enum vg_status vg_waivers_from_bytes(const char *bytes, size_t size, json_t **waivers, struct vg_error *error);
