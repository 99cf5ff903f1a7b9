/* Runs a verification from input files to output files, for both the worker and `vergence verify`. */
#pragma once

#include "api/json/verification/verification.h"

/* This many hypotheses get an overlay each. */
enum { VG_MAX_OVERLAYS = 16 };

/* A path is NULL if it was not given. */
struct vg_verify_paths {
    const char *image, *model, *cameras, *features, *visibility;
};

/* Starts zeroed. It holds pointers into itself, so it must not be copied. */
struct vg_verify_job {
    struct vg_picture picture;
    struct vg_verification verification;
    json_t *report;
};

/* Borrows the options' strings. */
struct vg_verify_paths vg_verify_paths_of(const json_t *options);

/* `roots` is as in vg_input. Free the job even if this fails. */
enum vg_status vg_verify_job_run(struct vg_verify_job *job, const struct vg_verify_paths *paths,
                                 const char *const *roots, const json_t *options, struct vg_error *error);

/* Writes report.json, visibility.json, view.png, overlay.png and overlay-N.png, durably. */
enum vg_status vg_verify_job_save(const struct vg_verify_job *job, const char *folder, const char *view_name,
                                  struct vg_error *error);
/* Saves the view, with the projection drawn over it unless that is NULL. Encoding is slow, so one image can be saved
 * under two names. Either may be NULL. */
enum vg_status vg_verify_save_png(const struct vg_rgb *view, const struct vg_projection *projection, const char *folder,
                                  const char *name, const char *second_name, struct vg_error *error);

void vg_verify_job_free(struct vg_verify_job *job);
