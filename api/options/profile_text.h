/* The text of a profile. What it states is set on top of `profile`; `name` is the file's, for messages. */
#pragma once

#include "api/embedded.h"
#include "core/judge/profile.h"

#include <stdio.h>

enum vg_status vg_profile_parse(struct vg_profile *profile, const struct vg_embedded *text, struct vg_error *error);
enum vg_status vg_profile_read(struct vg_profile *profile, const char *name, FILE *file, struct vg_error *error);
