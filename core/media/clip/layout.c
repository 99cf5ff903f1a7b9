#include "core/media/clip/layout.h"

#include "core/media/clip/projection.h"
#include "core/media/io/warnings.h"

#include <libavutil/avstring.h>

struct vg_packing vg_requested_packing(const struct vg_input *input, const struct vg_track_info *track)
{
    struct vg_packing packing = track->packing;

    packing.right_first = input->swap_eyes;
    packing.flips[VG_LEFT] = input->flip_left;
    packing.flips[VG_RIGHT] = input->flip_right;
    packing.pixel_aspect = input->pixel_aspect;
    return packing;
}

/* JPS and PNS photos are full-size side by side with the right eye first, unless their header says otherwise. */
static bool has_cross_eyed_extension(const char *name)
{
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && av_match_name(dot + 1, "jps,pns");
}

static enum vg_status refuse_second_view(const struct vg_track_info *track, struct vg_error *error)
{
    if (strcmp(track->codec, "h264") == 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is MVC (Blu-ray 3D), of which FFmpeg decodes only one view; use an MVC decoder to export "
                       "the eyes side by side or as two files",
                       track->location.name);

    return vg_fail(
        error, VG_UNSUPPORTED,
        "%s is MV-HEVC (spatial video), whose second view needs FFmpeg 7.1 or later, and this build has %s; "
        "build against a newer one with scripts/run --ffmpeg PREFIX, or export the eyes side by side or as two files",
        track->location.name, av_version_info());
}

/* Warns if the content contradicts the tag. Pictures that are blank or have no depth contradict nothing. */
static enum vg_status check_tag(const struct vg_layout_votes *votes, enum vg_layout tagged, json_t *warnings,
                                struct vg_error *error)
{
    if (votes->by_layout[tagged] || votes->non_blank == votes->identical_halves)
        return VG_OK;

    enum vg_layout detected = vg_layout_votes_winner(votes);
    if (!detected)
        return vg_warn(warnings, error, "layout-disagrees",
                       "the clip is tagged as %s and is read so, but its pictures do not look like stereo",
                       vg_layout_name(tagged));
    return vg_warn(warnings, error, "layout-disagrees",
                   "the clip is tagged as %s and is read so, but its pictures look like %s; give layout=%s if the tag "
                   "is wrong",
                   vg_layout_name(tagged), vg_layout_name(detected), vg_layout_name(detected));
}

/* Warns if the tag contradicts the request. */
static enum vg_status check_request(enum vg_layout requested, enum vg_layout tagged, json_t *warnings,
                                    struct vg_error *error)
{
    if (!tagged || tagged == requested)
        return VG_OK;
    return vg_warn(warnings, error, "layout-disagrees", "the clip is read as %s, as asked, but it is tagged as %s",
                   vg_layout_name(requested), vg_layout_name(tagged));
}

/* Leaves `votes` as they are if the content is not needed. */
static enum vg_status choose_layout(const struct vg_input *input, const struct vg_track_info *track,
                                    struct vg_layout_sampler sampler, struct vg_packing *packing,
                                    const char **layout_from, struct vg_layout_votes *votes, json_t *warnings,
                                    struct vg_error *error)
{
    packing->full_size = track->plan.kind != VG_TRACK_VIDEO &&
                         (has_cross_eyed_extension(input->clip) || has_cross_eyed_extension(input->name));
    bool cross_eyed = packing->full_size && !track->tags.layout;
    enum vg_layout tagged = cross_eyed ? VG_LAYOUT_SBS : track->tags.layout;

    /* A request names a layout and not an eye order, so the tag's order applies where the two layouts agree. */
    packing->layout = input->layout ? input->layout : tagged;
    if ((!tagged || packing->layout == tagged) && (cross_eyed || track->tags.right_first))
        packing->right_first = !packing->right_first;

    if (input->layout) {
        *layout_from = "request";
        return check_request(input->layout, track->scan.second_view ? VG_LAYOUT_MULTIVIEW : tagged, warnings, error);
    }

    *layout_from = tagged ? "tag" : "content";
    if (track->scan.second_view)
        return track->plan.two_views ? VG_OK : refuse_second_view(track, error);

    if (track->stereo_edit_units) /* It is the file's structure, and so cannot be stale as a tag can. */
        return VG_OK;

    if (sampler.sample(sampler.context, packing, votes, error))
        return error->status;
    if (tagged)
        return check_tag(votes, tagged, warnings, error);

    packing->layout = vg_layout_votes_winner(votes);
    return packing->layout ? VG_OK : vg_layout_votes_refuse(votes, track->location.name, error);
}

enum vg_status vg_layout_choose(const struct vg_input *input, const struct vg_track_info *track,
                                struct vg_layout_sampler sampler, struct vg_packing *packing, const char **layout_from,
                                json_t *warnings, struct vg_error *error)
{
    struct vg_layout_votes votes = { 0 };
    if (choose_layout(input, track, sampler, packing, layout_from, &votes, warnings, error))
        return error->status;

    if (input->layout && vg_squeeze_depends_on_bars(packing)) {
        votes.layout_known = true;
        if (sampler.sample(sampler.context, packing, &votes, error))
            return error->status;
    }

    vg_squeeze_decide(packing, votes.extents[packing->layout]);
    return vg_projection_check(packing, sampler, votes, track->location.name, warnings, error);
}
