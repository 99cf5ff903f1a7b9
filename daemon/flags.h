/* The command line of vergenced. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

enum vg_action {
    VG_ACTION_SERVE,
    VG_ACTION_HELP,
    VG_ACTION_VERSION,
    VG_ACTION_CHECK,
    VG_ACTION_ADD_TOKEN,
    VG_ACTION_REVOKE_TOKEN,
    VG_ACTION_LIST_TOKENS,
};

struct vg_flags {
    enum vg_action action;
    const char *config_file, *token_name; /* borrowed from argv, or NULL */
    bool read_only;
    json_t *settings; /* the caller's to release, also after a failure */
};

enum vg_status vg_flags_parse(struct vg_flags *flags, int argc, char **argv, struct vg_error *error);
void vg_flags_help(FILE *out);
