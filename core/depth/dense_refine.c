/* Each pixel votes for a disparity by its slope and the difference between the eyes, and takes the mean vote of the
 * pixels around it that lie on its surface. Working on fine detail alone keeps exposure and flare out of it. */
#include "core/depth/dense_refine.h"

#include "core/base/util.h"
#include "core/dsp/planes.h"

/* Three votes at each of these distances make a tent 13 pixels wide. */
static const int reaches[] = { 1, 3, 4 };
static const int rounds = 2;
static const int pools = 3;
enum { MARGIN = 16 };

/* On no surface, so that nothing is pooled from outside the picture. */
static const float outside = 1e9F;

static float *take_floats(struct vg_pool *pool, ptrdiff_t stride, int height)
{
    float *floats = vg_pool_take(pool, (height + 2 * MARGIN) * stride, sizeof *floats);
    return floats ? floats + MARGIN * stride : NULL;
}

void vg_refiner_take(struct vg_refiner *refiner, struct vg_pool *pool, int width, int height)
{
    refiner->kernels = vg_kernels_best();
    refiner->stride = (width + 2 * MARGIN - 1) / MARGIN * MARGIN;
    refiner->disparity_px = take_floats(pool, refiner->stride, height);
    for (int i = 0; i < 2; i++) {
        refiner->votes[i].sum = take_floats(pool, refiner->stride, height);
        refiner->votes[i].weight = take_floats(pool, refiner->stride, height);
        refiner->bands[i] = vg_pool_take(pool, refiner->stride * height, sizeof(int32_t));
        refiner->surround[i] = vg_pool_plane(pool, width, height);
    }
    refiner->scratch = vg_pool_plane(pool, width, height);
}

static struct vg_votes votes_at(struct vg_votes votes, ptrdiff_t at)
{
    return (struct vg_votes){ votes.sum + at, votes.weight + at };
}

static const int surround_blurs = 2;
static void find_bands(struct vg_refiner *refiner, const struct vg_plane *smooth, int eye)
{
    struct vg_plane scratch = vg_plane_part(&refiner->scratch, smooth->width, smooth->height);
    struct vg_plane surround = vg_plane_part(&refiner->surround[eye], smooth->width, smooth->height);
    for (int i = 0; i < surround_blurs; i++) {
        vg_plane_blur(refiner->kernels, i ? &surround : smooth, &scratch);
        vg_plane_blur(refiner->kernels, &scratch, &surround);
    }
    for (int y = 0; y < smooth->height; y++)
        refiner->kernels->band_pass(refiner->bands[eye] + y * refiner->stride, vg_row(smooth, y), vg_row(&surround, y),
                                    smooth->width);
}

void vg_refine(struct vg_refiner *refiner, const struct vg_plane smooth[VG_EYES], const struct vg_matches *matches)
{
    const struct vg_kernels *kernels = refiner->kernels;
    int width = smooth->width, height = smooth->height;
    ptrdiff_t stride = refiner->stride;
    float *disparity = refiner->disparity_px;
    for (int y = -MARGIN; y < height + MARGIN; y++) {
        int x = 0;
        if (y >= 0 && y < height)
            for (; x < width; x++)
                disparity[y * stride + x] = (float)(vg_row(&matches->labels, y)[x] + matches->range.nearest);
        for (; x < stride; x++)
            disparity[y * stride + x] = outside;
    }
    for (int eye = 0; eye < VG_EYES; eye++)
        find_bands(refiner, &smooth[eye], eye);
    for (int round = 0; round < rounds; round++) {
        for (int y = 0; y < height; y++)
            kernels->vote(votes_at(refiner->votes[0], y * stride), disparity + y * stride, vg_row(&matches->support, y),
                          refiner->bands[0] + y * stride, refiner->bands[1] + y * stride, width);
        for (int i = 0; i < pools; i++)
            for (int axis = 0; axis < 2; axis++)
                for (int y = 0; y < height; y++)
                    kernels->pool_votes(votes_at(refiner->votes[!axis], y * stride),
                                        votes_at(refiner->votes[axis], y * stride), disparity + y * stride,
                                        reaches[i] * (axis ? stride : 1), width);
        for (int y = 0; y < height; y++)
            kernels->count_votes(disparity + y * stride, votes_at(refiner->votes[0], y * stride), width);
    }
}
