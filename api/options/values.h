/* Parses a value, checks it against its row of the table, and stores it in a set of options. */
#pragma once

#include "api/options/table.h"
#include "core/util/status.h"

#include <jansson.h>

/* VG_BAD_OPTION names an option that is unknown, outside `scopes`, or out of range. */
enum vg_status vg_options_set_text(json_t *options, unsigned scopes, const char *name, const char *text,
                                   struct vg_error *error);
enum vg_status vg_options_set_json(json_t *options, unsigned scopes, const json_t *members, struct vg_error *error);

/* Like vg_options_set_text(), but refuses an option that is already set. */
enum vg_status vg_options_add_text(json_t *options, unsigned scopes, const char *name, const char *text,
                                   struct vg_error *error);
enum vg_status vg_options_check_unset(const json_t *options, const char *name, struct vg_error *error);

/* Fails with a list of the options in `scopes`. */
enum vg_status vg_fail_unknown_option(unsigned scopes, const char *name, struct vg_error *error);

/* The index of `text` in `names`, which end in NULL, ignoring letter case; -1 if it is NULL or not there. */
int vg_choice_find(const char *const *names, const char *text);

/* 1 for true, yes, on or 1, and 0 for their opposites, ignoring letter case; -1 for anything else. */
int vg_boolean_parse(const char *text);
