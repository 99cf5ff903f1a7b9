/* A missed object leaves a patch of misfits in each eye, and the two patches look alike. So each misfit in the left eye
 * votes for every nearer disparity that would pair it with a like misfit in the right. Chance scatters its votes. */
#include "core/measure/dense/strays.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

/* Votes are kept by bands of rows, and a stray is looked for in a few bands together. */
enum { BAND = 16, BANDS_TOGETHER = 4, CANDIDATES = 4, SAME_PEAK_PX = 8 };

/* Steps in level are taken over this distance and limited, and the slower proofs try only so many pixels. */
enum { EDGE_PX = 2, STEEPEST = 30, SAMPLES = 200 };

static const double stray_reach = 0.4; /* in widths, either way */
static const int least_leap_px = 3;

/* Something plain proves itself by a solid patch of votes, with an outline that both eyes show in the same place. */
static const int solid_company = 5;
static const double plain_share = 0.0025;
static const double plain_solidity = 0.5;
static const double plain_outline = 0.45;

/* Something thin has less area, so its slopes must correlate too. */
static const double thin_share = 0.001;
static const double thin_outline = 0.8;
static const double thin_correlation = 0.8;

/* A smaller leap is preferred if it has this share of the correlation. */
static const double twin_share = 0.7;

/* A stray spreads from votes that have company: over its blurred rim, and further where nothing else was matched. */
static const int least_company = 2;
static const int rim_steps = 2;
static const int most_steps = 10;

struct vg_stray_pixel {
    int16_t x, y;
};

struct hunt {
    struct vg_strays *strays;
    const struct vg_misfits *misfits;
    const struct vg_matched_pair *pair;
    int width, height, reach, bands;
};

struct candidate {
    int votes, disparity, band;
};

static int bands_in(int height)
{
    return height / BAND + BANDS_TOGETHER;
}

void vg_strays_take(struct vg_strays *strays, struct vg_arena *pool, int width, int height)
{
    vg_misfits_take(&strays->misfits, pool, width, height);
    strays->votes = vg_arena_alloc(pool, (size_t)(bands_in(height) + 1) * width, sizeof *strays->votes);
    strays->marks = vg_arena_plane(pool, width, height);
    strays->queue = vg_arena_alloc(pool, (size_t)width * height, sizeof *strays->queue);
}

/* Indexed by disparity. The band after the last is scratch. */
static uint16_t *votes_in(const struct hunt *hunt, int band)
{
    return hunt->strays->votes + (ptrdiff_t)band * hunt->width + hunt->reach;
}

/* The farthest disparity that would put a pixel clearly in front of where it is now, and inside the right eye. */
static int farthest_for(const struct hunt *hunt, int x, int y)
{
    const struct vg_matches *matches = hunt->pair->matches;
    return vg_min(matches->range.nearest + vg_row(&matches->labels, y)[x] - least_leap_px, hunt->width - 1 - x);
}

/* The worse that both pixels fit where they are, the less alike they need to be. */
static inline bool are_alike(uint8_t left, uint8_t right, uint8_t left_misfit, uint8_t right_misfit, uint8_t slack)
{
    uint8_t misfit = left_misfit < right_misfit ? left_misfit : right_misfit, allowed = misfit / 4 + slack;
    uint8_t apart = (left > right ? left : right) - (left > right ? right : left), least = 3 * slack;
    return (misfit > least) & (apart <= allowed) & (apart <= (uint8_t)(misfit / 2));
}

static uint8_t slack_of(const struct hunt *hunt)
{
    return vg_min((hunt->misfits->tolerance + 1) / 2, UINT8_MAX / 3);
}

static void cast_votes(const struct hunt *hunt, int y)
{
    const uint8_t *left = vg_row(&hunt->pair->smooth[VG_LEFT], y), *right = vg_row(&hunt->misfits->right_levels, y);
    const uint8_t *by_left = vg_row(&hunt->misfits->by[VG_LEFT], y);
    const uint8_t *by_right = vg_row(&hunt->misfits->by[VG_RIGHT], y);
    uint16_t *votes = votes_in(hunt, y / BAND);
    uint8_t slack = slack_of(hunt);
    for (int x = 0; x < hunt->width; x++) {
        uint8_t level = left[x], misfit = by_left[x];
        if (misfit <= 3 * slack)
            continue;
        int first = -vg_min(hunt->reach, x), last = vg_min(farthest_for(hunt, x, y), hunt->reach);
#pragma omp simd
        for (int disparity = first; disparity <= last; disparity++)
            votes[disparity] += are_alike(level, right[x + disparity], misfit, by_right[x + disparity], slack);
    }
}

static bool can_move(const struct hunt *hunt, int x, int y, int disparity)
{
    return x >= 0 && x < hunt->width && y >= 0 && y < hunt->height && x + disparity >= 0 &&
           disparity <= farthest_for(hunt, x, y);
}

static bool votes_for(const struct hunt *hunt, int x, int y, int disparity)
{
    const struct vg_misfits *misfits = hunt->misfits;
    return can_move(hunt, x, y, disparity) &&
           are_alike(vg_row(&hunt->pair->smooth[VG_LEFT], y)[x], vg_row(&misfits->right_levels, y)[x + disparity],
                     vg_row(&misfits->by[VG_LEFT], y)[x], vg_row(&misfits->by[VG_RIGHT], y)[x + disparity],
                     slack_of(hunt));
}

/* Takes the highest peak out of the votes. */
static struct candidate next_candidate(const struct hunt *hunt)
{
    struct candidate best = { 0 };
    for (int band = 0; band + BANDS_TOGETHER <= hunt->bands; band++)
        for (int disparity = -hunt->reach; disparity <= hunt->reach; disparity++) {
            int votes = 0;
            for (int i = 0; i < BANDS_TOGETHER; i++)
                votes += votes_in(hunt, band + i)[disparity];
            if (votes > best.votes)
                best = (struct candidate){ votes, disparity, band };
        }
    int first = vg_max(best.disparity - SAME_PEAK_PX, -hunt->reach);
    int last = vg_min(best.disparity + SAME_PEAK_PX, hunt->reach);
    for (int i = 0; i < BANDS_TOGETHER; i++)
        memset(votes_in(hunt, best.band + i) + first, 0, (last - first + 1) * sizeof(uint16_t));
    return best;
}

struct proof {
    int votes, solid, seeds;
    int edges, shared_edges; /* beside the voters: in either eye, and in both */
    double left_squares, right_squares, products;
};

/* Takes the step in level from a voter to a pixel beside it, in each eye. */
static void add_steps(struct proof *proof, int left, int right, int tolerance)
{
    if (vg_max(abs(left), abs(right)) > 2 * tolerance) {
        proof->edges++;
        proof->shared_edges += vg_min(abs(left), abs(right)) > tolerance;
    }
    int a = vg_clamp(left, -STEEPEST, STEEPEST), b = vg_clamp(right, -STEEPEST, STEEPEST);
    proof->left_squares += a * a;
    proof->right_squares += b * b;
    proof->products += a * b;
}

static void add_voter(struct proof *proof, const struct hunt *hunt, int x, int y, int disparity)
{
    const uint8_t *left = vg_row(&hunt->pair->smooth[VG_LEFT], y) + x;
    const uint8_t *right = vg_row(&hunt->misfits->right_levels, y) + x + disparity;
    proof->votes++;
    for (int side = -EDGE_PX; side <= EDGE_PX; side += 2 * EDGE_PX)
        add_steps(proof, left[side] - *left, right[side] - *right, hunt->misfits->tolerance);
}

static double outline_of(const struct proof *proof)
{
    return proof->shared_edges / (proof->edges + 1.0);
}

static double correlation_of(const struct proof *proof)
{
    return proof->products / sqrt(proof->left_squares * proof->right_squares + 1);
}

/* How many of a voter's eight neighbours vote with it. */
static int company_of(const struct hunt *hunt, int x, int y, int disparity)
{
    int company = -1;
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++)
            company += votes_for(hunt, x + across, y + down, disparity);
    return company;
}

/* Queues the candidate's voters that have company. */
static struct proof find_seeds(const struct hunt *hunt, struct candidate candidate)
{
    struct proof proof = { 0 };
    int disparity = candidate.disparity, past = hunt->width - EDGE_PX - vg_max(disparity, 0);
    for (int y = candidate.band * BAND; y < vg_min((candidate.band + BANDS_TOGETHER) * BAND, hunt->height); y++) {
        const uint8_t *misfits = vg_row(&hunt->misfits->by[VG_LEFT], y);
        for (int x = EDGE_PX + vg_max(-disparity, 0); x < past; x++) {
            if (misfits[x] <= hunt->misfits->tolerance || !votes_for(hunt, x, y, disparity))
                continue;
            add_voter(&proof, hunt, x, y, disparity);
            int company = company_of(hunt, x, y, disparity);
            proof.solid += company >= solid_company;
            if (company >= least_company)
                hunt->strays->queue[proof.seeds++] = (struct vg_stray_pixel){ (int16_t)x, (int16_t)y };
        }
    }
    return proof;
}

/* Where the level first departs from that at `x`, or -1 if it holds to the picture's side. */
static int plain_end(const struct hunt *hunt, const uint8_t *row, int x, int way)
{
    for (int end = x; end >= 0 && end < hunt->width; end += way)
        if (abs(row[end] - row[x]) > hunt->misfits->tolerance)
            return end;
    return -1;
}

/* The inside of something plain pairs at many disparities, and its outline at one. Moves to the best, and returns
 * whether enough of the outline agrees. */
static bool follow_outline(const struct hunt *hunt, int seeds, int *disparity)
{
    uint16_t *ends = votes_in(hunt, hunt->bands);
    memset(ends - hunt->reach, 0, hunt->width * sizeof *ends);
    int tried = 0, best = 0;
    for (int i = 0; i < seeds; i += seeds / SAMPLES + 1)
        for (int way = -1; way <= 1; way += 2, tried++) {
            struct vg_stray_pixel seed = hunt->strays->queue[i];
            int left = plain_end(hunt, vg_row(&hunt->pair->smooth[VG_LEFT], seed.y), seed.x, way);
            int right = plain_end(hunt, vg_row(&hunt->misfits->right_levels, seed.y), seed.x + *disparity, way);
            if (left >= 0 && right >= 0 && abs(right - left) <= hunt->reach)
                ends[right - left]++;
        }
    for (int other = 1 - hunt->reach, most = 0; other < hunt->reach; other++) {
        int around = ends[other - 1] + ends[other] + ends[other + 1];
        if (around + ends[other] > most) {
            most = around + ends[other];
            best = around;
            *disparity = other;
        }
    }
    return best >= plain_outline * tried;
}

static double seeds_correlation(const struct hunt *hunt, int seeds, int disparity)
{
    struct proof proof = { 0 };
    int tried = 0;
    for (int i = 0; i < seeds; i += seeds / SAMPLES + 1, tried++) {
        struct vg_stray_pixel seed = hunt->strays->queue[i];
        int there = seed.x + disparity;
        if (there >= EDGE_PX && there < hunt->width - EDGE_PX)
            add_voter(&proof, hunt, seed.x, seed.y, disparity);
    }
    return correlation_of(&proof) * proof.votes / vg_max(tried, 1);
}

/* Something striped that was put one stripe back leaves its last stripe over in one eye and its first in the other.
 * They pair well, but so does each stripe between them, and the smallest leap is the true one. For a fence that
 * may be no leap at all. */
static int smallest_leap(const struct hunt *hunt, int seeds, int disparity)
{
    double enough = twin_share * fmax(seeds_correlation(hunt, seeds, disparity), thin_correlation), best = 0;
    struct vg_range scene = hunt->pair->matches->range;
    for (int other = disparity + SAME_PEAK_PX; other < scene.nearest + scene.labels; other++) {
        double correlation = seeds_correlation(hunt, seeds, other);
        disparity = correlation > fmax(enough, best) ? other : disparity;
        best = correlation > enough ? fmax(best, correlation) : 0;
    }
    return disparity;
}

static bool spreads_to(const struct hunt *hunt, int x, int y, int disparity, int steps)
{
    if (!can_move(hunt, x, y, disparity) || vg_row(&hunt->strays->marks, y)[x])
        return false;
    int apart =
        abs(vg_row(&hunt->pair->smooth[VG_LEFT], y)[x] - vg_row(&hunt->misfits->right_levels, y)[x + disparity]);
    int misfit = vg_row(&hunt->misfits->by[VG_LEFT], y)[x], tolerance = hunt->misfits->tolerance;
    if (steps <= rim_steps)
        return apart <= vg_max(misfit, tolerance);
    return steps <= most_steps && apart <= tolerance &&
           (misfit > tolerance || vg_row(&hunt->pair->support, y)[x] != VG_SUPPORT_MATCHED);
}

/* Adds the pixels around the seeds that the disparity suits as well, and returns how many are queued in all. */
static int spread(const struct hunt *hunt, int count, int disparity)
{
    static const int ways[][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
    const struct vg_plane *marks = &hunt->strays->marks;
    struct vg_stray_pixel *queue = hunt->strays->queue;
    for (int i = 0; i < count; i++)
        vg_row(marks, queue[i].y)[queue[i].x] = 1;
    for (int i = 0; i < count; i++)
        for (size_t way = 0; way < VG_COUNT(ways); way++) {
            int x = queue[i].x + ways[way][0], y = queue[i].y + ways[way][1];
            int steps = vg_row(marks, queue[i].y)[queue[i].x];
            if (spreads_to(hunt, x, y, disparity, steps)) {
                vg_row(marks, y)[x] = steps + 1;
                queue[count++] = (struct vg_stray_pixel){ (int16_t)x, (int16_t)y };
            }
        }
    for (int i = 0; i < count; i++)
        vg_row(marks, queue[i].y)[queue[i].x] = 0;
    return count;
}

/* Once explained, a pixel votes for nothing else. */
static void adopt(const struct hunt *hunt, int count, int disparity, struct vg_rect window, const struct vg_map *map)
{
    int16_t steps = vg_steps_of(100.0 * disparity / map->width);
    for (int i = 0; i < count; i++) {
        int x = hunt->strays->queue[i].x, y = hunt->strays->queue[i].y;
        if (!can_move(hunt, x, y, disparity))
            continue;
        map->steps[(window.y + y) * map->width + window.x + x] = steps;
        vg_row(&hunt->pair->support, y)[x] = VG_SUPPORT_MATCHED;
        vg_row(&hunt->misfits->by[VG_LEFT], y)[x] = vg_row(&hunt->misfits->by[VG_RIGHT], y)[x + disparity] = 0;
    }
}

static bool is_proven(const struct hunt *hunt, const struct proof *proof, int *disparity)
{
    double area = hunt->width * hunt->height;
    if (proof->votes >= thin_share * area && outline_of(proof) >= thin_outline &&
        correlation_of(proof) >= thin_correlation)
        return true;
    return proof->solid >= fmax(plain_share * area, plain_solidity * proof->votes) &&
           follow_outline(hunt, proof->seeds, disparity);
}

void vg_strays_find(struct vg_strays *strays, const struct vg_matched_pair *pair, struct vg_rect window,
                    const struct vg_map *map)
{
    struct hunt hunt = { strays,
                         &strays->misfits,
                         pair,
                         window.width,
                         window.height,
                         (int)(stray_reach * window.width),
                         bands_in(window.height) };
    vg_misfits_find(&strays->misfits, pair);
    memset(strays->votes, 0, (size_t)hunt.bands * hunt.width * sizeof *strays->votes);
    for (int y = 0; y < hunt.height; y++)
        cast_votes(&hunt, y);
    for (int i = 0; i < CANDIDATES; i++) {
        struct candidate candidate = next_candidate(&hunt);
        if (candidate.votes < thin_share * hunt.width * hunt.height)
            return;
        struct proof proof = find_seeds(&hunt, candidate);
        if (!is_proven(&hunt, &proof, &candidate.disparity))
            continue;
        int disparity = smallest_leap(&hunt, proof.seeds, candidate.disparity);
        adopt(&hunt, spread(&hunt, proof.seeds, disparity), disparity, window, map);
    }
}
