/* Where a job's pictures come from: uploads, paths under a media root, or feeds. */
#pragma once

#include "daemon/scheduler/state.h"

/* The options that name a source. Ends in NULL. */
extern const char *const vg_source_names[];

/* A submission's options, sorted by who may see them. */
struct vg_sources {
    enum vg_kind kind;
    bool has_uploads;
    json_t *shown;   /* with no uploads and no secrets */
    json_t *kept;    /* with uploads by their names in the spool, and feeds' secrets masked */
    json_t *secrets; /* the URLs that were masked, or NULL */
    json_t *name;    /* the label */
};

/* Refuses what can be refused from the text alone. The worker decides the rest, with links resolved. */
enum vg_status vg_sources_admit(const struct vg_engine *engine, const struct vg_submission *submission,
                                const char *spool, struct vg_sources *sources, struct vg_error *error);
void vg_sources_free(struct vg_sources *sources);

/* Whether a kept source is an upload. `text` may be NULL. */
bool vg_source_is_upload(const char *text);

/* For a worker: the options with their sources whole, and the folders that it may read. NULL when out of memory. */
json_t *vg_sources_options(const struct vg_job *job, const char *spool);
json_t *vg_sources_roots(const struct vg_job *job, const char *spool);
