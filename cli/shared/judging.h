/* What a command judges by: its options, its profiles, and the files that --edit and --waivers name. */
#pragma once

#include "api/report/result.h"
#include "cli/shared/arguments.h"

/* The options that it follows, for a command's syntax. */
#define VG_JUDGING_SCOPES (VG_SCOPE_JUDGE | VG_SCOPE_EDIT | VG_SCOPE_WAIVER_FILE)

/* It borrows the arguments. A zeroed one can be closed. */
struct vg_judging {
    const struct vg_arguments *arguments;
    json_t *edit, *all_waivers; /* NULL if not given */
    json_t *waivers;            /* those for the clip that was last admitted */
};

/* Reads the files, so that a mistake is found before anything is measured. `edit_path` may be NULL. Close it whether
 * or not this succeeds. */
enum vg_status vg_judging_open(struct vg_judging *judging, const struct vg_arguments *arguments, const char *edit_path,
                               struct vg_error *error);
void vg_judging_close(struct vg_judging *judging);

/* Refuses a clip that the screens cannot show or that the edit does not fit, and picks out its waivers. `job` has its
 * "name" and "input". `range` has `first_frame` or `last_frame` if that end of the clip was left out. */
enum vg_status vg_judging_admit(struct vg_judging *judging, const json_t *job, const json_t *range,
                                struct vg_error *error);

/* The result of that clip, whose archive is in `folder`. It borrows everything. */
struct vg_result vg_judging_result(const struct vg_judging *judging, const char *folder, const json_t *job);

/* `job` is the result's, with "name", "input" and "warnings". It gets what the daemon adds when a job ends. */
enum vg_status vg_job_complete(json_t *job, const struct vg_result *result, struct vg_error *error);

/* For a document's "verdict", or the worse of its two screens'. */
int vg_exit_for_verdict(const json_t *document);
