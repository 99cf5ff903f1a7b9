/* Views: documents made from a job's stored frames. They decode no media, share no state, and may block, so the daemon
 * runs them off its loop. The command line writes the same ones to files. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Everything is borrowed, and only read. */
struct vg_result {
    const char *folder;      /* the archive */
    const json_t *job;       /* as the API shows it: name, state, kind, input, progress, warnings */
    const json_t *options;   /* the job's, merged with the query */
    const char *profile_dir; /* the user's own profiles, or NULL */
    int64_t frame;           /* for views of one frame */
};

struct vg_view {
    const char *name; /* the last part of its URL, such as "report" or "zones.png" */
    const char *media_type;
    unsigned scopes; /* the options that its query may have */
    bool download;   /* to be saved rather than shown */
    enum vg_status (*write)(const struct vg_result *result, FILE *out, struct vg_error *error);
};

/* Each ends in a row with no name. */
extern const struct vg_view vg_job_views[];   /* /v1/jobs/{id}/NAME */
extern const struct vg_view vg_frame_views[]; /* /v1/jobs/{id}/frames/{index}/NAME */

const struct vg_view *vg_view_find(const struct vg_view *views, const char *name);

/* The members of a job that depend on the screen, as a new object: "viewing", "summary" and "verdict". */
enum vg_status vg_result_judge(const struct vg_result *result, json_t **members, struct vg_error *error);
