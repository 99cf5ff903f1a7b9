/* False matches are rejected twice over, without assuming that the eyes' rows line up.
 *
 * A robust fit of the rig says which row each point belongs in, whatever its depth. That test is loose, since real
 * lenses also distort, and it cannot see an error along the row. So a match must also have a neighbour that moved as it
 * did. */
#include "core/measure/sift/matches.h"

#include "core/measure/rig/alignment.h"

#include <stdlib.h>

enum { NEIGHBOURS = VG_MOST_NEAREST - 1 };

/* Tolerances, as shares of the width. Those between neighbours also grow with their distance, up to a limit. */
static const double FITTING = 0.002, OFF_ROW = 0.015, SAME_SHIFT = 0.002, MOST_SLANT = 0.02;
static const double ROW_SLANT = 0.02, DEPTH_SLANT = 0.2;
static const double LEAST_TOLERANCE_PX = 1;

static double tolerance(const struct vg_matches *matches, double share)
{
    return fmax(share * matches->width, LEAST_TOLERANCE_PX);
}

static double row_error(const struct vg_alignment *rows, const struct vg_match *match)
{
    return match->y[VG_RIGHT] - match->y[VG_LEFT] - vg_alignment_drop(rows, match->x[VG_RIGHT], match->y[VG_LEFT]);
}

static enum vg_status fit_rows(const struct vg_matches *matches, struct vg_alignment *rows, struct vg_error *error)
{
    struct vg_correspondence *ties = calloc(matches->count + 1, sizeof *ties);
    if (!ties)
        return vg_fail_memory(error);
    for (int i = 0; i < matches->count; i++) {
        const struct vg_match *match = &matches->items[i];
        /* A larger keypoint is placed less exactly. */
        ties[i] = (struct vg_correspondence){ match->x[VG_LEFT], match->y[VG_LEFT], match->x[VG_RIGHT],
                                              match->y[VG_RIGHT], .weight = fminf(2 / match->sigma, 1) };
    }
    *rows = (struct vg_alignment){ .width = matches->width, .height = matches->height };
    vg_alignment_fit(rows, ties, matches->count, tolerance(matches, FITTING));
    free(ties);
    return VG_OK;
}

static bool is_witnessed(const struct vg_matches *matches, const struct vg_alignment *rows,
                         const struct vg_match *match)
{
    const struct vg_match *nearest[NEIGHBOURS + 1];
    int count = vg_matches_nearest(matches->items, matches->count, match->x[VG_LEFT], match->y[VG_LEFT], NEIGHBOURS + 1,
                                   nearest);
    for (int i = 0; i < count; i++) {
        const struct vg_match *other = nearest[i];
        double apart = hypotf(other->x[VG_LEFT] - match->x[VG_LEFT], other->y[VG_LEFT] - match->y[VG_LEFT]);
        double same = tolerance(matches, SAME_SHIFT), slant = fmin(DEPTH_SLANT * apart, MOST_SLANT * matches->width);
        if (other != match && fabsf(vg_match_disparity(other) - vg_match_disparity(match)) < same + slant &&
            fabs(row_error(rows, other) - row_error(rows, match)) < same + ROW_SLANT * apart)
            return true;
    }
    return false;
}

enum vg_status vg_matches_reject_false(struct vg_matches *matches, struct vg_rig *rig, struct vg_error *error)
{
    struct vg_alignment rows;
    if (fit_rows(matches, &rows, error))
        return VG_NO_MEMORY;
    *rig = vg_alignment_rig(&rows, &(struct vg_eye_format){ matches->width, matches->height, 1 });
    int kept = 0;
    for (int i = 0; i < matches->count; i++)
        if (fabs(row_error(&rows, &matches->items[i])) < tolerance(matches, OFF_ROW))
            matches->items[kept++] = matches->items[i];
    matches->count = kept;

    bool *witnessed = calloc(matches->count + 1, sizeof *witnessed);
    if (!witnessed)
        return vg_fail_memory(error);
    for (int i = 0; i < matches->count; i++)
        witnessed[i] = is_witnessed(matches, &rows, &matches->items[i]);
    kept = 0;
    for (int i = 0; i < matches->count; i++)
        if (witnessed[i])
            matches->items[kept++] = matches->items[i];
    matches->count = kept;
    free(witnessed);
    return VG_OK;
}
