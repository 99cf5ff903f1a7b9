/* Helpers for the JSON form of a plan. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

/* Finds `name` in a list that ends in NULL. */
static inline bool vg_find_name(const char *const *names, const char *name, int *index)
{
    for (*index = 0; names[*index]; ++*index)
        if (strcmp(names[*index], name) == 0)
            return true;
    return false;
}

/* Adds a member, taking over both references. Returns NULL if either is NULL, or memory runs out. */
static inline json_t *vg_with_member(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new(object, name, value) == 0)
        return object;

    json_decref(object);
    return NULL;
}
