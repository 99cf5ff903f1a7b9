/* Lucas and Kanade's tracker in its inverse form (Baker and Matthews 2004): the slopes are the left patch's, and are
 * worked out once. The right patch is brought to the left one's mean and spread at every step. */
#include "core/measure/match/keypoints.h"

enum { HALF = VG_PATCH_SIDE / 2, MOST_STEPS = 6 };

static const double settled_px = 0.03, farthest_px = 4, least_likeness = 0.75;

/* No tie is trusted beyond this, however sharp: it may lie across two surfaces. */
static const double best_error_px = 0.03;

struct patch {
    int16_t values[VG_PATCH_AREA];
    double sum;
};

static void total(struct patch *patch)
{
    int sum = 0;
    for (int i = 0; i < VG_PATCH_AREA; i++)
        sum += patch->values[i];
    patch->sum = sum;
}

static bool sample(const struct vg_kernels *kernels, struct patch *patch, const struct vg_plane *plane, double x,
                   double y)
{
    if (!(x >= HALF && y >= HALF && x < plane->width - HALF - 1 && y < plane->height - HALF - 1))
        return false;
    int x_q8 = (int)((x - HALF) * 256 + 0.5), y_q8 = (int)((y - HALF) * 256 + 0.5);
    kernels->sample_patch(patch->values, vg_row(plane, y_q8 >> 8) + (x_q8 >> 8), plane->stride, x_q8 & 255, y_q8 & 255);
    total(patch);
    return true;
}

/* Twice the slope toward `offset`, in the samples' units. */
static void slopes(struct patch *restrict patch, const struct vg_plane *plane, int x, int y, ptrdiff_t offset)
{
    for (int row = 0; row < VG_PATCH_SIDE; row++) {
        const uint8_t *in = vg_row(plane, y - HALF + row) + x - HALF;
#pragma omp simd
        for (int i = 0; i < VG_PATCH_SIDE; i++)
            patch->values[row * VG_PATCH_SIDE + i] = (int16_t)(8 * (in[i + offset] - in[i - offset]));
    }
    total(patch);
}

static double covariance(const struct vg_kernels *kernels, const struct patch *a, const struct patch *b)
{
    return kernels->patch_dot(a->values, b->values) - a->sum * b->sum / VG_PATCH_AREA;
}

static bool track(const struct vg_kernels *kernels, const struct vg_plane *left, const struct vg_plane *right,
                  struct vg_correspondence *tie)
{
    struct patch own, across, down, other;
    if (!sample(kernels, &own, left, tie->left_x, tie->left_y))
        return false;
    slopes(&across, left, (int)tie->left_x, (int)tie->left_y, 1);
    slopes(&down, left, (int)tie->left_x, (int)tie->left_y, left->stride);
    double xx = covariance(kernels, &across, &across), xy = covariance(kernels, &across, &down);
    double yy = covariance(kernels, &down, &down), determinant = xx * yy - xy * xy;
    double spread = covariance(kernels, &own, &own);
    double own_x = covariance(kernels, &own, &across), own_y = covariance(kernels, &own, &down);
    if (determinant <= 0 || spread <= 0)
        return false;

    double x = tie->right_x, y = tie->right_y;
    for (int step = 0; step < MOST_STEPS && sample(kernels, &other, right, x, y); step++) {
        double gain = sqrt(spread / (covariance(kernels, &other, &other) + 1));
        double along_x = own_x - gain * covariance(kernels, &other, &across);
        double along_y = own_y - gain * covariance(kernels, &other, &down);
        double dx = 2 * (yy * along_x - xy * along_y) / determinant;
        double dy = 2 * (xx * along_y - xy * along_x) / determinant;
        x += dx;
        y += dy;
        if (fabs(x - tie->right_x) > farthest_px || fabs(y - tie->right_y) > farthest_px)
            return false;
        if (fabs(dx) > 4 * settled_px || fabs(dy) > settled_px)
            continue;
        /* Blurring leaves about one independent sample in eight. */
        double correlation = gain * covariance(kernels, &own, &other) / spread;
        double noise = 2 * fmax(1 - correlation, 0) * spread / VG_PATCH_AREA * 8;
        tie->weight = (float)(1 / (1 + noise * 4 * xx / determinant / (best_error_px * best_error_px)));
        tie->right_x = (float)x;
        tie->right_y = (float)y;
        return correlation >= least_likeness;
    }
    return false;
}

int vg_ties_track(const struct vg_kernels *kernels, const struct vg_plane *left, const struct vg_plane *right,
                  struct vg_correspondence *ties, int count)
{
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (track(kernels, left, right, &ties[i]))
            ties[kept++] = ties[i];
    return kept;
}
