#include "core/correct/solve/masks.h"

#include "core/correct/corrections.h"
#include "core/judge/findings/shared/border.h"

static const double MIN_EASE_S = 1; /* to ease in, or out */
static const double MIN_REST_S = 2; /* that a side stays open, or else it is not opened */
static const double MIN_FRAME_S = 1e-3;
static const double PER_PERCENT = 10; /* widths are rounded up to tenths */

struct side {
    const struct vg_review *review;
    int type;
    int64_t first; /* the review's index of records[0] */
    const struct vg_record *records;
    enum vg_side side;
    double tolerated, widest; /* a window nearer than the allowed range would itself be a fault */
};

/* The mask that puts the window level with what touches it; 0 if the violation is small enough to leave, or waived. */
static double mask_for(const struct side *side, int64_t frame)
{
    const struct vg_record *record = &side->records[frame];
    if (!(record->evidence.known & VG_KNOWN_BORDERS))
        return 0;

    const struct vg_border *border = &record->evidence.borders[side->side];
    double window = vg_steps_to_percent(border->window),
           touching = vg_steps_to_percent(vg_nearest_touching(border).steps);
    if (window - touching <= side->tolerated ||
        vg_review_waiver(side->review, side->type, side->first + frame, side->first + frame, window - touching))
        return 0;

    /* The source's own floating window is covered by the mask, not added to it. */
    return fmin(ceil(PER_PERCENT * (fmax(window, 0) - touching) - 1e-6) / PER_PERCENT, side->widest);
}

bool vg_mask_curve(const struct vg_review *review, const struct vg_shot *shot, const struct vg_record *records,
                   enum vg_side which, struct vg_curve *curve)
{
    int type = vg_finding_type_index("window-violation");
    double limit = vg_record_bounds(review, type).warn;
    struct side side = {
        .review = review,
        .type = type,
        .first = shot->first,
        .records = records,
        .side = which,
        .tolerated = limit - vg_limit_margin(limit),
        .widest = fmin(floor(PER_PERCENT * -review->allowed.near) / PER_PERCENT, VG_MAX_MASK_PERCENT),
    };

    int64_t start = shot->mixed_before, end = shot->count - shot->mixed_after;
    double widest = 0, frame_s = INFINITY;
    for (int64_t i = start; i < end; i++) {
        widest = fmax(widest, mask_for(&side, i));
        frame_s = fmin(frame_s, fmax(vg_frame_seconds(review, shot->first + i), MIN_FRAME_S));
    }

    double ease_s = fmax(widest / vg_steps_to_percent(VG_MAX_SHIFT_RATE), MIN_EASE_S);
    int64_t ease = (int64_t)ceil(ease_s / frame_s), rest = (int64_t)ceil(MIN_REST_S / frame_s);
    bool ok = true;

    for (int64_t first = start; ok && widest > 0 && first < end; first++) {
        double width = mask_for(&side, first);
        if (width == 0)
            continue;

        int64_t last = first;
        for (int64_t i = first + 1; i < end && i - last <= 2 * ease + rest; i++) {
            double own = mask_for(&side, i);
            width = fmax(width, own);
            last = own > 0 ? i : last;
        }

        if (first >= ease + rest)
            ok = vg_list_add(&curve->knots, (struct vg_knot){ first - ease, 0 }) &&
                 vg_list_add(&curve->knots, (struct vg_knot){ first, width });
        else
            ok = vg_list_add(&curve->knots, (struct vg_knot){ 0, width });

        if (ok && last + ease + rest < shot->count)
            ok = vg_list_add(&curve->knots, (struct vg_knot){ last + 1, width }) &&
                 vg_list_add(&curve->knots, (struct vg_knot){ last + 1 + ease, 0 });
        first = last;
    }
    return ok;
}
