#include "core/judge/shots.h"

#include "core/util/arithmetic.h"

enum {
    MIN_CONTRAST = 3, /* in luma levels; a frame with less is blank */
    NEIGHBOURS = 4,   /* frames on each side that set the usual amount of change */

    /* In the signature's units of change: the minimum for a cut, and its margin over the usual change. */
    CUT_CHANGE = 36,
    CUT_MARGIN = 12,
    JUMP_CUT_CHANGE = 45,
    JUMP_CUT_MARGIN = 30,

    MAX_FLASH_FRAMES = 8,
    MAX_END_FLASH_FRAMES = 2, /* at an end of the clip, where the light is not seen to go again */
    FLASH_LEVELS = 20,        /* the rise in mean luma that makes a flash */
    GLARE_LEVEL = 190,        /* the mean luma from which a flash may hide the scene altogether */

    /* A dissolve is looked for between the frames this far to either side, doubling from the first to the second. */
    MIN_DISSOLVE_RADIUS = 4,
    MAX_DISSOLVE_RADIUS = 32,
};

static const double SAME_SCENE_CORRELATION = 0.6; /* between thumbnails of one scene */
static const double FLASH_CORRELATION = 0.4;      /* between a scene and the same one under a flash */
static const double MIN_BLEND = 0.1;              /* each picture's share of a frame in a dissolve */
static const double MAX_BLEND_RESIDUAL = 0.25;    /* as a share of the distance between the two pictures */
static const double MAX_INTERVAL_RATIO = 1.5;     /* a frame interval that grows by more means dropped frames */

struct clip {
    const struct vg_record *records;
    int64_t count;
};

/* The two measures of change in a signature. */
enum change { IN_PLACE, AFTER_MOTION };

static const struct vg_scene_signature *signature_at(const struct clip *clip, int64_t frame)
{
    return &clip->records[frame].evidence.signature;
}

static bool is_blank(const struct clip *clip, int64_t frame)
{
    return signature_at(clip, frame)->contrast < MIN_CONTRAST;
}

/* Pearson's correlation of two frames' thumbnails. */
static double correlation(const struct clip *clip, int64_t frame_a, int64_t frame_b)
{
    const uint8_t *a = signature_at(clip, frame_a)->thumbnail, *b = signature_at(clip, frame_b)->thumbnail;
    int count = VG_THUMBNAIL_WIDTH * VG_THUMBNAIL_HEIGHT, sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0;

    for (int i = 0; i < count; i++) {
        sum_a += a[i];
        sum_b += b[i];
        sum_aa += a[i] * a[i];
        sum_bb += b[i] * b[i];
        sum_ab += a[i] * b[i];
    }

    double spread = sqrt((double)(count * sum_aa - sum_a * sum_a) * (count * sum_bb - sum_b * sum_b));
    return spread > 0 ? (count * sum_ab - sum_a * sum_b) / spread : 0;
}

static bool scenes_differ(const struct clip *clip, int64_t before, int64_t after)
{
    return before >= 0 && after < clip->count && correlation(clip, before, after) < SAME_SCENE_CORRELATION;
}

static int change_at(const struct clip *clip, int64_t frame, enum change kind)
{
    const struct vg_scene_signature *signature = signature_at(clip, frame);
    return kind == IN_PLACE ? signature->change_in_place : signature->change_after_motion;
}

/* The second largest change nearby, since the largest may be the other end of a short shot. */
static int usual_change(const struct clip *clip, int64_t frame, enum change kind)
{
    int largest = 0, second = 0, seen = 0;

    for (int64_t other = frame - NEIGHBOURS; other <= frame + NEIGHBOURS; other++)
        if (other > 0 && other < clip->count && other != frame) {
            int change = change_at(clip, other, kind);
            second = vg_max(second, vg_min(change, largest));
            largest = vg_max(largest, change);
            seen++;
        }
    return seen > 1 ? second : largest;
}

static bool is_peak(const struct clip *clip, int64_t frame, enum change kind, int min_change, int margin)
{
    int change = change_at(clip, frame, kind);
    return change >= min_change && change >= usual_change(clip, frame, kind) + margin;
}

/* In a jump cut, the same things are suddenly somewhere else. A knock to the camera differs in that motion explains it,
 * and frames dropped from a live feed in that they leave a gap in time. */
static bool is_jump_cut(const struct clip *clip, int64_t frame)
{
    if (frame < 2 || !is_peak(clip, frame, IN_PLACE, JUMP_CUT_CHANGE, JUMP_CUT_MARGIN) ||
        !is_peak(clip, frame, AFTER_MOTION, 0, CUT_MARGIN))
        return false;

    const struct vg_record *record = &clip->records[frame];
    return record[0].moment.time_s - record[-1].moment.time_s <=
           MAX_INTERVAL_RATIO * (record[-1].moment.time_s - record[-2].moment.time_s);
}

/* In a montage the neighbourhood is full of cuts, but each lies between two frames that change little. */
static bool is_montage_cut(const struct clip *clip, int64_t frame)
{
    int change = change_at(clip, frame, AFTER_MOTION), max_beside = change - 2 * CUT_MARGIN;

    return change >= CUT_CHANGE && frame + 1 < clip->count && change_at(clip, frame - 1, AFTER_MOTION) <= max_beside &&
           change_at(clip, frame + 1, AFTER_MOTION) <= max_beside && scenes_differ(clip, frame - 1, frame);
}

static bool is_abrupt(const struct clip *clip, int64_t frame)
{
    return is_peak(clip, frame, AFTER_MOTION, CUT_CHANGE, CUT_MARGIN) || is_jump_cut(clip, frame) ||
           is_montage_cut(clip, frame);
}

static bool is_flash(const struct clip *clip, int64_t frame, int64_t unlit_frame)
{
    int brightness = signature_at(clip, frame)->brightness;

    return brightness >= signature_at(clip, unlit_frame)->brightness + FLASH_LEVELS &&
           (brightness >= GLARE_LEVEL || correlation(clip, frame, unlit_frame) >= FLASH_CORRELATION);
}

/* The neighbour of `frame` in the direction of `step`, skipping a flash if there is one. It may be one past an end of
 * the clip. */
static int64_t skip_flash(const struct clip *clip, int64_t frame, int step)
{
    for (int length = 0; length <= MAX_FLASH_FRAMES; length++) {
        int64_t other = frame + step * (length + 1);
        if (other < 0 || other >= clip->count)
            return length <= MAX_END_FLASH_FRAMES ? other : frame + step;
        if (!is_flash(clip, other, frame))
            return other;
    }
    return frame + step; /* it lasts too long to be a flash */
}

static int64_t skip_blank(const struct clip *clip, int64_t frame)
{
    while (frame < clip->count && is_blank(clip, frame))
        frame++;
    return frame;
}

int64_t vg_shot_end(const struct vg_record *records, int64_t count, int64_t start)
{
    const struct clip clip = { records, count };

    for (int64_t frame = skip_blank(&clip, start), next; frame + 1 < count; frame = next) {
        next = frame + 1;
        if (!is_blank(&clip, next) && !is_abrupt(&clip, next))
            continue;

        /* Find the visible, unlit frames on either side of the change. If they are adjacent, it is a plain cut. */
        next = skip_blank(&clip, skip_flash(&clip, frame, 1));
        int64_t before = next < count ? skip_flash(&clip, next, -1) : frame;
        before = before < frame ? before : frame;
        if (next == before + 1 || scenes_differ(&clip, before, next))
            return next;
    }
    return count;
}

/* Whether the thumbnail `middle` lies near the straight line from `first` to `last`, and clear of its ends. */
static bool is_blend(const uint8_t *first, const uint8_t *middle, const uint8_t *last)
{
    int last_squared = 1, middle_squared = 0, dot = 0; /* the 1 avoids a division by zero */

    for (int i = 0; i < VG_THUMBNAIL_WIDTH * VG_THUMBNAIL_HEIGHT; i++) {
        int to_last = last[i] - first[i], to_middle = middle[i] - first[i];
        last_squared += to_last * to_last;
        middle_squared += to_middle * to_middle;
        dot += to_last * to_middle;
    }

    double share = (double)dot / last_squared;
    double residual_squared = (double)middle_squared / last_squared - share * share;
    return share > MIN_BLEND && share < 1 - MIN_BLEND && residual_squared < MAX_BLEND_RESIDUAL * MAX_BLEND_RESIDUAL;
}

bool vg_is_dissolving(const struct vg_record *records, int64_t count, int64_t frame)
{
    const struct clip clip = { records, count };

    for (int radius = MIN_DISSOLVE_RADIUS; radius <= MAX_DISSOLVE_RADIUS; radius *= 2) {
        int64_t first = frame > radius ? frame - radius : 0, last = frame + radius < count ? frame + radius : count - 1;
        if (scenes_differ(&clip, first, last) &&
            is_blend(signature_at(&clip, first)->thumbnail, signature_at(&clip, frame)->thumbnail,
                     signature_at(&clip, last)->thumbnail))
            return true;
    }
    return false;
}
