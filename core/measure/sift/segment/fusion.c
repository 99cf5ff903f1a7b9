#include "core/measure/sift/segment/fusion.h"

#include "core/util/union_find.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { NONE = -1, FUSION_ROUNDS = 2 };

static const float SAME_MODE = 1; /* modes closer than this in each of L*, u* and v* are the same */
static const float FUSION_DISTANCE = VG_COLOUR_BANDWIDTH / 2; /* neighbours closer than this in colour are fused, */
static const float FUSION_EDGE_WEIGHT = 0.3F;                 /* if their border's mean edge weight is under this */

struct fusion_region {
    struct vg_luv colour;
    int area;
    int first_boundary; /* a linked list of its pixels that touch another region */

    /* Its border with the region whose neighbours are being listed. */
    float border_edges;
    int border_length, next_neighbour;
};

struct adjacency_graph {
    struct vg_segmentation *map;
    const float *edges;
    struct fusion_region *regions;
    int *next_boundary; /* by pixel */
    int *parents;       /* by region: a union-find forest of this round's merges */
};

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

/* Connected-component labelling, which uses the labels as the union-find forest. */
static void label_modes(const struct vg_luv *modes, struct vg_segmentation *map)
{
    for (int y = 0, pixel = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++, pixel++) {
            map->labels[pixel] = pixel;
            if (x > 0 && same_mode(modes[pixel], modes[pixel - 1]))
                vg_set_union(map->labels, pixel, pixel - 1);
            if (y > 0 && same_mode(modes[pixel], modes[pixel - map->width]))
                vg_set_union(map->labels, pixel, pixel - map->width);
        }

    map->count = number_sets(map->labels, map->width * map->height);
}

/* Adds pixels to a region's area and mean colour. */
static void accumulate(struct fusion_region *region, struct vg_luv colour, int area)
{
    region->area += area;
    float share = (float)area / region->area;
    region->colour.l += share * (colour.l - region->colour.l);
    region->colour.u += share * (colour.u - region->colour.u);
    region->colour.v += share * (colour.v - region->colour.v);
}

/* Past the picture's border, a pixel is its own neighbour. */
static void find_neighbours(const struct vg_segmentation *map, int x, int y, int neighbours[4])
{
    int pixel = y * map->width + x;
    neighbours[0] = pixel - (x > 0);
    neighbours[1] = pixel + (x < map->width - 1);
    neighbours[2] = y > 0 ? pixel - map->width : pixel;
    neighbours[3] = y < map->height - 1 ? pixel + map->width : pixel;
}

static void begin_round(struct adjacency_graph *graph)
{
    const struct vg_segmentation *map = graph->map;
    for (int i = 0; i < map->count; i++) {
        graph->parents[i] = i;
        graph->regions[i].first_boundary = NONE;
    }

    for (int y = 0, pixel = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++, pixel++) {
            int around[4], label = map->labels[pixel];
            find_neighbours(map, x, y, around);
            if (map->labels[around[0]] != label || map->labels[around[1]] != label || map->labels[around[2]] != label ||
                map->labels[around[3]] != label) {
                graph->next_boundary[pixel] = graph->regions[label].first_boundary;
                graph->regions[label].first_boundary = pixel;
            }
        }
}

/* Applies the round's merges. Returns whether there were any. */
static bool end_round(struct adjacency_graph *graph)
{
    struct vg_segmentation *map = graph->map;
    int before = map->count;
    map->count = number_sets(graph->parents, before);

    for (int i = 0, placed = 0; i < before; i++) {
        if (graph->parents[i] == placed)
            graph->regions[placed++] = graph->regions[i];
        else
            accumulate(&graph->regions[graph->parents[i]], graph->regions[i].colour, graph->regions[i].area);
    }

    for (int pixel = 0; pixel < map->width * map->height; pixel++)
        map->labels[pixel] = graph->parents[map->labels[pixel]];
    return map->count < before;
}

/* Measures a region's border with each neighbour, and returns the head of a linked list of them. The caller must reset
 * each neighbour's `border_length` to zero. */
static int list_neighbours(struct adjacency_graph *graph, int label)
{
    const struct vg_segmentation *map = graph->map;
    int first = NONE;
    for (int pixel = graph->regions[label].first_boundary; pixel != NONE; pixel = graph->next_boundary[pixel]) {
        int around[4];
        find_neighbours(map, pixel % map->width, pixel / map->width, around);
        for (int i = 0; i < 4; i++) {
            int other = map->labels[around[i]];
            if (other == label)
                continue;

            struct fusion_region *neighbour = &graph->regions[other];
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

static void fuse_similar_neighbours(struct adjacency_graph *graph, int label)
{
    for (int other = list_neighbours(graph, label); other != NONE; other = graph->regions[other].next_neighbour) {
        struct fusion_region *neighbour = &graph->regions[other];
        float distance = vg_luv_squared_distance(graph->regions[label].colour, neighbour->colour);
        if (distance < FUSION_DISTANCE * FUSION_DISTANCE &&
            neighbour->border_edges < FUSION_EDGE_WEIGHT * neighbour->border_length)
            vg_set_union(graph->parents, label, other);
        neighbour->border_length = 0;
    }
}

static void merge_into_most_similar(struct adjacency_graph *graph, int label)
{
    int most_similar = label;
    float min_distance = FLT_MAX;
    for (int other = list_neighbours(graph, label); other != NONE; other = graph->regions[other].next_neighbour) {
        float distance = vg_luv_squared_distance(graph->regions[label].colour, graph->regions[other].colour);
        if (distance < min_distance) {
            min_distance = distance;
            most_similar = other;
        }
        graph->regions[other].border_length = 0;
    }

    vg_set_union(graph->parents, label, most_similar);
}

static void fuse_and_prune(struct adjacency_graph *graph, const struct vg_luv *modes, int min_area)
{
    const struct vg_segmentation *map = graph->map;
    for (int pixel = 0; pixel < map->width * map->height; pixel++)
        accumulate(&graph->regions[map->labels[pixel]], modes[pixel], 1);

    for (int round = 0; round < FUSION_ROUNDS; round++) {
        begin_round(graph);
        for (int label = 0; label < map->count; label++)
            fuse_similar_neighbours(graph, label);
        end_round(graph);
    }

    /* Pruning. The smallest area at least doubles with each round, so few are needed. */
    do {
        begin_round(graph);
        for (int label = 0; label < map->count; label++)
            if (graph->regions[label].area < min_area)
                merge_into_most_similar(graph, label);
    } while (end_round(graph));
}

enum vg_status vg_fuse_modes(const struct vg_luv *modes, const float *edges, int min_area,
                             struct vg_segmentation *regions, struct vg_error *error)
{
    label_modes(modes, regions);

    struct adjacency_graph graph = {
        .map = regions,
        .edges = edges,
        .regions = calloc(regions->count + 1, sizeof *graph.regions),
        .next_boundary = calloc((size_t)regions->width * regions->height, sizeof *graph.next_boundary),
        .parents = calloc(regions->count + 1, sizeof *graph.parents),
    };

    enum vg_status status = graph.regions && graph.next_boundary && graph.parents ? VG_OK : vg_fail_memory(error);
    if (!status)
        fuse_and_prune(&graph, modes, min_area);

    free(graph.parents);
    free(graph.next_boundary);
    free(graph.regions);
    return status;
}
