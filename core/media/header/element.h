/* Steps through the nested elements of a container: QuickTime's boxes, Matroska's EBML elements and MXF's KLV packets.
 * Each is a type, a size and a payload. */
#pragma once

#include "core/media/io/file.h"

enum { VG_KLV_KEY_BYTES = 16, VG_UUID_BYTES = 16 };

struct vg_element {
    const struct vg_file *file;
    int64_t start, end; /* of its payload */
    uint32_t type;      /* a box's four characters, an EBML ID, or an MXF local tag */
};

static inline struct vg_element vg_element_whole_file(const struct vg_file *file)
{
    return (struct vg_element){ .file = file, .end = file->size };
}

/* These take the first child off the front of `rest`. They return false if there is none, or it does not fit. */
bool vg_box_next(struct vg_element *rest, struct vg_element *box);
bool vg_ebml_next(struct vg_element *rest, struct vg_element *element);
bool vg_klv_next(struct vg_element *rest, uint8_t key[VG_KLV_KEY_BYTES], struct vg_element *value);
bool vg_local_tag_next(struct vg_element *rest, struct vg_element *value);

/* The first child of that type. If there is none it is empty, and so has no children and reads as zeros. */
struct vg_element vg_box_find(struct vg_element parent, const char *type);
struct vg_element vg_ebml_find(struct vg_element parent, uint32_t id);

/* `type` is four characters, here and above. */
bool vg_box_is(struct vg_element box, const char *type);

/* Whether it is a `uuid` box of that extended type, which is the first VG_UUID_BYTES of its payload. */
bool vg_box_is_uuid(struct vg_element box, const char *uuid);

/* Reads the ID and size at `at`, whether or not the payload is in the file. An unknown size gives an `end` of -1. */
bool vg_ebml_read_header(const struct vg_file *file, int64_t at, struct vg_element *element);

/* Reads from the payload. Whatever lies past its end reads as zeros. */
void vg_element_read(struct vg_element element, int64_t offset, void *bytes, size_t size);

/* A big-endian number of up to 8 bytes. */
uint64_t vg_element_number(struct vg_element element, int64_t offset, int64_t size);
