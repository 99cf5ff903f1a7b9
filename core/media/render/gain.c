#include "core/media/render/gain.h"

#include "core/image/ycbcr.h"
#include "core/media/render/rows.h"
#include "core/media/stereo/colour.h"

#include <libavutil/csp.h>
#include <stdlib.h>

/* Measuring codes linear light with a power of 7/16. Around mid grey, its coding of PQ changes 2.1 times as fast as
 * PQ's own, each in proportion to its value. */
static const double LINEAR_EXPONENT = 16.0 / 7, PQ_EXPONENT = 1 / 2.1;

enum { ALPHA = 3 };

struct matrix {
    double at[3][3];
};

float vg_black_level(const struct vg_frame_format *format, int component)
{
    struct vg_pixel_traits traits = vg_pixel_traits_of(format->pixels);
    if (traits.is_float)
        return component == ALPHA ? 1 : 0;
    if (component == ALPHA)
        return (float)((1 << traits.depth) - 1);

    if (traits.is_ycbcr && component > 0)
        return (float)(VG_YCBCR_NEUTRAL << (traits.depth - 8));
    return vg_is_full_range(format) ? 0 : (float)(VG_YCBCR_BLACK << (traits.depth - 8));
}

static struct matrix multiply(struct matrix a, struct matrix b)
{
    struct matrix product = { 0 };
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int i = 0; i < 3; i++)
                product.at[row][column] += a.at[row][i] * b.at[i][column];
    return product;
}

/* The adjugate over the determinant. Taken cyclically, cofactors need no signs. */
static struct matrix invert(struct matrix m)
{
    struct matrix inverse;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            const double *next = m.at[(row + 1) % 3], *last = m.at[(row + 2) % 3];
            inverse.at[column][row] =
                next[(column + 1) % 3] * last[(column + 2) % 3] - next[(column + 2) % 3] * last[(column + 1) % 3];
        }

    double determinant = multiply(m, inverse).at[0][0];
    for (int i = 0; i < 3 * 3; i++)
        inverse.at[i / 3][i % 3] /= determinant;
    return inverse;
}

/* From R'G'B' to (Y', Cb, Cr), both in levels from black. */
static struct matrix ycbcr_matrix(const struct vg_frame_format *format)
{
    const AVLumaCoefficients *luma = av_csp_luma_coeffs_from_avcsp(vg_matrix_of(format));
    double kr = av_q2d(luma->cr), kg = av_q2d(luma->cg), kb = av_q2d(luma->cb);

    double span = vg_is_full_range(format) ? 1 : (double)VG_YCBCR_CHROMA_SPAN / VG_YCBCR_LUMA_SPAN;
    double cb = span / (2 * (1 - kb)), cr = span / (2 * (1 - kr));
    return (struct matrix){
        { { kr, kg, kb }, { -kr * cb, -kg * cb, (1 - kb) * cb }, { (1 - kr) * cr, -kg * cr, -kb * cr } }
    };
}

/* The gains on the format's own values that look like `measured`. Measuring tone-maps only the luma of PQ. */
static struct matrix own_gains(const struct vg_frame_format *format, const double measured[VG_CHANNELS])
{
    const struct matrix to_ycbcr = ycbcr_matrix(format);
    double luma_gain = 0;
    for (int channel = 0; channel < VG_CHANNELS; channel++)
        luma_gain += to_ycbcr.at[0][channel] * measured[channel];

    struct vg_pixel_traits traits = vg_pixel_traits_of(format->pixels);
    struct matrix gains = { 0 };
    for (int channel = 0; channel < VG_CHANNELS; channel++) {
        double gain = traits.is_grey ? luma_gain : measured[channel];
        if (traits.is_float)
            gain = pow(gain, LINEAR_EXPONENT);
        else if (format->transfer == AVCOL_TRC_SMPTE2084)
            gain *= pow(luma_gain, PQ_EXPONENT - 1);
        gains.at[channel][channel] = gain;
    }
    return gains;
}

/* To BT.709's red, green and blue, through the gains, and back. */
static struct matrix matrix_for(const struct vg_frame_format *format, const double measured[VG_CHANNELS])
{
    struct matrix to_bt709;
    vg_primaries_to_bt709(format->primaries, to_bt709.at);
    if (vg_pixel_traits_of(format->pixels).is_ycbcr)
        to_bt709 = multiply(to_bt709, invert(ycbcr_matrix(format)));

    return multiply(invert(to_bt709), multiply(own_gains(format, measured), to_bt709));
}

static void scale_rows(const struct vg_samples *samples, float gain, float black, int first_row, int end_row,
                       float *row)
{
    const struct vg_row_kernels *kernels = vg_row_kernels_best();

    for (int y = first_row; y < end_row; y++) {
        kernels->load(samples, 0, y, samples->width, row);
#pragma omp simd
        for (int x = 0; x < samples->width; x++)
            row[x] = black + gain * (row[x] - black);
        kernels->store(samples, 0, y, samples->width, row);
    }
}

/* One row of chroma, and the luma that goes with it. Each has a row's worth of floats. */
struct ycbcr_rows {
    float *y, *cb, *cr;
    float *luma_sum;  /* for each chroma sample */
    float *luma_lift; /* what each chroma sample adds to its luma */
};

enum { YCBCR_ROWS = sizeof(struct ycbcr_rows) / sizeof(float *) };

/* Inlined with a constant `step`, which is the number of luma samples to each of chroma, the loop is vectorised. */
static inline void mix_luma(const struct ycbcr_rows *rows, int step, int count, float gain)
{
    float *y = rows->y, *sum = rows->luma_sum;
    const float *lift = rows->luma_lift;

#pragma omp simd
    for (int x = 0; x < count; x++) {
        float first = y[step * x], last = y[step * x + step - 1];
        sum[x] += first + last;
        y[step * x] = gain * first + lift[x];
        y[step * x + step - 1] = gain * last + lift[x];
    }
}

/* It serves RGB too, which is like 4:4:4 with every black at 0. */
static void mix_rows(const struct vg_samples components[3], const struct vg_frame_format *format, struct matrix matrix,
                     int first_row, int end_row, struct ycbcr_rows rows)
{
    const struct vg_row_kernels *kernels = vg_row_kernels_best();
    const struct vg_samples *luma = &components[0], *cb = &components[1], *cr = &components[2];
    int count = cb->width, step_x = luma->width / count, step_y = luma->height / cb->height;
    float black = vg_black_level(format, 0), neutral = vg_black_level(format, 1), to_mean = 0.5F / (float)step_y;

    float m[3][3];
    for (int i = 0; i < 3 * 3; i++)
        m[i / 3][i % 3] = (float)matrix.at[i / 3][i % 3];

    for (int row = first_row / step_y; row < end_row / step_y; row++) {
        kernels->load(cb, 0, row, count, rows.cb);
        kernels->load(cr, 0, row, count, rows.cr);
#pragma omp simd
        for (int x = 0; x < count; x++) {
            rows.luma_sum[x] = 0;
            rows.luma_lift[x] =
                black * (1 - m[0][0]) + m[0][1] * (rows.cb[x] - neutral) + m[0][2] * (rows.cr[x] - neutral);
        }

        for (int y = row * step_y; y < (row + 1) * step_y; y++) {
            kernels->load(luma, 0, y, luma->width, rows.y);
            if (step_x == 2)
                mix_luma(&rows, 2, count, m[0][0]);
            else
                mix_luma(&rows, 1, count, m[0][0]);
            kernels->store(luma, 0, y, luma->width, rows.y);
        }

#pragma omp simd
        for (int x = 0; x < count; x++) {
            float y = rows.luma_sum[x] * to_mean - black, u = rows.cb[x] - neutral, v = rows.cr[x] - neutral;
            rows.cb[x] = neutral + m[1][0] * y + m[1][1] * u + m[1][2] * v;
            rows.cr[x] = neutral + m[2][0] * y + m[2][1] * u + m[2][2] * v;
        }
        kernels->store(cb, 0, row, count, rows.cb);
        kernels->store(cr, 0, row, count, rows.cr);
    }
}

/* Mixing by zeros would spread an infinite float to the other channels. */
static bool is_diagonal(struct matrix m)
{
    return !m.at[0][1] && !m.at[0][2] && !m.at[1][0] && !m.at[1][2] && !m.at[2][0] && !m.at[2][1];
}

bool vg_apply_gains(const struct vg_samples components[3], const struct vg_frame_format *format,
                    const double gains[VG_CHANNELS], int first_row, int end_row)
{
    ptrdiff_t width = components[0].width;
    float *buffer = malloc(YCBCR_ROWS * width * sizeof *buffer);
    if (!buffer)
        return false;

    struct matrix matrix = matrix_for(format, gains);
    struct vg_pixel_traits traits = vg_pixel_traits_of(format->pixels);
    if (traits.is_grey || (traits.is_rgb && is_diagonal(matrix))) {
        for (int i = 0; i < (traits.is_grey ? 1 : 3); i++)
            scale_rows(&components[i], (float)matrix.at[i][i], vg_black_level(format, i), first_row, end_row, buffer);
    } else {
        struct ycbcr_rows rows = { buffer, buffer + width, buffer + 2 * width, buffer + 3 * width, buffer + 4 * width };
        mix_rows(components, format, matrix, first_row, end_row, rows);
    }

    free(buffer);
    return true;
}
