/* Edge detection with embedded confidence (Meer and Georgescu 2001).
 *
 * A gradient's size says how strong a change is, but not whether it is an edge. So the 5 x 5 patch is also correlated
 * with an ideal step at the gradient's angle, and weight = 0.3 rank of the size + 0.7 |correlation|. */
#include "core/measure/sift/segment/steps.h"

#include <math.h>
#include <stdlib.h>

enum { REACH = 2, SIDE = 2 * REACH + 1, PATCH = SIDE * SIDE };
enum { ANGLES = 180 };                                  /* a step and its opposite differ only in sign */
enum { SIZES_PER_LEVEL = 256, SIZES = UINT16_MAX + 1 }; /* no gradient exceeds 136 levels a pixel */

static const float RANK_SHARE = 0.3F, LOWEST_RANK = 0.02F;

/* Binomial smoothing, and the least-squares slope under the same weights. */
static const float SMOOTH[SIDE] = { 1 / 16.F, 4 / 16.F, 6 / 16.F, 4 / 16.F, 1 / 16.F };
static const float SLOPE[SIDE] = { -1 / 8.F, -2 / 8.F, 0, 2 / 8.F, 1 / 8.F };

struct tables {
    float steps[ANGLES][PATCH]; /* of zero mean and unit length */
    int smaller[SIZES];         /* how many of the gradients that are not zero are smaller than each size */
};

/* A step through the patch's centre, averaged over each pixel. */
static void draw_step(float *step, double angle)
{
    enum { SAMPLES = 8 };
    double across = cos(angle), down = sin(angle), energy = 0;
    for (int i = 0; i < PATCH; i++) {
        int column = i % SIDE - REACH, row = i / SIDE - REACH, sum = 0;
        for (int sy = 0; sy < SAMPLES; sy++)
            for (int sx = 0; sx < SAMPLES; sx++) {
                double side =
                    (column - 0.5 + (sx + 0.5) / SAMPLES) * across + (row - 0.5 + (sy + 0.5) / SAMPLES) * down;
                sum += (side > 1e-9) - (side < -1e-9);
            }
        step[i] = sum;
        energy += sum * sum;
    }
    for (int i = 0; i < PATCH; i++)
        step[i] /= sqrt(energy);
}

/* The patch is taken relative to its centre, which keeps the sums of squares small and so exact enough. */
static float confidence_at(const struct tables *tables, const float *centre, int stride, uint16_t *size)
{
    float patch[PATCH], across = 0, down = 0, sum = 0, energy = 0;
#pragma GCC unroll 25
    for (int i = 0; i < PATCH; i++) {
        int x = i % SIDE, y = i / SIDE;
        float value = patch[i] = centre[(y - REACH) * stride + x - REACH] - *centre;
        across += SLOPE[x] * SMOOTH[y] * value;
        down += SMOOTH[x] * SLOPE[y] * value;
        sum += value;
        energy += value * value;
    }
    *size = (uint16_t)(SIZES_PER_LEVEL * sqrtf(across * across + down * down));
    if (!*size)
        return 0;

    const float *step = tables->steps[(int)(atan2f(down, across) * (ANGLES / M_PI) + ANGLES + 0.5) % ANGLES];
    float product = 0;
    for (int i = 0; i < PATCH; i++)
        product += step[i] * patch[i];
    return fminf(fabsf(product) / sqrtf(energy - sum * sum / PATCH), 1);
}

/* Turns confidences into weights. */
static void blend_in_ranks(float *edges, const uint16_t *sizes, int area, int *smaller)
{
    for (int i = 0; i < area; i++)
        smaller[sizes[i]] += sizes[i] > 0;
    int total = 0;
    for (int size = 0; size < SIZES; size++) {
        int count = smaller[size];
        smaller[size] = total;
        total += count;
    }
    for (int i = 0; i < area; i++) {
        float rank = sizes[i] ? (float)smaller[sizes[i]] / total : 0;
        edges[i] = rank < LOWEST_RANK ? 0 : RANK_SHARE * rank + (1 - RANK_SHARE) * edges[i];
    }
}

static void weigh(const struct vg_rgb *picture, struct tables *tables, float *grey, uint16_t *sizes, float *edges)
{
    int width = picture->width, height = picture->height, area = width * height;
    for (int angle = 0; angle < ANGLES; angle++)
        draw_step(tables->steps[angle], angle * M_PI / ANGLES);
    for (int i = 0; i < area; i++) {
        const uint8_t *rgb = &picture->data[3 * i];
        grey[i] = 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2];
        edges[i] = 0;
    }
    for (int y = REACH; y < height - REACH; y++)
        for (int i = y * width + REACH; i < (y + 1) * width - REACH; i++)
            edges[i] = confidence_at(tables, &grey[i], width, &sizes[i]);
    blend_in_ranks(edges, sizes, area, tables->smaller);
}

enum vg_status vg_edge_weights(const struct vg_rgb *picture, float *edges, struct vg_error *error)
{
    size_t area = (size_t)picture->width * picture->height;
    struct tables *tables = calloc(1, sizeof *tables);
    float *grey = calloc(area, sizeof *grey);
    uint16_t *sizes = calloc(area, sizeof *sizes);
    enum vg_status status = tables && grey && sizes ? VG_OK : vg_fail_memory(error);
    if (!status)
        weigh(picture, tables, grey, sizes, edges);
    free(sizes);
    free(grey);
    free(tables);
    return status;
}
