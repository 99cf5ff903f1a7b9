/* What `analyze`, `merge` and `fix` do with measured frames: a summary or JSON on stdout, and files on request. */
#pragma once

#include "api/report/second_screen.h"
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

/* A result that has been judged once, for all that is written of it. It points into itself, so it cannot be copied. */
struct vg_presentation {
    struct vg_result result;
    json_t *job; /* borrowed */
    struct vg_assessment assessment;
    struct vg_second_screen second;
    struct vg_records records;
    json_t *report;
};

/* `job` is the result's, and is completed as vg_job_complete says. NULL means out of memory. Close the presentation
 * whether or not this succeeds. */
enum vg_status vg_presentation_open(struct vg_presentation *presentation, struct vg_result result, json_t *job,
                                    struct vg_error *error);
void vg_presentation_close(struct vg_presentation *presentation);

/* Writes what the flags ask for. */
enum vg_status vg_presentation_write(const struct vg_presentation *presentation, const struct vg_arguments *arguments,
                                     int *exit_code, struct vg_error *error);

/* All three. */
enum vg_status vg_present(const struct vg_arguments *arguments, struct vg_result result, json_t *job, int *exit_code,
                          struct vg_error *error);
