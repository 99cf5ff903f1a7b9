#include "core/media/detect/sphere_cues.h"

#include "core/image/resize.h"
#include "core/image/ycbcr.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

/* The luma is examined at this size, whatever its proportions. Distances are in its pixels. */
enum { WIDTH = 512, HEIGHT = 256, POLE_STEP = 8, NEAR_SEAM = 3, FAR_FROM_SEAM = 16 };

static const struct {
    double shape_tolerance; /* relative */

    /* The first row circles the pole half a row away. So what it changes along POLE_STEP pixels, and its spread about
     * its mean, are limited to these multiples of the change from row to row... */
    double max_pole_step, max_pole_spread;
    /* ...plus these shares of the picture's contrast, for noise. */
    double pole_step_noise, pole_spread_noise;

    /* The difference across the seam, as a share of that between the columns NEAR_SEAM and FAR_FROM_SEAM inside it.
     * Unrelated sides give about 1. Without poles, the last applies. */
    double max_near_ratio, max_far_ratio, max_far_ratio_alone;
    double min_difference; /* in levels: columns that differ or vary by less are alike or blank */

    int black_level;           /* the brightest that a lens's surround may be */
    double min_black_border;   /* the share of the outermost pixels; a circle may touch the edges */
    double min_circle_size;    /* as a share of the eye: 135° */
    double max_circle_aspect;  /* its width over its height */
    double corner, disc;       /* in radii: where the corners begin, and how far the picture must reach */
    double min_lit;            /* the share of that disc, since a scene has black of its own */
    double max_bar_difference; /* as a share of the height: a letterbox's two bars are alike */
} tuning = {
    .shape_tolerance = 0.02,
    .max_pole_step = 0.35,
    .max_pole_spread = 5,
    .pole_step_noise = 0.02,
    .pole_spread_noise = 0.05,
    .max_near_ratio = 0.7,
    .max_far_ratio = 0.5,
    .max_far_ratio_alone = 0.25,
    .min_difference = 2,
    .black_level = VG_YCBCR_BLACK + 4,
    .min_black_border = 0.85,
    .min_circle_size = 0.75,
    .max_circle_aspect = 1.15,
    .corner = 0.95,
    .disc = 0.9,
    .min_lit = 0.7,
    .max_bar_difference = 0.02,
};

static bool has_proportions(const struct vg_packing *packing, double proportions)
{
    struct vg_packing both_fields = *packing;
    both_fields.interlaced = false;
    struct vg_eye_format eye = vg_packing_format(&both_fields);

    return fabs(eye.width / proportions / eye.height - 1) < tuning.shape_tolerance;
}

/* The eyes are square, or are squeezed into a square frame. */
static bool has_vr180_proportions(const struct vg_packing *packing)
{
    return has_proportions(packing, 1) || (packing->layout == VG_LAYOUT_TB && has_proportions(packing, 2)) ||
           (packing->layout == VG_LAYOUT_SBS && has_proportions(packing, 0.5));
}

/* A row or a column, or part of one. */
struct line {
    const uint8_t *first;
    ptrdiff_t step;
    int count;
};

static struct line row_of(const struct vg_plane *luma, int y)
{
    return (struct line){ vg_row(luma, y), 1, WIDTH };
}

static struct line column_of(const struct vg_plane *luma, int x)
{
    return (struct line){ luma->data + x, luma->stride, HEIGHT };
}

/* The mean absolute difference, over the length of `b`. */
static double difference(struct line a, struct line b)
{
    int sum = 0;
    for (int i = 0; i < b.count; i++)
        sum += abs(a.first[i * a.step] - b.first[i * b.step]);
    return (double)sum / b.count;
}

/* The mean absolute deviation from the mean. */
static double spread(struct line line)
{
    int sum = 0, deviations = 0;
    for (int i = 0; i < line.count; i++)
        sum += line.first[i * line.step];
    for (int i = 0; i < line.count; i++)
        deviations += abs(line.first[i * line.step] * line.count - sum);
    return (double)deviations / (line.count * line.count);
}

/* `inward` is 1 from the first row, and -1 from the last. */
static bool is_pole(const struct vg_plane *luma, int y, int inward, double contrast)
{
    struct line row = row_of(luma, y), second = row_of(luma, y + inward), third = row_of(luma, y + 2 * inward);
    double down = (difference(row, second) + difference(second, third)) / 2;
    double along = difference(row, (struct line){ row.first + POLE_STEP, 1, WIDTH - POLE_STEP });

    return along <= tuning.max_pole_step * down + tuning.pole_step_noise * contrast &&
           spread(row) <= tuning.max_pole_spread * down + tuning.pole_spread_noise * contrast;
}

/* Bars are smooth too. */
static bool is_letterboxed(struct vg_rect active, struct vg_eye_format format)
{
    int height = format.height, top = active.y, bottom = height - top - active.height;
    return top > 0 && bottom > 0 && abs(top - bottom) <= tuning.max_bar_difference * height;
}

static bool has_poles(const struct vg_plane *luma)
{
    enum { ROWS = 32 }; /* sampled in the middle half */
    double contrast = 0;
    for (int i = 0; i < ROWS; i++)
        contrast += spread(row_of(luma, HEIGHT / 4 + i * HEIGHT / 2 / ROWS)) / ROWS;

    return is_pole(luma, 0, 1, contrast) && is_pole(luma, HEIGHT - 1, -1, contrast);
}

static double side_difference(const struct vg_plane *luma, int inset)
{
    return difference(column_of(luma, inset), column_of(luma, WIDTH - 1 - inset));
}

/* The sides of a plain backdrop, a horizon or a symmetrical picture are alike too, but so are the columns inside them.
 * Those of a border are blank. */
static bool wraps_around(const struct vg_plane *luma, double max_far_ratio)
{
    double seam = side_difference(luma, 0), near = side_difference(luma, NEAR_SEAM);
    double far = side_difference(luma, FAR_FROM_SEAM);

    return seam < tuning.max_near_ratio * near && seam < max_far_ratio * far && far >= tuning.min_difference &&
           spread(column_of(luma, 0)) >= tuning.min_difference;
}

static bool has_black_border(const struct vg_plane *luma)
{
    struct line sides[] = { row_of(luma, 0), row_of(luma, HEIGHT - 1), column_of(luma, 0), column_of(luma, WIDTH - 1) };
    int black = 0;

    for (const struct line *side = sides; side < sides + VG_COUNT(sides); side++)
        for (int i = 0; i < side->count; i++)
            black += side->first[i * side->step] <= tuning.black_level;
    return black >= tuning.min_black_border * 2 * (WIDTH + HEIGHT);
}

/* Whether what lies inside the bars has black corners, and fills the disc between them. */
static bool has_image_circle(const struct vg_plane *luma, struct vg_rect active, struct vg_eye_format format)
{
    double scale_x = (double)WIDTH / format.width, scale_y = (double)HEIGHT / format.height;
    struct vg_rect area = { (int)(active.x * scale_x), (int)(active.y * scale_y), (int)(active.width * scale_x),
                            (int)(active.height * scale_y) };
    if (area.width < tuning.min_circle_size * WIDTH || area.height < tuning.min_circle_size * HEIGHT ||
        !has_black_border(luma))
        return false;

    int in_disc = 0, lit_in_disc = 0;
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++) {
            double u = fabs((2.0 * x + 1) / area.width - 1), v = fabs((2.0 * y + 1) / area.height - 1);
            bool lit = vg_row(luma, area.y + y)[area.x + x] > tuning.black_level;
            if (lit && u > tuning.corner && v > tuning.corner)
                return false;

            if (u * u + v * v < tuning.disc * tuning.disc) {
                in_disc++;
                lit_in_disc += lit;
            }
        }
    return lit_in_disc >= tuning.min_lit * in_disc;
}

static enum vg_appearance classify(const struct vg_plane *luma, const struct vg_eye *eye,
                                   const struct vg_packing *packing)
{
    struct vg_eye_format format = vg_packing_format(packing);
    bool poles = !is_letterboxed(eye->active, format) && has_poles(luma);
    if (poles && wraps_around(luma, tuning.max_far_ratio))
        return VG_LOOKS_360;

    /* A flat picture that was slid sideways with wrapping has other proportions than a panorama. */
    if (has_proportions(packing, 2) && wraps_around(luma, tuning.max_far_ratio_alone))
        return VG_LOOKS_360;

    /* A plain backdrop has smooth first and last rows too, but its sides are alike. */
    bool square = has_vr180_proportions(packing);
    if (poles && square && side_difference(luma, 0) >= tuning.min_difference)
        return VG_LOOKS_VR180;

    /* A wide oval may be a squeezed image circle, but is more often a matte or a spotlight. */
    bool circle = has_image_circle(luma, eye->active, format);
    if (circle && (square || eye->active.width <= tuning.max_circle_aspect * eye->active.height))
        return VG_LOOKS_VR180;
    return poles || square || circle ? VG_LOOKS_UNCLEAR : VG_LOOKS_FLAT;
}

enum vg_status vg_appearance_of(const struct vg_eye *eye, const struct vg_packing *packing,
                                enum vg_appearance *appearance, struct vg_error *error)
{
    struct vg_plane luma;
    bool failed = vg_plane_alloc(&luma, WIDTH, HEIGHT, error) || vg_plane_resize(&eye->picture.y, &luma, error);
    if (!failed)
        *appearance = classify(&luma, eye, packing);

    vg_plane_free(&luma);
    return failed ? error->status : VG_OK;
}
