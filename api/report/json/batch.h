/* A batch: the verdicts on many jobs for one display, with the reasons for each shot that fails.
 *
 * Jobs are judged one at a time, and only a short row is kept of each. Set `name`, and leave the rest zero. */
#pragma once

#include "api/report/result.h"

struct vg_batch {
    const char *name; /* borrowed */
    json_t *rows;
    int shots_listed;
};

/* Judges a result by its options, `second_screen` among them. A job that has not ended is pending, and one that cannot
 * be judged fails, with the cause as its reason. So this fails only when out of memory.
 *
 * A job that failed before it had an archive has a NULL folder. */
enum vg_status vg_batch_add(struct vg_batch *batch, const struct vg_result *result, struct vg_error *error);

/* A new object, or NULL when out of memory. The batch passes only if it has jobs, and all of them pass. */
json_t *vg_batch_json(const struct vg_batch *batch);

void vg_batch_free(struct vg_batch *batch);
