#include "core/calibrate/calibration.h"

#include <math.h>

/* A share of the picture this small may be a few stray matches, and k must not rest on those. */
#define TRACE_SHARE 0.002

struct study {
    const struct vg_ratings *ratings;
    bool *training;            /* by scene */
    int *order;                /* of the scenes: a split trains on the first few */
    double *scores, *opinions; /* room for every clip */
    unsigned short seed[3];
};

int vg_training_scenes(int scene_count)
{
    return (2 * scene_count + 1) / 3;
}

/* Covariances of the CVR share, the NCVR share and the rating. */
struct covariances {
    double cc, cn, nn, cm, nm, mm;
};

static struct covariances training_covariances(const struct study *study)
{
    struct covariances s = { 0 };
    double mean_c = 0;
    double mean_n = 0;
    double mean_m = 0;
    int count = 0;
    for (int i = 0; i < study->ratings->list.count; i++) {
        const struct vg_rating *rating = &study->ratings->list.items[i];
        if (!study->training[rating->scene])
            continue;
        double share = 1.0 / ++count;
        double c = rating->zones.cvr - mean_c;
        double n = rating->zones.ncvr - mean_n;
        double m = rating->mos - mean_m;
        mean_c += c * share;
        mean_n += n * share;
        mean_m += m * share;
        double keep = 1 - share;
        s = (struct covariances){ keep * (s.cc + share * c * c), keep * (s.cn + share * c * n),
                                  keep * (s.nn + share * n * n), keep * (s.cm + share * c * m),
                                  keep * (s.nm + share * n * m), keep * (s.mm + share * m * m) };
    }
    return s;
}

/* NAN if the training scenes cannot fix k. */
static double best_k(const struct study *study)
{
    struct covariances s = training_covariances(study);
    double least_variance = (s.cc + s.nn) / 2 - hypot((s.cc - s.nn) / 2, s.cn);
    if (least_variance < TRACE_SHARE * TRACE_SHARE / 4 || s.mm == 0)
        return NAN;
    const double candidates[] = { (s.cc * s.nm - s.cn * s.cm) / (s.nn * s.cm - s.cn * s.nm), 0, 1 };
    double best = NAN;
    double best_correlation = -INFINITY;
    for (int i = 0; i < 3; i++) {
        double k = candidates[i];
        double correlation = (s.cm + k * s.nm) / sqrt(s.cc + 2 * k * s.cn + k * k * s.nn);
        if (k >= 0 && k <= 1 && correlation > best_correlation) {
            best_correlation = correlation;
            best = k;
        }
    }
    return best;
}

static enum vg_k_problem diagnose(const struct study *study)
{
    double most_div = 0;
    double most_ncvr = 0;
    for (int i = 0; i < study->ratings->list.count; i++) {
        most_div = fmax(most_div, study->ratings->list.items[i].zones.div);
        most_ncvr = fmax(most_ncvr, study->ratings->list.items[i].zones.ncvr);
        study->training[study->ratings->list.items[i].scene] = true;
    }
    if (most_div < TRACE_SHARE)
        return VG_K_NO_DIVERGENCE;
    if (most_ncvr < TRACE_SHARE)
        return VG_K_NO_DISCOMFORT;
    return isnan(best_k(study)) ? VG_K_ZONES_IN_STEP : VG_K_FITTED;
}

/* Scores the clips that are not trained on, and gives their count. */
static int score_test_clips(const struct study *study, double k)
{
    int count = 0;
    for (int i = 0; i < study->ratings->list.count; i++) {
        const struct vg_rating *rating = &study->ratings->list.items[i];
        if (study->training[rating->scene])
            continue;
        study->scores[count] = vg_score_of(rating->zones, k);
        study->opinions[count++] = rating->mos;
    }
    return count;
}

static void train_on_first(const struct study *study, int count)
{
    for (int i = 0; i < study->ratings->scenes.count; i++)
        study->training[i] = false;
    for (int i = 0; i < count; i++)
        study->training[study->order[i]] = true;
}

static enum vg_status try_split(const struct study *study, double usual_k, struct vg_calibration *calibration,
                                struct vg_error *error)
{
    train_on_first(study, calibration->training_scenes);
    double k = calibration->problem ? NAN : best_k(study);
    int count = score_test_clips(study, isnan(k) ? usual_k : k);
    struct vg_agreement agreement;
    enum vg_status status =
        vg_agreement_of(study->scores, study->opinions, count, vg_ratings_range(study->ratings), &agreement, error);
    vg_moments_add(&calibration->k, k);
    vg_moments_add(&calibration->pcc, agreement.pcc);
    vg_moments_add(&calibration->srocc, agreement.srocc);
    vg_moments_add(&calibration->nrmse, agreement.nrmse);
    vg_moments_add(&calibration->nmae, agreement.nmae);
    return status;
}

/* Steps the first `chosen` of `order` to the next ascending choice among `count`, if there is one. */
static void next_choice(int *order, int chosen, int count)
{
    int i = chosen - 1;
    while (i >= 0 && order[i] == count - chosen + i)
        i--;
    if (i < 0)
        return;
    for (order[i++]++; i < chosen; i++)
        order[i] = order[i - 1] + 1;
}

static void random_choice(struct study *study, int chosen, int count)
{
    for (int i = 0; i < chosen; i++) {
        int other = i + (int)(erand48(study->seed) * (count - i));
        int scene = study->order[other];
        study->order[other] = study->order[i];
        study->order[i] = scene;
    }
}

static enum vg_status try_splits(struct study *study, double usual_k, struct vg_calibration *calibration,
                                 struct vg_error *error)
{
    int count = study->ratings->scenes.count;
    int chosen = calibration->training_scenes;
    double ways = 1;
    for (int i = 1; i <= chosen; i++)
        ways = ways * (count - chosen + i) / i;
    calibration->sampled = ways > VG_MAX_SPLITS;
    calibration->splits = (int)fmin(ways, VG_MAX_SPLITS);

    for (int i = 0; i < count; i++)
        study->order[i] = i;
    enum vg_status status = VG_OK;
    for (int split = 0; !status && split < calibration->splits; split++) {
        if (calibration->sampled)
            random_choice(study, chosen, count);
        else if (split > 0)
            next_choice(study->order, chosen, count);
        status = try_split(study, usual_k, calibration, error);
    }
    return status;
}

static enum vg_status run_study(struct study *study, double usual_k, struct vg_calibration *calibration,
                                struct vg_error *error)
{
    calibration->problem = diagnose(study);
    enum vg_status status = try_splits(study, usual_k, calibration, error);
    if (status)
        return status;
    if (!calibration->k.count && !calibration->problem)
        calibration->problem = VG_K_ZONES_IN_STEP;

    calibration->scoring_k = calibration->k.count ? calibration->k.mean : usual_k;
    train_on_first(study, 0);
    int count = score_test_clips(study, calibration->scoring_k);
    calibration->overall_pcc = vg_pearson(study->scores, study->opinions, count);
    if (isnan(calibration->overall_pcc))
        return vg_fail(error, VG_BAD_RATINGS,
                       "every clip scores %.1f on this screen, and nothing correlates with a constant; give the screen "
                       "that the viewers watched, or add clips with more depth",
                       study->scores[0]);
    if (!calibration->pcc.count)
        return vg_fail(error, VG_BAD_RATINGS,
                       "no set of test scenes has three clips that differ in score and in rating; add clips, or train "
                       "on fewer scenes");
    calibration->line = vg_fit_line(study->scores, study->opinions, count);
    return VG_OK;
}

enum vg_status vg_calibrate(const struct vg_ratings *ratings, int training_scenes, double usual_k,
                            struct vg_calibration *calibration, struct vg_error *error)
{
    *calibration = (struct vg_calibration){ .training_scenes = training_scenes };
    struct study study = { .ratings = ratings,
                           .training = calloc(ratings->scenes.count, sizeof(bool)),
                           .order = calloc(ratings->scenes.count, sizeof(int)),
                           .scores = calloc(ratings->list.count, sizeof(double)),
                           .opinions = calloc(ratings->list.count, sizeof(double)),
                           .seed = { 1, 2, 3 } };
    enum vg_status status = study.training && study.order && study.scores && study.opinions
                                ? run_study(&study, usual_k, calibration, error)
                                : vg_fail_memory(error);
    free(study.training);
    free(study.order);
    free(study.scores);
    free(study.opinions);
    return status;
}
