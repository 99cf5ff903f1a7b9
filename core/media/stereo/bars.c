#include "core/media/stereo/bars.h"

#include "core/util/arithmetic.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    VIDEO_BLACK = 16,
    GRID_SIDE = 48,      /* the picture's range of luma is sampled on a grid of this many points a side */
    COLUMN_SAMPLES = 96, /* about this many rows are read to test a column */
    BLOCK = 16,          /* compilers vectorise a loop of this fixed length at -O2 */

    /* Grey bars, in luma levels */
    MAX_GREY_LEVEL = 127,
    MAX_CORNER_DIFFERENCE = 1,
    MAX_UNDERSHOOT = 2, /* how much darker than its bars the picture may be */
    MIN_CONTRAST = 17,  /* how much brighter than its bars the picture must be somewhere */

    /* How far a bar's mean and peak may exceed its level: a fraction of the picture's contrast, up to a limit */
    MEAN_DIVISOR = 48,
    MAX_MEAN_EXCESS = 3,
    PEAK_DIVISOR = 8,
    MAX_PEAK_EXCESS = 24,
};

/* A row or column belongs to a bar if its mean and its brightest pixel are no higher than these. */
struct bar_limits {
    int mean, peak;
};

static bool row_is_bar(const uint8_t *row, int width, struct bar_limits limits)
{
    unsigned sum = 0;
    uint8_t peak = 0;
    int x = 0;

    for (; x + BLOCK <= width; x += BLOCK)
        for (int i = 0; i < BLOCK; i++) {
            sum += row[x + i];
            peak = row[x + i] > peak ? row[x + i] : peak;
        }
    for (; x < width; x++) {
        sum += row[x];
        peak = row[x] > peak ? row[x] : peak;
    }

    return peak <= limits.peak && sum <= (unsigned)(limits.mean * width);
}

static bool column_is_bar(const struct vg_plane *luma, int x, int top, int bottom, struct bar_limits limits)
{
    int step = vg_max((bottom - top) / COLUMN_SAMPLES, 1), excess = 0;

    for (int y = top; y < bottom; y += step) {
        int value = vg_row(luma, y)[x];
        if (value > limits.peak)
            return false;
        excess += value - limits.mean;
    }
    return excess <= 0;
}

/* Log-encoded and badly converted pictures have grey bars. These are recognised by four corners of one level, with
 * nothing darker in the picture. */
static int bar_level(const struct vg_plane *luma, int darkest, int brightest)
{
    const uint8_t *top = vg_row(luma, 0), *bottom = vg_row(luma, luma->height - 1);
    int level = top[0], last = luma->width - 1;

    bool corners_agree = abs(top[last] - level) <= MAX_CORNER_DIFFERENCE &&
                         abs(bottom[0] - level) <= MAX_CORNER_DIFFERENCE &&
                         abs(bottom[last] - level) <= MAX_CORNER_DIFFERENCE;
    bool grey = level > VIDEO_BLACK && level <= MAX_GREY_LEVEL && darkest >= level - MAX_UNDERSHOOT &&
                brightest >= level + MIN_CONTRAST;
    return corners_agree && grey ? level : VIDEO_BLACK;
}

static struct bar_limits limits_for(const struct vg_plane *luma)
{
    int darkest = UINT8_MAX, brightest = 0;
    for (int row = 0; row < GRID_SIDE; row++) {
        const uint8_t *pixels = vg_row(luma, (2 * row + 1) * luma->height / (2 * GRID_SIDE));
        for (int column = 0; column < GRID_SIDE; column++) {
            int value = pixels[(2 * column + 1) * luma->width / (2 * GRID_SIDE)];
            darkest = vg_min(darkest, value);
            brightest = vg_max(brightest, value);
        }
    }

    /* Compression ringing in a bar grows with the picture's contrast. Scaling the limits with it also keeps a dark
     * picture from being mistaken for a bar. */
    int level = bar_level(luma, darkest, brightest), contrast = brightest - level;
    return (struct bar_limits){
        .mean = level + vg_clamp(contrast / MEAN_DIVISOR, 1, MAX_MEAN_EXCESS),
        .peak = level + vg_clamp(contrast / PEAK_DIVISOR, 2, MAX_PEAK_EXCESS),
    };
}

struct vg_rect vg_active_area(const struct vg_plane *luma)
{
    struct bar_limits limits = limits_for(luma);
    int top = 0, bottom = luma->height, left = 0, right = luma->width;

    while (top < bottom && row_is_bar(vg_row(luma, top), luma->width, limits))
        top++;
    if (top == bottom)
        return (struct vg_rect){ 0 };
    while (row_is_bar(vg_row(luma, bottom - 1), luma->width, limits))
        bottom--;

    while (left < right && column_is_bar(luma, left, top, bottom, limits))
        left++;
    if (left == right) /* The picture's only content lies between the sampled rows. */
        return (struct vg_rect){ 0, top, luma->width, bottom - top };
    while (column_is_bar(luma, right - 1, top, bottom, limits))
        right--;

    return (struct vg_rect){ left, top, right - left, bottom - top };
}
