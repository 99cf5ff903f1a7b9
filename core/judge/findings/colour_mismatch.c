/* Colour mismatch: the right eye's level against the left, in percent, in the channel that differs most. */
#include "core/judge/review.h"

static struct vg_reading read_frame(const struct vg_check *check, int64_t frame)
{
    static const char *const names[VG_CHANNELS] = { "red", "green", "blue" };
    if (!(check->records[frame].evidence.known & VG_KNOWN_COLOUR))
        return VG_UNKNOWN_READING;

    const int16_t *hundredths = check->records[frame].evidence.colour;
    int worst = 0;
    for (int channel = 1; channel < VG_CHANNELS; channel++)
        if (abs(hundredths[channel]) > abs(hundredths[worst]))
            worst = channel;

    /* If every channel differs by at least half as much, it is a matter of exposure, and no channel is named. */
    struct vg_reading reading = { .value = hundredths[worst] / 100.0F };
    for (int channel = 0; channel < VG_CHANNELS; channel++)
        if (2 * abs(hundredths[channel] - hundredths[worst]) > abs(hundredths[worst]))
            reading.part = names[worst];
    return reading;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    if (finding->reading.part)
        return vg_phrase("The right eye has %.0f %% %s %s than the left", vg_finding_size(finding),
                         vg_by_sign(finding, "more", "less"), finding->reading.part);
    return vg_phrase("The right eye is %.0f %% %s than the left", vg_finding_size(finding),
                     vg_by_sign(finding, "brighter", "darker"));
}

static struct vg_phrase describe_correction(const struct vg_finding *finding)
{
    const double *gain = finding->planned.gain;
    if (gain[VG_RED] == 0)
        return (struct vg_phrase){ "" };

    return vg_phrase(
        "Give the right eye gains of %.3f for red, %.3f for green and %.3f for blue, or match the cameras' "
        "exposure and white balance.",
        gain[VG_RED], gain[VG_GREEN], gain[VG_BLUE]);
}

const struct vg_finding_type vg_finding_colour_mismatch = {
    .name = "colour-mismatch",
    .title = "Colour mismatch",
    .group = "rig",
    .unit = { .name = "percent", .symbol = " %" },
    .warn = 6,
    .fail = 15,
    .read_frame = read_frame,
    .noisy = true,
    .describe = describe,
    .fix = "The mismatch changes within the shot: grade the right eye to follow the left, and lock both cameras' "
           "exposure.",
    .remedy = VG_BY_GAIN,
    .describe_correction = describe_correction,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
};
