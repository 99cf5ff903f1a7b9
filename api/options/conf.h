/* Files in libconfuse's syntax: the settings, and profiles. Every use of libconfuse goes through here, as its scanner
 * is global to the process, and its line numbers run ahead by two for each comment. Any thread may call. */
#pragma once

#include "core/util/status.h"

#include <confuse.h>

enum { VG_MAX_CONF_BYTES = 64 << 10 };

struct vg_conf {
    cfg_opt_t *options; /* their names ignore letter case */
    /* Checks the values and copies them out. After a mistake it is called again, on the first lines of the text, to
     * find the mistake's line; so it must start afresh each time, and fail with the same words for the same cause. */
    enum vg_status (*take)(cfg_t *parsed, void *context, struct vg_error *error);
    void *context;
    enum vg_status mistake; /* the status for bad syntax */
};

/* A mistake reads "NAME, line N: ...". */
enum vg_status vg_conf_parse(const struct vg_conf *conf, const char *name, const char *text, size_t size,
                             struct vg_error *error);
enum vg_status vg_conf_read(const struct vg_conf *conf, const char *name, FILE *file, struct vg_error *error);
