/* The parser of profile files, whose syntax etc/profiles/default.conf describes. */
#pragma once

#include "api/embedded.h"
#include "core/judge/profile.h"

#include <stdio.h>

/* These set what the text states on top of `profile`, which is left partly changed after a failure. `name` is the
 * file's, for messages. */
enum vg_status vg_profile_parse(struct vg_profile *profile, const struct vg_embedded *text, struct vg_error *error);
enum vg_status vg_profile_read(struct vg_profile *profile, const char *name, FILE *file, struct vg_error *error);
