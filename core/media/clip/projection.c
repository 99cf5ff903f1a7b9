#include "core/media/clip/projection.h"

#include "core/media/io/warnings.h"

enum vg_status vg_projection_choose(const struct vg_input *input, const struct vg_track_info *tracks, int count,
                                    struct vg_packing *packing, json_t *warnings, struct vg_error *error)
{
    bool tagged_vr180 = false;
    for (const struct vg_track_info *track = tracks; track < tracks + count; track++) {
        enum vg_projection_tag tag = track->tags.spatial.projection;
        if (tag == VG_TAGGED_EQUIRECT_180)
            tagged_vr180 = true;
        else if (tag > VG_TAGGED_FLAT)
            return vg_fail(error, VG_UNSUPPORTED,
                           "%s is tagged as %s, and only flat and VR180 pictures are measured; export each eye as a "
                           "flat view or as 180° equirectangular, and tag it so",
                           track->location.name, vg_projection_tag_name(tag));
    }

    /* Writers tag a picture as flat by default, so that tag counts as no tag. */
    packing->projection = input->projection;
    if (tagged_vr180 && !input->projection)
        packing->projection = VG_PROJECTION_EQUIRECT180;

    if (!tagged_vr180 || vg_packing_is_vr180(packing))
        return VG_OK;
    return vg_warn(warnings, error, "projection-disagrees",
                   "the clip is read as flat, as projection asks, but it is tagged as VR180");
}

/* Half of the samples are enough, since one of two may be a title. */
static bool looks(const struct vg_layout_votes *votes, enum vg_appearance appearance)
{
    return votes->stereo > 0 && 2 * votes->by_appearance[appearance] >= votes->stereo;
}

enum vg_status vg_projection_check(const struct vg_packing *packing, struct vg_layout_sampler sampler,
                                   struct vg_layout_votes votes, const char *name, json_t *warnings,
                                   struct vg_error *error)
{
    if (packing->projection != VG_PROJECTION_AUTO)
        return VG_OK;

    if (votes.stereo == 0 && !votes.layout_known && vg_has_sphere_proportions(packing)) {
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
                   "projection=equirect180 or projection=flat, or export a fisheye as 180° equirectangular");
}
