/* A waiver's `shots`: the part of each shot of the edit that it was signed on, by which a later version finds it.
 *
 *     [{"name": "bank_010", "record_in": "01:00:00:00", "record_out": "01:00:02:00", "source_in": "10:00:04:14",
 *       "repeated": false, "first_timecode": "01:00:00:12", "last_timecode": "01:00:01:06"}] */
#pragma once

#include "core/signoff/shot_match.h"

#include <jansson.h>

/* A new array, for a span of timecode; NULL when out of memory. */
json_t *vg_json_signed_shots(const struct vg_edit *edit, const struct vg_shot_names *names, struct vg_span timecodes);

/* The timecode that one item of that array has in another edit. It is empty if its frames are not there. */
struct vg_span vg_signed_shot_find(const json_t *signed_shot, const struct vg_edit *edit,
                                   const struct vg_shot_names *names);

/* Reads an object's `first_timecode` and `last_timecode`. The span is empty unless both are labels at `near`'s rate. */
struct vg_span vg_span_from_json(const json_t *object, struct vg_timecode near);
