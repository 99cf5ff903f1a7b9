#include "core/measure/evidence/depth_conflict.h"

#include "core/measure/evidence/enclosures.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    STRIP_ROWS = 3,
    FRINGE = 2,                 /* pixels that a contour's blur reaches on each side */
    STRIP = 4,                  /* pixels that are matched on each side of a contour */
    STROKE = 3,                 /* a stroke ends within this many pixels of its brightest */
    REACH = FRINGE + STRIP + 1, /* of any test, from its pixel */
};

static const struct {
    int min_contrast;      /* of a contour, in levels */
    float noise_levels;    /* the mean difference that a true match may have */
    float fringe_share;    /* of the contour's contrast, that its blur adds to that */
    float margin_levels;   /* by which a strip's other disparity must be worse, beyond twice the cost */
    int min_votes;         /* clear ones, for a layer */
    int majority;          /* how many times the contrary votes it must have */
    int min_reversed_lead; /* of depth edges round the enclosure, that halves both of those */

    int min_stroke_contrast;        /* in levels */
    int min_stroke_percent;         /* of a row's pixels that are strokes, in a line of text; letters give 8 to 17 */
    int min_line_rows, min_strokes; /* in such rows: a short word */
    int max_margin_rows;            /* of the enclosure, that are not such rows: ascenders, and the rounding to cells */
    int min_found_percent;          /* of the strokes, that the other eye shows at the enclosure's disparity */
    int min_frame_contrast;         /* in levels */
    int frame_rows;                 /* how far above and below the strokes a frame is looked for */
    int min_gap_percent;            /* of the columns */
} params = {
    .min_contrast = 24,
    .noise_levels = 4,
    .fringe_share = 0.08F,
    .margin_levels = 2.5F,
    .min_votes = 24,
    .majority = 3,
    .min_reversed_lead = 16,

    .min_stroke_contrast = 50,
    .min_stroke_percent = 7,
    .min_line_rows = 4,
    .min_strokes = 30,
    .max_margin_rows = 20,
    .min_found_percent = 70,
    .min_frame_contrast = 14,
    .frame_rows = 8,
    .min_gap_percent = 5,
};

/* An enclosure as one eye sees it. Each eye takes the contours beside which it has no half-occlusion, so that both
 * sides can be matched: those with the nearer surface to their left in the left eye, and to their right in the right.
 */
struct pass {
    const struct vg_plane *own, *other;
    int inward;                   /* from the nearer surface to the farther: 1 in the left eye, and -1 in the right */
    int far, near;                /* shifts from this eye to the other */
    int left, right, top, bottom; /* the pixels that can be tested, up to but not including `right` and `bottom` */
};

struct votes {
    int for_far, for_near;
    int clearly_far; /* those for the farther surface that leave no doubt */
};

static struct pass pass_for(const struct vg_evidence_views *views, const struct vg_enclosure *enclosure, int eye,
                            int margin)
{
    int sign = eye == VG_LEFT ? 1 : -1, far = sign * vg_round(enclosure->far), near = sign * vg_round(enclosure->near);
    struct vg_rect own = views->active[eye], other = views->active[!eye];
    struct vg_rect area = vg_rect_grow(enclosure->area, margin, 0);
    if (eye == VG_RIGHT)
        area.x -= far;

    int first_shown = vg_max(own.x, other.x - vg_min(far, near));
    int end_shown = vg_min(own.x + own.width, other.x + other.width - vg_max(far, near));
    return (struct pass){
        .own = vg_views_eye(views, eye),
        .other = vg_views_eye(views, !eye),
        .inward = sign,
        .far = far,
        .near = near,
        .left = vg_max(area.x, first_shown + REACH),
        .right = vg_min(area.x + area.width, end_shown - REACH),
        .top = vg_max(area.y, views->top + 1),
        .bottom = vg_min(area.y + area.height, views->bottom - 1),
    };
}

/* Twice the distance from a level to those that the other row takes within half a pixel. */
static int distance_to_row(int level, const uint8_t *other)
{
    int low = other[0] + vg_min(other[0], vg_min(other[-1], other[1]));
    int high = other[0] + vg_max(other[0], vg_max(other[-1], other[1]));
    return vg_max(vg_max(low - 2 * level, 2 * level - high), 0);
}

/* Twice Birchfield and Tomasi's dissimilarity, which does not depend on where the pixels were sampled. */
static int pixel_cost(const uint8_t *own, const uint8_t *other)
{
    return vg_min(distance_to_row(*own, other), distance_to_row(*other, own));
}

/* The mean dissimilarity of an area, in levels. */
static float area_cost(const struct pass *pass, struct vg_rect area, int shift)
{
    int sum = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            sum += pixel_cost(vg_row(pass->own, y) + x, vg_row(pass->other, y) + x + shift);
    return (float)sum / (float)(2 * area.width * area.height);
}

/* Of the strip that starts `offset` pixels inward of (x, y). */
static float strip_cost(const struct pass *pass, int x, int y, int offset, int shift)
{
    int first = pass->inward > 0 ? x + offset : x - offset - STRIP + 1;
    return area_cost(pass, (struct vg_rect){ first, y - STRIP_ROWS / 2, STRIP, STRIP_ROWS }, shift);
}

/* Whether the pictures show the nearer surface just outside the contour at (x, y), and the farther just inside. */
static bool parts_the_surfaces(const struct pass *pass, int x, int y, int contrast)
{
    int outside = 1 - FRINGE - STRIP, inside = 1;
    float near_cost = strip_cost(pass, x, y, outside, pass->near);
    if (near_cost > params.noise_levels ||
        strip_cost(pass, x, y, outside, pass->far) < 2 * near_cost + params.margin_levels)
        return false;

    float far_cost = strip_cost(pass, x, y, inside, pass->far);
    return far_cost <= params.noise_levels + params.fringe_share * (float)contrast &&
           strip_cost(pass, x, y, inside, pass->near) >= 2 * far_cost + params.margin_levels;
}

/* The size of the step in level across a column. */
static int contrast_at(const struct vg_plane *plane, int x, int y)
{
    return abs(vg_sobel(vg_row(plane, y) + x, 1, plane->stride)) / 4;
}

/* The largest within a pixel. */
static int contrast_around(const struct vg_plane *plane, int x, int y)
{
    return vg_max(contrast_at(plane, x, y), vg_max(contrast_at(plane, x - 1, y), contrast_at(plane, x + 1, y)));
}

static void vote(const struct pass *pass, struct votes *votes)
{
    for (int y = pass->top; y < pass->bottom; y++)
        for (int x = pass->left; x < pass->right; x++) {
            int contrast = contrast_at(pass->own, x, y);
            if (contrast < params.min_contrast || contrast < contrast_at(pass->own, x - pass->inward, y) ||
                !parts_the_surfaces(pass, x, y, contrast))
                continue;

            int at_far = contrast_around(pass->other, x + pass->far, y);
            int at_near = contrast_around(pass->other, x + pass->near, y);
            votes->for_far += at_far > at_near;
            votes->clearly_far += 2 * at_far >= contrast && 2 * at_near < vg_min(at_far, contrast);
            votes->for_near += at_near > at_far;
        }
}

/* How far the brightest pixel of a stroke stands above both its sides. 0 for any other pixel. */
static int stroke_contrast(const uint8_t *pixel)
{
    if (pixel[0] < pixel[-1] || pixel[0] <= pixel[1])
        return 0;

    int before = pixel[0], after = pixel[0];
    for (int i = 1; i <= STROKE; i++) {
        before = vg_min(before, pixel[-i]);
        after = vg_min(after, pixel[i]);
    }
    return pixel[0] - vg_max(before, after);
}

/* Whether a column has no contour, such as a window's frame, from `top` to `bottom`. */
static bool is_smooth(const struct vg_plane *plane, int x, int top, int bottom)
{
    for (int y = vg_max(top, 1); y <= vg_min(bottom, plane->height - 2); y++)
        if (abs(vg_row(plane, y + 1)[x] - vg_row(plane, y - 1)[x]) >= params.min_frame_contrast)
            return false;
    return true;
}

/* Whether a column fails to match at the farther disparity, by more than sampling its contours explains. */
static bool differs(const struct pass *pass, int x, int top, int bottom)
{
    int rows = bottom - top + 1, contrast = 0;
    for (int y = top; y <= bottom; y++)
        contrast += contrast_around(pass->own, x, y);

    float tolerance = params.noise_levels + params.fringe_share * (float)contrast / (float)rows;
    return area_cost(pass, (struct vg_rect){ x, top, 1, rows }, pass->far) > tolerance;
}

/* Whether the nearer surface shows between the strokes in these rows. If it is textured, the gaps do not match at the
 * strokes' disparity; if it is plain, it runs into them with no frame. */
static bool has_gaps(const struct pass *pass, int top, int bottom)
{
    int first = pass->left + VG_CELL, end = pass->right - VG_CELL - (pass->far - pass->near), gaps = 0;

    for (int x = first; x < end; x++) {
        gaps += differs(pass, x, top + 1, bottom - 1) || is_smooth(pass->own, x, top - params.frame_rows, bottom) ||
                is_smooth(pass->own, x, top, bottom + params.frame_rows);
    }
    return gaps > 0 && 100 * gaps >= params.min_gap_percent * (end - first);
}

/* Whether the enclosure is filled by rows of thin, bright strokes that lie at its disparity. Dark letters count too, by
 * the gaps between them. */
static bool is_lettering(const struct vg_evidence_views *views, const struct vg_enclosure *enclosure)
{
    struct pass pass = pass_for(views, enclosure, VG_LEFT, 0);
    int line_rows = 0, strokes = 0, found = 0, top = 0, bottom = 0;

    for (int y = pass.top; y < pass.bottom; y++) {
        const uint8_t *own = vg_row(pass.own, y), *other = vg_row(pass.other, y);
        int row_strokes = 0, row_found = 0;
        for (int x = pass.left; x < pass.right; x++) {
            int contrast = stroke_contrast(own + x);
            if (contrast < params.min_stroke_contrast)
                continue;

            const uint8_t *match = other + x + pass.far;
            int shown = vg_max(stroke_contrast(match), vg_max(stroke_contrast(match - 1), stroke_contrast(match + 1)));
            row_strokes++;
            row_found += 2 * shown >= contrast;
        }

        if (100 * row_found >= params.min_stroke_percent * enclosure->area.width) {
            if (line_rows++ == 0)
                top = y;
            bottom = y;
            strokes += row_strokes;
            found += row_found;
        }
    }

    int mean_height = enclosure->cells * VG_CELL / enclosure->columns;
    return line_rows >= params.min_line_rows && mean_height <= line_rows + params.max_margin_rows &&
           found >= params.min_strokes && 100 * found >= params.min_found_percent * strokes &&
           has_gaps(&pass, top, bottom);
}

static bool has_reversed_edges(struct vg_box box, const struct vg_reversed_region *reversed)
{
    struct vg_box other = reversed->box;
    bool overlaps = box.x <= other.x + other.width && other.x <= box.x + box.width && box.y < other.y + other.height &&
                    other.y < box.y + box.height;
    return overlaps && reversed->edges_reversed - reversed->edges_correct >= params.min_reversed_lead;
}

static bool owns_its_outline(const struct vg_evidence_views *views, const struct vg_enclosure *enclosure,
                             const struct vg_reversed_region *reversed)
{
    /* A fence also matches a period too far away, which the grid does not take for proof. */
    if (vg_views_proven(views, enclosure->area).far < enclosure->far - VG_UNPROVEN_PX)
        return false;

    /* The cells at an enclosure's sides straddle its outline, or are half-occluded. */
    int margin = 2 * VG_CELL + vg_round(enclosure->far - enclosure->near);
    struct votes votes = { 0 };
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct pass pass = pass_for(views, enclosure, eye, margin);
        vote(&pass, &votes);
    }

    int weight = has_reversed_edges(vg_views_box(views, enclosure->area), reversed) ? 2 : 1;
    return weight * votes.clearly_far >= params.min_votes && weight * votes.for_far >= params.majority * votes.for_near;
}

void vg_gather_depth_conflict(const struct vg_evidence_views *views, const struct vg_cells *cells,
                              const struct vg_reversed_region *reversed, struct vg_depth_conflict *conflict)
{
    struct vg_enclosure enclosures[VG_MAX_ENCLOSURES];
    int count = vg_enclosures_find(views, cells, enclosures);
    conflict->known = 1;

    for (const struct vg_enclosure *enclosure = enclosures; enclosure < enclosures + count; enclosure++) {
        int16_t step = vg_views_steps(views, enclosure->far - enclosure->near);
        if (step > conflict->step && (is_lettering(views, enclosure) || owns_its_outline(views, enclosure, reversed))) {
            conflict->step = step;
            conflict->box = vg_views_box(views, enclosure->area);
        }
    }
}

/* The search reads only the two pictures, the cells and the grid. Both eyes have cells, so nothing is matched again. */
void vg_gather_exchanged_conflict(const struct vg_evidence_views *views, const struct vg_cells *cells,
                                  struct vg_depth_conflict *conflict)
{
    struct vg_depth depth = { .grid = vg_depth_grid_exchanged(&views->depth->grid) };
    struct vg_evidence_views exchanged = {
        .depth = &depth,
        .width = views->width,
        .height = views->height,
        .active = { views->active[VG_RIGHT], views->active[VG_LEFT] },
        .left = &views->right,
        .right = *views->left,
        .top = views->top,
        .bottom = views->bottom,
    };
    struct vg_cells exchanged_cells = { cells->columns, cells->rows,
                                        .of = { cells->of[VG_RIGHT], cells->of[VG_LEFT] } };

    vg_gather_depth_conflict(&exchanged, &exchanged_cells, &(struct vg_reversed_region){ 0 }, conflict);
}
