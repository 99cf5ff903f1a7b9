/* What `analyze`, `merge` and `fix` do with measured frames: a summary or JSON on stdout, and files on request. */
#pragma once

#include "cli/shared/judging.h"

/* The options and the flags that they all take. */
#define VG_PRESENT_SCOPES (VG_JUDGING_SCOPES | VG_SCOPE_SECOND_SCREEN | VG_SCOPE_IMAGE)
#define VG_PRESENT_FLAGS                                                                                               \
    { "json", NULL, "print the job, its report and every frame as JSON" },                                             \
        { "report", "DIR", "write the report, its exports and the plan of corrections there" },                        \
        { "zones", "DIR", "write a zone image of each frame there" },                                                  \
        { "depth", "DIR", "write a depth image of each frame there" },                                                 \
        { "anaglyph", "DIR", "write an anaglyph of each frame there" },                                                \
        { "disparity", "DIR", "write the disparity of each frame there, as 16-bit PNG" },                              \
        { "every", "N", "write images of every Nth frame only" },                                                      \
    {                                                                                                                  \
        "profile-dir", "DIR", "where your own profiles are"                                                            \
    }

/* Checks the flags and makes the output folders, so that a mistake is found before the clip is measured. */
enum vg_status vg_present_prepare(const struct vg_arguments *arguments, struct vg_error *error);

bool vg_present_needs_pictures(const struct vg_arguments *arguments);

/* Judges the result, and writes what the flags ask for. `job` is the result's, and is completed as vg_job_complete
 * says. NULL means out of memory. */
enum vg_status vg_present(const struct vg_arguments *arguments, struct vg_result result, json_t *job, int *exit_code,
                          struct vg_error *error);
