/* Each patch is followed back in time in both eyes. The two paths tell how fast its depth changes, and whether the eyes
 * are in step: if they are, the paths rise and fall together, and speed up and slow down together. Sideways motion at a
 * steady speed says nothing about that, since a delay then looks exactly like depth. */
#include "core/measure/evidence/kinds.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>

enum { REACH_X = 24, REACH_Y = 12, SURE_PERCENT = 35, FOUND_PERCENT = 60, MIN_MOVING = 3, SPEED_FRAMES = 3 };

#define MIN_SPEED_PX 0.15F
/* No patch counts for more than this, so that a few lost ones cannot decide. */
#define MAX_MISMATCH_PX 2.0F

_Static_assert((int)VG_MAX_LAG < (int)VG_EVIDENCE_HISTORY, "a lag is tried against the step before it");

/* steps[k] is how far the patch moved on its way into the frame k before this one. */
struct path {
    int length;
    struct vg_point steps[VG_EVIDENCE_HISTORY];
};

struct paths {
    struct path of[VG_MAX_PATCHES][VG_EYES];
};

static void follow(const struct vg_views *views, const struct vg_history *history, int eye, struct vg_spot spot,
                   struct vg_point guess, struct path *path)
{
    const struct vg_plane *later = &views->frame->small[eye].y;
    struct vg_rect area = views->active[eye];
    for (path->length = 0; path->length < VG_EVIDENCE_HISTORY && history->earlier[path->length]; path->length++) {
        const struct vg_plane *earlier = &history->earlier[path->length][eye].y;
        struct vg_block block;
        vg_block_copy(&block, later, spot.x, spot.y);
        int activity = vg_block_activity(&block), x = spot.x - vg_round(guess.x), y = spot.y - vg_round(guess.y);
        struct vg_spot found = vg_block_descend(&block, earlier, area, x, y);
        if (path->length == 0 && found.cost > SURE_PERCENT * activity / 100) {
            struct vg_spot other = vg_block_search(&block, earlier, area, x, y, REACH_X, REACH_Y);
            if (other.cost < found.cost - found.cost / 4)
                found = other;
        }
        struct vg_point point;
        if (found.cost > FOUND_PERCENT * activity / 100 || !vg_block_refine(&block, earlier, area, found, &point))
            return;
        guess = path->steps[path->length] = (struct vg_point){ spot.x - point.x, spot.y - point.y };
        spot = found;
        later = earlier;
    }
}

/* Subtracts the plane a + b x + c y that fits most of the values: all that a misaligned rig could account for. */
static void remove_plane(float *values, const struct vg_point *places, int count)
{
    for (int round = 0; round < 6; round++) {
        double weights[VG_MAX_PATCHES], total = 0, mean_x = 0, mean_y = 0, mean = 0;
        for (int i = 0; i < count; i++) {
            weights[i] = round ? 1 / (fabsf(values[i]) + 0.1) : 1;
            total += weights[i];
            mean_x += weights[i] * places[i].x;
            mean_y += weights[i] * places[i].y;
            mean += weights[i] * values[i];
        }
        mean_x /= total, mean_y /= total, mean /= total;
        double xx = total, xy = 0, yy = total, xv = 0, yv = 0;
        for (int i = 0; i < count; i++) {
            double x = places[i].x - mean_x, y = places[i].y - mean_y, weight = weights[i];
            xx += weight * x * x, xy += weight * x * y, yy += weight * y * y;
            xv += weight * x * values[i], yv += weight * y * values[i];
        }
        double across = (yy * xv - xy * yv) / (xx * yy - xy * xy), down = (xx * yv - xy * xv) / (xx * yy - xy * xy);
        for (int i = 0; i < count; i++)
            values[i] -= mean + across * (places[i].x - mean_x) + down * (places[i].y - mean_y);
    }
}

static float distance(struct vg_point a, struct vg_point b)
{
    return fabsf(a.x - b.x) + fabsf(a.y - b.y);
}

/* The mean mismatch of the chosen patches that move, when the eye that is `ahead` is taken `frames` earlier. */
static float mismatch(const struct vg_patches *patches, const struct paths *paths, const int *chosen, int count,
                      int ahead, int frames)
{
    float heights[VG_MAX_PATCHES], sum = 0;
    struct vg_point places[VG_MAX_PATCHES];
    for (int i = 0; i < count; i++) {
        const struct vg_patch *patch = &patches->found[chosen[i]];
        places[i] = (struct vg_point){ patch->spots[VG_LEFT].x, patch->spots[VG_LEFT].y };
        heights[i] = ahead == VG_LEFT ? patch->offset.y : -patch->offset.y;
        for (int k = 0; k < frames; k++)
            heights[i] += paths->of[chosen[i]][ahead].steps[k].y;
    }
    remove_plane(heights, places, count);

    int moving = 0;
    for (int i = 0; i < count; i++) {
        const struct path *early = &paths->of[chosen[i]][ahead], *late = &paths->of[chosen[i]][!ahead];
        struct vg_point still = { 0, 0 };
        if (distance(early->steps[0], still) + distance(late->steps[0], still) > 2 * MIN_SPEED_PX) {
            sum += fminf(fabsf(heights[i]) + distance(early->steps[frames], late->steps[0]), MAX_MISMATCH_PX);
            moving++;
        }
    }
    return moving < MIN_MOVING ? 0 : sum / moving;
}

static struct vg_lag_trial try_lag(const struct vg_patches *patches, const struct paths *paths, int lag)
{
    int ahead = lag > 0 ? VG_LEFT : VG_RIGHT, chosen[VG_MAX_PATCHES], count = 0;
    for (int i = 0; i < patches->count; i++)
        if (paths->of[i][ahead].length > abs(lag) && paths->of[i][!ahead].length > 0)
            chosen[count++] = i;
    if (count < 3 * MIN_MOVING)
        return (struct vg_lag_trial){ 0 };
    return (struct vg_lag_trial){
        vg_round(VG_LAG_UNITS_PER_PIXEL * mismatch(patches, paths, chosen, count, ahead, 0)),
        vg_round(VG_LAG_UNITS_PER_PIXEL * mismatch(patches, paths, chosen, count, ahead, abs(lag))),
    };
}

/* In pixels of disparity a frame. */
static float depth_speed(const struct path paths[VG_EYES])
{
    if (paths[VG_LEFT].length < SPEED_FRAMES || paths[VG_RIGHT].length < SPEED_FRAMES)
        return 0;
    float speeds[SPEED_FRAMES];
    for (int k = 0; k < SPEED_FRAMES; k++) {
        struct vg_point left = paths[VG_LEFT].steps[k], right = paths[VG_RIGHT].steps[k];
        speeds[k] = right.x - left.x;
        if (fabsf(right.y - left.y) > 0.5F + fabsf(speeds[k]) / 4)
            return 0; /* the eyes have followed different things */
    }
    return vg_median(speeds, SPEED_FRAMES);
}

/* A patch on an outline can slide, so a speed counts only as far as a neighbouring patch shares it. */
static float shared_speed(const struct vg_patches *patches, const float *speeds, int index)
{
    struct vg_spot spot = patches->found[index].spots[VG_LEFT];
    float shared = 0;
    for (int i = 0; i < patches->count; i++) {
        struct vg_spot other = patches->found[i].spots[VG_LEFT];
        if (i != index && speeds[i] * speeds[index] > 0 &&
            2 * vg_max(abs(other.x - spot.x), abs(other.y - spot.y)) <= 3 * patches->cell)
            shared = fmaxf(shared, fminf(fabsf(speeds[i]), fabsf(speeds[index])));
    }
    return copysignf(shared, speeds[index]);
}

static void find_movers(const struct vg_views *views, const struct vg_patches *patches, const struct paths *paths,
                        struct vg_evidence *evidence)
{
    float speeds[VG_MAX_PATCHES];
    for (int i = 0; i < patches->count; i++)
        speeds[i] = depth_speed(paths->of[i]);
    for (int i = 0; i < patches->count; i++) {
        const struct vg_patch *patch = &patches->found[i];
        float disparity = fminf(fmaxf(patch->offset.x, views->near), views->far);
        int layer = (int)(VG_DEPTH_LAYERS * (disparity - views->near) / (views->far - views->near + 1));
        int16_t speed = vg_views_steps(views, shared_speed(patches, speeds, i));
        struct vg_rect area = { patch->spots[VG_LEFT].x - VG_BLOCK / 2, patch->spots[VG_LEFT].y - VG_BLOCK / 2,
                                2 * VG_BLOCK, 2 * VG_BLOCK };
        if (abs(speed) > abs(evidence->depth_velocity[layer].steps_per_frame))
            evidence->depth_velocity[layer] =
                (struct vg_depth_velocity){ vg_views_steps(views, disparity), speed, vg_views_box(views, area) };
    }
    evidence->known |= VG_KNOWN_DEPTH_VELOCITY;
}

/* Disparity moves nothing out of its rows, so this is the same for both eyes at the same moment. */
static void measure_stir(const struct vg_plane *now, const struct vg_plane *before, uint8_t stir[VG_ROW_MOTION_BANDS])
{
    for (int band = 0; band < VG_ROW_MOTION_BANDS; band++) {
        int top = band * now->height / VG_ROW_MOTION_BANDS, rows = (band + 1) * now->height / VG_ROW_MOTION_BANDS - top;
        int sum = 0, pixels = 1;
        for (int x = 0; x + VG_BLOCK <= now->width; x += VG_BLOCK, pixels += rows * VG_BLOCK)
            sum += vg_rows_difference(vg_row(now, top) + x, now->stride, vg_row(before, top) + x, before->stride, rows);
        stir[band] = vg_min(vg_round(24 * sqrtf((float)sum / pixels)), UINT8_MAX);
    }
}

void vg_gather_motion(const struct vg_views *views, const struct vg_patches *patches, const struct vg_history *history,
                      struct vg_evidence *evidence)
{
    if (!history->earlier[0])
        return;
    for (int eye = 0; eye < VG_EYES; eye++)
        measure_stir(&views->frame->small[eye].y, &history->earlier[0][eye].y, evidence->row_motion[eye]);

    struct paths paths;
    struct vg_point guess = { 0, 0 };
    for (int i = 0; i < patches->count; i++)
        for (int eye = 0; eye < VG_EYES; eye++) {
            struct path *path = &paths.of[i][eye];
            follow(views, history, eye, patches->found[i].spots[eye], guess, path);
            if (path->length)
                guess = path->steps[0];
        }
    for (int lag = -VG_MAX_LAG; lag <= VG_MAX_LAG; lag++)
        if (lag)
            evidence->lags[VG_MAX_LAG + lag] = try_lag(patches, &paths, lag);
    if (views->depth && history->earlier[SPEED_FRAMES - 1])
        find_movers(views, patches, &paths, evidence);
}
