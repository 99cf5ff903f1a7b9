/* Parses the headers of an OpenEXR file, one for each of its parts. Everything here borrows the file's bytes. */
#pragma once

#include "core/media/workarounds/exr_rewrite.h"

/* A range of bytes, which is empty where a header lacks the attribute. */
struct vg_exr_span {
    const char *data;
    size_t size;
};

struct vg_exr_part {
    int number;
    struct vg_exr_span header, name, channels, timecode;
    struct vg_exr_span data_window, display_window; /* four integers each */
    struct vg_exr_span default_view;                /* the view of the channels whose names give none */
    int view_count;                                 /* in `multiView` */
    bool deep;                                      /* it has any number of samples in a pixel, and so no picture */
    bool tiled, dwa;                                /* DWAA or DWAB compression */
    uint64_t table_offset;                          /* from the end of all headers, in bytes */
    uint64_t chunk_count;                           /* at full resolution, which come first in its table */
};

struct vg_exr_parts {
    struct vg_exr_span rest; /* of the file; after the last part, it starts with the tables */
    bool multi_part, ended;
    int count;
    uint64_t table_bytes;
};

struct vg_exr_channel {
    struct vg_exr_span name;
    struct vg_exr_span prefix, suffix; /* of the name: up to and including its last dot, and the rest */
    bool half;                         /* its samples are 16-bit floats */
};

struct vg_exr_parts vg_exr_parts_of(const uint8_t *bytes, size_t size);

/* Each returns false at the end of its list. */
bool vg_exr_next_part(struct vg_exr_parts *parts, struct vg_exr_part *part);
bool vg_exr_next_channel(struct vg_exr_span *channels, struct vg_exr_channel *channel);

/* One of a window's x and y of its first pixel, and x and y of its last. It is 0 if the window is missing. */
int64_t vg_exr_window_bound(struct vg_exr_span window, int index);

/* Letter case is ignored. */
bool vg_exr_equals(struct vg_exr_span text, const char *word);
