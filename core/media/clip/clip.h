/* Reads a range of a stereo clip's pairs, by the plan that vg_clip_probe made. */
#pragma once

#include "core/image/pair.h"
#include "core/media/clip/probe.h"

/* The source delivers exactly the pairs from `first` to `first + count - 1`, or fails. A pair is the same whatever the
 * range and the number of threads. `input` must outlive the source. The eyes of VR180 are remapped.
 *
 * The range's files must be those that were probed, both when it is opened and when its last pair has been read. A
 * range that reaches the end of the planned pairs answers for the files of them all. */
enum vg_status vg_clip_open(const struct vg_input *input, const json_t *plan, int64_t first, int64_t count,
                            int decoder_threads, struct vg_source **source, struct vg_error *error);

/* Call it once the last of the planned pairs is measured. If a sequence has gained frames at an end that the input's
 * range leaves open, this adds to the plan's "warnings". */
enum vg_status vg_clip_report_growth(const struct vg_input *input, const json_t *plan, struct vg_error *error);
