/* Stereo clips in files. A probe decides once what holds for the whole clip; any range is then read by that plan. */
#pragma once

#include "core/image/pair.h"
#include "core/media/io/input.h"

#include <jansson.h>

/* A plan is a JSON object, so that it can be stored and sent to other machines. Callers read these members:
 *
 *   "input"     what the API shows: layout, layout_from, eye_width, eye_height, frame_rate and the like
 *   "warnings"  [{"code", "detail"}]
 *   "first"     where the part to measure starts among the clip's pairs, which count from 0
 *   "count"     how many pairs that part has
 *   "length"    how many pairs the clip has
 *
 * The rest is this module's own. `alive`, if given, is called now and then while a long file is indexed. */
enum vg_status vg_clip_probe(const struct vg_input *input, void (*alive)(void *context), void *context, json_t **plan,
                             struct vg_error *error);

/* Delivers exactly the pairs from `first` to `first + count - 1`, or fails. A pair is the same whatever the range and
 * the number of threads. `input` must outlive the source. */
enum vg_status vg_clip_open(const struct vg_input *input, const json_t *plan, int64_t first, int64_t count,
                            int decoder_threads, struct vg_source **source, struct vg_error *error);

/* The first picture of an ordinary 2D file, with all three planes allocated. `roots` is as in vg_input. */
enum vg_status vg_still_read(const char *path, const char *const *roots, struct vg_picture *picture,
                             struct vg_error *error);
