/* Arrays that grow. One starts zeroed, and is freed with free(items). */
#pragma once

#include <stdbool.h>
#include <stdlib.h>

#define VG_LIST(type)                                                                                                  \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be put in parentheses. */                    \
        int count, capacity;                                                                                           \
    }

/* Doubles the array. When out of memory it returns `items`, and leaves `capacity` unchanged. */
static inline void *vg_list_grow(void *items, int *capacity, size_t item_size)
{
    int larger = *capacity < 1 << 29 ? 2 * *capacity + 16 : 0;
    void *moved = larger ? reallocarray(items, larger, item_size) : NULL;
    if (!moved)
        return items;

    *capacity = larger;
    return moved;
}

/* Appends a value, or yields false when out of memory. */
#define vg_list_add(list, ...)                                                                                         \
    (((list)->count < (list)->capacity ||                                                                              \
      ((list)->items = vg_list_grow((list)->items, &(list)->capacity, sizeof *(list)->items),                          \
       (list)->count < (list)->capacity)) &&                                                                           \
     ((list)->items[(list)->count] = (__VA_ARGS__), ++(list)->count))
