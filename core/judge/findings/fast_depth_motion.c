/* Fast depth motion: how fast something outside the comfortable range changes its disparity. */
#include "core/judge/display/zones.h"
#include "core/judge/findings/shared/depth_limit.h"

static struct vg_reading read_frame(const struct vg_check *check, int64_t frame)
{
    const struct vg_record *record = &check->records[frame];
    if (frame < VG_VELOCITY_FRAMES || !(record->evidence.known & VG_KNOWN_DEPTH_VELOCITY))
        return VG_UNKNOWN_READING;

    double frame_s = (record->moment.time_s - record[-VG_VELOCITY_FRAMES].moment.time_s) / VG_VELOCITY_FRAMES;
    if (frame_s <= 0)
        return VG_UNKNOWN_READING;

    struct vg_reading fastest = { 0 };
    for (int layer = 0; layer < VG_DEPTH_LAYERS; layer++) {
        const struct vg_depth_velocity *velocity = &record->evidence.depth_velocity[layer];
        double speed = vg_steps_to_percent(abs(velocity->steps_per_frame)) / frame_s;
        double disparity = vg_shifted(&check->review->viewing, vg_steps_to_percent(velocity->disparity));

        if (speed > fastest.value && vg_zone_of(&check->review->limits, disparity) != VG_ZONE_CVR)
            fastest = (struct vg_reading){ .value = speed, .place = vg_place_of(velocity->box) };
    }
    return fastest;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("Something outside the comfortable range moves in depth by %.1f %s", vg_finding_size(finding),
                     vg_unit_words(finding));
}

const struct vg_finding_type vg_finding_fast_depth_motion = {
    .name = "fast-depth-motion",
    .title = "Fast depth motion",
    .group = "depth",
    .quantity = VG_DISPARITY_RATE,
    .warn = 4,
    .fail = 12,
    .headset_warn = 4,
    .headset_fail = 12,
    .read_frame = read_frame,
    .noisy = true,
    .describe = describe,
    .fix = "Slow the move, or keep it in the comfortable range.",
    .remedy = VG_BY_CONVERGENCE,
    .describe_correction = vg_convergence_correction,
    .illustrations = { { .image = VG_IMAGE_ZONES }, { .image = VG_IMAGE_ANAGLYPH } },
};
