/* Patches of one sketch are searched for over most of the other. A patch counts only if its best match is unique, which
 * rules out stripes and repeating patterns. Two cameras give any horizontal disparity, but their vertical disparity
 * follows the rig's alignment, so the pictures are related if many matches fit one alignment. */
#include "core/media/detect/similarity.h"

#include "core/image/resize.h"
#include "core/measure/match/patch.h"
#include "core/measure/rig/alignment.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATCH_WIDTH = 16,
    PATCH_HEIGHT = 8,
    GRID = 12,                                    /* patches along each side, at most */
    MIN_TEXTURE = 3 * PATCH_WIDTH * PATCH_HEIGHT, /* a patch's least SAD against itself moved by a pixel */
    RADIUS_X_PERCENT = 45,                        /* of the width */
    RADIUS_Y_DIVISOR = 6,                         /* of the height */
    PEAK_RADIUS_X = 3,                            /* positions this close to the best are the same match */
    PEAK_RADIUS_Y = 2,
    MAX_AMPLITUDE = 32, /* a sketch's pixels lie within this of 128 */
    MIN_MATCHES = 6,
};

static const struct {
    double max_ratio, distinct_ratio; /* of the best cost to the second best: for any match, and for a distinct one */
    double tolerance_px;              /* of vertical disparity, which is measured in whole pixels */
    double min_share;                 /* of the textured patches, that must match */
    double flat_px;                   /* a scene whose interquartile range of disparity is less has no depth */
    double min_flat_share;            /* nothing is occluded without depth, so a partial match is only a copied part */
    double identical_px;              /* the pictures are identical if nearly all disparities are smaller */
} tuning = {
    .max_ratio = 0.97,
    .distinct_ratio = 0.82,
    .tolerance_px = 1.25,
    .min_share = 0.33,
    .flat_px = 0.6,
    .min_flat_share = 0.6,
    .identical_px = 0.15,
};

/* A match is distinct if no other position comes close in cost. The others count for less in the fit. */
static const float distinct_weight = 1, ambiguous_weight = 0.5F;

static double dx_of(const struct vg_correspondence *match)
{
    return match->right_x - match->left_x;
}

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

/* Subtracts from each pixel the mean of the 5 x 5 around it, and amplifies the rest until any real edge saturates. */
static void high_pass(const struct vg_plane *small, struct vg_sketch *sketch)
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
            sketch->pixels[y][x] = (uint8_t)(128 + vg_clamp((int)(gain * excess), -MAX_AMPLITUDE, MAX_AMPLITUDE));
        }
    }
}

enum vg_status vg_sketch_make(struct vg_sketch *sketch, const struct vg_plane *plane, struct vg_error *error)
{
    sketch->width = vg_min(plane->width, VG_SKETCH_WIDTH);
    sketch->height = vg_min(plane->height, VG_SKETCH_HEIGHT);

    uint8_t pixels[VG_SKETCH_HEIGHT * VG_SKETCH_WIDTH];
    struct vg_plane small = { sketch->width, sketch->height, VG_SKETCH_WIDTH, pixels };
    if (vg_plane_resize(plane, &small, error))
        return error->status;
    high_pass(&small, sketch);
    return VG_OK;
}

static struct vg_plane plane_of(const struct vg_sketch *sketch)
{
    return (struct vg_plane){ sketch->width, sketch->height, VG_SKETCH_WIDTH, (uint8_t *)sketch->pixels };
}

double vg_sketch_difference(const struct vg_sketch *a, const struct vg_sketch *b)
{
    /* A row's stride is a multiple of 16, so the sketches need no slack. */
    struct vg_plane first = plane_of(a), second = plane_of(b);
    return (double)vg_patch_sad(vg_kernels_best(), &first, &second, 0, 0) / (a->width * a->height);
}

static int cost_at(const struct vg_patch_query *query, int x, int y)
{
    return vg_patch_sad(query->kernels, &query->patch, query->picture, x, y);
}

/* How much a patch changes when it is moved by a pixel, in the direction where it changes least. `self` looks for the
 * patch at (x, y) in its own picture. */
static int texture_of(const struct vg_patch_query *self, int x, int y)
{
    struct vg_plane beside = vg_patch_at(self->picture, x + 1, y, PATCH_WIDTH, PATCH_HEIGHT);
    int diagonal = vg_min(cost_at(self, x + 1, y + 1), vg_patch_sad(self->kernels, &beside, self->picture, x, y + 1));
    return vg_min(vg_min(cost_at(self, x + 1, y), cost_at(self, x, y + 1)), diagonal);
}

/* The sub-pixel offset of the least cost from x, by an equiangular (V-shaped) fit to three costs. */
static double subpixel_offset(const struct vg_patch_query *query, int x, int y)
{
    int before = cost_at(query, x - 1, y), after = cost_at(query, x + 1, y);
    int rise = vg_max(before, after) - cost_at(query, x, y);
    return rise > 0 ? 0.5 * (before - after) / rise : 0;
}

/* The least of a grid's costs outside the peak at (x, y). */
static int second_best(const int32_t *costs, struct vg_patch_grid grid, int x, int y)
{
    int best = INT32_MAX;
    for (int row = 0; row < grid.rows; row++)
        for (int column = 0; column < grid.columns; column++)
            if (abs(grid.y + row - y) > PEAK_RADIUS_Y || abs(grid.x + column - x) > PEAK_RADIUS_X)
                best = vg_min(best, costs[row * grid.columns + column]);
    return best;
}

/* Finds the patch of `self`, which lies at (x, y), in the other sketch. */
static bool find_patch(const struct vg_patch_query *self, int x, int y, const struct vg_plane *other,
                       struct vg_correspondence *match)
{
    int radius_x = other->width * RADIUS_X_PERCENT / 100, radius_y = other->height / RADIUS_Y_DIVISOR;
    int left = vg_max(x - radius_x, 0), right = vg_min(x + radius_x, other->width - PATCH_WIDTH);
    int top = vg_max(y - radius_y, 0), bottom = vg_min(y + radius_y, other->height - PATCH_HEIGHT);
    struct vg_patch_grid grid = { left, top, .columns = right - left + 1, .rows = bottom - top + 1, .step = 1 };
    struct vg_patch_query query = { self->kernels, self->patch, other, self->area };

    int32_t costs[VG_SKETCH_HEIGHT * VG_SKETCH_WIDTH];
    struct vg_patch_match best = vg_patch_search(&query, grid, costs);
    int second = second_best(costs, grid, best.x, best.y);
    if (best.x == left || best.x == right || best.cost >= tuning.max_ratio * second)
        return false;

    /* A patch that repeats along its own row is ambiguous. */
    struct vg_patch_grid own_row = { 0, y, .columns = other->width - PATCH_WIDTH + 1, .rows = 1, .step = 1 };
    vg_patch_search(self, own_row, costs);
    if (second_best(costs, own_row, x, y) <= best.cost)
        return false;

    /* The sub-pixel fit is biased even for a patch against itself, so that bias is subtracted. */
    *match = (struct vg_correspondence){
        .left_x = x + PATCH_WIDTH / 2.0,
        .left_y = y + PATCH_HEIGHT / 2.0,
        .right_x = best.x + PATCH_WIDTH / 2.0 + subpixel_offset(&query, best.x, best.y) - subpixel_offset(self, x, y),
        .right_y = best.y + PATCH_HEIGHT / 2.0,
        .weight = best.cost < tuning.distinct_ratio * second ? distinct_weight : ambiguous_weight,
    };
    return true;
}

static int compare_dx(const void *a, const void *b)
{
    double first = dx_of(a), second = dx_of(b);
    return (first > second) - (first < second);
}

static int count_distinct(const struct vg_correspondence *matches, int count)
{
    int distinct = 0;
    for (int i = 0; i < count; i++)
        distinct += matches[i].weight == distinct_weight;
    return distinct;
}

/* Sorts the matches by horizontal disparity, and keeps the largest run of them that spans at most `depth`. */
static int keep_in_depth(struct vg_correspondence *matches, int count, double depth)
{
    qsort(matches, (size_t)count, sizeof *matches, compare_dx);
    int start = 0, longest = 0;
    for (int first = 0, end = 0; first < count; first++) {
        while (end < count && dx_of(&matches[end]) - dx_of(&matches[first]) <= depth)
            end++;
        if (end - first > longest) {
            start = first;
            longest = end - first;
        }
    }

    memmove(matches, matches + start, (size_t)longest * sizeof *matches);
    return longest;
}

static struct vg_stereo_similarity classify(struct vg_correspondence *matches, int count, int textured, int width,
                                            int height)
{
    struct vg_stereo_similarity result = { .relation = VG_RELATION_UNRELATED };
    count = vg_alignment_fit(&(struct vg_alignment){ .width = width, .height = height }, matches, count,
                             tuning.tolerance_px);
    int all_distinct = count_distinct(matches, count);
    count = keep_in_depth(matches, count, width / 3.0);

    /* Wallpaper matches one period to the left and one to the right, which is a wider range than any scene has. */
    int distinct = count_distinct(matches, count);
    if (distinct < MIN_MATCHES || 4 * distinct < 3 * all_distinct)
        return result;

    for (int i = 0; i < count; i++)
        result.vertical += (double)(matches[i].right_y - matches[i].left_y) / count / height;

    /* A large offset moves part of one picture out of the other, and that part cannot match. */
    double overlap = (1 - fabs(dx_of(&matches[count / 2])) / width) * (1 - fabs(result.vertical));
    result.matches = count;
    result.share = count / (overlap * textured);
    result.parallax = fmax(-dx_of(&matches[count / 4]), dx_of(&matches[count - 1 - count / 4])) / width;

    bool flat = dx_of(&matches[count - 1 - count / 4]) - dx_of(&matches[count / 4]) < tuning.flat_px;
    bool identical = fmax(-dx_of(&matches[count / 16]), dx_of(&matches[count - 1 - count / 16])) < tuning.identical_px;
    if (result.share >= (flat ? tuning.min_flat_share : tuning.min_share))
        result.relation = identical ? VG_RELATION_IDENTICAL : VG_RELATION_STEREO;
    return result;
}

struct vg_stereo_similarity vg_stereo_similarity_of(const struct vg_sketch *a, const struct vg_sketch *b)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    struct vg_plane first = plane_of(a), second = plane_of(b);
    int span_x = a->width - PATCH_WIDTH - 2, span_y = a->height - PATCH_HEIGHT - 1;
    int step_x = vg_max((span_x + GRID - 1) / (GRID - 1), 4), step_y = vg_max((span_y + GRID - 1) / (GRID - 1), 4);

    struct vg_correspondence matches[GRID * GRID];
    int textured = 0, count = 0;
    for (int y = 0; y <= span_y; y += step_y)
        for (int x = 1; x <= span_x + 1; x += step_x) {
            struct vg_patch_query self = {
                .kernels = kernels,
                .patch = vg_patch_at(&first, x, y, PATCH_WIDTH, PATCH_HEIGHT),
                .picture = &first,
                .area = { 0, 0, a->width, a->height },
            };
            if (texture_of(&self, x, y) >= MIN_TEXTURE) {
                textured++;
                count += find_patch(&self, x, y, &second, &matches[count]);
            }
        }

    if (textured < MIN_MATCHES)
        return (struct vg_stereo_similarity){ .relation = VG_RELATION_BLANK };
    return classify(matches, count, textured, a->width, a->height);
}
