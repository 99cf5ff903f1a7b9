/* Reads files in libconfuse's syntax: the settings, and profiles.
 *
 * Every use of libconfuse goes through here, because its scanner is global to the process. Any thread may call. */
#pragma once

#include "core/util/status.h"

#include <confuse.h>

enum { VG_MAX_CONF_BYTES = 64 << 10 };

struct vg_conf {
    cfg_opt_t *options; /* their names ignore letter case */
    /* Checks the values and copies them out. Its message must name the setting that is wrong. */
    enum vg_status (*apply)(cfg_t *parsed, void *context, struct vg_error *error);
    void *context;
    enum vg_status failure; /* the status for bad syntax */
};

/* A message begins with `name`, and gives the line or the setting that is wrong. */
enum vg_status vg_conf_parse(const struct vg_conf *conf, const char *name, const char *text, size_t size,
                             struct vg_error *error);
enum vg_status vg_conf_read(const struct vg_conf *conf, const char *name, FILE *file, struct vg_error *error);
