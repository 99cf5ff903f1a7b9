/* The input to cut detection: a thumbnail and statistics of the left eye, and how much its detail differs from the
 * previous frame, with and without motion compensation. */
#pragma once

#include "core/measure/evidence/history.h"
#include "core/measure/evidence/views.h"

/* For any frame. */
enum vg_status vg_gather_scene_signature(const struct vg_evidence_views *views, const struct vg_history *history,
                                         struct vg_evidence *evidence, struct vg_error *error);
