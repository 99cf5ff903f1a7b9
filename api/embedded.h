/* Files that scripts/embed builds into the programs, so that an installation needs no source tree. */
#pragma once

#include <stddef.h>

/* A table of these ends in a row with no name. */
struct vg_embedded {
    const char *name; /* without its folders */
    const char *data; /* followed by a NUL */
    size_t size;
};
