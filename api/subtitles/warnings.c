#include "api/subtitles/warnings.h"

#include "api/json/json.h"

static const struct {
    const char *code;
    const char *warning; /* NULL if the flag needs no attention */
} flags[VG_CUE_FLAGS] = {
    [VG_CUE_TOO_NEAR] = { "too-near", "Too near for this screen: move the text to another region, or the shot back" },
    [VG_CUE_OUTSIDE_JOB] = { "outside-job", "Shown before or after the measured frames" },
    [VG_CUE_UNMEASURED] = { "unmeasured", "Shown over frames that could not be measured" },
    [VG_CUE_SWAPPED_EYES] = { "swapped-eyes", "Shown over frames whose eyes are swapped: correct those first" },
    [VG_CUE_UNPROVEN] = { "unproven", NULL },
    [VG_CUE_COVERS_NOTHING] = { "covers-nothing", NULL },
    [VG_CUE_MOVED_NEARER] = { "moved-nearer", NULL },
};

const char *vg_cue_flag_code(enum vg_cue_flag flag)
{
    return flags[flag].code;
}

struct tally {
    int count, without_depth;
    const struct vg_cue *first;
};

static struct tally tally_of(const struct vg_placed_subtitles *placed, enum vg_cue_flag flag)
{
    struct tally tally = { 0 };

    for (const struct vg_cue *cue = placed->cues; cue < placed->cues + placed->count; cue++)
        if (cue->flags & 1U << flag) {
            tally.first = tally.first ? tally.first : cue;
            tally.count++;
            tally.without_depth += isnan(cue->disparity_percent) != 0;
        }
    return tally;
}

bool vg_subtitles_need_attention(const struct vg_placed_subtitles *placed)
{
    for (int flag = 0; flag < VG_CUE_FLAGS; flag++)
        if (flags[flag].warning && tally_of(placed, flag).count)
            return true;
    return false;
}

static json_t *add_warning(json_t *warnings, const char *code, json_t *detail)
{
    return vg_json_push(warnings, json_pack("{ss so}", "code", code, "detail", detail));
}

static json_t *warn_of_flags(json_t *warnings, const struct vg_placed_subtitles *placed)
{
    for (int flag = 0; flag < VG_CUE_FLAGS; flag++) {
        struct tally tally = tally_of(placed, flag);
        if (!flags[flag].warning || !tally.count)
            continue;

        char without_depth[64] = "";
        if (tally.without_depth)
            snprintf(without_depth, sizeof without_depth, "; %d with no depth", tally.without_depth);

        warnings =
            add_warning(warnings, flags[flag].code,
                        json_sprintf("%s (%d of %d cues, the first at %.3f s%s).", flags[flag].warning, tally.count,
                                     placed->count, vg_subtitle_time_s(placed, tally.first->start_ms), without_depth));
    }
    return warnings;
}

/* An editing program may time subtitles by the timecode, which often starts at one hour. */
static json_t *warn_of_other_clock(json_t *warnings, const struct vg_placed_subtitles *placed)
{
    for (int i = 0; i < placed->count; i++)
        if (placed->cues[i].first_frame >= 0)
            return warnings;

    const struct vg_review *review = &placed->assessment.review;
    return add_warning(
        warnings, "no-cue-in-job",
        json_sprintf("The job runs from %.3f s to %.3f s of the clip, and the first cue is at %.3f s. If the file's "
                     "times are timecodes, give start_s, which is 3600 for a clip that starts at 01:00:00:00.",
                     review->records[0].moment.time_s, vg_review_end_s(review),
                     (double)placed->cues[0].start_ms / 1000));
}

static json_t *warn_of_file(json_t *warnings, const json_t *parsed)
{
    const char *encoding = vg_json_get_text(parsed, "encoding");
    if (encoding && json_is_true(json_object_get(parsed, "encoding_guessed")))
        warnings = add_warning(
            warnings, "encoding-guessed",
            json_sprintf("The file is not Unicode, and was read as %s. If letters are wrong, give its encoding.",
                         encoding));
    return warnings;
}

static json_t *warn_of_positions(json_t *warnings, const struct vg_placed_subtitles *placed)
{
    int count = 0;
    for (int i = 0; i < placed->count; i++)
        count += placed->cues[i].may_be_anywhere;
    if (!count)
        return warnings;

    return add_warning(warnings, "position-unknown",
                       json_sprintf("The file moves %d of the cues to a place that cannot be known, so those lie in "
                                    "front of the whole picture.",
                                    count));
}

json_t *vg_subtitles_warnings(const struct vg_placed_subtitles *placed)
{
    json_t *warnings = warn_of_other_clock(json_array(), placed);
    warnings = warn_of_flags(warnings, placed);
    warnings = warn_of_positions(warnings, placed);
    return warn_of_file(warnings, placed->parsed);
}
