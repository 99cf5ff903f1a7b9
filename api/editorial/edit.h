/* An edit as a job keeps it: {"text": the EDL in UTF-8}. It is counted in frames only when it meets the clip. */
#pragma once

#include "core/edit/fit.h"

#include <jansson.h>

/* Decodes and checks an EDL, of at most VG_MAX_EDIT_BYTES. Sets `*edit` to a new object, or to NULL on failure. */
enum vg_status vg_edit_from_bytes(const char *bytes, size_t size, json_t **edit, struct vg_error *error);

/* Refuses an edit that does not fit the clip that a probe's `input` describes. The options say whether that is a range.
 * NULL fits any. */
enum vg_status vg_edit_check(const json_t *edit, const json_t *input, const json_t *options, struct vg_error *error);

/* Close the list whether or not this succeeds. */
enum vg_status vg_edl_from_json(struct vg_edl *edl, const json_t *edit, struct vg_error *error);

/* Reads the span of a probe's `input`, at the rate of `near` and on its day. False if it has none. */
bool vg_clip_span_from_json(struct vg_clip_span *span, const json_t *input, struct vg_timecode near);
