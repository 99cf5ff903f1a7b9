#include "core/measure/rig/alignment.h"

#include "core/util/arithmetic.h"

enum { TERMS = VG_ALIGNMENT_TERMS, MIN_HYPOTHESES = 40, MAX_HYPOTHESES = 400, REWEIGHTINGS = 5 };

static const struct {
    /* Limits well past any watchable rig, which keep a chance consensus from passing for one: the vertical offset as a
     * share of the height, and the slope of roll and zoom. */
    double max_vertical, max_slope;
    /* RANSAC stops when the chance of having missed a better model is e to the minus this. */
    double miss_exponent;
    /* The keystone model must score gain x the affine model's score + margin, since it also bends to fit moving objects
     * in eyes that are out of sync. */
    double keystone_gain, keystone_margin;
    /* Ridge regularisation of each term. It settles those that the data leave open, as when all lie in one row. */
    double ridge[TERMS];
    /* The weight of each point in a minimal sample, which makes the ridge negligible there. */
    double sample_weight;
} tuning = {
    .max_vertical = 0.3,
    .max_slope = 0.2,
    .miss_exponent = 7,
    .keystone_gain = 1.15,
    .keystone_margin = 2,
    .ridge = { 1e-9, 1e-3, 1e-3, 1e-4, 1e-4 },
    .sample_weight = 100,
};

/* The data of one fit. */
struct problem {
    const struct vg_correspondence *matches;
    int count;
    double tolerance_px;
};

/* The normal equations, with their right-hand side as a last column. */
struct equations {
    int terms;
    double rows[TERMS][TERMS + 1];
};

/* What the second, third and fourth terms multiply at one place. */
struct basis {
    double roll, v, keystone;
};

/* RANSAC calls this for every match and hypothesis, so the functions are a Padé approximant and Taylor series. They are
 * right to 0.5 % within the field. */
static struct basis basis_on_sphere(double u, double v, double span_deg)
{
    double span = span_deg * M_PI / 180, a = u * span, b = v * span, aa = a * a, bb = b * b;
    double tan_a_over_a = (15 - aa) / (15 - 6 * aa);
    double cos_b = 1 - bb * (1.0 / 2 - bb * (1.0 / 24 - bb * (1.0 / 720)));
    double sin_b_over_b = 1 - bb * (1.0 / 6 - bb * (1.0 / 120));

    return (struct basis){ u * tan_a_over_a * cos_b, v, u * tan_a_over_a * v * sin_b_over_b };
}

static inline struct basis basis_at(const struct vg_alignment *alignment, double right_x, double left_y)
{
    double u = (right_x - (alignment->width - 1) / 2.0) / alignment->width;
    double v = (left_y - (alignment->height - 1) / 2.0) / alignment->width;
    if (alignment->span_deg == 0)
        return (struct basis){ u, v, u * v };

    /* The tangent has a pole not far outside the picture. */
    return basis_on_sphere(vg_clampf((float)u, -0.5F, 0.5F), v, alignment->span_deg);
}

double vg_alignment_vertical_disparity(const struct vg_alignment *alignment, double right_x, double left_y)
{
    const double *terms = alignment->terms_px;
    struct basis at = basis_at(alignment, right_x, left_y);
    return terms[0] + terms[1] * at.roll + terms[3] * at.keystone + (terms[2] + terms[4] * at.v) * at.v;
}

struct vg_rig vg_alignment_rig(const struct vg_alignment *alignment, const struct vg_eye_format *format)
{
    /* Rounding the sides leaves the pixels not quite square. */
    double aspect = format->pixel_aspect * format->width * alignment->height / format->height / alignment->width;
    double roll = atan(alignment->terms_px[1] / alignment->width / aspect);
    return (struct vg_rig){
        .vertical_percent = (float)(100 * alignment->terms_px[0] / alignment->height),
        .rotation_deg = (float)(roll * 180 / M_PI),
        .zoom_percent = (float)(100 * ((1 + alignment->terms_px[2] / alignment->width) * cos(roll) - 1)),
    };
}

float vg_alignment_keystone_percent(const struct vg_alignment *alignment)
{
    /* On the sphere, a step in b is an angle of cos a times as much. */
    double at_corner = basis_at(alignment, -0.5, -0.5).keystone * vg_area_weight(alignment->span_deg, 0);
    return (float)(100 * alignment->terms_px[3] * at_corner / alignment->height);
}

struct vg_alignment vg_alignment_resize(const struct vg_alignment *alignment, int width, int height)
{
    /* Vertical disparity grows with the height, and v with the height over the width. */
    double scale = (double)height / alignment->height, v_scale = scale * alignment->width / width;
    const double *terms = alignment->terms_px;

    return (struct vg_alignment){
        .width = width,
        .height = height,
        .terms_px = { scale * terms[0], scale * terms[1], scale * terms[2] / v_scale, scale * terms[3] / v_scale,
                      scale * terms[4] / (v_scale * v_scale) },
        .span_deg = alignment->span_deg,
    };
}

static double residual(const struct vg_alignment *alignment, const struct vg_correspondence *match)
{
    return match->right_y - match->left_y - vg_alignment_vertical_disparity(alignment, match->right_x, match->left_y);
}

/* Tukey's biweight: 1 for an exact match, falling to 0 at the tolerance. */
static double biweight(const struct vg_alignment *alignment, const struct vg_correspondence *match, double tolerance_px)
{
    double share = residual(alignment, match) / tolerance_px, rest = 1 - share * share;
    return rest > 0 ? rest * rest : 0;
}

/* A soft count of the inliers. */
static double score(const struct vg_alignment *alignment, struct problem problem)
{
    double sum = 0;
    for (int i = 0; i < problem.count; i++)
        sum += biweight(alignment, &problem.matches[i], problem.tolerance_px);
    return sum;
}

static bool is_plausible(const struct vg_alignment *alignment)
{
    const double *terms = alignment->terms_px;
    double max_linear = tuning.max_slope * alignment->width, max_quadratic = 4 * max_linear;
    return fabs(terms[0]) < tuning.max_vertical * alignment->height && fabs(terms[1]) < max_linear &&
           fabs(terms[2]) < max_linear && fabs(terms[3]) < max_quadratic && fabs(terms[4]) < max_quadratic;
}

static void add_equation(struct equations *equations, const struct vg_alignment *alignment,
                         const struct vg_correspondence *match, double weight)
{
    struct basis at = basis_at(alignment, match->right_x, match->left_y);
    double basis[TERMS + 1] = { 1, at.roll, at.v, at.keystone, at.v * at.v, match->right_y - match->left_y };

    for (int i = 0; i < equations->terms; i++)
        for (int j = 0; j <= TERMS; j++)
            equations->rows[i][j] += weight * basis[i] * basis[j];
}

/* Gauss-Jordan elimination. An implausible solution returns false, and leaves the alignment unchanged. */
static bool solve(struct equations *equations, struct vg_alignment *alignment)
{
    int terms = equations->terms;
    for (int i = 0; i < terms; i++)
        equations->rows[i][i] += tuning.ridge[i];

    for (int pivot = 0; pivot < terms; pivot++)
        for (int i = 0; i < terms; i++) {
            double factor = i == pivot ? 0 : equations->rows[i][pivot] / equations->rows[pivot][pivot];
            for (int j = 0; j <= TERMS; j++)
                equations->rows[i][j] -= factor * equations->rows[pivot][j];
        }

    struct vg_alignment solved = { alignment->width, alignment->height, .span_deg = alignment->span_deg };
    for (int i = 0; i < terms; i++)
        solved.terms_px[i] = equations->rows[i][TERMS] / equations->rows[i][i];

    if (!is_plausible(&solved))
        return false;
    *alignment = solved;
    return true;
}

/* Iteratively reweighted least squares over the first `terms` terms. */
static void refine(struct vg_alignment *alignment, int terms, struct problem problem)
{
    for (int round = 0; round < REWEIGHTINGS; round++) {
        struct equations equations = { .terms = terms };
        for (int i = 0; i < problem.count; i++) {
            const struct vg_correspondence *match = &problem.matches[i];
            double weight = match->weight * biweight(alignment, match, problem.tolerance_px);
            if (weight > 0)
                add_equation(&equations, alignment, match, weight);
        }

        if (equations.rows[0][0] <= 0 || !solve(&equations, alignment))
            return;
    }
}

/* Improves on `best` with affine models through random triples. The random sequence is the same on every call, so a
 * frame's result depends on nothing before it. */
static void ransac(struct vg_alignment *best, struct problem problem)
{
    double best_score = score(best, problem);
    uint64_t random = 1;

    for (int tried = 0; tried < MAX_HYPOTHESES; tried++) {
        double inlier_share = best_score / problem.count;
        if (tried >= MIN_HYPOTHESES && tried * inlier_share * inlier_share * inlier_share > tuning.miss_exponent)
            break;

        struct vg_alignment hypothesis = *best;
        struct equations equations = { .terms = VG_AFFINE_TERMS };
        for (int i = 0; i < VG_AFFINE_TERMS; i++) {
            random = random * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator */
            add_equation(&equations, best, &problem.matches[(random >> 33) % (unsigned)problem.count],
                         tuning.sample_weight);
        }

        double new_score = solve(&equations, &hypothesis) ? score(&hypothesis, problem) : 0;
        if (new_score > best_score) {
            best_score = new_score;
            *best = hypothesis;
        }
    }
}

int vg_alignment_fit(struct vg_alignment *alignment, struct vg_correspondence *matches, int count, double tolerance_px)
{
    if (count == 0)
        return 0;

    struct problem problem = { matches, count, tolerance_px };
    struct vg_alignment affine = *alignment;
    affine.terms_px[3] = affine.terms_px[4] = 0;
    ransac(&affine, problem);
    refine(&affine, VG_AFFINE_TERMS, problem);

    /* Keystone puts the corners outside the tolerance of the affine model, so its fit starts with a wider one. */
    struct vg_alignment keystone = affine;
    refine(&keystone, TERMS, (struct problem){ matches, count, 4 * tolerance_px });
    refine(&keystone, TERMS, problem);
    double needed = tuning.keystone_gain * score(&affine, problem) + tuning.keystone_margin;
    *alignment = score(&keystone, problem) > needed ? keystone : affine;

    int inliers = 0;
    for (int i = 0; i < count; i++)
        if (fabs(residual(alignment, &matches[i])) < tolerance_px) {
            struct vg_correspondence inlier = matches[i];
            matches[i] = matches[inliers];
            matches[inliers++] = inlier;
        }
    return inliers;
}
