/* Parses a table of clips, each with its scene and mean opinion score (MOS), in the forms that spreadsheets save. */
#pragma once

#include "core/judge/display/zones.h"
#include "core/util/list.h"
#include "core/util/status.h"

enum { VG_MAX_RATINGS = 10000, VG_MIN_SCENES = 3, VG_MAX_SCENES = 500 };

struct vg_rating {
    char *clip, *right; /* `right` is NULL unless the eyes are in two files */
    int scene;          /* an index into `scenes` */
    double mos;
    int row;               /* from 1, as a spreadsheet numbers it */
    int first_use;         /* the index of the first rating of the same clip */
    struct vg_zones zones; /* for the caller to measure */
};

struct vg_ratings {
    VG_LIST(struct vg_rating) list;
    VG_LIST(char *) scenes;
};

/* Fills a zeroed table. Free it even if this fails. VG_BAD_RATINGS names the row, or says why these ratings cannot be
 * fitted, so that the user learns that before the clips are measured. */
enum vg_status vg_ratings_parse(struct vg_ratings *ratings, const char *text, struct vg_error *error);
void vg_ratings_free(struct vg_ratings *ratings);

/* The highest rating minus the lowest. */
double vg_ratings_range(const struct vg_ratings *ratings);
