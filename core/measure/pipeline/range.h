/* Measures part of a clip by its plan: the same steps for the worker, the commands and the library. */
#pragma once

#include "core/measure/pipeline/pipeline.h"
#include "core/media/clip/clip.h"

/* The default one for NULL. */
const struct vg_method *vg_method_named(const char *name);

/* The cores that this process may run on. */
int vg_core_count(void);

/* Measures the planned part's frames from `from`, which counts from 0, and at most `pipeline.count` of them. The
 * pipeline's source and lead-in are filled in here. */
enum vg_status vg_measure(const struct vg_input *input, const json_t *plan, int64_t from,
                          struct vg_pipeline_params pipeline, struct vg_error *error);
