#include "core/judge/editorial.h"

#include <math.h>
#include <stddef.h>

static bool has_sign(const struct vg_placed_waiver *waiver, double sign)
{
    return isnan(waiver->up_to) || waiver->up_to * sign > 0;
}

static double leniency(const struct vg_placed_waiver *waiver)
{
    return isnan(waiver->up_to) ? INFINITY : fabs(waiver->up_to);
}

bool vg_waiver_covers_value(const struct vg_placed_waiver *waiver, double value)
{
    return has_sign(waiver, value) && fabs(value) <= leniency(waiver) + VG_WAIVER_ROUNDING;
}

const struct vg_placed_waiver *vg_waiver_over(const struct vg_editorial *editorial, int type, int64_t first,
                                              int64_t last, double sign)
{
    const struct vg_placed_waiver *best = NULL;

    for (int i = 0; i < editorial->waiver_count; i++) {
        const struct vg_placed_waiver *waiver = &editorial->waivers[i];
        if (waiver->type != type || waiver->first > first || waiver->last < last || !has_sign(waiver, sign))
            continue;

        if (!best || leniency(waiver) > leniency(best))
            best = waiver;
    }
    return best;
}
