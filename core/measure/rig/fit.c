/* Fits an alignment to ties of which most may be wrong: random triples propose (Fischler and Bolles 1981), and least
 * squares with Tukey's weights polish the best. */
#include "core/measure/rig/alignment.h"

enum { TERMS = VG_ALIGNMENT_TERMS, PROPOSALS = 400, FEWEST_PROPOSALS = 40, POLISHES = 5 };

/* Well past any rig that could be watched. They keep a chance agreement from passing for one. */
static const double most_vertical = 0.3, most_slope = 0.2;

/* Keystone must explain this much more than a flat fit, since it also bends to moving things in eyes out of sync. */
static const double keystone_gain = 1.15;

static double miss(const struct vg_alignment *alignment, const struct vg_correspondence *tie)
{
    return tie->right_y - tie->left_y - vg_alignment_drop(alignment, tie->right_x, tie->left_y);
}

/* 1 for a perfect tie, falling to 0 at the tolerance. */
static double closeness(const struct vg_alignment *alignment, const struct vg_correspondence *tie, double tolerance_px)
{
    double share = miss(alignment, tie) / tolerance_px, rest = 1 - share * share;
    return rest > 0 ? rest * rest : 0;
}

static double agreement(const struct vg_alignment *alignment, const struct vg_correspondence *ties, int count,
                        double tolerance_px)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += closeness(alignment, &ties[i], tolerance_px);
    return sum;
}

static bool is_plausible(const struct vg_alignment *alignment)
{
    const double *terms = alignment->terms_px;
    double steepest = most_slope * alignment->width;
    return fabs(terms[0]) < most_vertical * alignment->height && fabs(terms[1]) < steepest &&
           fabs(terms[2]) < steepest && fabs(terms[3]) < 4 * steepest && fabs(terms[4]) < 4 * steepest;
}

/* The normal equations, with their right-hand side as a last column. */
struct equations {
    int terms;
    double rows[TERMS][TERMS + 1];
};

static void add_tie(struct equations *equations, const struct vg_alignment *alignment,
                    const struct vg_correspondence *tie, double weight)
{
    double u = (tie->right_x - (alignment->width - 1) / 2.0) / alignment->width;
    double v = (tie->left_y - (alignment->height - 1) / 2.0) / alignment->width;
    double basis[TERMS + 1] = { 1, u, v, u * v, v * v, tie->right_y - tie->left_y };
    for (int i = 0; i < equations->terms; i++)
        for (int j = 0; j <= TERMS; j++)
            equations->rows[i][j] += weight * basis[i] * basis[j];
}

/* A slight pull toward zero settles the terms that the ties leave open, as when they all lie in one row. */
static bool solve(struct equations *equations, struct vg_alignment *alignment)
{
    static const double pull[TERMS] = { 1e-9, 1e-3, 1e-3, 1e-4, 1e-4 };
    int terms = equations->terms;
    for (int i = 0; i < terms; i++)
        equations->rows[i][i] += pull[i];
    for (int pivot = 0; pivot < terms; pivot++)
        for (int i = 0; i < terms; i++) {
            double factor = i == pivot ? 0 : equations->rows[i][pivot] / equations->rows[pivot][pivot];
            for (int j = 0; j <= TERMS; j++)
                equations->rows[i][j] -= factor * equations->rows[pivot][j];
        }
    struct vg_alignment solved = { .width = alignment->width, .height = alignment->height };
    for (int i = 0; i < terms; i++)
        solved.terms_px[i] = equations->rows[i][TERMS] / equations->rows[i][i];
    if (!is_plausible(&solved))
        return false;
    *alignment = solved;
    return true;
}

static void polish(struct vg_alignment *alignment, int terms, const struct vg_correspondence *ties, int count,
                   double tolerance_px)
{
    for (int round = 0; round < POLISHES; round++) {
        struct equations equations = { .terms = terms };
        for (int i = 0; i < count; i++) {
            double weight = ties[i].weight * closeness(alignment, &ties[i], tolerance_px);
            if (weight > 0)
                add_tie(&equations, alignment, &ties[i], weight);
        }
        if (equations.rows[0][0] <= 0 || !solve(&equations, alignment))
            return;
    }
}

/* The draws are the same on every call, so a frame's result depends on nothing before it. */
static void propose(struct vg_alignment *best, const struct vg_correspondence *ties, int count, double tolerance_px)
{
    double most = agreement(best, ties, count, tolerance_px);
    uint64_t random = 1;
    for (int tried = 0; tried < PROPOSALS; tried++) {
        double share = most / count;
        if (tried >= FEWEST_PROPOSALS && tried * share * share * share > 7) /* a better one is missed 1 time in e^7 */
            break;
        struct vg_alignment proposal = *best;
        struct equations equations = { .terms = VG_FLAT_TERMS };
        for (int i = 0; i < VG_FLAT_TERMS; i++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            add_tie(&equations, best, &ties[(random >> 33) % (unsigned)count], 100);
        }
        double agreed = solve(&equations, &proposal) ? agreement(&proposal, ties, count, tolerance_px) : 0;
        if (agreed > most) {
            most = agreed;
            *best = proposal;
        }
    }
}

int vg_alignment_fit(struct vg_alignment *alignment, struct vg_correspondence *ties, int count, double tolerance_px)
{
    if (count == 0)
        return 0;
    struct vg_alignment flat = *alignment;
    flat.terms_px[3] = flat.terms_px[4] = 0;
    propose(&flat, ties, count, tolerance_px);
    polish(&flat, VG_FLAT_TERMS, ties, count, tolerance_px);
    struct vg_alignment curved = flat;
    polish(&curved, TERMS, ties, count, 4 * tolerance_px);
    polish(&curved, TERMS, ties, count, tolerance_px);
    bool keystoned =
        agreement(&curved, ties, count, tolerance_px) > keystone_gain * agreement(&flat, ties, count, tolerance_px) + 2;
    *alignment = keystoned ? curved : flat;

    int agreed = 0;
    for (int i = 0; i < count; i++)
        if (fabs(miss(alignment, &ties[i])) < tolerance_px) {
            struct vg_correspondence tie = ties[i];
            ties[i] = ties[agreed];
            ties[agreed++] = tie;
        }
    return agreed;
}
