/* A job's result: what the report and every other view is made from. */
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
