#include "core/calibrate/calibration.h"

#include <math.h>

/* A smaller share of the picture may be only a few false matches, and k must not depend on those. */
#define MIN_ZONE_SHARE 0.002

struct rating_study {
    const struct vg_ratings *ratings;
    bool training[VG_MAX_SCENES];
    int order[VG_MAX_SCENES];                                /* of the scenes: a split trains on the first few */
    double scores[VG_MAX_RATINGS], opinions[VG_MAX_RATINGS]; /* of the test clips */
    unsigned short seed[3];
};

int vg_training_scenes(int scene_count)
{
    return (2 * scene_count + 1) / 3;
}

/* Covariances of the CVR share, the NCVR share and the rating. */
struct zone_covariances {
    double cc, cn, nn, cm, nm, mm;
};

/* Welford's one-pass update. */
static struct zone_covariances training_covariances(const struct rating_study *study)
{
    struct zone_covariances s = { 0 };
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
        s = (struct zone_covariances){
            .cc = keep * (s.cc + share * c * c),
            .cn = keep * (s.cn + share * c * n),
            .nn = keep * (s.nn + share * n * n),
            .cm = keep * (s.cm + share * c * m),
            .nm = keep * (s.nm + share * n * m),
            .mm = keep * (s.mm + share * m * m),
        };
    }
    return s;
}

/* The k from 0 to 1 that correlates best on the training scenes, or NAN if they cannot determine it. */
static double best_k(const struct rating_study *study)
{
    struct zone_covariances s = training_covariances(study);

    /* The smaller eigenvalue of the covariance of c and n is near zero when they are collinear. */
    double min_eigenvalue = (s.cc + s.nn) / 2 - hypot((s.cc - s.nn) / 2, s.cn);
    if (min_eigenvalue < MIN_ZONE_SHARE * MIN_ZONE_SHARE / 4 || s.mm == 0)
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

/* Checks whether all the scenes together could determine k. */
static enum vg_k_problem diagnose(struct rating_study *study)
{
    double max_div = 0;
    double max_ncvr = 0;
    for (int i = 0; i < study->ratings->list.count; i++) {
        max_div = fmax(max_div, study->ratings->list.items[i].zones.div);
        max_ncvr = fmax(max_ncvr, study->ratings->list.items[i].zones.ncvr);
        study->training[study->ratings->list.items[i].scene] = true;
    }

    if (max_div < MIN_ZONE_SHARE)
        return VG_K_NO_DIVERGENCE;
    if (max_ncvr < MIN_ZONE_SHARE)
        return VG_K_NO_DISCOMFORT;
    return isnan(best_k(study)) ? VG_K_ZONES_COLLINEAR : VG_K_FITTED;
}

/* Scores the clips of the test scenes, and returns their count. */
static int score_test_clips(struct rating_study *study, double k)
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

static void train_on_first(struct rating_study *study, int count)
{
    for (int i = 0; i < study->ratings->scenes.count; i++)
        study->training[i] = false;
    for (int i = 0; i < count; i++)
        study->training[study->order[i]] = true;
}

static void evaluate_split(struct rating_study *study, double default_k, struct vg_calibration *calibration)
{
    train_on_first(study, calibration->training_scenes);
    double k = calibration->problem ? NAN : best_k(study);

    int count = score_test_clips(study, isnan(k) ? default_k : k);
    struct vg_prediction_metrics metrics =
        vg_prediction_metrics_of(study->scores, study->opinions, count, vg_ratings_range(study->ratings));

    vg_moments_add(&calibration->k, k);
    vg_moments_add(&calibration->pcc, metrics.pcc);
    vg_moments_add(&calibration->srocc, metrics.srocc);
    vg_moments_add(&calibration->nrmse, metrics.nrmse);
    vg_moments_add(&calibration->nmae, metrics.nmae);
}

/* Advances the first `chosen` of `order` to the next combination of `count` in lexicographic order, if there is one. */
static void next_combination(int *order, int chosen, int count)
{
    int i = chosen - 1;
    while (i >= 0 && order[i] == count - chosen + i)
        i--;
    if (i < 0)
        return;

    order[i]++;
    for (int j = i + 1; j < chosen; j++)
        order[j] = order[j - 1] + 1;
}

/* A partial Fisher-Yates shuffle. */
static void random_combination(struct rating_study *study, int chosen, int count)
{
    for (int i = 0; i < chosen; i++) {
        int other = i + (int)(erand48(study->seed) * (count - i));
        int scene = study->order[other];
        study->order[other] = study->order[i];
        study->order[i] = scene;
    }
}

static void cross_validate(struct rating_study *study, double default_k, struct vg_calibration *calibration)
{
    int count = study->ratings->scenes.count;
    int chosen = calibration->training_scenes;

    double combinations = 1;
    for (int i = 1; i <= chosen; i++)
        combinations = combinations * (count - chosen + i) / i;
    calibration->sampled = combinations > VG_MAX_SPLITS;
    calibration->splits = (int)fmin(combinations, VG_MAX_SPLITS);

    for (int i = 0; i < count; i++)
        study->order[i] = i;

    for (int split = 0; split < calibration->splits; split++) {
        if (calibration->sampled)
            random_combination(study, chosen, count);
        else if (split > 0)
            next_combination(study->order, chosen, count);
        evaluate_split(study, default_k, calibration);
    }
}

enum vg_status vg_calibrate(const struct vg_ratings *ratings, int training_scenes, double default_k,
                            struct vg_calibration *calibration, struct vg_error *error)
{
    struct rating_study study = { .ratings = ratings, .seed = { 1, 2, 3 } };
    *calibration = (struct vg_calibration){ .training_scenes = training_scenes, .problem = diagnose(&study) };

    cross_validate(&study, default_k, calibration);
    if (!calibration->k.count && !calibration->problem)
        calibration->problem = VG_K_ZONES_COLLINEAR;

    /* With no training scenes, every clip is scored. */
    calibration->scoring_k = calibration->k.count ? calibration->k.mean : default_k;
    train_on_first(&study, 0);
    int count = score_test_clips(&study, calibration->scoring_k);
    calibration->overall_pcc = vg_pearson(study.scores, study.opinions, count);

    if (isnan(calibration->overall_pcc))
        return vg_fail(error, VG_BAD_RATINGS,
                       "every clip scores %.1f on this screen, and nothing correlates with a constant; give the screen "
                       "that the viewers watched, or add clips with more depth",
                       study.scores[0]);
    if (!calibration->pcc.count)
        return vg_fail(error, VG_BAD_RATINGS,
                       "no set of test scenes has three clips that differ in score and in rating; add clips, or train "
                       "on fewer scenes");

    calibration->line = vg_fit_line(study.scores, study.opinions, count);
    return VG_OK;
}
