#include "core/measure/evidence/motion.h"

#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>

enum {
    RADIUS_X = 24, /* the fastest motion that is searched for, in pixels a frame */
    RADIUS_Y = 12,
    MAX_COST_PERCENT = 60,
    MIN_MOVING = 3,   /* blocks that must move for a lag to be scored */
    SPEED_FRAMES = 3, /* a depth velocity is the median over this many frames */
    PLANE_ITERATIONS = 6,
};

/* A slower block, in pixels a frame, counts as still. */
#define MIN_SPEED_PX 0.15F

/* No block's mismatch counts for more than this, so that a few lost tracks cannot decide. */
#define MAX_MISMATCH_PX 2.0F

_Static_assert((int)VG_MAX_LAG < (int)VG_EVIDENCE_HISTORY, "a lag is tried against the step before it");

struct vector {
    float x, y;
};

/* steps[k] is the block's motion into the frame k before this one. */
struct track {
    int length;
    struct vector steps[VG_EVIDENCE_HISTORY];
};

struct tracks {
    struct track of[VG_MAX_BLOCKS][VG_EYES];
};

/* Tracks a block back through the history until it is lost. Each step predicts the next, so only the first may need a
 * wide search. */
static void track_back(const struct vg_evidence_views *views, const struct vg_history *history, int eye,
                       struct vg_patch_match at, struct vector predicted, struct track *track)
{
    struct vg_patch_query query = { views->kernels, .picture = &views->frame->small[eye].y,
                                    .area = views->active[eye] };
    struct vg_block_track_params params = { RADIUS_X, RADIUS_Y, MAX_COST_PERCENT };

    for (track->length = 0; track->length < VG_EVIDENCE_HISTORY && history->earlier[track->length]; track->length++) {
        query.patch = vg_block_at(query.picture, at.x, at.y);
        query.picture = &history->earlier[track->length][eye].y;
        struct vg_block_track found;
        if (!vg_block_track(&query, at.x - vg_round(predicted.x), at.y - vg_round(predicted.y), params, &found))
            return;

        predicted = track->steps[track->length] = (struct vector){ at.x - found.x, at.y - found.y };
        at = found.match;
        params.radius_x = params.radius_y = 0;
    }
}

/* Subtracts the plane a + b x + c y with the least absolute error, by iteratively reweighted least squares. That
 * removes all the vertical disparity that a misaligned rig could account for. */
static void remove_plane(float *values, const struct vector *positions, int count)
{
    for (int round = 0; round < PLANE_ITERATIONS; round++) {
        double weights[VG_MAX_BLOCKS], total = 0, mean_x = 0, mean_y = 0, mean = 0;
        for (int i = 0; i < count; i++) {
            weights[i] = round ? 1 / (fabsf(values[i]) + 0.1) : 1;
            total += weights[i];
            mean_x += weights[i] * positions[i].x;
            mean_y += weights[i] * positions[i].y;
            mean += weights[i] * values[i];
        }

        mean_x /= total;
        mean_y /= total;
        mean /= total;

        double xx = total, xy = 0, yy = total, xv = 0, yv = 0;
        for (int i = 0; i < count; i++) {
            double x = positions[i].x - mean_x, y = positions[i].y - mean_y, weight = weights[i];
            xx += weight * x * x;
            xy += weight * x * y;
            yy += weight * y * y;
            xv += weight * x * values[i];
            yv += weight * y * values[i];
        }

        double slope_x = (yy * xv - xy * yv) / (xx * yy - xy * xy), slope_y = (xx * yv - xy * xv) / (xx * yy - xy * xy);
        for (int i = 0; i < count; i++)
            values[i] -= mean + slope_x * (positions[i].x - mean_x) + slope_y * (positions[i].y - mean_y);
    }
}

static float l1_distance(struct vector a, struct vector b)
{
    return fabsf(a.x - b.x) + fabsf(a.y - b.y);
}

/* The mean mismatch, in vertical disparity and in motion, of the chosen blocks that move, when the eye that is `ahead`
 * is taken `frames` earlier. */
static float mismatch(const struct vg_block_matches *blocks, const struct tracks *tracks, const int *chosen, int count,
                      int ahead, int frames)
{
    float vertical[VG_MAX_BLOCKS], sum = 0;
    struct vector positions[VG_MAX_BLOCKS];
    for (int i = 0; i < count; i++) {
        const struct vg_block_match *block = &blocks->items[chosen[i]];
        positions[i] = (struct vector){ block->at[VG_LEFT].x, block->at[VG_LEFT].y };
        vertical[i] = ahead == VG_LEFT ? block->dy : -block->dy;
        for (int k = 0; k < frames; k++)
            vertical[i] += tracks->of[chosen[i]][ahead].steps[k].y;
    }

    remove_plane(vertical, positions, count);

    int moving = 0;
    for (int i = 0; i < count; i++) {
        const struct track *early = &tracks->of[chosen[i]][ahead], *late = &tracks->of[chosen[i]][!ahead];
        struct vector still = { 0, 0 };
        if (l1_distance(early->steps[0], still) + l1_distance(late->steps[0], still) > 2 * MIN_SPEED_PX) {
            sum += fminf(fabsf(vertical[i]) + l1_distance(early->steps[frames], late->steps[0]), MAX_MISMATCH_PX);
            moving++;
        }
    }
    return moving < MIN_MOVING ? 0 : sum / moving;
}

/* Compares the mismatch with and without a lag, over the blocks that were tracked far enough for both. */
static struct vg_lag_trial try_lag(const struct vg_block_matches *blocks, const struct tracks *tracks, int lag)
{
    int ahead = lag > 0 ? VG_LEFT : VG_RIGHT, chosen[VG_MAX_BLOCKS], count = 0;
    for (int i = 0; i < blocks->count; i++)
        if (tracks->of[i][ahead].length > abs(lag) && tracks->of[i][!ahead].length > 0)
            chosen[count++] = i;

    if (count < 3 * MIN_MOVING)
        return (struct vg_lag_trial){ 0 };

    return (struct vg_lag_trial){
        vg_round(VG_LAG_UNITS_PER_PIXEL * mismatch(blocks, tracks, chosen, count, ahead, 0)),
        vg_round(VG_LAG_UNITS_PER_PIXEL * mismatch(blocks, tracks, chosen, count, ahead, abs(lag))),
    };
}

/* In pixels of disparity a frame. */
static float depth_velocity_of(const struct track tracks[VG_EYES])
{
    if (tracks[VG_LEFT].length < SPEED_FRAMES || tracks[VG_RIGHT].length < SPEED_FRAMES)
        return 0;

    float speeds[SPEED_FRAMES];
    for (int k = 0; k < SPEED_FRAMES; k++) {
        struct vector left = tracks[VG_LEFT].steps[k], right = tracks[VG_RIGHT].steps[k];
        speeds[k] = right.x - left.x;
        if (fabsf(right.y - left.y) > 0.5F + fabsf(speeds[k]) / 4)
            return 0; /* the eyes have tracked different things */
    }
    return vg_median(speeds, SPEED_FRAMES);
}

/* A block on an outline can slide along it, so a speed counts only as far as a neighbouring block shares it. */
static float shared_speed(const struct vg_block_matches *blocks, const float *speeds, int index)
{
    struct vg_patch_match at = blocks->items[index].at[VG_LEFT];
    float shared = 0;
    for (int i = 0; i < blocks->count; i++) {
        struct vg_patch_match other = blocks->items[i].at[VG_LEFT];
        if (i != index && speeds[i] * speeds[index] > 0 &&
            2 * vg_max(abs(other.x - at.x), abs(other.y - at.y)) <= 3 * blocks->cell)
            shared = fmaxf(shared, fminf(fabsf(speeds[i]), fabsf(speeds[index])));
    }
    return copysignf(shared, speeds[index]);
}

/* Records the fastest change of disparity in each layer of the scene's depth. */
static void find_depth_velocities(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                                  const struct tracks *tracks, struct vg_evidence *evidence)
{
    float speeds[VG_MAX_BLOCKS];
    for (int i = 0; i < blocks->count; i++)
        speeds[i] = depth_velocity_of(tracks->of[i]);

    for (int i = 0; i < blocks->count; i++) {
        const struct vg_block_match *block = &blocks->items[i];
        float disparity = fminf(fmaxf(block->dx, views->near), views->far);
        int layer = (int)(VG_DEPTH_LAYERS * (disparity - views->near) / (views->far - views->near + 1));
        int16_t speed = vg_views_steps(views, shared_speed(blocks, speeds, i));

        struct vg_rect area = { block->at[VG_LEFT].x - VG_BLOCK / 2, block->at[VG_LEFT].y - VG_BLOCK / 2, 2 * VG_BLOCK,
                                2 * VG_BLOCK };
        if (abs(speed) > abs(evidence->depth_velocity[layer].steps_per_frame))
            evidence->depth_velocity[layer] =
                (struct vg_depth_velocity){ vg_views_steps(views, disparity), speed, vg_views_box(views, area) };
    }
    evidence->known |= VG_KNOWN_DEPTH_VELOCITY;
}

/* The frame difference in each band of rows. Disparity moves nothing out of its rows, so this is the same for both eyes
 * at the same moment. */
static void measure_row_motion(const struct vg_evidence_views *views, const struct vg_plane *now,
                               const struct vg_plane *before, uint8_t motion[VG_ROW_MOTION_BANDS])
{
    for (int band = 0; band < VG_ROW_MOTION_BANDS; band++) {
        int top = band * now->height / VG_ROW_MOTION_BANDS, rows = (band + 1) * now->height / VG_ROW_MOTION_BANDS - top;
        struct vg_plane patch = vg_patch_at(now, 0, top, now->width / VG_BLOCK * VG_BLOCK, rows);
        float mean = (float)vg_patch_sad(views->kernels, &patch, before, 0, top) / (patch.width * rows + 1);
        motion[band] = vg_min(vg_round(24 * sqrtf(mean)), UINT8_MAX);
    }
}

void vg_gather_motion(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                      const struct vg_history *history, struct vg_evidence *evidence)
{
    if (!history->earlier[0])
        return;

    for (int eye = 0; eye < VG_EYES; eye++)
        measure_row_motion(views, &views->frame->small[eye].y, &history->earlier[0][eye].y, evidence->row_motion[eye]);

    struct tracks tracks;
    struct vector predicted = { 0, 0 };
    for (int i = 0; i < blocks->count; i++)
        for (int eye = 0; eye < VG_EYES; eye++) {
            struct track *track = &tracks.of[i][eye];
            track_back(views, history, eye, blocks->items[i].at[eye], predicted, track);
            if (track->length)
                predicted = track->steps[0];
        }

    for (int lag = -VG_MAX_LAG; lag <= VG_MAX_LAG; lag++)
        if (lag)
            evidence->lags[VG_MAX_LAG + lag] = try_lag(blocks, &tracks, lag);

    if (views->depth && history->earlier[SPEED_FRAMES - 1])
        find_depth_velocities(views, blocks, &tracks, evidence);
}
