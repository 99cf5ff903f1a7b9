/* A set of options: a JSON object of checked values, so that it is stored and sent to workers as it is.
 *
 * table.h lists the options and values.h sets them. This file combines sets, and turns them into parameters. */
#pragma once

#include "api/options/values.h"
#include "core/judge/display/zones.h"
#include "core/media/io/input.h"

/* A member of a submission's options that is no option, so that no client can set it: an object that gives, for each
 * option that was an upload, the name that the file had. It is stored and sent to workers, but never shown. */
#define VG_UPLOAD_NAMES "upload_names"

/* NULL unless the option was an upload with a name. */
const char *vg_options_upload_name(const json_t *options, const char *option);

/* A job's options with a query's on top, as a new object. A query's `screen` replaces the job's width and distance, and
 * its width or distance replaces the job's headset. */
json_t *vg_options_merge(const json_t *job, const json_t *query);

/* Whether any option of `scopes` is set. */
bool vg_options_have(const json_t *options, unsigned scopes);

bool vg_options_have_screen_size(const json_t *options);

/* The index of the option's value among its choices. The first is the default. */
int vg_options_choice(const json_t *options, const char *name);

/* Refuses a set that names no clip, half a pair, or both a clip and eyes. */
enum vg_status vg_options_check_source(const json_t *options, struct vg_error *error);

/* With defaults filled in. It borrows the options' strings, and has no roots. */
struct vg_input vg_options_input(const json_t *options);
