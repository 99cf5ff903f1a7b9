/* Measures part of a clip by its plan: the same steps for the worker and for the commands that need no daemon. */
#pragma once

#include "core/media/clip.h"
#include "core/pipeline/pipeline.h"

const struct vg_method *vg_options_method(const json_t *options);

/* The cores that this process may run on. */
int vg_core_count(void);

/* Measures the planned part's frames from `from`, which counts from 0, and at most `pipeline.count` of them. The
 * pipeline's source and lead-in are filled in here. */
enum vg_status vg_measure(const struct vg_input *input, const json_t *plan, int64_t from,
                          struct vg_pipeline_params pipeline, struct vg_error *error);
