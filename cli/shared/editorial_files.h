/* Reading an EDL and a file of waivers into the forms that a job keeps. Messages start with the location's name. */
#pragma once

#include "core/media/io/file.h"

#include <jansson.h>

/* These set their result to a new reference, or to NULL on failure. */
enum vg_status vg_edit_file_read(struct vg_location location, json_t **edit, struct vg_error *error);
enum vg_status vg_waiver_file_read(struct vg_location location, json_t **waivers, struct vg_error *error);
