#include "core/judge/shots/shots.h"

#include "core/judge/shots/transitions.h"
#include "core/record/thumbnail.h"
#include "core/util/arithmetic.h"

#include <math.h>

enum {
    NEIGHBOURS = 4, /* frames on each side that set the usual amount of change */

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
static const double EXCHANGE_CORRELATION = 0.4;   /* between the two eyes of one scene */
static const double MIN_BLEND = 0.1;              /* each picture's share of a frame in a dissolve */
static const double MAX_BLEND_RESIDUAL = 0.25;    /* as a share of the distance between the two pictures */
static const double MAX_INTERVAL_RATIO = 1.5;     /* a frame interval that grows by more means dropped frames */
static const double MIN_OUTAGE_RATIO = 2.5;       /* to the usual interval, which is long in a slow feed */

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
    return vg_thumbnail_is_blank(&clip->records[frame]);
}

static double correlation(const struct clip *clip, int64_t frame_a, int64_t frame_b)
{
    return vg_thumbnail_correlation(vg_thumbnail_of(&clip->records[frame_a]), vg_thumbnail_of(&clip->records[frame_b]));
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

bool vg_frames_were_dropped(const struct vg_record *records, int64_t frame)
{
    const struct vg_record *record = &records[frame];
    return frame >= 2 && record[0].moment.time_s - record[-1].moment.time_s >
                             MAX_INTERVAL_RATIO * (record[-1].moment.time_s - record[-2].moment.time_s);
}

/* NAN at the ends. */
static double wait_for(const struct vg_record *records, int64_t count, int64_t frame)
{
    return frame > 0 && frame < count ? records[frame].moment.time_s - records[frame - 1].moment.time_s : NAN;
}

double vg_outage_before(const struct vg_record *records, int64_t count, int64_t frame)
{
    const struct vg_moment *moment = &records[frame].moment;
    double wait_s = wait_for(records, count, frame);
    if (moment->received_s <= 0 || !(wait_s > VG_MAX_FRAME_S))
        return 0;

    double frame_s = (double)moment->timecode.rate_den / moment->timecode.rate_num;
    double usual_s = fmax(fmin(wait_for(records, count, frame - 1), wait_for(records, count, frame + 1)), frame_s);
    return wait_s > MIN_OUTAGE_RATIO * usual_s ? wait_s - frame_s : 0;
}

/* In a jump cut, the same things are suddenly somewhere else. A knock to the camera differs in that motion explains it,
 * and frames dropped from a live feed in that they leave a gap in time. */
static bool is_jump_cut(const struct clip *clip, int64_t frame)
{
    return frame >= 2 && is_peak(clip, frame, IN_PLACE, JUMP_CUT_CHANGE, JUMP_CUT_MARGIN) &&
           is_peak(clip, frame, AFTER_MOTION, 0, CUT_MARGIN) && !vg_frames_were_dropped(clip->records, frame);
}

/* In a montage the neighbourhood is full of cuts, but each lies between two frames that change little. */
static bool is_montage_cut(const struct clip *clip, int64_t frame)
{
    int change = change_at(clip, frame, AFTER_MOTION), max_beside = change - 2 * CUT_MARGIN;

    return change >= CUT_CHANGE && frame + 1 < clip->count && change_at(clip, frame - 1, AFTER_MOTION) <= max_beside &&
           change_at(clip, frame + 1, AFTER_MOTION) <= max_beside && scenes_differ(clip, frame - 1, frame);
}

/* Across a cut some blocks are tracked falsely, and by chance they may look like an exchange. */
bool vg_is_exchange_in_shot(const struct vg_record *records, int64_t frame)
{
    const struct vg_record *record = &records[frame];
    return frame > 0 && vg_eyes_were_just_exchanged(&record->evidence) &&
           vg_thumbnail_correlation(vg_thumbnail_of(record - 1), vg_thumbnail_of(record)) >= EXCHANGE_CORRELATION;
}

static bool is_abrupt(const struct clip *clip, int64_t frame)
{
    /* An exchange of the eyes moves everything in the left one, but the shot goes on. */
    if (vg_is_exchange_in_shot(clip->records, frame))
        return false;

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

int64_t vg_next_cut(const struct vg_record *records, int64_t count, int64_t start)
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

bool vg_shot_next(struct vg_shot_finder *finder, struct vg_shot_span *shot)
{
    int64_t first = finder->next;
    if (first >= finder->count)
        return false;

    if (finder->end <= first) {
        finder->start = first;
        finder->end = first + 1;
        while (finder->end < finder->count && vg_outage_before(finder->records, finder->count, finder->end) == 0)
            finder->end++;
    }

    int64_t start = finder->start;
    if (finder->cut <= first)
        finder->cut = start + vg_next_cut(finder->records + start, finder->end - start, first - start);
    *shot = (struct vg_shot_span){ .first = first, .count = finder->cut - first, .mixed_before = finder->mixed };
    finder->mixed = 0;

    struct vg_transition transition;
    if (vg_transition_find(finder->records, first + shot->mixed_before, finder->cut, &transition)) {
        int64_t middle = (transition.first + transition.end) / 2;
        shot->count = middle - first;
        shot->mixed_after = middle - transition.first;
        finder->mixed = transition.end - middle;
    }

    finder->next = first + shot->count;
    return true;
}

bool vg_is_dissolving(const struct vg_record *records, int64_t count, int64_t frame)
{
    const struct clip clip = { records, count };

    for (int radius = MIN_DISSOLVE_RADIUS; radius <= MAX_DISSOLVE_RADIUS; radius *= 2) {
        int64_t first = frame > radius ? frame - radius : 0, last = frame + radius < count ? frame + radius : count - 1;
        if (!scenes_differ(&clip, first, last))
            continue;

        struct vg_mixture blend = vg_thumbnail_blend(vg_thumbnail_of(&records[first]), vg_thumbnail_of(&records[frame]),
                                                     vg_thumbnail_of(&records[last]));
        if (blend.share > MIN_BLEND && blend.share < 1 - MIN_BLEND && blend.residual < MAX_BLEND_RESIDUAL)
            return true;
    }
    return false;
}
