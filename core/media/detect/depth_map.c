#include "core/media/detect/depth_map.h"

#include "core/image/resize.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>

enum {
    SIDE = 160, /* pixels; both halves are scaled to a square of this size */
    SHIFT = 5,  /* pixels from a step, at which the picture's edges show what chance gives */
    MARGIN = SHIFT + 1,
    LEVELS = 256,
};

static const struct {
    double max_texture, step_share, min_coincidence;
    int min_step;
} tuning = {
    /* Ratio of the map's median gradient to the picture's. */
    .max_texture = 0.5,
    /* The map's steps are this share of its pixels that have the largest gradient, if that is at least so many levels.
     */
    .step_share = 0.03,
    .min_step = 4,
    /* Ratio of the picture's gradient on the steps to that beside them. It is about 1 for unrelated halves. */
    .min_coincidence = 1.35,
};

/* Gradients are taken across the split only, since a horizon or a pole runs through both halves of a 2D picture. */
struct half {
    uint8_t pixels[SIDE * SIDE];
    int step; /* to the next pixel in the direction of the gradient */
    int histogram[LEVELS], count;
};

static int gradient_at(const struct half *half, int at)
{
    return abs(half->pixels[at + half->step] - half->pixels[at - half->step]);
}

static enum vg_status reduce(struct half *half, const struct vg_plane *luma, struct vg_rect area, bool side_by_side,
                             struct vg_error *error)
{
    *half = (struct half){ .step = side_by_side ? 1 : SIDE };
    struct vg_plane inside = vg_plane_crop(luma, area);
    if (vg_plane_resize(&inside, &(struct vg_plane){ SIDE, SIDE, SIDE, half->pixels }, error))
        return error->status;

    for (int y = MARGIN; y < SIDE - MARGIN; y++)
        for (int x = MARGIN; x < SIDE - MARGIN; x++, half->count++)
            half->histogram[gradient_at(half, y * SIDE + x)]++;
    return VG_OK;
}

static int median_gradient(const struct half *half)
{
    return vg_histogram_rank(half->histogram, LEVELS, half->count / 2.0);
}

static bool is_depth_of(const struct half *map, const struct half *picture)
{
    /* Both halves of a test card are flat. */
    int texture = median_gradient(picture);
    if (texture == 0 || median_gradient(map) > tuning.max_texture * texture)
        return false;

    int threshold =
        vg_max(vg_histogram_rank_from_top(map->histogram, LEVELS, tuning.step_share * map->count), tuning.min_step);
    int steps = 0, on = 0, before = 0, after = 0;

    for (int y = MARGIN; y < SIDE - MARGIN; y++)
        for (int x = MARGIN; x < SIDE - MARGIN; x++) {
            int at = y * SIDE + x;
            if (gradient_at(map, at) < threshold)
                continue;

            steps++;
            on += gradient_at(picture, at);
            before += gradient_at(picture, at - SHIFT * picture->step);
            after += gradient_at(picture, at + SHIFT * picture->step);
        }

    /* Steps shorter in all than the picture's side may coincide with an edge by chance. */
    return steps >= SIDE && on > tuning.min_coincidence * vg_max(before, after);
}

enum vg_status vg_depth_map_find(const struct vg_eye halves[2], bool side_by_side, bool *found, struct vg_error *error)
{
    /* The edges of bars coincide too, so they are cut off. A map may be black where it is far, and seem the smaller. */
    struct vg_rect first = halves[0].active, second = halves[1].active;
    struct vg_rect area = first.width * first.height > second.width * second.height ? first : second;
    *found = false;
    if (area.width == 0)
        return VG_OK;

    struct half reduced[2];
    for (int i = 0; i < 2; i++)
        if (reduce(&reduced[i], &halves[i].picture.y, area, side_by_side, error))
            return error->status;

    *found = is_depth_of(&reduced[0], &reduced[1]) || is_depth_of(&reduced[1], &reduced[0]);
    return VG_OK;
}
