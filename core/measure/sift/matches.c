#include "core/measure/sift/matches.h"

#include <assert.h>
#include <stdlib.h>

static int compare(float a, float b)
{
    return (a > b) - (a < b);
}

static int compare_positions(const void *first, const void *second)
{
    const struct vg_sift_match *a = first, *b = second;
    int order = 0;
    for (int eye = 0; eye < VG_EYES && !order; eye++)
        order = a->y[eye] != b->y[eye] ? compare(a->y[eye], b->y[eye]) : compare(a->x[eye], b->x[eye]);
    return order;
}

void vg_sift_matches_sort(struct vg_sift_matches *matches)
{
    qsort(matches->items, matches->count, sizeof *matches->items, compare_positions);

    int kept = 0;
    for (int i = 0; i < matches->count; i++)
        if (!kept || compare_positions(&matches->items[kept - 1], &matches->items[i]))
            matches->items[kept++] = matches->items[i];
    matches->count = kept;
}

/* Binary search for the first match whose row is at least `y`. */
static int first_at_or_below(const struct vg_sift_match *items, int count, float y)
{
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (items[middle].y[VG_LEFT] < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Searches outward from the row, until the vertical distance alone exceeds the distance to the farthest found. */
int vg_sift_matches_nearest(const struct vg_sift_match *items, int count, float x, float y, int wanted,
                            const struct vg_sift_match **nearest)
{
    assert(wanted > 0 && wanted <= VG_SIFT_MAX_NEAREST);
    float distances[VG_SIFT_MAX_NEAREST]; /* squared */
    int found = 0, below = first_at_or_below(items, count, y), above = below - 1;

    while (above >= 0 || below < count) {
        bool upward = below == count || (above >= 0 && y - items[above].y[VG_LEFT] < items[below].y[VG_LEFT] - y);
        const struct vg_sift_match *match = &items[upward ? above-- : below++];
        float dx = match->x[VG_LEFT] - x, dy = match->y[VG_LEFT] - y, distance = dx * dx + dy * dy;

        if (found == wanted && dy * dy >= distances[found - 1])
            break;
        if (found == wanted && distance >= distances[found - 1])
            continue;

        /* Insertion sort, which drops the farthest when the list is full. */
        int rank = found < wanted ? found++ : found - 1;
        for (; rank > 0 && distances[rank - 1] > distance; rank--) {
            distances[rank] = distances[rank - 1];
            nearest[rank] = nearest[rank - 1];
        }
        distances[rank] = distance;
        nearest[rank] = match;
    }
    return found;
}
