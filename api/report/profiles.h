/* Profiles by name: the default one, those built in from etc/profiles, and the user's own files. */
#pragma once

#include "core/judge/profile.h"

#include <jansson.h>

/* Starts from the default profile, then applies the built-in profile of this name and the file NAME.conf in `folder`,
 * whichever exist. The name may be NULL for the default one, and the folder NULL for none. */
enum vg_status vg_profile_load(struct vg_profile *profile, const char *name, const char *folder,
                               struct vg_error *error);

/* Fails if the profile does not exist or cannot be read. */
enum vg_status vg_profile_check(const char *name, const char *folder, struct vg_error *error);

/* {"profiles": [...]}: the built-in ones and the user's. */
enum vg_status vg_profiles_json(const char *folder, json_t **profiles, struct vg_error *error);

/* One profile, with its limits as they come out on this display. */
json_t *vg_json_profile(const struct vg_profile *profile, const struct vg_viewing *viewing);
