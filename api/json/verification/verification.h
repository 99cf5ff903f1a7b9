/* One picture, verified against a model under competing cameras.
 *
 * Start from a zeroed verification. Read a model and then cameras (cameras.h), or else 2D features (features.h); then
 * any known views (views.h). Run it, and make its report (report.h). Free it even if a step fails. `options` are the
 * API's, and may be NULL. */
#pragma once

#include "core/verify/hypothesis.h"

#include <jansson.h>

struct vg_verification {
    struct vg_model model;
    json_t *labels; /* only for 2D features: by vertex, the name of the feature that it is part of */

    VG_LIST(struct vg_hypothesis) hypotheses;
    json_t *names; /* by hypothesis */

    VG_LIST(struct vg_known_view) views;
    json_t *views_json; /* the same, as they were given */

    /* Set by vg_verification_run. */
    struct vg_hypothesis_context context;
    int best; /* the highest-ranked hypothesis that is verified, or -1 */
};

/* `obj` is modified in place. */
enum vg_status vg_verification_read_model(struct vg_verification *verification, char *obj, const json_t *options,
                                          struct vg_error *error);

/* Tests and ranks the hypotheses. The picture must outlive the verification. */
enum vg_status vg_verification_run(struct vg_verification *verification, const struct vg_plane *picture,
                                   const json_t *options, struct vg_error *error);

/* The index of the best hypothesis or, if none is verified, of the one ranked first. */
int vg_verification_leader(const struct vg_verification *verification);

void vg_verification_free(struct vg_verification *verification);
