/* A missed object leaves a patch of large residuals in each eye, and the two patches look alike. So each such pixel in
 * the left eye votes for every nearer disparity that would pair it with a similar one in the right eye, as in a Hough
 * transform. Votes that arise by chance scatter, and those of an object form a peak. */
#include "core/measure/dense/missed_foreground.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

/* Votes are accumulated in bands of rows, and peaks are sought over a few adjacent bands. */
enum { BAND = 16, BANDS_TOGETHER = 4, CANDIDATES = 4, SAME_PEAK_PX = 8 };

/* Gradients are taken over EDGE_PX and clamped to MAX_GRADIENT. The slower tests sample at most SAMPLES pixels. */
enum { EDGE_PX = 2, MAX_GRADIENT = 30, SAMPLES = 200 };

static const double max_disparity = 0.4; /* in widths, either way */
static const int min_offset_px = 3;

/* A textureless object needs a solid patch of votes, and an outline that both eyes show at the same disparity. */
static const int solid_neighbours = 5;
static const double flat_share = 0.0025;
static const double flat_solidity = 0.5;
static const double flat_outline = 0.45;

/* A thin object has less area, so its gradients must correlate too. */
static const double thin_share = 0.001;
static const double thin_outline = 0.8;
static const double thin_correlation = 0.8;

/* A disparity closer to the scene is preferred if it reaches this share of the correlation. */
static const double repeat_share = 0.7;

/* Region growing starts from voters with voting neighbours. It covers the object's blurred rim, and goes further where
 * nothing else was matched. */
static const int seed_neighbours = 2;
static const int rim_steps = 2;
static const int max_steps = 10;

struct vg_foreground_pixel {
    int16_t x, y;
};

struct search {
    struct vg_missed_foreground *foreground;
    const struct vg_residuals *residuals;
    const struct vg_matched_pair *pair;
    int width, height, radius, bands;
};

struct candidate {
    int votes, disparity, band;
};

static int bands_in(int height)
{
    return height / BAND + BANDS_TOGETHER;
}

void vg_missed_foreground_init(struct vg_missed_foreground *foreground, struct vg_arena *arena, int width, int height)
{
    vg_residuals_init(&foreground->residuals, arena, width, height);
    foreground->votes = vg_arena_alloc(arena, (size_t)(bands_in(height) + 1) * width, sizeof *foreground->votes);
    foreground->marks = vg_arena_plane(arena, width, height);
    foreground->queue = vg_arena_alloc(arena, (size_t)width * height, sizeof *foreground->queue);
}

/* Indexed by disparity. The band after the last is scratch. */
static uint16_t *votes_in(const struct search *search, int band)
{
    return search->foreground->votes + (ptrdiff_t)band * search->width + search->radius;
}

/* The farthest disparity that would put a pixel clearly in front of where it is now, and inside the right eye. */
static int farthest_for(const struct search *search, int x, int y)
{
    const struct vg_label_map *matches = search->pair->matches;
    return vg_min(matches->range.nearest + vg_row(&matches->labels, y)[x] - min_offset_px, search->width - 1 - x);
}

/* The larger both pixels' residuals are, the less similar they need to be. */
static inline bool are_similar(uint8_t left, uint8_t right, uint8_t left_residual, uint8_t right_residual,
                               uint8_t slack)
{
    uint8_t residual = left_residual < right_residual ? left_residual : right_residual, allowed = residual / 4 + slack;
    uint8_t difference = (left > right ? left : right) - (left > right ? right : left), min_residual = 3 * slack;
    return (residual > min_residual) & (difference <= allowed) & (difference <= (uint8_t)(residual / 2));
}

static uint8_t slack_of(const struct search *search)
{
    return vg_min((search->residuals->tolerance + 1) / 2, UINT8_MAX / 3);
}

static void cast_votes(const struct search *search, int y)
{
    const uint8_t *left = vg_row(&search->pair->smooth[VG_LEFT], y),
                  *right = vg_row(&search->residuals->right_levels, y);
    const uint8_t *left_residuals = vg_row(&search->residuals->planes[VG_LEFT], y);
    const uint8_t *right_residuals = vg_row(&search->residuals->planes[VG_RIGHT], y);
    uint16_t *votes = votes_in(search, y / BAND);
    uint8_t slack = slack_of(search);
    for (int x = 0; x < search->width; x++) {
        uint8_t level = left[x], residual = left_residuals[x];
        if (residual <= 3 * slack)
            continue;

        int first = -vg_min(search->radius, x), last = vg_min(farthest_for(search, x, y), search->radius);
#pragma omp simd
        for (int disparity = first; disparity <= last; disparity++)
            votes[disparity] +=
                are_similar(level, right[x + disparity], residual, right_residuals[x + disparity], slack);
    }
}

static bool can_move(const struct search *search, int x, int y, int disparity)
{
    return x >= 0 && x < search->width && y >= 0 && y < search->height && x + disparity >= 0 &&
           disparity <= farthest_for(search, x, y);
}

static bool votes_for(const struct search *search, int x, int y, int disparity)
{
    const struct vg_residuals *residuals = search->residuals;
    return can_move(search, x, y, disparity) &&
           are_similar(vg_row(&search->pair->smooth[VG_LEFT], y)[x], vg_row(&residuals->right_levels, y)[x + disparity],
                       vg_row(&residuals->planes[VG_LEFT], y)[x],
                       vg_row(&residuals->planes[VG_RIGHT], y)[x + disparity], slack_of(search));
}

/* Returns the highest peak, and clears it from the votes. */
static struct candidate next_candidate(const struct search *search)
{
    struct candidate best = { 0 };
    for (int band = 0; band + BANDS_TOGETHER <= search->bands; band++)
        for (int disparity = -search->radius; disparity <= search->radius; disparity++) {
            int votes = 0;
            for (int i = 0; i < BANDS_TOGETHER; i++)
                votes += votes_in(search, band + i)[disparity];
            if (votes > best.votes)
                best = (struct candidate){ votes, disparity, band };
        }

    int first = vg_max(best.disparity - SAME_PEAK_PX, -search->radius);
    int last = vg_min(best.disparity + SAME_PEAK_PX, search->radius);
    for (int i = 0; i < BANDS_TOGETHER; i++)
        memset(votes_in(search, best.band + i) + first, 0, (last - first + 1) * sizeof(uint16_t));
    return best;
}

struct candidate_stats {
    int votes, solid, seeds;
    int edges, shared_edges; /* beside the voters: in either eye, and in both */
    double left_squares, right_squares, products;
};

/* Adds the gradient from a voter to a pixel beside it, in each eye. */
static void add_gradients(struct candidate_stats *stats, int left, int right, int tolerance)
{
    if (vg_max(abs(left), abs(right)) > 2 * tolerance) {
        stats->edges++;
        stats->shared_edges += vg_min(abs(left), abs(right)) > tolerance;
    }

    int a = vg_clamp(left, -MAX_GRADIENT, MAX_GRADIENT), b = vg_clamp(right, -MAX_GRADIENT, MAX_GRADIENT);
    stats->left_squares += a * a;
    stats->right_squares += b * b;
    stats->products += a * b;
}

static void add_voter(struct candidate_stats *stats, const struct search *search, int x, int y, int disparity)
{
    const uint8_t *left = vg_row(&search->pair->smooth[VG_LEFT], y) + x;
    const uint8_t *right = vg_row(&search->residuals->right_levels, y) + x + disparity;
    stats->votes++;
    for (int side = -EDGE_PX; side <= EDGE_PX; side += 2 * EDGE_PX)
        add_gradients(stats, left[side] - *left, right[side] - *right, search->residuals->tolerance);
}

static double outline_of(const struct candidate_stats *stats)
{
    return stats->shared_edges / (stats->edges + 1.0);
}

static double correlation_of(const struct candidate_stats *stats)
{
    return stats->products / sqrt(stats->left_squares * stats->right_squares + 1);
}

/* How many of a voter's eight neighbours vote for the same disparity. */
static int count_voting_neighbours(const struct search *search, int x, int y, int disparity)
{
    int neighbours = -1;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            neighbours += votes_for(search, x + dx, y + dy, disparity);
    return neighbours;
}

/* Queues the candidate's voters that have enough voting neighbours. */
static struct candidate_stats find_seeds(const struct search *search, struct candidate candidate)
{
    struct candidate_stats stats = { 0 };
    int disparity = candidate.disparity, past = search->width - EDGE_PX - vg_max(disparity, 0);
    for (int y = candidate.band * BAND; y < vg_min((candidate.band + BANDS_TOGETHER) * BAND, search->height); y++) {
        const uint8_t *residuals = vg_row(&search->residuals->planes[VG_LEFT], y);
        for (int x = EDGE_PX + vg_max(-disparity, 0); x < past; x++) {
            if (residuals[x] <= search->residuals->tolerance || !votes_for(search, x, y, disparity))
                continue;

            add_voter(&stats, search, x, y, disparity);
            int neighbours = count_voting_neighbours(search, x, y, disparity);
            stats.solid += neighbours >= solid_neighbours;
            if (neighbours >= seed_neighbours)
                search->foreground->queue[stats.seeds++] = (struct vg_foreground_pixel){ (int16_t)x, (int16_t)y };
        }
    }
    return stats;
}

/* Where the level first departs from that at `x`, or -1 if it holds to the picture's side. */
static int flat_run_end(const struct search *search, const uint8_t *row, int x, int direction)
{
    for (int end = x; end >= 0 && end < search->width; end += direction)
        if (abs(row[end] - row[x]) > search->residuals->tolerance)
            return end;
    return -1;
}

/* The interior of a textureless object matches at many disparities, but its outline at only one. Sets `*disparity` to
 * the best, and returns whether enough of the outline agrees. */
static bool follow_outline(const struct search *search, int seeds, int *disparity)
{
    uint16_t *ends = votes_in(search, search->bands);
    memset(ends - search->radius, 0, search->width * sizeof *ends);
    int tried = 0, best = 0;
    for (int i = 0; i < seeds; i += seeds / SAMPLES + 1)
        for (int direction = -1; direction <= 1; direction += 2, tried++) {
            struct vg_foreground_pixel seed = search->foreground->queue[i];
            int left = flat_run_end(search, vg_row(&search->pair->smooth[VG_LEFT], seed.y), seed.x, direction);
            int right =
                flat_run_end(search, vg_row(&search->residuals->right_levels, seed.y), seed.x + *disparity, direction);
            if (left >= 0 && right >= 0 && abs(right - left) <= search->radius)
                ends[right - left]++;
        }

    for (int other = 1 - search->radius, max_score = 0; other < search->radius; other++) {
        int around = ends[other - 1] + ends[other] + ends[other + 1];
        if (around + ends[other] > max_score) {
            max_score = around + ends[other];
            best = around;
            *disparity = other;
        }
    }
    return best >= flat_outline * tried;
}

static double seeds_correlation(const struct search *search, int seeds, int disparity)
{
    struct candidate_stats stats = { 0 };
    int tried = 0;
    for (int i = 0; i < seeds; i += seeds / SAMPLES + 1, tried++) {
        struct vg_foreground_pixel seed = search->foreground->queue[i];
        int right_x = seed.x + disparity;
        if (right_x >= EDGE_PX && right_x < search->width - EDGE_PX)
            add_voter(&stats, search, seed.x, seed.y, disparity);
    }
    return correlation_of(&stats) * stats.votes / vg_max(tried, 1);
}

/* A striped object that was matched one period too far back leaves its last stripe unmatched in one eye and its first
 * in the other. Those two match well, but so does each stripe between them, and the smallest offset from the scene is
 * the true one. For a fence that may be no offset at all. */
static int resolve_repeat(const struct search *search, int seeds, int disparity)
{
    double enough = repeat_share * fmax(seeds_correlation(search, seeds, disparity), thin_correlation), best = 0;
    struct vg_disparity_range scene = search->pair->matches->range;
    for (int other = disparity + SAME_PEAK_PX; other < scene.nearest + scene.labels; other++) {
        double correlation = seeds_correlation(search, seeds, other);
        disparity = correlation > fmax(enough, best) ? other : disparity;
        best = correlation > enough ? fmax(best, correlation) : 0;
    }
    return disparity;
}

static bool can_grow_to(const struct search *search, int x, int y, int disparity, int steps)
{
    if (!can_move(search, x, y, disparity) || vg_row(&search->foreground->marks, y)[x])
        return false;

    int difference =
        abs(vg_row(&search->pair->smooth[VG_LEFT], y)[x] - vg_row(&search->residuals->right_levels, y)[x + disparity]);
    int residual = vg_row(&search->residuals->planes[VG_LEFT], y)[x], tolerance = search->residuals->tolerance;
    if (steps <= rim_steps)
        return difference <= vg_max(residual, tolerance);
    return steps <= max_steps && difference <= tolerance &&
           (residual > tolerance || vg_row(&search->pair->support, y)[x] != VG_SUPPORT_MATCHED);
}

/* Grows the region from the seeds over pixels that fit the disparity as well, and returns the total queued. */
static int grow_region(const struct search *search, int count, int disparity)
{
    static const int directions[][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
    const struct vg_plane *marks = &search->foreground->marks;
    struct vg_foreground_pixel *queue = search->foreground->queue;
    for (int i = 0; i < count; i++)
        vg_row(marks, queue[i].y)[queue[i].x] = 1;

    for (int i = 0; i < count; i++)
        for (size_t direction = 0; direction < VG_COUNT(directions); direction++) {
            int x = queue[i].x + directions[direction][0], y = queue[i].y + directions[direction][1];
            int steps = vg_row(marks, queue[i].y)[queue[i].x];
            if (can_grow_to(search, x, y, disparity, steps)) {
                vg_row(marks, y)[x] = steps + 1;
                queue[count++] = (struct vg_foreground_pixel){ (int16_t)x, (int16_t)y };
            }
        }

    for (int i = 0; i < count; i++)
        vg_row(marks, queue[i].y)[queue[i].x] = 0;
    return count;
}

/* Writes the object into the map, and clears its residuals so that its pixels vote for nothing else. */
static void accept_object(const struct search *search, int count, int disparity, struct vg_rect window,
                          const struct vg_map *map)
{
    int16_t steps = vg_percent_to_steps(100.0 * disparity / map->width);
    for (int i = 0; i < count; i++) {
        int x = search->foreground->queue[i].x, y = search->foreground->queue[i].y;
        if (!can_move(search, x, y, disparity))
            continue;

        map->steps[(window.y + y) * map->width + window.x + x] = steps;
        vg_row(&search->pair->support, y)[x] = VG_SUPPORT_MATCHED;
        vg_row(&search->residuals->planes[VG_LEFT], y)[x] =
            vg_row(&search->residuals->planes[VG_RIGHT], y)[x + disparity] = 0;
    }
}

static bool is_object(const struct search *search, const struct candidate_stats *stats, int *disparity)
{
    double area = search->width * search->height;
    if (stats->votes >= thin_share * area && outline_of(stats) >= thin_outline &&
        correlation_of(stats) >= thin_correlation)
        return true;
    return stats->solid >= fmax(flat_share * area, flat_solidity * stats->votes) &&
           follow_outline(search, stats->seeds, disparity);
}

void vg_missed_foreground_recover(struct vg_missed_foreground *foreground, const struct vg_matched_pair *pair,
                                  struct vg_rect window, const struct vg_map *map)
{
    struct search search = {
        .foreground = foreground,
        .residuals = &foreground->residuals,
        .pair = pair,
        .width = window.width,
        .height = window.height,
        .radius = (int)(max_disparity * window.width),
        .bands = bands_in(window.height),
    };

    vg_residuals_compute(&foreground->residuals, pair);
    memset(foreground->votes, 0, (size_t)search.bands * search.width * sizeof *foreground->votes);
    for (int y = 0; y < search.height; y++)
        cast_votes(&search, y);

    for (int i = 0; i < CANDIDATES; i++) {
        struct candidate candidate = next_candidate(&search);
        if (candidate.votes < thin_share * search.width * search.height)
            return;

        struct candidate_stats stats = find_seeds(&search, candidate);
        if (!is_object(&search, &stats, &candidate.disparity))
            continue;
        int disparity = resolve_repeat(&search, stats.seeds, candidate.disparity);
        accept_object(&search, grow_region(&search, stats.seeds, disparity), disparity, window, map);
    }
}
