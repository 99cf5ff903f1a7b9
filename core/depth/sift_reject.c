/* False matches are rejected twice over, without assuming that the eyes' rows line up.
 *
 * However the right camera is raised, rolled or zoomed, a point's row in the left eye is a linear function of its place
 * in the right, whatever its depth. Random sampling finds that function. Its tolerance is loose, since real rigs also
 * have keystone and lens distortion, and it cannot see an error along the row. So a match must also have a neighbour
 * that moved as it did. */
#include "core/depth/sift_matches.h"

#include <stdlib.h>

enum { TRIALS = 200, REFITS = 3, NEIGHBOURS = VG_MOST_NEAREST - 1 };

/* Tolerances, as shares of the width. Those between neighbours also grow with their distance, up to a limit. */
static const double FITTING = 0.002, OFF_ROW = 0.015, SAME_SHIFT = 0.002, MOST_SLANT = 0.02;
static const double ROW_SLANT = 0.02, DEPTH_SLANT = 0.2;
static const double LEAST_TOLERANCE_PX = 1;

/* y_left = across * x_right + down * y_right + offset, all from the picture's centre. */
struct rows {
    double across, down, offset;
};

struct moments {
    double n, x, y, t, xx, xy, yy, xt, yt;
};

static double tolerance(const struct vg_matches *matches, double share)
{
    return fmax(share * matches->width, LEAST_TOLERANCE_PX);
}

static double row_error(const struct vg_matches *matches, const struct rows *rows, const struct vg_match *match)
{
    double centre_x = (matches->width - 1) / 2.0, centre_y = (matches->height - 1) / 2.0;
    return rows->across * (match->x[VG_RIGHT] - centre_x) + rows->down * (match->y[VG_RIGHT] - centre_y) +
           rows->offset - (match->y[VG_LEFT] - centre_y);
}

static void add(struct moments *sums, const struct vg_matches *matches, const struct vg_match *match)
{
    double x = match->x[VG_RIGHT] - (matches->width - 1) / 2.0, y = match->y[VG_RIGHT] - (matches->height - 1) / 2.0;
    double t = match->y[VG_LEFT] - match->y[VG_RIGHT];
    *sums = (struct moments){ sums->n + 1,      sums->x + x,      sums->y + y,      sums->t + t,     sums->xx + x * x,
                              sums->xy + x * y, sums->yy + y * y, sums->xt + x * t, sums->yt + y * t };
}

/* Least squares. A slight pull towards an aligned rig settles what points along one line leave open. */
static struct rows solve(const struct moments *s)
{
    double xx = s->xx - s->x * s->x / s->n + s->n, yy = s->yy - s->y * s->y / s->n + s->n;
    double xy = s->xy - s->x * s->y / s->n, xt = s->xt - s->x * s->t / s->n, yt = s->yt - s->y * s->t / s->n;
    double across = (xt * yy - yt * xy) / (xx * yy - xy * xy), down = (yt * xx - xt * xy) / (xx * yy - xy * xy);
    return (struct rows){ across, 1 + down, (s->t - across * s->x - down * s->y) / s->n };
}

static struct moments inliers_of(const struct vg_matches *matches, const struct rows *rows)
{
    struct moments sums = { 0 };
    for (int i = 0; i < matches->count; i++)
        if (fabs(row_error(matches, rows, &matches->items[i])) < tolerance(matches, FITTING))
            add(&sums, matches, &matches->items[i]);
    return sums;
}

static struct rows fit_rows(const struct vg_matches *matches)
{
    struct moments best = { 0 };
    uint32_t random = 1;
    for (int trial = 0; trial < TRIALS && matches->count; trial++) {
        struct moments sample = { 0 };
        for (int i = 0; i < 3; i++) {
            random = random * 1664525 + 1013904223;
            add(&sample, matches, &matches->items[(random >> 8) % matches->count]);
        }
        struct rows rows = solve(&sample);
        struct moments inliers = inliers_of(matches, &rows);
        if (inliers.n > best.n)
            best = inliers;
    }
    struct rows rows = { .down = 1 };
    for (int refit = 0; refit < REFITS && best.n; refit++) {
        rows = solve(&best);
        best = inliers_of(matches, &rows);
    }
    return rows;
}

static bool is_witnessed(const struct vg_matches *matches, const struct rows *rows, const struct vg_match *match)
{
    const struct vg_match *nearest[NEIGHBOURS + 1];
    int count = vg_matches_nearest(matches->items, matches->count, match->x[VG_LEFT], match->y[VG_LEFT], NEIGHBOURS + 1,
                                   nearest);
    for (int i = 0; i < count; i++) {
        const struct vg_match *other = nearest[i];
        double apart = hypotf(other->x[VG_LEFT] - match->x[VG_LEFT], other->y[VG_LEFT] - match->y[VG_LEFT]);
        double same = tolerance(matches, SAME_SHIFT), slant = fmin(DEPTH_SLANT * apart, MOST_SLANT * matches->width);
        if (other != match && fabsf(vg_match_disparity(other) - vg_match_disparity(match)) < same + slant &&
            fabs(row_error(matches, rows, other) - row_error(matches, rows, match)) < same + ROW_SLANT * apart)
            return true;
    }
    return false;
}

enum vg_status vg_matches_reject_false(struct vg_matches *matches, struct vg_rig *rig, struct vg_error *error)
{
    struct rows rows = fit_rows(matches);
    *rig = (struct vg_rig){ .vertical_percent = -100 * rows.offset / rows.down / matches->height,
                            .rotation_deg = atan2(-rows.across, rows.down) * 180 / M_PI,
                            .zoom_percent = 100 / hypot(rows.across, rows.down) - 100 };
    int kept = 0;
    for (int i = 0; i < matches->count; i++)
        if (fabs(row_error(matches, &rows, &matches->items[i])) < tolerance(matches, OFF_ROW))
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
