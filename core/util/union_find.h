/* Disjoint sets over the numbers 0 to n - 1, as an array of parents. Each number starts as its own parent.
 *
 * A set's root is always its lowest member, so a parent comes before its children, and one pass in order can carry a
 * value from each root to its members. */
#pragma once

/* With path halving. */
static inline int vg_set_find(int *parents, int item)
{
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

static inline void vg_set_union(int *parents, int a, int b)
{
    a = vg_set_find(parents, a);
    b = vg_set_find(parents, b);
    if (a < b)
        parents[b] = a;
    else
        parents[a] = b;
}
