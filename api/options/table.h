/* The table of options. It serves JSON members, form fields, query parameters, command-line flags and --help. */
#pragma once

/* The largest index of a frame or a job, which is still exact as a JSON number. */
#define VG_MAX_INDEX 1e15

/* Where an option may be given. */
enum vg_scope {
    VG_SCOPE_SOURCE = 1 << 0,         /* clip, left, right */
    VG_SCOPE_MEASURE = 1 << 1,        /* method, layout, ... */
    VG_SCOPE_JUDGE = 1 << 2,          /* screen, profile, ... */
    VG_SCOPE_QUEUE = 1 << 3,          /* priority, webhook, duration_s */
    VG_SCOPE_NAME = 1 << 4,           /* name */
    VG_SCOPE_VERIFY = 1 << 5,         /* image, model, cameras, ... */
    VG_SCOPE_WAIT = 1 << 6,           /* wait */
    VG_SCOPE_PAGE = 1 << 7,           /* from, limit */
    VG_SCOPE_LIST = 1 << 8,           /* state, verdict, search */
    VG_SCOPE_IMAGE = 1 << 9,          /* width, overlay, hatch */
    VG_SCOPE_TIMELINE = 1 << 10,      /* to, buckets */
    VG_SCOPE_RECENT = 1 << 11,        /* window_s, peak_from */
    VG_SCOPE_CORRECTED = 1 << 12,     /* corrected */
    VG_SCOPE_UPLOAD = 1 << 13,        /* keep_source */
    VG_SCOPE_RENDER = 1 << 14,        /* corrections, codec, scale_to_fill */
    VG_SCOPE_CONTAINER = 1 << 15,     /* container, where no file's name chooses one */
    VG_SCOPE_OUTPUT = 1 << 16,        /* eye, frame */
    VG_SCOPE_REGION = 1 << 17,        /* region */
    VG_SCOPE_SUBTITLES = 1 << 18,     /* margin_percent, format, ... */
    VG_SCOPE_SUBTITLE_FILE = 1 << 19, /* subtitles, as an upload */
    VG_SCOPE_BATCH = 1 << 20,         /* batch */
    VG_SCOPE_EDIT = 1 << 21,          /* edit */
    VG_SCOPE_PREVIOUS = 1 << 22,      /* previous */
    VG_SCOPE_WAIVER = 1 << 23,        /* type, first_frame, last_frame, up_to, note */
    VG_SCOPE_WAIVER_FILE = 1 << 24,   /* waivers */
    VG_SCOPE_SECOND_SCREEN = 1 << 25, /* second_screen */
};

enum vg_option_type {
    VG_OPTION_TEXT,
    VG_OPTION_CHOICE,
    VG_OPTION_BOOLEAN,
    VG_OPTION_INTEGER,
    VG_OPTION_NUMBER,
};

struct vg_option {
    const char *name;
    enum vg_scope scope;
    enum vg_option_type type;
    double low, high;           /* its range; for text, that of its length in bytes */
    const char *const *choices; /* ends in NULL */
    const char *help;
};

/* Ends in a row with no name. */
extern const struct vg_option vg_options[];

/* NULL if there is no such option in `scopes`. */
const struct vg_option *vg_option_find(unsigned scopes, const char *name);
