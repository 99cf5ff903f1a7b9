#include "core/measure/evidence/motion/depth_change.h"

#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>

static const struct {
    /* A change of vertical disparity beyond this, plus a share of the horizontal one, shows a false track. */
    float vertical_px, vertical_share;
    float max_speed_spread; /* between the frames of a depth velocity, as a share of it */

    int min_leap_blocks; /* that must share a leap */
    float leap_share;    /* likewise, of all the tracked blocks */

    int min_order_blocks;
    float max_deviation_px; /* for any one block, so that a few lost tracks cannot decide */
} tuning = {
    .vertical_px = 0.5F,
    .vertical_share = 0.1F,
    .max_speed_spread = 0.8F,
    .min_leap_blocks = 5,
    .leap_share = 0.1F,
    .min_order_blocks = 9,
    .max_deviation_px = 3,
};

static bool eyes_agree(struct vg_motion change)
{
    return fabsf(change.y) <= tuning.vertical_px + tuning.vertical_share * fabsf(change.x);
}

/* In pixels of disparity a frame. A block that slides along an edge in one eye does so by fits and starts. */
static float depth_velocity_of(const struct vg_block_track_pair *track)
{
    if (vg_track_length(track) < VG_VELOCITY_FRAMES)
        return 0;

    float speeds[VG_VELOCITY_FRAMES];
    struct vg_motion total = { 0, 0 };
    for (int k = 0; k < VG_VELOCITY_FRAMES; k++) {
        struct vg_motion change = vg_track_change(track, k);
        speeds[k] = change.x;
        total = (struct vg_motion){ total.x + change.x, total.y + change.y };
    }

    float median = vg_median(speeds, VG_VELOCITY_FRAMES);
    bool is_smooth = speeds[VG_VELOCITY_FRAMES - 1] - speeds[0] <= tuning.max_speed_spread * fabsf(median);
    return is_smooth && eyes_agree(total) ? median : 0;
}

/* A block on an outline can slide along it, so a speed counts only as far as a neighbouring block shares it. */
static float shared_speed(const struct vg_tracks *tracks, int cell, const float *speeds, int index)
{
    struct vg_patch_match at = tracks->items[index].block->at[VG_LEFT];
    float shared = 0;
    for (int i = 0; i < tracks->count; i++) {
        struct vg_patch_match other = tracks->items[i].block->at[VG_LEFT];
        if (i != index && speeds[i] * speeds[index] > 0 &&
            2 * vg_max(abs(other.x - at.x), abs(other.y - at.y)) <= 3 * cell)
            shared = fmaxf(shared, fminf(fabsf(speeds[i]), fabsf(speeds[index])));
    }
    return copysignf(shared, speeds[index]);
}

/* Records the fastest change of disparity in each layer of the scene's depth. */
static void find_depth_velocities(const struct vg_evidence_views *views, const struct vg_tracks *tracks, int cell,
                                  struct vg_evidence *evidence)
{
    float speeds[VG_MAX_BLOCKS];
    for (int i = 0; i < tracks->count; i++)
        speeds[i] = depth_velocity_of(&tracks->items[i]);

    for (int i = 0; i < tracks->count; i++) {
        const struct vg_block_match *block = tracks->items[i].block;
        float disparity = fminf(fmaxf(block->dx, views->near), views->far);
        int layer = (int)(VG_DEPTH_LAYERS * (disparity - views->near) / (views->far - views->near + 1));
        int16_t speed = vg_views_steps(views, shared_speed(tracks, cell, speeds, i));

        struct vg_rect area = { block->at[VG_LEFT].x - VG_BLOCK / 2, block->at[VG_LEFT].y - VG_BLOCK / 2, 2 * VG_BLOCK,
                                2 * VG_BLOCK };
        if (abs(speed) > abs(evidence->depth_velocity[layer].steps_per_frame))
            evidence->depth_velocity[layer] =
                (struct vg_depth_velocity){ vg_views_steps(views, disparity), speed, vg_views_box(views, area) };
    }
    evidence->known |= VG_KNOWN_DEPTH_VELOCITY;
}

static float leap_of(const struct vg_block_track_pair *track)
{
    struct vg_motion change = vg_track_change(track, 0);
    return eyes_agree(change) ? change.x : 0;
}

/* The bounding box of the blocks that leap at least this far, in the same direction. There must be one. */
static struct vg_rect leap_area(const struct vg_tracks *tracks, float leap)
{
    int left = INT16_MAX, top = INT16_MAX, right = 0, bottom = 0;

    for (int i = 0; i < tracks->count; i++) {
        struct vg_patch_match at = tracks->items[i].block->at[VG_LEFT];
        if (leap_of(&tracks->items[i]) / leap < 1)
            continue;

        left = vg_min(left, at.x);
        top = vg_min(top, at.y);
        right = vg_max(right, at.x + VG_BLOCK);
        bottom = vg_max(bottom, at.y + VG_BLOCK);
    }
    return (struct vg_rect){ left, top, right - left, bottom - top };
}

static struct vg_depth_leap find_leap(const struct vg_evidence_views *views, const struct vg_tracks *tracks)
{
    int rank = vg_max(tuning.min_leap_blocks, vg_round(tuning.leap_share * tracks->count));
    if (tracks->count < rank)
        return (struct vg_depth_leap){ 0 };

    float leaps[VG_MAX_BLOCKS];
    for (int i = 0; i < tracks->count; i++)
        leaps[i] = leap_of(&tracks->items[i]);
    vg_sort_floats(leaps, tracks->count);

    float forward = fminf(leaps[rank - 1], 0), back = fmaxf(leaps[tracks->count - rank], 0);
    float leap = back > -forward ? back : forward;
    if (leap == 0)
        return (struct vg_depth_leap){ 0 };
    return (struct vg_depth_leap){ vg_views_steps(views, leap), vg_views_box(views, leap_area(tracks, leap)) };
}

/* The mean absolute deviation from the median of d + sign d', where d' is a block's disparity a frame earlier. */
static uint8_t deviation(const struct vg_tracks *tracks, float sign)
{
    float values[VG_MAX_BLOCKS], sum = 0;
    for (int i = 0; i < tracks->count; i++) {
        float now = tracks->items[i].block->dx;
        values[i] = now + sign * (now - vg_track_change(&tracks->items[i], 0).x);
    }

    float median = vg_median(values, tracks->count);
    for (int i = 0; i < tracks->count; i++)
        sum += fminf(fabsf(values[i] - median), tuning.max_deviation_px);
    return vg_round(VG_LAG_UNITS_PER_PIXEL * sum / tracks->count);
}

void vg_gather_depth_change(const struct vg_evidence_views *views, const struct vg_tracks *tracks, int cell,
                            struct vg_evidence *evidence)
{
    evidence->leap = find_leap(views, tracks);
    if (tracks->count >= tuning.min_order_blocks)
        evidence->order = (struct vg_order_trial){ deviation(tracks, -1), deviation(tracks, 1) };

    if (views->depth)
        find_depth_velocities(views, tracks, cell, evidence);
}
