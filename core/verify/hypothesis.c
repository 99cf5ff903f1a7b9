#include "core/verify/hypothesis.h"

#include "core/util/arithmetic.h"

/* A camera that puts nearly all of a model outside the picture must not be verified by one lucky line. */
enum { MIN_PRESENT = 3 };

static void summarize(struct vg_hypothesis *hypothesis)
{
    const struct vg_projection *projection = &hypothesis->projection;
    int tested = 0;
    int passed = 0;
    double total_shift_px = 0;

    for (int i = 0; i < projection->features.count; i++) {
        const struct vg_feature *feature = &projection->features.items[i];
        if (!feature->expected || !feature->result.tested)
            continue;

        hypothesis->expected++;
        hypothesis->present += feature->result.present;
        tested += feature->result.tested;
        passed += feature->result.passed;
        total_shift_px += feature->result.present ? fabsf(feature->result.shift_px) : 0;
    }

    hypothesis->share = (double)passed / vg_max(tested, 1);
    hypothesis->shift_px = total_shift_px / vg_max(hypothesis->present, 1);
    hypothesis->verified = 2 * hypothesis->present > hypothesis->expected &&
                           hypothesis->present >= vg_min(MIN_PRESENT, projection->features.count / 2 + 1);
}

enum vg_status vg_hypothesis_test(struct vg_hypothesis *hypothesis, const struct vg_hypothesis_context *context,
                                  struct vg_error *error)
{
    const struct vg_model *model = context->model;
    struct vg_projection *projection = &hypothesis->projection;
    if (vg_project(projection, model, &hypothesis->camera, context->picture->width, context->picture->height, error))
        return error->status;

    struct vg_vec direction = vg_view_direction(model, &hypothesis->camera);
    hypothesis->known_view = model->faces.count ? -1 : vg_nearest_view(context->views, context->view_count, direction);
    if (hypothesis->known_view >= 0)
        vg_expect_from_view(projection, model, &context->views[hypothesis->known_view]);

    for (int i = 0; i < projection->features.count; i++) {
        struct vg_feature *feature = &projection->features.items[i];
        if (feature->points.count >= VG_MIN_FEATURE_POINTS)
            feature->result = vg_edge_verify(context->picture, &context->params,
                                             projection->points.items + feature->points.first, feature->points.count);
    }

    summarize(hypothesis);
    return VG_OK;
}

/* On a clean render several may pass every point. Ties go to the smaller shift, and then to the earlier hypothesis. */
static bool ranks_higher(const struct vg_hypothesis *a, const struct vg_hypothesis *b)
{
    if (a->share != b->share)
        return a->share > b->share;
    return a->shift_px != b->shift_px ? a->shift_px < b->shift_px : a < b;
}

int vg_hypotheses_rank(struct vg_hypothesis *hypotheses, int count)
{
    int best = -1;
    for (int i = 0; i < count; i++) {
        hypotheses[i].rank = 1;
        for (int other = 0; other < count; other++)
            hypotheses[i].rank += ranks_higher(&hypotheses[other], &hypotheses[i]);

        if (hypotheses[i].verified && (best < 0 || hypotheses[i].rank < hypotheses[best].rank))
            best = i;
    }
    return best;
}
