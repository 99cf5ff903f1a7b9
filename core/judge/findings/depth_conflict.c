/* Depth conflict: how far a title or a layer lies behind something that it is drawn over. Occlusion says that it is in
 * front and disparity that it is behind, and the eyes cannot settle on either. */
#include "core/judge/findings/shared/eye_order.h"
#include "core/judge/review.h"

/* A title stays for many frames, and a chance likeness to one does not. Some of a title's frames may be missed. */
enum { MIN_FRAMES = 5, WITHIN_FRAMES = 8 };

static bool persists(const struct vg_check *check, int64_t frame)
{
    int found = 0;
    for (int64_t other = frame - WITHIN_FRAMES; other <= frame + WITHIN_FRAMES; other++)
        found += other >= 0 && other < check->count && check->records[other].conflict.step > 0;

    return found >= MIN_FRAMES || found == check->count;
}

static struct vg_reading read_frame(const struct vg_check *check, int64_t frame)
{
    const struct vg_depth_conflict *conflict = &check->records[frame].conflict;
    if (!conflict->known)
        return VG_UNKNOWN_READING;

    if (conflict->step <= 0 || !persists(check, frame))
        return (struct vg_reading){ 0 };

    /* With swapped eyes, every object is such a layer. */
    if (vg_swap_score(&check->records[frame]) > 0)
        return VG_UNKNOWN_READING;

    return (struct vg_reading){ .value = vg_steps_to_percent(conflict->step), .place = vg_place_of(conflict->box) };
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("A title or a layer is drawn over something that is nearer than itself by %.1f %s",
                     vg_finding_size(finding), vg_unit_words(finding));
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    static const double margin_percent = 0.3; /* clearly in front, and more than the error in the value */

    return vg_phrase("Bring it forward by %.1f %s, or move it clear of what it covers.",
                     vg_finding_size(finding) + vg_in_own_unit(finding, margin_percent), vg_unit_words(finding));
}

const struct vg_finding_type vg_finding_depth_conflict = {
    .name = "depth-conflict",
    .title = "Depth conflict",
    .group = "depth",
    .quantity = VG_DISPARITY,
    .warn = 0.5,
    .fail = 1,
    .headset_warn = 0.5,
    .headset_fail = 1,
    .read_frame = read_frame,
    /* Each eye's title hides another part of what is under it. */
    .silences = (const char *const[]){ "one-eye-object", NULL },
    .noisy = true,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_DEPTH } },
};
