#include "api/report/parts.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "core/judge/shift.h"

#include <stdlib.h>

/* One pass over the shots gives each its summary and advice, and pools them for the clip's. */
struct survey {
    const struct vg_assessment *assessment;
    struct vg_totals *tally;
    struct vg_disparity_histogram shot_pool, clip_pool;
    struct vg_advice_basis clip;
    int64_t room[VG_FAIL + 1]; /* how many more shots of each grade are listed */
};

static enum vg_grade grade_of(const struct vg_shot *shot)
{
    return shot->failures ? VG_FAIL : shot->warnings ? VG_WARN : VG_PASS;
}

static void share_room(struct survey *survey)
{
    const struct vg_review *review = &survey->assessment->review;
    for (int64_t i = 0; i < review->shot_count; i++)
        survey->room[grade_of(&review->shots[i])]++;
    int64_t left = VG_MAX_LISTED_SHOTS;
    for (int grade = VG_FAIL; grade >= VG_PASS; grade--) {
        if (survey->room[grade] > left)
            survey->room[grade] = left;
        left -= survey->room[grade];
    }
}

static struct vg_summary summarise(struct survey *survey, int64_t first, int64_t count)
{
    vg_totals_reset(survey->tally);
    for (int64_t i = first; i < first + count; i++)
        vg_totals_add(survey->tally, &survey->assessment->review.records[i]);
    struct vg_summary summary = vg_totals_summary(survey->tally);
    summary.lowest_frame += survey->assessment->first + first;
    return summary;
}

static void take_shift(const struct survey *survey, struct vg_disparity_histogram *pool, int64_t first, int64_t count,
                       const struct vg_summary *summary, struct vg_advice_basis *basis)
{
    const struct vg_review *review = &survey->assessment->review;
    basis->score = summary->score;
    basis->shift_percent = vg_pool_take_shift(pool, basis->depth, survey->assessment->allowed, &review->viewing);
    basis->score_after_shift =
        vg_scores_with_shift(review->records + first, count, review->viewing, basis->shift_percent) /
        (double)summary->scored;
}

static struct vg_advice_basis advise_shot(struct survey *survey, int64_t place, const struct vg_summary *summary)
{
    const struct vg_review *review = &survey->assessment->review;
    const struct vg_shot *shot = &review->shots[place];
    if (!shot->scored)
        return (struct vg_advice_basis){ .deepest_shot = -1 };
    struct vg_advice_basis basis = { .deepest_shot = place, .depth = shot->depth, .types = shot->types };
    vg_pool_add(&survey->shot_pool, review->records + shot->first, shot->count);
    vg_pool_merge(&survey->clip_pool, &survey->shot_pool);
    take_shift(survey, &survey->shot_pool, shot->first, shot->count, summary, &basis);
    basis.score_after_shot_shifts = basis.score_after_shift;

    struct vg_advice_basis *clip = &survey->clip;
    const struct vg_span *deepest = clip->deepest_shot < 0 ? NULL : &review->shots[clip->deepest_shot].depth;
    if (!deepest || shot->depth.far - shot->depth.near > deepest->far - deepest->near)
        clip->deepest_shot = place;
    clip->depth = (struct vg_span){ fmin(clip->depth.near, shot->depth.near), fmax(clip->depth.far, shot->depth.far) };
    clip->types |= shot->types;
    clip->score_after_shot_shifts += basis.score_after_shift * (double)shot->scored / (double)review->scored;
    return basis;
}

static json_t *shot_json(const struct vg_assessment *assessment, int64_t place, const struct vg_summary *summary,
                         const struct vg_advice_basis *basis)
{
    const struct vg_shot *shot = &assessment->review.shots[place];
    int64_t last = shot->first + shot->count - 1;
    json_t *types = json_array();
    for (int type = 0; type < VG_FINDING_TYPES; type++)
        if (shot->types & 1u << type)
            types = vg_json_push(types, json_string(vg_finding_kinds[type].name));
    /* clang-format off */
    json_t *json = json_pack("{sI so so so so ss? so}",
        "number", (json_int_t)place + 1,
        "first_frame", vg_assessment_index(assessment, shot->first),
        "last_frame", vg_assessment_index(assessment, last),
        "first_timecode", vg_assessment_timecode(assessment, shot->first),
        "last_timecode", vg_assessment_timecode(assessment, last),
        "verdict", shot->scored || shot->types ? vg_grade_name(grade_of(shot)) : NULL,
        "finding_types", types);
    /* clang-format on */
    json = vg_json_join(json, vg_json_summary(summary));
    return vg_json_join(json, json_pack("{so}", "advice", vg_json_advice(assessment, basis)));
}

static json_t *run(struct survey *survey, bool list_shots)
{
    const struct vg_assessment *assessment = survey->assessment;
    const struct vg_review *review = &assessment->review;
    if (list_shots)
        share_room(survey);
    json_t *shots = json_array();
    for (int64_t place = 0; place < review->shot_count; place++) {
        const struct vg_shot *shot = &review->shots[place];
        struct vg_summary summary = summarise(survey, shot->first, shot->count);
        struct vg_advice_basis basis = advise_shot(survey, place, &summary);
        if (survey->room[grade_of(shot)]-- > 0)
            shots = vg_json_push(shots, shot_json(assessment, place, &summary, &basis));
    }
    struct vg_summary summary = summarise(survey, 0, review->count);
    if (summary.scored)
        take_shift(survey, &survey->clip_pool, 0, review->count, &summary, &survey->clip);
    json_t *json = json_pack("{so so so}", "summary", vg_json_summary(&summary), "advice",
                             vg_json_advice(assessment, &survey->clip), "shots", shots);
    if (!list_shots)
        json_object_del(json, "shots");
    return json;
}

json_t *vg_json_survey(const struct vg_assessment *assessment, bool list_shots)
{
    struct survey *survey = calloc(1, sizeof *survey);
    struct vg_totals *tally = vg_totals_new(&assessment->review.viewing);
    json_t *json = NULL;
    if (survey && tally) {
        survey->assessment = assessment;
        survey->tally = tally;
        survey->clip = (struct vg_advice_basis){
            .deepest_shot = -1,
            .several_shots = assessment->review.shot_count > 1,
            .depth = { NAN, NAN },
        };
        json = run(survey, list_shots);
    }
    free(tally);
    free(survey);
    return json;
}
