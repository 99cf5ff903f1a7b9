/* A cut is a frame that changes far more than its neighbours do. Fast motion changes every frame, and a fade or a
 * dissolve changes none by much. Black and flashes hide the picture, so the frames either side of them are compared. */
#include "core/review/shots.h"

#include "core/base/util.h"

enum {
    MIN_CONTRAST = 3,
    NEIGHBOURS = 4,
    /* For vg_look's changes: the least that a cut has, and by how much it beats its neighbours. */
    CUT_CHANGE = 36,
    CUT_MARGIN = 12,
    JUMP_CHANGE = 45,
    JUMP_MARGIN = 30,
    MAX_FLASH_FRAMES = 8,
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

static const struct vg_look *look_at(const struct film *film, int64_t frame)
{
    return &film->records[frame].evidence.look;
}

static bool is_blank(const struct film *film, int64_t frame)
{
    return look_at(film, frame)->contrast < MIN_CONTRAST;
}

static double likeness(const struct vg_look *a, const struct vg_look *b)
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
    const struct vg_look *look = look_at(film, frame);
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

/* Either a new picture, or a jump cut: the same things, all at once somewhere else. */
static bool is_abrupt(const struct film *film, int64_t frame)
{
    return stands_out(film, frame, false, CUT_CHANGE, CUT_MARGIN) ||
           stands_out(film, frame, true, JUMP_CHANGE, JUMP_MARGIN);
}

static bool is_lit_up(const struct film *film, int64_t frame, const struct vg_look *usual)
{
    const struct vg_look *look = look_at(film, frame);
    return look->brightness >= usual->brightness + FLASH_LEVELS &&
           (look->brightness >= GLARING_LEVEL || likeness(look, usual) >= SHOWS_THROUGH);
}

/* The first frame after `shown` that is neither blank nor part of a flash. */
static int64_t next_shown(const struct film *film, int64_t shown)
{
    int64_t next = shown + 1;
    while (next < film->count && next - shown <= MAX_FLASH_FRAMES && is_lit_up(film, next, look_at(film, shown)))
        next++;
    if (next - shown > MAX_FLASH_FRAMES)
        next = shown + 1; /* the light has come to stay */
    while (next < film->count && is_blank(film, next))
        next++;
    return next;
}

static bool is_cut_between(const struct film *film, int64_t shown, int64_t next)
{
    double alike = likeness(look_at(film, shown), look_at(film, next));
    if (next > shown + 1)
        return alike < SAME_SCENE;
    return is_abrupt(film, next);
}

/* Whether `middle` lies near the straight line from `first` to `last`, and clear of its ends. */
static bool is_mix(const struct vg_look *first, const struct vg_look *middle, const struct vg_look *last)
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
        const struct vg_look *first = look_at(&film, frame > reach ? frame - reach : 0);
        const struct vg_look *last = look_at(&film, frame + reach < count ? frame + reach : count - 1);
        if (likeness(first, last) < SAME_SCENE && is_mix(first, look_at(&film, frame), last))
            return true;
    }
    return false;
}

int64_t vg_shot_end(const struct vg_record *records, int64_t count, int64_t start)
{
    const struct film film = { records, count };
    int64_t shown = start;
    while (shown < count && is_blank(&film, shown))
        shown++;
    while (shown < count) {
        int64_t next = next_shown(&film, shown);
        if (next < count && is_cut_between(&film, shown, next))
            return next;
        shown = next;
    }
    return count;
}
