#include "core/media/stereo/image_circle.h"

#include "core/image/ycbcr.h"
#include "core/media/stereo/remap.h"
#include "core/util/arithmetic.h"

/* Angles are from the lens's axis. */
enum {
    MIN_EDGE_DEG = 66, /* a smaller circle is no VR180 lens, and may be a spotlight on a stage */
    MARGIN_DEG = 3,    /* from the edge to the end of the fade; it covers the eyes' difference, and most of a feather */
    FADE_DEG = 10,     /* so gentle that it is not taken for an outline */
    RINGS = 90,        /* of one degree each */

    GRID_SIDE = 64,                   /* of the points that are sampled */
    BLACK_LEVEL = VG_YCBCR_BLACK + 4, /* the brightest that the surround may be */
};

static double cosine_at(int pixel, int count, double span_deg)
{
    return cos(vg_pixel_angle(pixel, count, span_deg));
}

static double cosine_of(int degrees)
{
    return cos(degrees * M_PI / 180);
}

/* The angle from which most of every ring is black, or RINGS if there is none or no picture lies inside it. A pixel's
 * angle has the cosine cos a cos b. */
static int find_edge_deg(const struct vg_plane *luma)
{
    int points[RINGS] = { 0 }, lit[RINGS] = { 0 }, outermost = 0;

    for (int row = 0; row < GRID_SIDE; row++) {
        int y = row * (luma->height - 1) / (GRID_SIDE - 1);
        double cos_b = cosine_at(y, luma->height, VG_REMAPPED_HEIGHT_DEG);

        for (int column = 0; column < GRID_SIDE; column++) {
            int x = column * (luma->width - 1) / (GRID_SIDE - 1);
            int ring = (int)(acos(cosine_at(x, luma->width, VG_REMAPPED_WIDTH_DEG) * cos_b) * 180 / M_PI);
            points[ring]++;
            lit[ring] += vg_row(luma, y)[x] > BLACK_LEVEL;
            outermost = vg_max(outermost, ring);
        }
    }

    int edge = outermost + 1;
    while (edge >= MIN_EDGE_DEG && 2 * lit[edge - 1] <= points[edge - 1])
        edge--;
    return edge >= MIN_EDGE_DEG && edge <= outermost ? edge : RINGS;
}

/* Blends towards `level`, and reaches it at `end_deg`. */
static void fade(const struct vg_plane *plane, int level, int end_deg)
{
    double start = cosine_of(end_deg - FADE_DEG), end = cosine_of(end_deg);

    for (int y = 0; y < plane->height; y++) {
        double cos_b = cosine_at(y, plane->height, VG_REMAPPED_HEIGHT_DEG);
        uint8_t *row = vg_row(plane, y);

        for (int left = 0, right = plane->width - 1; left <= right; left++, right--) {
            double kept = (cosine_at(left, plane->width, VG_REMAPPED_WIDTH_DEG) * cos_b - end) / (start - end);
            if (kept >= 1)
                break;

            /* The two are one pixel in the middle of an odd width. */
            double at_left = fmax(kept, 0) * (row[left] - level), at_right = fmax(kept, 0) * (row[right] - level);
            row[left] = (uint8_t)lrint(level + at_left);
            row[right] = (uint8_t)lrint(level + at_right);
        }
    }
}

void vg_hide_image_circle(const struct vg_eye eyes[VG_EYES])
{
    int edge_deg = vg_min(find_edge_deg(&eyes[VG_LEFT].picture.y), find_edge_deg(&eyes[VG_RIGHT].picture.y));
    if (edge_deg == RINGS)
        return;

    for (const struct vg_eye *eye = eyes; eye < eyes + VG_EYES; eye++) {
        fade(&eye->picture.y, VG_YCBCR_BLACK, edge_deg - MARGIN_DEG);
        fade(&eye->picture.cb, VG_YCBCR_NEUTRAL, edge_deg - MARGIN_DEG);
        fade(&eye->picture.cr, VG_YCBCR_NEUTRAL, edge_deg - MARGIN_DEG);
        if (eye->detail.data != eye->picture.y.data)
            fade(&eye->detail, VG_YCBCR_BLACK, edge_deg - MARGIN_DEG);
    }
}
