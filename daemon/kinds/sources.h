/* A job's sources: uploads, paths under a media root, and URLs.
 *
 * Admission refuses what can be refused from the text alone. The worker checks paths again, with links resolved. */
#pragma once

#include "daemon/kinds/kind.h"

/* The options that name a stereo clip. Ends in NULL. */
extern const char *const vg_clip_sources[];

/* Admits the option `name`, if it was given, as an upload in `spool` or a path under a media root. `other_forms` ends
 * the list of accepted forms in the message for anything else. */
enum vg_status vg_sources_admit_file(struct vg_job *job, const char *name, const char *spool, const char *other_forms,
                                     struct vg_error *error);
/* The same for each of the job's sources. */
enum vg_status vg_sources_admit_files(struct vg_job *job, const char *spool, const char *other_forms,
                                      struct vg_error *error);

/* Checks the URL in the option `name` against `schemes` and the allowed hosts, and masks it in the public options. */
enum vg_status vg_sources_admit_url(struct vg_job *job, const char *name, const char *const *schemes,
                                    struct vg_error *error);

/* Whether `test` holds for any of the options in `names` that was given. */
bool vg_sources_any(const json_t *options, const char *const *names, bool (*test)(const char *text));

/* Whether an admitted source is the name of an upload. */
bool vg_is_upload(const char *text);

/* The name in the spool of an admitted source, or NULL if it is not an upload. */
const char *vg_sources_upload(const struct vg_job *job, const char *name);
bool vg_sources_have_uploads(const struct vg_job *job);

/* Whether the job's uploads stay after its end. */
bool vg_sources_are_kept(const struct vg_job *job);

/* Makes a message name the job's uploads without their folder, which is private to the daemon. */
void vg_sources_hide_spool(const struct vg_job *job, struct vg_error *error);

/* VG_CONFLICT if a source is gone. It blocks. */
enum vg_status vg_sources_check_present(const struct vg_job *job, struct vg_error *error);

/* The name for a job that was given none, which the caller frees. NULL when out of memory. */
char *vg_sources_label(const struct vg_job *job);

/* For a worker: the options with full paths and URLs, and the folders that it may read. NULL when out of memory. */
json_t *vg_sources_options(const struct vg_job *job);
json_t *vg_sources_roots(const struct vg_job *job);
/* Appends the media roots to such folders, as vg_json_push() does. */
json_t *vg_sources_push_media_roots(json_t *roots, const struct vg_engine *engine);

/* The media roots and the shared spool that hold the job's sources, and so must be mounted. NULL when out of memory. */
json_t *vg_sources_shares(const struct vg_job *job);
