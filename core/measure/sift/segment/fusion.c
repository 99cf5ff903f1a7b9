/* From modes to regions. Touching pixels of one mode make the first regions, which then merge in rounds: every region
 * chooses partners by the colours at the start of the round, and all the choices take effect together. */
#include "core/measure/sift/segment/steps.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { NONE = -1, FUSING_ROUNDS = 2 };

static const float SAME_MODE = 1; /* in each of L*, u* and v* */
static const float FUSING_DISTANCE = VG_COLOUR_BANDWIDTH / 2, FUSING_EDGE = 0.3F;

struct region {
    struct vg_luv colour;
    int area;
    int first_rim; /* a list of the pixels that may touch another region */

    /* Its border with the region that is choosing partners. */
    float border_edges;
    int border_length, next_neighbour;
};

struct graph {
    struct vg_regions *map;
    const float *edges;
    struct region *regions;
    int *next_rim; /* by pixel */
    int *parents;  /* a union-find forest, in which a parent comes before its children */
};

static int root_of(int *parents, int item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static void unite(int *parents, int a, int b)
{
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Replaces each item's parent by the number of its set, counting sets from 0 in order, and returns how many. */
static int number_sets(int *parents, int count)
{
    int sets = 0;
    for (int i = 0; i < count; i++)
        parents[i] = parents[i] == i ? sets++ : parents[parents[i]];
    return sets;
}

static bool same_mode(struct vg_luv a, struct vg_luv b)
{
    return fabsf(a.l - b.l) < SAME_MODE && fabsf(a.u - b.u) < SAME_MODE && fabsf(a.v - b.v) < SAME_MODE;
}

static void label_modes(const struct vg_luv *modes, struct vg_regions *map)
{
    for (int y = 0, pixel = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++, pixel++) {
            map->labels[pixel] = pixel;
            if (x > 0 && same_mode(modes[pixel], modes[pixel - 1]))
                unite(map->labels, pixel, pixel - 1);
            if (y > 0 && same_mode(modes[pixel], modes[pixel - map->width]))
                unite(map->labels, pixel, pixel - map->width);
        }
    map->count = number_sets(map->labels, map->width * map->height);
}

static void absorb(struct region *region, struct vg_luv colour, int area)
{
    region->area += area;
    float share = (float)area / region->area;
    region->colour.l += share * (colour.l - region->colour.l);
    region->colour.u += share * (colour.u - region->colour.u);
    region->colour.v += share * (colour.v - region->colour.v);
}

/* Past the picture's border, a pixel is its own neighbour. */
static void find_neighbours(const struct vg_regions *map, int x, int y, int neighbours[4])
{
    int pixel = y * map->width + x;
    neighbours[0] = pixel - (x > 0);
    neighbours[1] = pixel + (x < map->width - 1);
    neighbours[2] = y > 0 ? pixel - map->width : pixel;
    neighbours[3] = y < map->height - 1 ? pixel + map->width : pixel;
}

static void begin_round(struct graph *graph)
{
    const struct vg_regions *map = graph->map;
    for (int i = 0; i < map->count; i++) {
        graph->parents[i] = i;
        graph->regions[i].first_rim = NONE;
    }
    for (int y = 0, pixel = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++, pixel++) {
            int around[4], label = map->labels[pixel];
            find_neighbours(map, x, y, around);
            if (map->labels[around[0]] != label || map->labels[around[1]] != label || map->labels[around[2]] != label ||
                map->labels[around[3]] != label) {
                graph->next_rim[pixel] = graph->regions[label].first_rim;
                graph->regions[label].first_rim = pixel;
            }
        }
}

/* Carries out the round's choices, and says whether there were any. */
static bool end_round(struct graph *graph)
{
    struct vg_regions *map = graph->map;
    int before = map->count;
    map->count = number_sets(graph->parents, before);
    for (int i = 0, placed = 0; i < before; i++) {
        if (graph->parents[i] == placed)
            graph->regions[placed++] = graph->regions[i];
        else
            absorb(&graph->regions[graph->parents[i]], graph->regions[i].colour, graph->regions[i].area);
    }
    for (int pixel = 0; pixel < map->width * map->height; pixel++)
        map->labels[pixel] = graph->parents[map->labels[pixel]];
    return map->count < before;
}

/* Measures a region's borders, and returns the first of its neighbours. The caller zeroes each `border_length`. */
static int survey_borders(struct graph *graph, int label)
{
    const struct vg_regions *map = graph->map;
    int first = NONE;
    for (int pixel = graph->regions[label].first_rim; pixel != NONE; pixel = graph->next_rim[pixel]) {
        int around[4];
        find_neighbours(map, pixel % map->width, pixel / map->width, around);
        for (int i = 0; i < 4; i++) {
            int other = map->labels[around[i]];
            if (other == label)
                continue;
            struct region *neighbour = &graph->regions[other];
            if (!neighbour->border_length++) {
                neighbour->border_edges = 0;
                neighbour->next_neighbour = first;
                first = other;
            }
            neighbour->border_edges += (graph->edges[pixel] + graph->edges[around[i]]) / 2;
        }
    }
    return first;
}

static void fuse_with_alike(struct graph *graph, int label)
{
    for (int other = survey_borders(graph, label); other != NONE; other = graph->regions[other].next_neighbour) {
        struct region *neighbour = &graph->regions[other];
        float distance = vg_luv_squared_distance(graph->regions[label].colour, neighbour->colour);
        if (distance < FUSING_DISTANCE * FUSING_DISTANCE &&
            neighbour->border_edges < FUSING_EDGE * neighbour->border_length)
            unite(graph->parents, label, other);
        neighbour->border_length = 0;
    }
}

static void join_likest(struct graph *graph, int label)
{
    int likest = label;
    float least = FLT_MAX;
    for (int other = survey_borders(graph, label); other != NONE; other = graph->regions[other].next_neighbour) {
        float distance = vg_luv_squared_distance(graph->regions[label].colour, graph->regions[other].colour);
        if (distance < least) {
            least = distance;
            likest = other;
        }
        graph->regions[other].border_length = 0;
    }
    unite(graph->parents, label, likest);
}

static void merge(struct graph *graph, const struct vg_luv *modes, int min_area)
{
    const struct vg_regions *map = graph->map;
    for (int pixel = 0; pixel < map->width * map->height; pixel++)
        absorb(&graph->regions[map->labels[pixel]], modes[pixel], 1);

    for (int round = 0; round < FUSING_ROUNDS; round++) {
        begin_round(graph);
        for (int label = 0; label < map->count; label++)
            fuse_with_alike(graph, label);
        end_round(graph);
    }
    /* The smallest area at least doubles with each round. */
    do {
        begin_round(graph);
        for (int label = 0; label < map->count; label++)
            if (graph->regions[label].area < min_area)
                join_likest(graph, label);
    } while (end_round(graph));
}

enum vg_status vg_fuse_modes(const struct vg_luv *modes, const float *edges, int min_area, struct vg_regions *regions,
                             struct vg_error *error)
{
    label_modes(modes, regions);
    struct graph graph = {
        .map = regions,
        .edges = edges,
        .regions = calloc(regions->count + 1, sizeof *graph.regions),
        .next_rim = calloc((size_t)regions->width * regions->height, sizeof *graph.next_rim),
        .parents = calloc(regions->count + 1, sizeof *graph.parents),
    };
    enum vg_status status = graph.regions && graph.next_rim && graph.parents ? VG_OK : vg_fail_memory(error);
    if (!status)
        merge(&graph, modes, min_area);
    free(graph.parents);
    free(graph.next_rim);
    free(graph.regions);
    return status;
}
