#include "core/verify/edge_test/point.h"

#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <math.h>
#include <stdlib.h>

/* The Sobel kernel is not normalised, so it multiplies noise by the root of its sum of squares, sqrt 12. */
#define SOBEL_NOISE_GAIN 3.4641016F
/* The paper's threshold t on the gradient, in standard deviations of its noise. */
#define THRESHOLD_DEVIATIONS 3.0F
/* In grey levels. Even a clean render is quantised, and often compressed. */
#define MIN_NOISE 1.0F
/* In radians. However strong an edge is, the pixel grid disturbs its orientation. This lets aliased edges pass. */
#define MIN_ANGLE_DEVIATION 0.04F

/* The noise estimate: the gain of its kernel, and a Gaussian's median absolute deviation in standard deviations. */
#define LAPLACIAN_NOISE_GAIN 6
#define GAUSSIAN_MAD 0.6745F

enum { NEIGHBOURS = 8, NOISE_SAMPLES = 4096, NOISE_BINS = 512 };

/* The difference-of-Laplacians kernel, [1 -2 1] both across and down. It is zero on any ramp and on edges along the
 * axes, so it responds mostly to noise. */
static int laplacian_difference(const uint8_t *pixel, ptrdiff_t stride)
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
    /* An odd step avoids sampling the same position in each of a codec's blocks. */
    int step = (int)sqrt((double)picture->width * picture->height / NOISE_SAMPLES) | 1;
    int histogram[NOISE_BINS] = { 0 };
    int count = 0;
    for (int y = 1; y < picture->height - 1; y += step)
        for (int x = 1; x < picture->width - 1; x += step, count++)
            histogram[vg_min(abs(laplacian_difference(vg_row(picture, y) + x, picture->stride)), NOISE_BINS - 1)]++;

    /* The median is robust to the few samples that lie on edges. */
    int median = vg_histogram_rank(histogram, NOISE_BINS, count / 2.0);
    return fmaxf(median / (GAUSSIAN_MAD * LAPLACIAN_NOISE_GAIN), MIN_NOISE);
}

struct vg_edge_params vg_edge_defaults(float noise)
{
    return (struct vg_edge_params){
        .noise = noise,
        .edge_scale = 4.35F,
        .orientation_scale = 1.64F,
        .confidence = 1e-4F,
        .max_shift_px = 2,
        .chance_correction = true,
    };
}

/* Abramowitz and Stegun 26.2.18, accurate to 0.00025. Unlike erff, it vectorises over the neighbours. */
static inline float normal_cdf(float z)
{
    float x = fabsf(z);
    float polynomial = 1 + x * (0.196854F + x * (0.115194F + x * (0.000344F + x * 0.019527F)));
    float inverse = 1 / (polynomial * polynomial);
    return 0.5F + copysignf(0.5F - 0.5F * inverse * inverse, z);
}

struct sobel_gradient {
    int x, y;
};

static inline struct sobel_gradient sobel(const uint8_t *pixel, ptrdiff_t stride)
{
    int diagonal = pixel[stride + 1] - pixel[-stride - 1];
    int antidiagonal = pixel[-stride + 1] - pixel[stride - 1];
    return (struct sobel_gradient){ diagonal + antidiagonal + 2 * (pixel[1] - pixel[-1]),
                                    diagonal - antidiagonal + 2 * (pixel[stride] - pixel[-stride]) };
}

static inline int squared_magnitude(struct sobel_gradient gradient)
{
    return gradient.x * gradient.x + gradient.y * gradient.y;
}

/* The gradient at the pixel nearest to a point: all that the test needs except the neighbours, which cost most. */
struct gradient_sample {
    const uint8_t *pixel;
    ptrdiff_t stride;
    float magnitude, noise; /* g and d */
    float sine;             /* of the orientation residual */
    float angle_deviation;  /* radians, before scaling */
    float above_threshold;  /* the probability that g > t */
};

static inline struct gradient_sample sample_gradient(const struct vg_plane *picture,
                                                     const struct vg_edge_params *params, struct vg_edge_point point)
{
    struct gradient_sample sample = { .stride = picture->stride, .noise = SOBEL_NOISE_GAIN * params->noise };
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): a point inside the picture is not negative. */
    sample.pixel = vg_row(picture, (int)(point.y + 0.5F)) + (int)(point.x + 0.5F);
    struct sobel_gradient gradient = sobel(sample.pixel, sample.stride);
    sample.magnitude = sqrtf((float)squared_magnitude(gradient));

    float inverse = 1 / (sample.magnitude + 1e-6F);
    float sine = fabsf(gradient.x * point.dx + gradient.y * point.dy) * inverse;
    float deviation = sample.noise * inverse;
    sample.sine = sine < 1 ? sine : 1;
    sample.angle_deviation = deviation > MIN_ANGLE_DEVIATION ? deviation : MIN_ANGLE_DEVIATION;
    sample.above_threshold = normal_cdf(sample.magnitude / sample.noise - THRESHOLD_DEVIATIONS);
    return sample;
}

static float soft_rank(const struct gradient_sample *sample)
{
    const uint8_t *pixel = sample->pixel;
    ptrdiff_t stride = sample->stride;
    const int squares[NEIGHBOURS] = {
        squared_magnitude(sobel(pixel - stride - 1, stride)), squared_magnitude(sobel(pixel - stride, stride)),
        squared_magnitude(sobel(pixel - stride + 1, stride)), squared_magnitude(sobel(pixel - 1, stride)),
        squared_magnitude(sobel(pixel + 1, stride)),          squared_magnitude(sobel(pixel + stride - 1, stride)),
        squared_magnitude(sobel(pixel + stride, stride)),     squared_magnitude(sobel(pixel + stride + 1, stride)),
    };

    float inverse_noise = 1 / sample->noise;
    float exceeds[NEIGHBOURS];
    for (int i = 0; i < NEIGHBOURS; i++)
        exceeds[i] = normal_cdf((sample->magnitude - sqrtf((float)squares[i])) * inverse_noise);

    float sum = 0;
    for (int i = 0; i < NEIGHBOURS; i++)
        sum += exceeds[i];
    return sum / NEIGHBOURS * sample->above_threshold;
}

static struct vg_edge_test test_sample(const struct gradient_sample *sample, const struct vg_edge_params *params)
{
    struct vg_edge_test test = { .rank = soft_rank(sample), .angle_z = asinf(sample->sine) / sample->angle_deviation };
    test.location = powf(test.rank, params->edge_scale);
    test.orientation = erfcf(test.angle_z / params->orientation_scale * (float)M_SQRT1_2);
    test.probability = (float)vg_combine_probabilities(test.location, test.orientation);
    return test;
}

struct vg_edge_test vg_edge_test(const struct vg_plane *picture, const struct vg_edge_params *params,
                                 struct vg_edge_point point)
{
    struct gradient_sample sample = sample_gradient(picture, params, point);
    return test_sample(&sample, params);
}

static inline float log_likelihood(float rank, float angle, const struct gradient_sample *sample, float power,
                                   const struct vg_edge_params *params)
{
    float z = angle / (sample->angle_deviation * params->orientation_scale);
    return power * logf(rank) - z * z / 2;
}

bool vg_edge_passes(const struct vg_plane *picture, const struct vg_edge_params *params, struct vg_edge_point point)
{
    struct gradient_sample sample = sample_gradient(picture, params, point);

    /* An upper bound on p rejects most points without the neighbours: R is at most P(g > t), an angle is at least its
     * sine, and erfc(z / sqrt 2) <= exp(-z^2 / 2). */
    float log_bound = log_likelihood(sample.above_threshold, sample.sine, &sample, params->edge_scale, params);
    return expf(log_bound) * (1 - log_bound) >= params->confidence &&
           test_sample(&sample, params).probability >= params->confidence;
}

float vg_edge_log_likelihood(const struct vg_plane *picture, const struct vg_edge_params *params,
                             struct vg_edge_point point)
{
    struct gradient_sample sample = sample_gradient(picture, params, point);
    float lower_limit = logf(params->confidence);
    float power = params->edge_scale - 1;

    /* The same bound as in vg_edge_passes. */
    if (log_likelihood(sample.above_threshold, sample.sine, &sample, power, params) <= lower_limit)
        return lower_limit;

    float value = log_likelihood(soft_rank(&sample), asinf(sample.sine), &sample, power, params);
    return value > lower_limit ? value : lower_limit;
}

double vg_combine_probabilities(double a, double b)
{
    double product = a * b;
    return product > 0 ? product - product * log(product) : 0;
}
