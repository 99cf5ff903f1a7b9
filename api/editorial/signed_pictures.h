/* A waiver's `thumbnails`: what its first, middle and last frames showed, as the luma of their scene signatures in
 * hexadecimal. One is null if its frame was blank. Without an edit, only they tell whether a later version still has
 * the same shot at that timecode. */
#pragma once

#include "core/signoff/span.h"

#include <jansson.h>

/* A new array, for a span of timecode; NULL when out of memory. */
json_t *vg_json_signed_pictures(const struct vg_review *review, struct vg_span timecodes);

/* Whether any of those frames is there, and shows something else. `thumbnails` may be NULL. */
bool vg_signed_pictures_differ(const json_t *thumbnails, const struct vg_review *review, struct vg_span timecodes);
