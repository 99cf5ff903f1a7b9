/* The table of settings. It serves the file, the flags, --help and --check-config. */
#pragma once

#include "api/http/request/settings.h"
#include "daemon/listen.h"
#include "daemon/scheduler/engine.h"

struct vg_config {
    struct vg_listen_params listen;
    const char *launcher;
    struct vg_engine_settings engine;
    struct vg_server_settings server;
    json_t *values; /* by name; owns the strings above */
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

enum vg_setting_flag {
    VG_SETTING_LIST = 1,    /* may be given many times */
    VG_SETTING_RESTART = 2, /* a reload does not change it */
    VG_SETTING_SECRET = 4,  /* has no flag, as anyone can read a process's arguments */
};

struct vg_setting {
    const char *name;
    unsigned offset; /* in struct vg_config */
    enum vg_setting_type type;
    int low, high;
    const char *default_value; /* as it would be written; NULL if there is none, or `help` describes it */
    unsigned flags;
    const char *help;
};

enum { VG_MAX_SETTINGS = 64 };

/* Ends in a row with no name. */
extern const struct vg_setting vg_settings[];

/* Checks a value and adds it to `values`. A relative path is refused, unless it is from the command line. */
enum vg_status vg_setting_add(json_t *values, const struct vg_setting *setting, const char *text, bool is_flag,
                              struct vg_error *error);
