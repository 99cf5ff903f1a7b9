#include "cli/calibrate_result.h"

#include "api/json/json.h"
#include "api/json/shapes.h"

#include <math.h>

struct calibration_note {
    const char *code, *detail;
};

static const struct calibration_note k_problems[] = {
    [VG_K_NO_DIVERGENCE] = { "no-divergence",
                             "No clip diverges on this screen, so k only rescales the score and every k correlates "
                             "equally. To fit k, add clips that diverge." },
    [VG_K_NO_DISCOMFORT] = { "no-uncomfortable-zone",
                             "No clip reaches the uncomfortable zone on this screen, so k has nothing to weigh and "
                             "every k correlates equally. To fit k, add clips that come well out of the screen." },
    [VG_K_ZONES_COLLINEAR] = { "zones-in-step",
                               "The zones' shares do not vary independently, so k only rescales the score and every k "
                               "correlates equally. To fit k, add clips with other mixes of the zones." },
};

enum { MAX_NOTES = 5 };

/* When most scenes have several clips, a scene with only one is probably a misspelt name. */
static bool has_single_clip_scene(const struct vg_ratings *ratings)
{
    int clips[VG_MAX_SCENES] = { 0 };
    for (int i = 0; i < ratings->list.count; i++)
        clips[ratings->list.items[i].scene]++;

    int single_clip_scenes = 0;
    for (int i = 0; i < ratings->scenes.count; i++)
        single_clip_scenes += clips[i] == 1;
    return single_clip_scenes > 0 && 2 * single_clip_scenes < ratings->scenes.count;
}

static int collect_notes(const struct vg_ratings *ratings, const struct vg_calibration *calibration,
                         struct calibration_note notes[MAX_NOTES])
{
    int count = 0;
    if (calibration->problem)
        notes[count++] = k_problems[calibration->problem];
    else if (calibration->k.count < calibration->splits)
        notes[count++] =
            (struct calibration_note){ "k-not-fitted-on-every-split",
                                       "Some sets of training scenes cannot fix k. They are left out of its mean, "
                                       "and are tested at the usual k." };

    if (calibration->pcc.count < calibration->splits)
        notes[count++] =
            (struct calibration_note){ "splits-not-tested", "Some sets of test scenes lack three clips that differ "
                                                            "in score and in rating. They are left out." };

    if (calibration->overall_pcc < 0)
        notes[count++] =
            (struct calibration_note){ "ratings-reversed", "The ratings fall as the score rises. If they measure "
                                                           "discomfort, reverse them: higher must mean better." };

    if (has_single_clip_scene(ratings))
        notes[count++] =
            (struct calibration_note){ "scene-with-one-clip",
                                       "A scene has only one clip. If its name is misspelt, correct it, or "
                                       "one scene is both trained and tested on." };

    if (calibration->sampled)
        notes[count++] =
            (struct calibration_note){ "splits-sampled", "The scenes can be split in too many ways to try all, so "
                                                         "the splits were drawn at random." };
    return count;
}

static json_t *moments_json(const struct vg_moments *moments)
{
    if (!moments->count)
        return json_null();

    /* clang-format off */
    return json_pack("{s:o, s:o, s:i}",
        "mean", vg_json_number(moments->mean, 4),
        "deviation", vg_json_number(vg_moments_deviation(moments), 4),
        "splits", moments->count);
    /* clang-format on */
}

static json_t *clips_json(const struct vg_ratings *ratings, double k)
{
    json_t *clips = json_array();
    for (int i = 0; i < ratings->list.count; i++) {
        const struct vg_rating *rating = &ratings->list.items[i];
        /* clang-format off */
        clips = vg_json_push(clips, json_pack("{s:o, s:o, s:f, s:o, s:o}",
            "clip", vg_json_text(rating->clip),
            "scene", vg_json_text(ratings->scenes.items[rating->scene]),
            "mos", rating->mos,
            "score", vg_json_number(vg_score_of(rating->zones, k), 2),
            "zones", vg_json_zones(rating->zones)));
        /* clang-format on */
    }
    return clips;
}

json_t *vg_calibration_json(const struct vg_ratings *ratings, const struct vg_calibration *calibration,
                            const struct vg_viewing *viewing)
{
    struct calibration_note notes[MAX_NOTES];
    json_t *warnings = json_array();
    for (int i = 0, count = collect_notes(ratings, calibration, notes); i < count; i++)
        warnings = vg_json_push(warnings, json_pack("{s:s, s:s}", "code", notes[i].code, "detail", notes[i].detail));

    json_t *screen = vg_json_viewing(viewing);
    json_object_del(screen, "k");

    /* clang-format off */
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:i, s:i, s:i, s:o, s:o, s:o}",
        "k", moments_json(&calibration->k),
        "pcc", moments_json(&calibration->pcc),
        "srocc", moments_json(&calibration->srocc),
        "nrmse", moments_json(&calibration->nrmse),
        "nmae", moments_json(&calibration->nmae),
        "scenes", ratings->scenes.count,
        "training_scenes", calibration->training_scenes,
        "splits", calibration->splits,
        "viewing", screen,
        "warnings", warnings,
        "clips", clips_json(ratings, calibration->scoring_k));
    /* clang-format on */
}

static void print_moments(const char *name, const struct vg_moments *moments, FILE *out)
{
    if (moments->count > 1)
        fprintf(out, "%-6s %8.4f  %9.4f\n", name, moments->mean, vg_moments_deviation(moments));
    else if (moments->count)
        fprintf(out, "%-6s %8.4f  %9s\n", name, moments->mean, "-");
}

void vg_calibration_print(const struct vg_ratings *ratings, const struct vg_calibration *calibration,
                          const struct vg_viewing *viewing, FILE *out)
{
    fprintf(out, "%d clips of %d scenes, on a screen %g m wide at %g m\n", ratings->list.count, ratings->scenes.count,
            viewing->width_m, viewing->distance_m);
    fprintf(out, "%d splits, each training on %d scenes and testing on %d\n\n", calibration->splits,
            calibration->training_scenes, ratings->scenes.count - calibration->training_scenes);

    fputs("           mean  deviation\n", out);
    print_moments("k", &calibration->k, out);
    print_moments("PCC", &calibration->pcc, out);
    print_moments("SROCC", &calibration->srocc, out);
    print_moments("NRMSE", &calibration->nrmse, out);
    print_moments("NMAE", &calibration->nmae, out);

    struct calibration_note notes[MAX_NOTES];
    for (int i = 0, count = collect_notes(ratings, calibration, notes); i < count; i++)
        fprintf(out, "\n%s\n", notes[i].detail);
}
