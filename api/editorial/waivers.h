/* Waivers as JSON: checking a request, signing it, and showing what has become of each. */
#pragma once

#include "api/editorial/placement.h"

/* For one job, withdrawn ones included. docs/guide/workflow.md states it. */
enum { VG_MAX_WAIVERS = 10000 };

/* A request is a set of the options of VG_SCOPE_WAIVER. These need none of the job's frames; the first leaves out the
 * request's own. */
enum vg_status vg_waiver_check_terms(const json_t *request, struct vg_error *error);
enum vg_status vg_waiver_check(const json_t *request, struct vg_error *error);

/* Sets `*waiver` to the new object to store, or to NULL on failure. `by` may be NULL. */
enum vg_status vg_waiver_sign(const struct vg_placement *placement, const struct vg_review *review,
                              const json_t *request, const char *by, json_t **waiver, struct vg_error *error);

/* These return a new reference, or NULL when out of memory. A carried waiver is shown where it lies in this version. */

/* Null if the finding is not waived. */
json_t *vg_json_waiver(const struct vg_finding *finding);

/* An array of all of them, each with its `state` among the review's findings. */
json_t *vg_json_waivers(const struct vg_placement *placement, const struct vg_review *review);
