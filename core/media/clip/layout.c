#include "core/media/clip/layout.h"

#include "core/media/io/warnings.h"
#include "core/util/arithmetic.h"

#include <libavutil/avstring.h>

/* JPS and PNS photos are side by side for crossed eyes, unless their header says otherwise. */
static bool is_cross_eyed_photo(const struct vg_input *input, const struct vg_track_survey *track)
{
    const char *names[] = { input->clip, input->name };
    for (size_t i = 0; i < VG_COUNT(names) && track->plan.kind != VG_TRACK_VIDEO; i++) {
        const char *ending = names[i] ? strrchr(names[i], '.') : NULL;
        if (ending && av_match_name(ending + 1, "jps,pns"))
            return true;
    }
    return false;
}

static enum vg_status refuse_second_view(const struct vg_track_survey *track, struct vg_error *error)
{
    if (strcmp(track->codec, "h264") == 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is MVC (Blu-ray 3D), of which FFmpeg decodes only one view; use an MVC decoder to export "
                       "the eyes side by side or as two files",
                       track->location.name);
    return vg_fail(error, VG_UNSUPPORTED,
                   "%s is MV-HEVC (spatial video), whose second view needs FFmpeg 7.1 or later, and this build has %s; "
                   "build Vergence against a newer FFmpeg, or export the eyes side by side or as two files",
                   track->location.name, av_version_info());
}

static enum vg_status compare_with_tag(const struct vg_ballot *ballot, enum vg_layout tagged, json_t *warnings,
                                       struct vg_error *error)
{
    enum vg_layout seen = vg_ballot_winner(ballot);
    if (ballot->votes[tagged] || ballot->showing == ballot->identical_halves)
        return VG_OK;
    if (!seen)
        return vg_warn(warnings, error, "layout-disagrees",
                       "the clip is tagged as %s and is read so, but its pictures do not look like stereo",
                       vg_layout_name(tagged));
    return vg_warn(warnings, error, "layout-disagrees",
                   "the clip is tagged as %s and is read so, but its pictures look like %s; give layout=%s if the tag "
                   "is wrong",
                   vg_layout_name(tagged), vg_layout_name(seen), vg_layout_name(seen));
}

enum vg_status vg_layout_choose_by(const struct vg_input *input, const struct vg_track_survey *track,
                                   vg_content_poll *look, void *context, struct vg_packing *packing,
                                   const char **chosen_by, json_t *warnings, struct vg_error *error)
{
    enum vg_layout tagged = track->tags.layout;
    bool right_first = track->tags.right_first;
    packing->full_size = is_cross_eyed_photo(input, track);
    if (!tagged && packing->full_size) {
        tagged = VG_LAYOUT_SBS;
        right_first = true;
    }
    /* A request names a packing and not an eye order, so the tag's order stands where the two agree. */
    packing->layout = input->layout ? input->layout : tagged;
    packing->right_first ^= right_first && packing->layout == tagged;
    *chosen_by = input->layout ? "request" : tagged ? "tag" : "content";
    tagged = track->second_view ? VG_LAYOUT_MULTIVIEW : tagged;
    if (input->layout && tagged && tagged != input->layout)
        return vg_warn(warnings, error, "layout-disagrees", "the clip is read as %s, as asked, but it is tagged as %s",
                       vg_layout_name(input->layout), vg_layout_name(tagged));
    if (input->layout || track->plan.two_views)
        return VG_OK;
    if (track->second_view)
        return refuse_second_view(track, error);

    struct vg_ballot ballot;
    enum vg_status status = look(context, packing, &ballot, error);
    if (status)
        return status;
    if (tagged)
        return compare_with_tag(&ballot, tagged, warnings, error);
    packing->layout = vg_ballot_winner(&ballot);
    return packing->layout ? VG_OK : vg_ballot_refuse(&ballot, track->location.name, error);
}
