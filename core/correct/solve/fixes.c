#include "core/correct/solve/fixes.h"

#include "core/judge/findings/shared/depth_limit.h"
#include "core/judge/findings/shared/rig_error.h"

#include <string.h>

bool vg_needs_convergence(const bool has_type[VG_MAX_FINDING_TYPES])
{
    for (int type = 0; type < vg_finding_type_count; type++)
        if (has_type[type] && vg_finding_types[type]->remedy == VG_BY_CONVERGENCE)
            return true;
    return false;
}

static void include_key(struct vg_key_ranges *ranges, struct vg_key key)
{
    ranges->shift_percent[0] = fmin(ranges->shift_percent[0], key.shift_percent);
    ranges->shift_percent[1] = fmax(ranges->shift_percent[1], key.shift_percent);
    for (int side = 0; side < VG_SIDES; side++)
        ranges->mask_percent[side] = fmax(ranges->mask_percent[side], key.mask_percent[side]);
}

struct vg_key_ranges vg_key_ranges_over(const struct vg_corrections *plan, int64_t first, int64_t last)
{
    struct vg_key_ranges ranges = { .shift_percent = { INFINITY, -INFINITY } };
    const struct vg_shot_correction *part = vg_corrections_find(plan, first);

    for (int64_t frame = first; frame <= last; frame++) {
        if (frame > part->last)
            part++;
        include_key(&ranges, vg_corrections_key_at(plan, part, frame));
    }
    return ranges;
}

static double shift_at(const struct vg_corrections *plan, int64_t frame)
{
    return vg_corrections_key_at(plan, vg_corrections_find(plan, frame), frame).shift_percent;
}

/* A shift that cures one limit of the depth and leaves another is no cure. */
static bool remains(const struct vg_finding *finding, const struct vg_shot_outcome *outcome)
{
    bool is_limit = vg_finding_types[finding->type]->display_limit != VG_NO_DISPLAY_LIMIT;
    return is_limit ? vg_exceeds_depth_limits(outcome->remains) : outcome->remains[finding->type];
}

static struct vg_planned_fix plan_fix(const struct vg_finding *finding, int64_t first,
                                      const struct vg_solution *solution)
{
    const struct vg_corrections *plan = &solution->plan;
    if (vg_finding_is_at_cut(finding))
        return (struct vg_planned_fix){
            .cures = !solution->take_outcomes[finding->first_take].jump_remains,
            .shift_percent = { shift_at(plan, first + finding->first), shift_at(plan, first + finding->last) },
        };

    const struct vg_shot_correction *part = vg_corrections_find(plan, first + finding->worst);
    struct vg_planned_fix planned = { .cures = true, .right_offset_frames = part->right_offset_frames };
    for (int64_t shot = finding->first_take; shot <= finding->last_take; shot++)
        planned.cures &= !remains(finding, &solution->take_outcomes[shot]);

    enum vg_remedy remedy = vg_finding_types[finding->type]->remedy;
    if (remedy == VG_BY_RIG)
        planned.rig = part->rig[vg_rig_axis_of(finding->type)];
    for (int channel = 0; channel < VG_CHANNELS && vg_shot_corrects_colour(part); channel++)
        planned.gain[channel] = part->gain[channel];

    /* Convergence is told with a finding that it is for, if the shot has one. */
    if (remedy == VG_BY_CONVERGENCE ||
        !vg_needs_convergence(finding->review->takes.items[finding->first_take].has_type)) {
        struct vg_key_ranges ranges = vg_key_ranges_over(plan, first + finding->first, first + finding->last);
        memcpy(planned.shift_percent, ranges.shift_percent, sizeof planned.shift_percent);
        memcpy(planned.mask_percent, ranges.mask_percent, sizeof planned.mask_percent);
    }
    return planned;
}

void vg_plan_fixes(struct vg_review *review, int64_t first, const struct vg_solution *solution)
{
    for (int i = 0; i < review->findings.count; i++) {
        struct vg_finding *finding = &review->findings.items[i];
        if (vg_finding_types[finding->type]->remedy != VG_NO_REMEDY && !finding->waiver)
            finding->planned = plan_fix(finding, first, solution);
    }
}
