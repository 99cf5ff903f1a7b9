#include "core/media/clip/projection.h"

#include "core/media/io/warnings.h"

enum vg_status vg_projection_choose(const struct vg_input *input, const struct vg_track_info *tracks, int count,
                                    struct vg_packing *packing, json_t *warnings, struct vg_error *error)
{
    /* Of two tags that disagree, the greater is the safer to believe. */
    const struct vg_track_info *track = &tracks[0];
    if (count == 2 && tracks[1].tags.spatial.projection > track->tags.spatial.projection)
        track = &tracks[1];
    enum vg_projection_tag tag = track->tags.spatial.projection;

    /* Writers tag a picture as flat by default, so that tag counts as no tag. */
    packing->projection = input->projection;
    if (tag <= VG_TAGGED_FLAT)
        return VG_OK;

    if (tag == VG_TAGGED_EQUIRECT_180 && input->projection != VG_PROJECTION_FLAT) {
        packing->projection = VG_PROJECTION_EQUIRECT180;
        return VG_OK;
    }

    if (input->projection == VG_PROJECTION_AUTO)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is tagged as %s, and only flat and VR180 pictures are measured; export each eye as a flat "
                       "view or as 180° equirectangular, or give projection if the tag is wrong",
                       track->location.name, vg_projection_tag_name(tag));

    return vg_warn(
        warnings, error, "projection-disagrees",
        "the clip is read as %s, as projection asks, but it is tagged as %s, and a player may follow the tag",
        vg_packing_is_vr180(packing) ? "VR180" : "flat", vg_projection_tag_name(tag));
}

/* Half of the samples that show anything are enough, since the rest may be titles. */
static bool looks(const struct vg_layout_votes *votes, enum vg_appearance appearance)
{
    int count = votes->by_appearance[appearance];
    return count > 0 && 2 * count >= votes->stereo - votes->by_appearance[VG_LOOKS_UNCLEAR];
}

enum vg_status vg_projection_check(const struct vg_packing *packing, struct vg_layout_sampler sampler,
                                   struct vg_layout_votes votes, const char *name, json_t *warnings,
                                   struct vg_error *error)
{
    if (packing->projection != VG_PROJECTION_AUTO)
        return VG_OK;

    if (votes.stereo == 0 && !votes.layout_known) {
        votes = (struct vg_layout_votes){ .layout_known = true };
        if (sampler.sample(sampler.context, packing, &votes, error))
            return error->status;
    }

    if (looks(&votes, VG_LOOKS_360))
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s looks like a 360° picture, since its sides join up, and only flat and VR180 pictures are "
                       "measured; export each eye as a flat view or as 180° equirectangular, or give projection if it "
                       "is one of those",
                       name);

    if (!looks(&votes, VG_LOOKS_VR180))
        return VG_OK;
    return vg_warn(warnings, error, "projection-disagrees",
                   "the clip has no VR180 tag and is read as flat, but its pictures look like VR180 or fisheye; give "
                   "projection=flat, or submit a 180° equirectangular file with projection=equirect180");
}
