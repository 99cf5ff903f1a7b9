/* Writes QuickTime's boxes, for the tags and the HEIC pictures that FFmpeg does not write. */
#pragma once

#include "tests/support/reading.h"

/* Appends a big-endian number. */
void append_number(struct bytes *to, uint64_t value, int size);

/* What is appended between these two is the box's payload. */
size_t begin_box(struct bytes *to, const char *type);
void end_box(struct bytes *to, size_t start);

/* Appends a box whose payload is these 32-bit numbers. */
void append_box_of(struct bytes *to, const char *type, const uint32_t *numbers, size_t count);
#define append_box(to, type, ...)                                                                                      \
    append_box_of(to, type, (const uint32_t[]){ __VA_ARGS__ }, VG_COUNT(((const uint32_t[]){ __VA_ARGS__ })))

/* Adds boxes to the end of `parent`, which is "trak" or the sample entry "avc1", in an MP4 file of one track whose
 * index comes last, so that no sample moves. Returns the path. */
const char *add_boxes(const char *path, const char *parent, const struct bytes *boxes);

/* A HEIC whose images have the IDs 1, 2 and so on, of which the first is the primary one. */
struct heic {
    const char *images[3];        /* MP4 files, each of one HEVC frame */
    const struct bytes *groups;   /* the payload of `grpl`, if any */
    const struct bytes *boxes[4]; /* further properties: of each image, and lastly of the group HEIC_GROUP */
};

enum { HEIC_GROUP = 4 };

const char *write_heic(const char *path, struct heic heic);

/* One frame of the known scene in HEVC, from a filter graph as make_clip takes it. */
const char *make_heic_image(const char *name, const char *graph);
