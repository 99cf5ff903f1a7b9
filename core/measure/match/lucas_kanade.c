#include "core/measure/match/lucas_kanade.h"

#include <math.h>
#include <stdbool.h>

enum { HALF = VG_WINDOW_SIDE / 2, MAX_ITERATIONS = 6 };

static const struct {
    double converged_x_px, converged_y_px; /* a smaller step ends the iteration; the rig fit needs y the most */
    double max_shift_px;                   /* from the starting point, in each direction */
    double min_correlation;
    double min_error_px;      /* no match is trusted beyond this, however sharp: it may straddle two surfaces */
    double pixels_per_sample; /* blurring leaves about one independent sample in this many pixels */
} tuning = {
    .converged_x_px = 0.12,
    .converged_y_px = 0.03,
    .max_shift_px = 4,
    .min_correlation = 0.75,
    .min_error_px = 0.03,
    .pixels_per_sample = 8,
};

struct window {
    int16_t values[VG_WINDOW_AREA];
    double sum;
};

static void update_sum(struct window *window)
{
    int sum = 0;
    for (int i = 0; i < VG_WINDOW_AREA; i++)
        sum += window->values[i];
    window->sum = sum;
}

/* Samples the window centred on (x, y). False if it is not wholly inside the plane. */
static bool sample(const struct vg_kernels *kernels, struct window *window, const struct vg_plane *plane, double x,
                   double y)
{
    if (!(x >= HALF && y >= HALF && x < plane->width - HALF - 1 && y < plane->height - HALF - 1))
        return false;
    int x_q8 = (int)((x - HALF) * 256 + 0.5), y_q8 = (int)((y - HALF) * 256 + 0.5);
    kernels->sample_window(window->values, vg_row(plane, y_q8 >> 8) + (x_q8 >> 8), plane->stride, x_q8 & 255,
                           y_q8 & 255);
    update_sum(window);
    return true;
}

/* Central differences along `offset`: twice the gradient, in the samples' units of an eighth of a level. */
static void gradients(struct window *restrict window, const struct vg_plane *plane, int x, int y, ptrdiff_t offset)
{
    for (int row = 0; row < VG_WINDOW_SIDE; row++) {
        const uint8_t *in = vg_row(plane, y - HALF + row) + x - HALF;
#pragma omp simd
        for (int i = 0; i < VG_WINDOW_SIDE; i++)
            window->values[row * VG_WINDOW_SIDE + i] = (int16_t)(8 * (in[i + offset] - in[i - offset]));
    }
    update_sum(window);
}

/* The sum of products about the means. */
static double covariance(const struct vg_kernels *kernels, const struct window *a, const struct window *b)
{
    return kernels->window_dot(a->values, b->values) - a->sum * b->sum / VG_WINDOW_AREA;
}

static bool track(const struct vg_kernels *kernels, const struct vg_plane *left, const struct vg_plane *right,
                  struct vg_correspondence *match)
{
    struct window own, gradient_x, gradient_y, other;
    if (!sample(kernels, &own, left, match->left_x, match->left_y))
        return false;

    gradients(&gradient_x, left, (int)match->left_x, (int)match->left_y, 1);
    gradients(&gradient_y, left, (int)match->left_x, (int)match->left_y, left->stride);

    double xx = covariance(kernels, &gradient_x, &gradient_x), xy = covariance(kernels, &gradient_x, &gradient_y);
    double yy = covariance(kernels, &gradient_y, &gradient_y), determinant = xx * yy - xy * xy;
    double variance = covariance(kernels, &own, &own);
    double own_x = covariance(kernels, &own, &gradient_x), own_y = covariance(kernels, &own, &gradient_y);
    if (determinant <= 0 || variance <= 0)
        return false;

    double x = match->right_x, y = match->right_y;
    for (int iteration = 0; iteration < MAX_ITERATIONS && sample(kernels, &other, right, x, y); iteration++) {
        double gain = sqrt(variance / (covariance(kernels, &other, &other) + 1));
        double error_x = own_x - gain * covariance(kernels, &other, &gradient_x);
        double error_y = own_y - gain * covariance(kernels, &other, &gradient_y);
        double dx = 2 * (yy * error_x - xy * error_y) / determinant;
        double dy = 2 * (xx * error_y - xy * error_x) / determinant;

        x += dx;
        y += dy;
        if (fabs(x - match->right_x) > tuning.max_shift_px || fabs(y - match->right_y) > tuning.max_shift_px)
            return false;
        if (fabs(dx) > tuning.converged_x_px || fabs(dy) > tuning.converged_y_px)
            continue;

        /* The variance of y is the noise times the yy element of H^-1. The factor 4 is for the doubled gradients. */
        double correlation = gain * covariance(kernels, &own, &other) / variance;
        double noise = 2 * fmax(1 - correlation, 0) * variance / VG_WINDOW_AREA * tuning.pixels_per_sample;
        match->weight = (float)(1 / (1 + noise * 4 * xx / determinant / (tuning.min_error_px * tuning.min_error_px)));
        match->right_x = (float)x;
        match->right_y = (float)y;
        return correlation >= tuning.min_correlation;
    }
    return false;
}

int vg_lucas_kanade_track(const struct vg_kernels *kernels, const struct vg_plane *left, const struct vg_plane *right,
                          struct vg_correspondence *matches, int count)
{
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (track(kernels, left, right, &matches[i]))
            matches[kept++] = matches[i];
    return kept;
}
