/* TIFF's image file directories (IFDs), in which Exif and the Multi-Picture Format keep their tags too. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* It starts at the header, which gives the byte order, and from which offsets count. The bytes are borrowed. Whatever
 * lies outside them reads as 0. */
struct vg_tiff {
    const uint8_t *bytes;
    size_t size;
};

/* Zeroed if the directory lacks the tag. */
struct vg_tiff_field {
    uint32_t count;
    uint32_t value; /* a single SHORT or LONG, or the offset of anything longer */
};

/* An unsigned integer of 2 or 4 bytes. */
uint32_t vg_tiff_read(struct vg_tiff tiff, size_t at, size_t length);

/* The offsets of directories, or 0 if there is none. */
size_t vg_tiff_first_directory(struct vg_tiff tiff);
size_t vg_tiff_next_directory(struct vg_tiff tiff, size_t directory);

struct vg_tiff_field vg_tiff_find(struct vg_tiff tiff, size_t directory, uint32_t tag);
