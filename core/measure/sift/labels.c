#include "core/measure/sift/labels.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>

/* A pixel counts as matched within this many keypoint scales of a keypoint, which is the descriptor's radius. */
static const float MATCHED_RADIUS = 6;
/* A pixel adds to the confidence within this share of the width of a keypoint of its own region. */
static const float CONFIDENT_RADIUS = 0.05F;

struct labelled_region {
    int area;
    double weight;                        /* its area, by solid angle in VR180 */
    double sum_x, sum_y;                  /* for the centroid */
    int first, count;                     /* its own matches, in `grouped` */
    const struct vg_sift_match *fallback; /* the match nearest its centroid, if it has none of its own */
};

struct labelling {
    const struct vg_segmentation *map;
    struct vg_rect area;
    const struct vg_sift_matches *matches;
    struct labelled_region *regions;
    struct vg_sift_match *grouped; /* by region, each group still sorted */
    double *column_weights;
};

static struct labelled_region *region_at(const struct labelling *labelling, float x, float y)
{
    const struct vg_segmentation *map = labelling->map;
    int column = vg_clamp((int)lrintf(x) - labelling->area.x, 0, map->width - 1);
    int row = vg_clamp((int)lrintf(y) - labelling->area.y, 0, map->height - 1);
    return &labelling->regions[map->labels[row * map->width + column]];
}

static double percent_of(const struct labelling *labelling, const struct vg_sift_match *match)
{
    return 100.0 * vg_sift_disparity(match) / labelling->matches->width;
}

/* A stable counting sort by region. */
static void group_matches(const struct labelling *labelling)
{
    const struct vg_sift_match *items = labelling->matches->items;
    for (int i = 0; i < labelling->matches->count; i++)
        region_at(labelling, items[i].x[VG_LEFT], items[i].y[VG_LEFT])->count++;

    /* Each `first` starts at the end of its group, and moves back as the group fills. */
    for (int i = 0, end = 0; i < labelling->map->count; i++) {
        end += labelling->regions[i].count;
        labelling->regions[i].first = end;
    }
    for (int i = labelling->matches->count - 1; i >= 0; i--)
        labelling->grouped[--region_at(labelling, items[i].x[VG_LEFT], items[i].y[VG_LEFT])->first] = items[i];
}

/* Finds each region's area, and a fallback match for those that have none. */
static void measure_regions(const struct labelling *labelling)
{
    const struct vg_segmentation *map = labelling->map;
    const struct vg_sift_matches *matches = labelling->matches;
    for (int x = 0; x < map->width; x++)
        labelling->column_weights[x] =
            vg_area_weight(matches->span_deg, (labelling->area.x + x + 0.5) / matches->width);

    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++) {
            struct labelled_region *region = &labelling->regions[map->labels[y * map->width + x]];
            region->area++;
            region->weight += labelling->column_weights[x];
            region->sum_x += labelling->area.x + x;
            region->sum_y += labelling->area.y + y;
        }

    for (struct labelled_region *region = labelling->regions; region < labelling->regions + map->count; region++)
        if (!region->count)
            vg_sift_matches_nearest(matches->items, matches->count, region->sum_x / region->area,
                                    region->sum_y / region->area, 1, &region->fallback);
}

static void fill_distribution(const struct labelling *labelling, struct vg_sample *samples,
                              struct vg_distribution *distribution)
{
    size_t count = 0;
    for (int i = 0; i < labelling->map->count; i++) {
        const struct labelled_region *region = &labelling->regions[i];
        if (region->fallback)
            samples[count++] = (struct vg_sample){ percent_of(labelling, region->fallback), (float)region->weight };
        for (int own = region->first; own < region->first + region->count; own++)
            samples[count++] = (struct vg_sample){ percent_of(labelling, &labelling->grouped[own]),
                                                   (float)region->weight / region->count };
    }

    vg_distribution_from_samples(distribution, samples, count);
}

/* Whether a position, in shares of the eye's size, is in its active area. */
static bool is_active(const struct vg_frame *frame, int eye, double x, double y)
{
    struct vg_rect active = frame->eyes[eye].active;
    x = x * frame->format.width - active.x;
    y = y * frame->format.height - active.y;
    return x >= 0 && x < active.width && y >= 0 && y < active.height;
}

/* Gives a pixel the disparity of the nearest keypoint in its region. Returns whether it adds to the confidence. */
static bool label_pixel(const struct labelling *labelling, const struct vg_frame *frame, int column, int row,
                        struct vg_depth *depth)
{
    double share_x = (column + 0.5) / depth->map.width, share_y = (row + 0.5) / depth->map.height;
    float x = share_x * labelling->matches->width - 0.5, y = share_y * labelling->matches->height - 0.5;
    const struct labelled_region *region = region_at(labelling, x, y);

    const struct vg_sift_match *match = region->fallback;
    float distance = INFINITY;
    if (!match) {
        vg_sift_matches_nearest(&labelling->grouped[region->first], region->count, x, y, 1, &match);
        distance = hypotf(match->x[VG_LEFT] - x, match->y[VG_LEFT] - y);
    }

    double percent = percent_of(labelling, match);
    depth->map.steps[row * depth->map.width + column] = vg_percent_to_steps(percent);

    if (!is_active(frame, VG_RIGHT, share_x + percent / 100, share_y))
        vg_row(&depth->support, row)[column] = VG_SUPPORT_OCCLUDED;
    else if (distance <= MATCHED_RADIUS * match->sigma)
        vg_row(&depth->support, row)[column] = VG_SUPPORT_MATCHED;

    return distance <= CONFIDENT_RADIUS * labelling->matches->width;
}

static void fill_map(const struct labelling *labelling, const struct vg_frame *frame, struct vg_depth *depth)
{
    int labelled = 0, confident = 0;
    vg_map_clear(&depth->map);

    for (int row = 0; row < depth->map.height; row++)
        for (int column = 0; column < depth->map.width; column++) {
            vg_row(&depth->support, row)[column] = VG_SUPPORT_FILLED;
            if (is_active(frame, VG_LEFT, (column + 0.5) / depth->map.width, (row + 0.5) / depth->map.height)) {
                labelled++;
                confident += label_pixel(labelling, frame, column, row, depth);
            }
        }

    depth->confidence = (float)confident / vg_max(labelled, 1);
}

enum vg_status vg_label_regions(const struct vg_segmentation *regions, struct vg_rect area,
                                const struct vg_sift_matches *matches, const struct vg_frame *frame,
                                struct vg_depth *depth, struct vg_error *error)
{
    struct labelling labelling = {
        .map = regions,
        .area = area,
        .matches = matches,
        .regions = calloc(regions->count, sizeof *labelling.regions),
        .grouped = calloc(matches->count, sizeof *labelling.grouped),
        .column_weights = calloc(regions->width, sizeof *labelling.column_weights),
    };
    struct vg_sample *samples = calloc(regions->count + matches->count, sizeof *samples);

    bool allocated = labelling.regions && labelling.grouped && labelling.column_weights && samples;
    if (allocated) {
        group_matches(&labelling);
        measure_regions(&labelling);
        fill_distribution(&labelling, samples, &depth->distribution);
        fill_map(&labelling, frame, depth);
    }

    free(samples);
    free(labelling.column_weights);
    free(labelling.grouped);
    free(labelling.regions);
    return allocated ? VG_OK : vg_fail_memory(error);
}
