/* A cut is a frame that changes far more than its neighbours do. Fast motion changes every frame, and a fade or a
 * dissolve changes none by much. Black and flashes hide the picture, so the frames either side of them are compared. */
#include "core/judge/shots.h"

#include "core/util/arithmetic.h"

enum {
    MIN_CONTRAST = 3,
    NEIGHBOURS = 4,
    /* For vg_scene_signature's changes: the least that a cut has, and by how much it beats its neighbours. */
    CUT_CHANGE = 36,
    CUT_MARGIN = 12,
    JUMP_CHANGE = 45,
    JUMP_MARGIN = 30,
    MAX_FLASH_FRAMES = 8,
    MAX_END_FLASH_FRAMES = 2, /* at an end of the film, where nothing shows that the light goes again */
    FLASH_LEVELS = 20,
    GLARING_LEVEL = 190,
    MAX_DISSOLVE_REACH = 32,
};

/* Correlations of thumbnails. */
#define SAME_SCENE 0.6
#define SHOWS_THROUGH 0.4
/* Shares of the way from one thumbnail to another. */
#define MIN_MIX 0.1
#define MAX_ASTRAY 0.25

struct film {
    const struct vg_record *records;
    int64_t count;
};

static const struct vg_scene_signature *look_at(const struct film *film, int64_t frame)
{
    return &film->records[frame].evidence.signature;
}

static bool is_blank(const struct film *film, int64_t frame)
{
    return look_at(film, frame)->contrast < MIN_CONTRAST;
}

static double likeness(const struct vg_scene_signature *a, const struct vg_scene_signature *b)
{
    int count = VG_COUNT(a->thumbnail), sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (int i = 0; i < count; i++) {
        int first = a->thumbnail[i], second = b->thumbnail[i];
        sum_a += first, sum_b += second;
        aa += first * first, bb += second * second, ab += first * second;
    }
    double spread = sqrt((double)(count * aa - sum_a * sum_a) * (count * bb - sum_b * sum_b));
    return spread > 0 ? (count * ab - sum_a * sum_b) / spread : 0;
}

static int change_at(const struct film *film, int64_t frame, bool in_place)
{
    const struct vg_scene_signature *look = look_at(film, frame);
    return in_place ? look->change_in_place : look->change_after_motion;
}

/* The second largest change nearby, since the largest may be the other end of a short shot. */
static int usual_change(const struct film *film, int64_t frame, bool in_place)
{
    int largest = 0, second = 0, seen = 0;
    for (int64_t other = frame - NEIGHBOURS; other <= frame + NEIGHBOURS; other++)
        if (other > 0 && other < film->count && other != frame) {
            int change = change_at(film, other, in_place);
            second = vg_max(second, vg_min(change, largest));
            largest = vg_max(largest, change);
            seen++;
        }
    return seen > 1 ? second : largest;
}

static bool stands_out(const struct film *film, int64_t frame, bool in_place, int least, int margin)
{
    int change = change_at(film, frame, in_place);
    return change >= least && change >= usual_change(film, frame, in_place) + margin;
}

/* The same things, all at once somewhere else. A knock to the camera moves them together, which motion explains, and a
 * live feed that loses frames leaves a gap in time. */
static bool is_jump_cut(const struct film *film, int64_t frame)
{
    if (frame < 2 || !stands_out(film, frame, true, JUMP_CHANGE, JUMP_MARGIN) ||
        !stands_out(film, frame, false, 0, CUT_MARGIN))
        return false;
    const struct vg_record *record = &film->records[frame];
    return record[0].moment.time_s - record[-1].moment.time_s <=
           1.5 * (record[-1].moment.time_s - record[-2].moment.time_s);
}

/* In a montage the neighbourhood is full of cuts, but each lies between calm frames. */
static bool is_montage_cut(const struct film *film, int64_t frame)
{
    int calm = change_at(film, frame, false) - 2 * CUT_MARGIN;
    return change_at(film, frame, false) >= CUT_CHANGE && frame + 1 < film->count &&
           change_at(film, frame - 1, false) <= calm && change_at(film, frame + 1, false) <= calm &&
           likeness(look_at(film, frame - 1), look_at(film, frame)) < SAME_SCENE;
}

static bool is_abrupt(const struct film *film, int64_t frame)
{
    return stands_out(film, frame, false, CUT_CHANGE, CUT_MARGIN) || is_jump_cut(film, frame) ||
           is_montage_cut(film, frame);
}

static bool is_lit_up(const struct vg_scene_signature *look, const struct vg_scene_signature *usual)
{
    return look->brightness >= usual->brightness + FLASH_LEVELS &&
           (look->brightness >= GLARING_LEVEL || likeness(look, usual) >= SHOWS_THROUGH);
}

/* The frame beyond a flash that lies beside `frame`, in the direction of `step`; without one, the frame beside it. It
 * may be one past an end of the film. */
static int64_t beyond_flash(const struct film *film, int64_t frame, int step)
{
    for (int length = 0; length <= MAX_FLASH_FRAMES; length++) {
        int64_t other = frame + step * (length + 1);
        if (other < 0 || other >= film->count)
            return length <= MAX_END_FLASH_FRAMES ? other : frame + step;
        if (!is_lit_up(look_at(film, other), look_at(film, frame)))
            return other;
    }
    return frame + step; /* the light has come to stay */
}

static int64_t first_shown(const struct film *film, int64_t frame)
{
    while (frame < film->count && is_blank(film, frame))
        frame++;
    return frame;
}

static bool differ(const struct film *film, int64_t before, int64_t after)
{
    return before >= 0 && after < film->count && likeness(look_at(film, before), look_at(film, after)) < SAME_SCENE;
}

/* Whether `middle` lies near the straight line from `first` to `last`, and clear of its ends. */
static bool is_mix(const struct vg_scene_signature *first, const struct vg_scene_signature *middle,
                   const struct vg_scene_signature *last)
{
    int whole = 1, part = 0, along = 0;
    for (size_t i = 0; i < VG_COUNT(first->thumbnail); i++) {
        int to_last = last->thumbnail[i] - first->thumbnail[i], to_middle = middle->thumbnail[i] - first->thumbnail[i];
        whole += to_last * to_last, part += to_middle * to_middle, along += to_last * to_middle;
    }
    double share = (double)along / whole, astray = (double)part / whole - share * share;
    return share > MIN_MIX && share < 1 - MIN_MIX && astray < MAX_ASTRAY * MAX_ASTRAY;
}

bool vg_is_dissolving(const struct vg_record *records, int64_t count, int64_t frame)
{
    const struct film film = { records, count };
    for (int reach = 4; reach <= MAX_DISSOLVE_REACH; reach *= 2) {
        const struct vg_scene_signature *first = look_at(&film, frame > reach ? frame - reach : 0);
        const struct vg_scene_signature *last = look_at(&film, frame + reach < count ? frame + reach : count - 1);
        if (likeness(first, last) < SAME_SCENE && is_mix(first, look_at(&film, frame), last))
            return true;
    }
    return false;
}

int64_t vg_shot_end(const struct vg_record *records, int64_t count, int64_t start)
{
    const struct film film = { records, count };
    for (int64_t shown = first_shown(&film, start), next; shown + 1 < count; shown = next) {
        next = shown + 1;
        if (!is_blank(&film, next) && !is_abrupt(&film, next))
            continue;
        next = first_shown(&film, beyond_flash(&film, shown, 1));
        int64_t before = next < count ? beyond_flash(&film, next, -1) : shown;
        before = before < shown ? before : shown;
        if (next == before + 1 || differ(&film, before, next))
            return next;
    }
    return count;
}
