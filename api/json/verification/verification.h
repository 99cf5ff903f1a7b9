/* One view, verified against a model under competing cameras: JSON and OBJ in, JSON out.
 *
 * Start from a zeroed one. Give it a model and then cameras, or else 2D features; then perhaps known views; then run
 * it. Free it whatever any of these return. `options` are the API's. */
#pragma once

#include "core/verify/scales.h"

#include <jansson.h>

enum { VG_MAX_HYPOTHESES = 1000, VG_MAX_KNOWN_VIEWS = 10000 };

struct vg_verification {
    struct vg_model model;
    json_t *labels; /* only for 2D features: by vertex, the name of the feature that it is part of */

    VG_LIST(struct vg_hypothesis) hypotheses;
    json_t *names; /* by hypothesis */

    VG_LIST(struct vg_known_view) views;
    json_t *views_json; /* the same, as they were given */

    struct vg_trial trial;
    int best; /* or -1 */
};

/* `obj` is cut up in place. */
enum vg_status vg_verification_read_model(struct vg_verification *verification, char *obj, const json_t *options,
                                          struct vg_error *error);
enum vg_status vg_verification_read_cameras(struct vg_verification *verification, const char *json,
                                            struct vg_error *error);
enum vg_status vg_verification_read_features(struct vg_verification *verification, const char *json,
                                             struct vg_error *error);
enum vg_status vg_verification_read_views(struct vg_verification *verification, const char *json,
                                          struct vg_error *error);

/* The picture must outlive the verification. */
enum vg_status vg_verification_run(struct vg_verification *verification, const struct vg_plane *picture,
                                   const json_t *options, struct vg_error *error);
void vg_verification_free(struct vg_verification *verification);

/* The best hypothesis or, if none is verified, the one ranked first. */
int vg_verification_leader(const struct vg_verification *verification);

/* These give a new value, or NULL when out of memory. */
json_t *vg_verification_report(const struct vg_verification *verification);
json_t *vg_verification_best(const struct vg_verification *verification);
/* The view-dependency file: the known views, and what the best hypothesis saw. */
json_t *vg_verification_views(const struct vg_verification *verification, const char *view_name);
/* Fits the scales; JSON null if there are too few samples. */
json_t *vg_scales_json(struct vg_edge_samples *samples);
/* Numbered from 1, as in OBJ. */
json_t *vg_vertices_json(const int *vertices, int count);

/* "near" or "far", and back; 0 for any other name. */
const char *vg_half_name(int half);
int vg_half_named(const char *name);
