/* A job's result: what the report and every other view is made from. */
#pragma once

#include "api/editorial/placement.h"
#include "core/correct/records.h"
#include "core/judge/review.h"
#include "core/record/reader.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The archive of one range of a clip. */
struct vg_result_part {
    const char *folder;
    int64_t count;
};

/* Everything is borrowed, and only read. */
struct vg_result {
    const char *folder;      /* the archive */
    const json_t *job;       /* as the API shows it: name, state, kind, input, progress, warnings */
    const json_t *options;   /* the job's, merged with the query */
    const char *profile_dir; /* the user's own profiles, or NULL */
    int64_t frame;           /* for views of one frame */
    const json_t *edit;      /* the edit that places and names its shots, as it is stored; or NULL */
    const json_t *waivers;   /* an array of them as they are stored, withdrawn ones too; or NULL */

    /* Optional, for an archive that joins only the records of these, in order. They keep its pictures. */
    const struct vg_result_part *parts;
    int part_count;

    /* Optional: planned assessments of this result, on its screen and its second, for several documents to share. */
    const struct vg_assessment *assessment, *second_assessment;
};

/* Returns the archive that has a frame's pictures, and turns `*frame` into its index there. */
const char *vg_result_picture_folder(const struct vg_result *result, int64_t *frame);

/* Whether a text member of the result's job has this value. */
bool vg_result_job_is(const struct vg_result *result, const char *member, const char *value);

/* Whether its job is queued or running. */
bool vg_result_is_active(const struct vg_result *result);

/* The same frames, to be judged by other options, which it borrows. */
struct vg_result vg_result_with_options(const struct vg_result *result, const json_t *options);

/* Its job's "input"; NULL or null before the probe. */
const json_t *vg_result_input(const struct vg_result *result);

const char *vg_result_profile_name(const struct vg_result *result);

/* The display of the options. With `corrected`, the plan's shifts take the place of theirs. */
struct vg_viewing vg_result_viewing(const struct vg_result *result);

/* The result's `records`, without their first `skip`. */
struct vg_footage vg_result_footage(const struct vg_result *result, const struct vg_records *records, int64_t skip);

/* A review of the footage, with only its inputs set. */
struct vg_review vg_result_review_inputs(const struct vg_result *result, const struct vg_footage *footage,
                                         struct vg_viewing viewing, const struct vg_profile *profile);

/* Places the edit and the waivers, and opens such a review. Close both whether or not this succeeds. */
enum vg_status vg_result_find_shots(const struct vg_result *result, struct vg_review *review,
                                    struct vg_placement *placement, struct vg_error *error);

/* Loads the profile, does both of those, and detects the findings. */
enum vg_status vg_result_review(const struct vg_result *result, const struct vg_footage *footage,
                                struct vg_viewing viewing, struct vg_profile *profile, struct vg_placement *placement,
                                struct vg_review *review, struct vg_error *error);
