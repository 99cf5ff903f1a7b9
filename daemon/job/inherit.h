/* The options that a job takes from an earlier one: a render from its source, and a version from the one before. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* A new object with those of the options that are in any of the scopes. NULL when out of memory. */
json_t *vg_inherit_select(const json_t *options, unsigned scopes);

/* Replaces `*options` by the inherited ones with those on top, and releases `inherited`. False when out of memory.
 *
 * `shift_percent` is not inherited, since the new footage may have that shift in it. */
bool vg_inherit_options(json_t **options, json_t *inherited);
