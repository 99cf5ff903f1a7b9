#include "core/media/stereo/bars.h"

#include "core/util/arithmetic.h"

#include <stdbool.h>
#include <stdlib.h>

enum { BLACK = 16, GRID = 48, PROBED_ROWS = 96, BLOCK = 16 };

/* A line belongs to a bar if its mean and its brightest pixel are no higher than these. */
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
    int every = vg_max((bottom - top) / PROBED_ROWS, 1), excess = 0;
    for (int y = top; y < bottom; y += every) {
        int value = vg_row(luma, y)[x];
        if (value > limits.peak)
            return false;
        excess += value - limits.mean;
    }
    return excess <= 0;
}

/* Log and badly converted pictures have grey for black. Their bars are told by opposite edges that are flat at one
 * level, with nothing darker between them. */
static int bar_level(const struct vg_plane *luma, int darkest, int brightest)
{
    const uint8_t *top = vg_row(luma, 0), *bottom = vg_row(luma, luma->height - 1);
    int level = top[0], last = luma->width - 1;
    bool corners = abs(top[last] - level) <= 1 && abs(bottom[0] - level) <= 1 && abs(bottom[last] - level) <= 1;
    return corners && level > BLACK && level < 128 && darkest >= level - 2 && brightest > level + 16 ? level : BLACK;
}

static struct bar_limits limits_for(const struct vg_plane *luma)
{
    int darkest = 255, brightest = 0;
    for (int row = 0; row < GRID; row++) {
        const uint8_t *pixels = vg_row(luma, (2 * row + 1) * luma->height / (2 * GRID));
        for (int column = 0; column < GRID; column++) {
            int value = pixels[(2 * column + 1) * luma->width / (2 * GRID)];
            darkest = vg_min(darkest, value);
            brightest = vg_max(brightest, value);
        }
    }
    /* Compression rings into a bar in proportion to the picture's contrast, and a dark picture is not a bar. */
    int level = bar_level(luma, darkest, brightest), contrast = brightest - level;
    return (struct bar_limits){ level + vg_clamp(contrast / 48, 1, 3), level + vg_clamp(contrast / 8, 2, 24) };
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
    if (left == right) /* what little there is lies between the probed rows */
        return (struct vg_rect){ 0, top, luma->width, bottom - top };
    while (column_is_bar(luma, right - 1, top, bottom, limits))
        right--;
    return (struct vg_rect){ left, top, right - left, bottom - top };
}
