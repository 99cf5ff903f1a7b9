#include "core/verify/edge_test/point.h"

#include "core/util/arithmetic.h"

#include <math.h>
#include <stdlib.h>

/* Sobel's weights are left whole, so a derivative's noise is the pixel's times the root of their squares' sum. */
#define SOBEL_NOISE 3.4641016F
#define THRESHOLD_DEVIATIONS 3.0F
/* A clean render is still rounded to whole levels, and often compressed. */
#define NOISE_FLOOR 1.0F
/* However strong an edge is, the pixel grid bends its gradient. This many radians lets the stairs of a render with no
 * anti-aliasing pass. */
#define ANGLE_DEVIATION_FLOOR 0.04F

enum { NEIGHBOURS = 8, NOISE_SAMPLES = 4096, NOISE_BINS = 512 };

/* The second difference across, of the second difference down: zero on any ramp and on edges along the axes. Its
 * weights' squares add up to 36. */
static int curvature(const uint8_t *pixel, ptrdiff_t stride)
{
    int across[3];
    for (int row = 0; row < 3; row++) {
        const uint8_t *centre = pixel + (row - 1) * stride;
        across[row] = centre[-1] - 2 * centre[0] + centre[1];
    }
    return across[0] - 2 * across[1] + across[2];
}

float vg_edge_noise(const struct vg_plane *picture)
{
    /* An odd step does not keep time with a codec's blocks. */
    int step = (int)sqrt((double)picture->width * picture->height / NOISE_SAMPLES) | 1;
    int histogram[NOISE_BINS] = { 0 };
    int count = 0;
    for (int y = 1; y < picture->height - 1; y += step)
        for (int x = 1; x < picture->width - 1; x += step, count++)
            histogram[vg_min(abs(curvature(vg_row(picture, y) + x, picture->stride)), NOISE_BINS - 1)]++;

    /* The median is deaf to edges. Half of a Gaussian lies within 0.6745 deviations. */
    int median = 0;
    for (int below = histogram[0]; 2 * below < count; below += histogram[median])
        median++;
    return fmaxf(median / (0.6745F * 6), NOISE_FLOOR);
}

struct vg_edge_params vg_edge_defaults(float noise)
{
    return (struct vg_edge_params){
        .noise = noise, .edge_scale = 4.35F, .orientation_scale = 1.64F, .confidence = 1e-4F, .max_shift_px = 2
    };
}

/* Abramowitz and Stegun 26.2.18, good to 0.00025. Unlike erff it can run on all the neighbours at once. */
static inline float normal_below(float z)
{
    float x = fabsf(z);
    float root = 1 + x * (0.196854F + x * (0.115194F + x * (0.000344F + x * 0.019527F)));
    float inverse = 1 / (root * root);
    return 0.5F + copysignf(0.5F - 0.5F * inverse * inverse, z);
}

struct gradient {
    int x, y;
};

static inline struct gradient sobel(const uint8_t *pixel, ptrdiff_t stride)
{
    int falling = pixel[stride + 1] - pixel[-stride - 1];
    int rising = pixel[-stride + 1] - pixel[stride - 1];
    return (struct gradient){ falling + rising + 2 * (pixel[1] - pixel[-1]),
                              falling - rising + 2 * (pixel[stride] - pixel[-stride]) };
}

static inline int squared_length(struct gradient gradient)
{
    return gradient.x * gradient.x + gradient.y * gradient.y;
}

/* What the pixel under a point says by itself, before its neighbours are asked. */
struct reading {
    const uint8_t *pixel;
    ptrdiff_t stride;
    float length, noise;
    float sine;            /* of the angle's error */
    float angle_deviation; /* radians, before scaling */
    float above_threshold;
};

static inline struct reading read_point(const struct vg_plane *picture, const struct vg_edge_params *params,
                                        struct vg_edge_point point)
{
    struct reading reading = { .stride = picture->stride, .noise = SOBEL_NOISE * params->noise };
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): a point inside the picture is not negative. */
    reading.pixel = vg_row(picture, (int)(point.y + 0.5F)) + (int)(point.x + 0.5F);
    struct gradient gradient = sobel(reading.pixel, reading.stride);
    reading.length = sqrtf((float)squared_length(gradient));

    float inverse = 1 / (reading.length + 1e-6F);
    float sine = fabsf(gradient.x * point.dx + gradient.y * point.dy) * inverse;
    float deviation = reading.noise * inverse;
    reading.sine = sine < 1 ? sine : 1;
    reading.angle_deviation = deviation > ANGLE_DEVIATION_FLOOR ? deviation : ANGLE_DEVIATION_FLOOR;
    reading.above_threshold = normal_below(reading.length / reading.noise - THRESHOLD_DEVIATIONS);
    return reading;
}

static float rank_of(const struct reading *reading)
{
    const uint8_t *pixel = reading->pixel;
    ptrdiff_t stride = reading->stride;
    const int squares[NEIGHBOURS] = {
        squared_length(sobel(pixel - stride - 1, stride)), squared_length(sobel(pixel - stride, stride)),
        squared_length(sobel(pixel - stride + 1, stride)), squared_length(sobel(pixel - 1, stride)),
        squared_length(sobel(pixel + 1, stride)),          squared_length(sobel(pixel + stride - 1, stride)),
        squared_length(sobel(pixel + stride, stride)),     squared_length(sobel(pixel + stride + 1, stride)),
    };
    float inverse_noise = 1 / reading->noise;
    float wins[NEIGHBOURS];
    for (int i = 0; i < NEIGHBOURS; i++)
        wins[i] = normal_below((reading->length - sqrtf((float)squares[i])) * inverse_noise);
    float sum = 0;
    for (int i = 0; i < NEIGHBOURS; i++)
        sum += wins[i];
    return sum / NEIGHBOURS * reading->above_threshold;
}

static struct vg_edge_test test_reading(const struct reading *reading, const struct vg_edge_params *params)
{
    struct vg_edge_test test = { .rank = rank_of(reading), .angle_z = asinf(reading->sine) / reading->angle_deviation };
    test.location = powf(test.rank, params->edge_scale);
    test.orientation = erfcf(test.angle_z / params->orientation_scale * (float)M_SQRT1_2);
    test.probability = (float)vg_combine_probabilities((double)test.location * test.orientation, 2);
    test.passed = test.probability >= params->confidence;
    return test;
}

struct vg_edge_test vg_edge_test(const struct vg_plane *picture, const struct vg_edge_params *params,
                                 struct vg_edge_point point)
{
    struct reading reading = read_point(picture, params, point);
    return test_reading(&reading, params);
}

static inline float log_likelihood(float rank, float angle, const struct reading *reading, float power,
                                   const struct vg_edge_params *params)
{
    float z = angle / (reading->angle_deviation * params->orientation_scale);
    return power * logf(rank) - z * z / 2;
}

bool vg_edge_passes(const struct vg_plane *picture, const struct vg_edge_params *params, struct vg_edge_point point)
{
    /* The product p cannot exceed what it would be if the pixel beat every neighbour and the angle were its sine,
     * and erfc(z / sqrt 2) <= exp(-z^2 / 2). */
    struct reading reading = read_point(picture, params, point);
    float log_bound = log_likelihood(reading.above_threshold, reading.sine, &reading, params->edge_scale, params);
    return expf(log_bound) * (1 - log_bound) >= params->confidence && test_reading(&reading, params).passed;
}

float vg_edge_log_likelihood(const struct vg_plane *picture, const struct vg_edge_params *params,
                             struct vg_edge_point point)
{
    struct reading reading = read_point(picture, params, point);
    float least = logf(params->confidence);
    float power = params->edge_scale - 1;
    if (log_likelihood(reading.above_threshold, reading.sine, &reading, power, params) <= least)
        return least;
    float value = log_likelihood(rank_of(&reading), asinf(reading.sine), &reading, power, params);
    return value > least ? value : least;
}

double vg_combine_probabilities(double product, int count)
{
    if (product <= 0)
        return 0;
    double surprise = -log(product);
    double term = product;
    double sum = term;
    for (int i = 1; i < count; i++) {
        term *= surprise / i;
        sum += term;
    }
    return sum;
}
