/* Options: one table serves JSON members, form fields, query parameters, command-line flags and --help.
 *
 * A set of options is a JSON object of checked values, so it is stored and sent to workers as it is. */
#pragma once

#include "core/judge/zones.h"
#include "core/media/io/input.h"

#include <jansson.h>

/* Where an option may be given. */
enum vg_scope {
    VG_SCOPE_SOURCE = 1 << 0,    /* clip, left, right */
    VG_SCOPE_MEASURE = 1 << 1,   /* method, layout, ... */
    VG_SCOPE_JUDGE = 1 << 2,     /* screen, profile, ... */
    VG_SCOPE_QUEUE = 1 << 3,     /* priority, webhook, duration_s */
    VG_SCOPE_NAME = 1 << 4,      /* name */
    VG_SCOPE_VERIFY = 1 << 5,    /* image, model, cameras, ... */
    VG_SCOPE_WAIT = 1 << 6,      /* wait */
    VG_SCOPE_PAGE = 1 << 7,      /* from, limit */
    VG_SCOPE_LIST = 1 << 8,      /* state, verdict, search */
    VG_SCOPE_IMAGE = 1 << 9,     /* width, overlay, hatch */
    VG_SCOPE_TIMELINE = 1 << 10, /* to, buckets */
    VG_SCOPE_RECENT = 1 << 11,   /* window_s, peak_from */
};

enum vg_option_type { VG_OPTION_TEXT, VG_OPTION_CHOICE, VG_OPTION_BOOLEAN, VG_OPTION_INTEGER, VG_OPTION_NUMBER };

struct vg_option {
    const char *name;
    enum vg_scope scope;
    enum vg_option_type type;
    double low, high;           /* for text, its length in bytes */
    const char *const *choices; /* ends in NULL */
    const char *help;
};

/* Ends in a row with no name. */
extern const struct vg_option vg_options[];

/* Check a value and set it. VG_BAD_OPTION names an option that is unknown, outside `scopes`, or out of range. */
enum vg_status vg_options_set_text(json_t *options, unsigned scopes, const char *name, const char *text,
                                   struct vg_error *error);
enum vg_status vg_options_set_json(json_t *options, unsigned scopes, const json_t *members, struct vg_error *error);

/* A job's options with a query's on top, as a new object. A query's `screen` replaces the job's width and distance. */
json_t *vg_options_merge(const json_t *job, const json_t *query);

/* Whether any option of `scopes` is set. */
bool vg_options_have(const json_t *options, unsigned scopes);

/* Refuses a set that names no clip, half a pair, or both a clip and eyes. */
enum vg_status vg_options_check_source(const json_t *options, struct vg_error *error);

/* With defaults filled in. The input borrows the options' strings, and has no roots. */
struct vg_viewing vg_options_viewing(const json_t *options);
struct vg_input vg_options_input(const json_t *options);

/* The place of `text` among `names`, which end in NULL, ignoring letter case; -1 if it is NULL or not there. */
int vg_choice_find(const char *const *names, const char *text);
