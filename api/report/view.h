/* Views: documents made from a job's stored frames. They decode no media, share no state, and may block, so the daemon
 * runs them off its loop. The command line writes the same ones to files. */
#pragma once

#include "api/report/result.h"

struct vg_view {
    const char *name; /* the last part of its URL, such as "report" or "zones.png" */
    const char *media_type;
    unsigned scopes; /* the options that its query may have */
    bool download;   /* to be saved rather than shown */
    enum vg_status (*write)(const struct vg_result *result, FILE *out, struct vg_error *error);
};

/* Each table ends in a row with no name. */
extern const struct vg_view vg_job_views[];   /* /v1/jobs/{id}/NAME */
extern const struct vg_view vg_frame_views[]; /* /v1/jobs/{id}/frames/{index}/NAME */

/* NULL if the table has no such view. */
const struct vg_view *vg_view_find(const struct vg_view *views, const char *name);
