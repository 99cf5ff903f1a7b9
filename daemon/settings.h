/* Settings: one table serves the file, the flags, --help and --check-config. */
#pragma once

#include "api/http/server.h"
#include "daemon/scheduler/engine.h"

struct vg_config {
    const char *listen;
    bool allow_plain_http;
    const char *launcher;
    struct vg_engine_settings engine;
    struct vg_server_settings server;
    json_t *values; /* by name; holds the strings above */
};

enum vg_setting_type {
    VG_SETTING_NUMBER,
    VG_SETTING_BOOLEAN,
    VG_SETTING_TEXT,
    VG_SETTING_PATH,
    VG_SETTING_ADDRESS,
    VG_SETTING_HOST,
    VG_SETTING_LAUNCHER,
};

enum vg_setting_trait {
    VG_SETTING_LIST = 1,    /* may be given many times */
    VG_SETTING_RESTART = 2, /* a reload does not change it */
    VG_SETTING_SECRET = 4,  /* has no flag, as anyone can read a process's arguments */
};

struct vg_setting {
    const char *name;
    unsigned offset; /* in struct vg_config */
    enum vg_setting_type type;
    int low, high;
    const char *otherwise; /* the default, as it would be written; NULL if there is none, or `help` tells it */
    unsigned traits;
    const char *help;
};

enum { VG_MOST_SETTINGS = 64 };

/* Ends in a row with no name. */
extern const struct vg_setting vg_settings[];

/* Checks a value and adds it to `values`. A relative path is refused, unless it is from the command line. */
enum vg_status vg_setting_add(json_t *values, const struct vg_setting *setting, const char *text, bool is_flag,
                              struct vg_error *error);

/* The defaults, then the file if there is one, then the values of the flags. On a reload, `running` keeps those of its
 * values that need a restart; otherwise it is NULL. After a failure there is nothing to close. */
enum vg_status vg_config_load(struct vg_config *config, const char *file, const json_t *flags,
                              const struct vg_config *running, struct vg_error *error);
void vg_config_close(struct vg_config *config);
