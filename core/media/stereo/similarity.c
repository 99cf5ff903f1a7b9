/* Patches of one sketch are sought all over the other. A patch counts only if it has one best place, which rules
 * out stripes and repeating patterns. Two cameras displace points sideways by any amount, but vertically by a plane in
 * x and y (offset, roll and zoom), so the pictures are kin if many patches agree on such a plane. */
#include "core/media/stereo/similarity.h"

#include "core/image/resize.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    PATCH_WIDTH = 16,
    PATCH_HEIGHT = 8,
    GRID = 12,
    MAX_REACH_Y = VG_SKETCH_HEIGHT / 6,
    SWING = 32, /* a sketch's pixels lie within this of 128 */
    FEWEST_MATCHES = 6,
};

struct match {
    double x, y; /* from the centre */
    double dx, dy;
    bool clear; /* no other place comes near */
};

static double contrast_of(const struct vg_plane *plane)
{
    double sum = 0, squares = 0, count = plane->width * plane->height;
    for (int y = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++) {
            int value = vg_row(plane, y)[x];
            sum += value;
            squares += value * value;
        }
    return sqrt(fmax(squares / count - sum * sum / (count * count), 0));
}

/* Each pixel less the mean of the 5 by 5 around it, amplified until it saturates at any real edge. */
static void keep_pattern(const struct vg_plane *small, struct vg_sketch *sketch)
{
    double gain = 320 / fmax(contrast_of(small), 10) / 25;
    int columns[VG_SKETCH_WIDTH];
    for (int y = 0; y < small->height; y++) {
        for (int x = 0; x < small->width; x++) {
            columns[x] = 0;
            for (int i = -2; i <= 2; i++)
                columns[x] += vg_row(small, vg_clamp(y + i, 0, small->height - 1))[x];
        }
        for (int x = 0; x < small->width; x++) {
            int excess = 25 * vg_row(small, y)[x];
            for (int i = -2; i <= 2; i++)
                excess -= columns[vg_clamp(x + i, 0, small->width - 1)];
            sketch->pixels[y][x] = (uint8_t)(128 + vg_clamp((int)(gain * excess), -SWING, SWING));
        }
    }
}

enum vg_status vg_sketch_make(struct vg_sketch *sketch, const struct vg_plane *plane, struct vg_error *error)
{
    sketch->width = vg_min(plane->width, VG_SKETCH_WIDTH);
    sketch->height = vg_min(plane->height, VG_SKETCH_HEIGHT);
    struct vg_plane small = { 0 };
    enum vg_status status = vg_plane_alloc(&small, sketch->width, sketch->height, error);
    if (!status && !(status = vg_plane_resize(plane, &small, error)))
        keep_pattern(&small, sketch);
    vg_plane_free(&small);
    return status;
}

double vg_sketch_difference(const struct vg_sketch *a, const struct vg_sketch *b)
{
    int sum = 0;
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++)
            sum += abs(a->pixels[y][x] - b->pixels[y][x]);
    return (double)sum / (a->width * a->height);
}

/* The sum of absolute differences. Nearly all the time goes here. */
static int patch_cost(const struct vg_sketch *a, int ax, int ay, const struct vg_sketch *b, int bx, int by)
{
    const uint8_t *first = (const uint8_t *)a->pixels + ay * VG_SKETCH_WIDTH + ax;
    const uint8_t *second = (const uint8_t *)b->pixels + by * VG_SKETCH_WIDTH + bx;
#ifdef __SSE2__
    __m128i sums = _mm_setzero_si128();
#pragma GCC unroll 8
    for (int at = 0; at < PATCH_HEIGHT * VG_SKETCH_WIDTH; at += VG_SKETCH_WIDTH)
        sums = _mm_add_epi32(sums, _mm_sad_epu8(_mm_loadu_si128((const void *)(first + at)),
                                                _mm_loadu_si128((const void *)(second + at))));
    return _mm_cvtsi128_si32(sums) + _mm_extract_epi16(sums, 4);
#else
    int sum = 0;
    for (int at = 0; at < PATCH_HEIGHT * VG_SKETCH_WIDTH; at += VG_SKETCH_WIDTH)
        for (int i = 0; i < PATCH_WIDTH; i++)
            sum += abs(first[at + i] - second[at + i]);
    return sum;
#endif
}

/* How much the patch changes when it is moved a pixel, in the direction where it changes least. */
static int pattern_of(const struct vg_sketch *sketch, int x, int y)
{
    return vg_min(
        vg_min(patch_cost(sketch, x, y, sketch, x + 1, y), patch_cost(sketch, x, y, sketch, x, y + 1)),
        vg_min(patch_cost(sketch, x, y, sketch, x + 1, y + 1), patch_cost(sketch, x + 1, y, sketch, x, y + 1)));
}

/* Where a V through three costs has its point, from the middle one. */
static double between(int before, int best, int after)
{
    int rise = vg_max(before, after) - best;
    return rise > 0 ? 0.5 * (before - after) / rise : 0;
}

/* The cost of the patch's best likeness elsewhere along its own row. */
static int own_repeat(const struct vg_sketch *sketch, int x, int y)
{
    int best = INT32_MAX;
    for (int other = 0; other <= sketch->width - PATCH_WIDTH; other++)
        if (abs(other - x) > 3)
            best = vg_min(best, patch_cost(sketch, x, y, sketch, other, y));
    return best;
}

static bool find_patch(const struct vg_sketch *a, int x, int y, const struct vg_sketch *b, struct match *match)
{
    int left = vg_max(x - a->width * 45 / 100, 0), right = vg_min(x + a->width * 45 / 100, a->width - PATCH_WIDTH);
    int top = vg_max(y - a->height / 6, 0), bottom = vg_min(y + a->height / 6, a->height - PATCH_HEIGHT);
    int costs[2 * MAX_REACH_Y + 1][VG_SKETCH_WIDTH], best = INT32_MAX, rival = INT32_MAX, best_x = x, best_y = y;
    for (int by = top; by <= bottom; by++)
        for (int bx = left; bx <= right; bx++)
            if ((costs[by - top][bx] = patch_cost(a, x, y, b, bx, by)) < best) {
                best = costs[by - top][bx];
                best_x = bx;
                best_y = by;
            }
    for (int by = top; by <= bottom; by++)
        for (int bx = left; bx <= right; bx++)
            if (abs(bx - best_x) > 3 || abs(by - best_y) > 2)
                rival = vg_min(rival, costs[by - top][bx]);
    if (best_x == left || own_repeat(a, x, y) <= best || best_x == right || best >= 0.97 * rival)
        return false;
    double fraction =
        between(patch_cost(a, x, y, b, best_x - 1, best_y), best, patch_cost(a, x, y, b, best_x + 1, best_y));
    /* A patch leans to one side even against itself. */
    fraction -= between(patch_cost(a, x, y, a, x - 1, y), 0, patch_cost(a, x, y, a, x + 1, y));
    *match = (struct match){ x + (PATCH_WIDTH - a->width) / 2.0, y + (PATCH_HEIGHT - a->height) / 2.0,
                             best_x - x + fraction, best_y - y, best < 0.82 * rival };
    return true;
}

struct tilt {
    double offset, by_x, by_y;
};

static bool lies_on(const struct match *match, struct tilt tilt)
{
    return fabs(tilt.offset + tilt.by_x * match->x + tilt.by_y * match->y - match->dy) <= 1.25;
}

/* Tries rolls to about 8 degrees and zooms to 8 %, each through every match. Keeps the matches on the best. */
static int keep_consistent(struct match *matches, int count)
{
    struct tilt best = { 0 };
    int most = 0, kept = 0;
    for (int roll = -12; roll <= 12; roll++)
        for (int zoom = -4; zoom <= 4; zoom++)
            for (int through = 0; through < count; through += 1 + count / 16) {
                const struct match *anchor = &matches[through];
                struct tilt tilt = { 0, 0.012 * roll, 0.02 * zoom };
                tilt.offset = anchor->dy - tilt.by_x * anchor->x - tilt.by_y * anchor->y;
                int agreeing = 0;
                for (int i = 0; i < count; i++)
                    agreeing += lies_on(&matches[i], tilt);
                if (agreeing > most) {
                    most = agreeing;
                    best = tilt;
                }
            }
    for (int i = 0; i < count; i++)
        if (lies_on(&matches[i], best))
            matches[kept++] = matches[i];
    return kept;
}

static int by_dx(const void *a, const void *b)
{
    double first = ((const struct match *)a)->dx, second = ((const struct match *)b)->dx;
    return (first > second) - (first < second);
}

static int count_clear(const struct match *matches, int count)
{
    int clear = 0;
    for (int i = 0; i < count; i++)
        clear += matches[i].clear;
    return clear;
}

/* Keeps the most matches that lie within `depth` of each other sideways, in that order. */
static int keep_in_depth(struct match *matches, int count, double depth)
{
    qsort(matches, (size_t)count, sizeof *matches, by_dx);
    int start = 0, most = 0;
    for (int first = 0, end = 0; first < count; first++) {
        while (end < count && matches[end].dx - matches[first].dx <= depth)
            end++;
        if (end - first > most) {
            start = first;
            most = end - first;
        }
    }
    memmove(matches, matches + start, (size_t)most * sizeof *matches);
    return most;
}

static struct vg_likeness judge(struct match *matches, int count, int patterned, int width, int height)
{
    struct vg_likeness likeness = { .kinship = VG_KIN_UNRELATED };
    count = keep_consistent(matches, count);
    int clear_anywhere = count_clear(matches, count);
    count = keep_in_depth(matches, count, width / 3.0);
    /* Wallpaper matches a repeat to the left and one to the right, farther apart than any scene is deep. */
    int clear = count_clear(matches, count);
    if (clear < FEWEST_MATCHES || 4 * clear < 3 * clear_anywhere)
        return likeness;

    for (int i = 0; i < count; i++)
        likeness.vertical += matches[i].dy / count / height;
    /* What a large offset moves out of the other picture cannot be found. */
    double overlap = (1 - fabs(matches[count / 2].dx) / width) * (1 - fabs(likeness.vertical));
    likeness.matches = count;
    likeness.share = count / (overlap * patterned);
    likeness.parallax = fmax(-matches[count / 4].dx, matches[count - 1 - count / 4].dx) / width;
    /* A scene with no depth has nothing hidden, so a flat match of only a part is a copy of that part. */
    bool flat = matches[count - 1 - count / 4].dx - matches[count / 4].dx < 0.6;
    bool still = fmax(-matches[count / 16].dx, matches[count - 1 - count / 16].dx) < 0.15;
    if (likeness.share >= (flat ? 0.6 : 0.33))
        likeness.kinship = still ? VG_KIN_IDENTICAL : VG_KIN_STEREO;
    return likeness;
}

struct vg_likeness vg_likeness_of(const struct vg_sketch *a, const struct vg_sketch *b)
{
    struct match matches[GRID * GRID];
    int room_x = a->width - PATCH_WIDTH - 2, room_y = a->height - PATCH_HEIGHT - 1, patterned = 0, count = 0;
    int step_x = vg_max((room_x + GRID - 1) / (GRID - 1), 4), step_y = vg_max((room_y + GRID - 1) / (GRID - 1), 4);
    for (int y = 0; y <= room_y; y += step_y)
        for (int x = 1; x <= room_x + 1; x += step_x)
            if (pattern_of(a, x, y) >= 3 * PATCH_WIDTH * PATCH_HEIGHT) {
                patterned++;
                count += find_patch(a, x, y, b, &matches[count]);
            }
    if (patterned < FEWEST_MATCHES)
        return (struct vg_likeness){ .kinship = VG_KIN_BLANK };
    return judge(matches, count, patterned, a->width, a->height);
}
