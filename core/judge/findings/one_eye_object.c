/* Object in one eye: the area, in percent of the picture, of the largest thing that only one eye shows. */
#include "core/judge/finding_type.h"
#include "core/judge/shots/shots.h"

/* A dissolve shows two depths in one place, and so leaves parts up to this size that no one disparity explains. */
static const float MAX_DISSOLVE_PERCENT = 2;

static struct vg_reading read_frame(const struct vg_check *check, int64_t frame)
{
    static const char *const eyes[VG_EYES] = { "left", "right" };
    const struct vg_evidence *evidence = &check->records[frame].evidence;
    if (!(evidence->known & VG_KNOWN_ONE_EYE))
        return VG_UNKNOWN_READING;

    float percent = evidence->monocular.area / 100.0F;
    if (percent > 0 && percent < MAX_DISSOLVE_PERCENT && vg_is_dissolving(check->records, check->count, frame))
        return VG_UNKNOWN_READING;

    return (struct vg_reading){
        .value = percent,
        .place = vg_place_of(evidence->monocular.box),
        .part = evidence->monocular.visible_in < VG_EYES ? eyes[evidence->monocular.visible_in] : NULL,
    };
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    struct vg_phrase eye = finding->reading.part ? vg_phrase("the %s", finding->reading.part) : vg_phrase("one");
    return vg_phrase("Something that covers %.1f %% of the picture is in %s eye only", vg_finding_size(finding),
                     eye.text);
}

const struct vg_finding_type vg_finding_one_eye_object = {
    .name = "one-eye-object",
    .title = "Object in one eye",
    .group = "delivery",
    .unit = { .name = "percent-of-area", .symbol = " %" },
    .warn = 0.3,
    .fail = 1.5,
    .read_frame = read_frame,
    .noisy = true,
    .describe = describe,
    .fix = "Render the missing layer into the other eye, or paint it out of this one.",
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
};
