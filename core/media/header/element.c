#include "core/media/header/element.h"

#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum {
    BOX_HEADER_BYTES = 8,
    LARGE_BOX_HEADER_BYTES = 16,
    EBML_MAX_ID_BYTES = 4,
    EBML_MAX_HEADER_BYTES = 12,
    BER_LONG_FORM = 0x80, /* the low bits then count the bytes of the length */
    LOCAL_TAG_HEADER_BYTES = 4,
};

void vg_element_read(struct vg_element element, int64_t offset, void *bytes, size_t size)
{
    memset(bytes, 0, size);

    int64_t available = element.end - element.start - offset;
    if (available > 0)
        vg_file_read(element.file, element.start + offset, bytes, FFMIN(size, (size_t)available));
}

uint64_t vg_element_number(struct vg_element element, int64_t offset, int64_t size)
{
    uint8_t bytes[8] = { 0 };
    if (size < 1 || size > 8)
        return 0;

    vg_element_read(element, offset, bytes + 8 - size, (size_t)size);
    return AV_RB64(bytes);
}

static bool take_child(struct vg_element *rest, uint32_t type, int64_t header_bytes, uint64_t payload_bytes,
                       struct vg_element *child)
{
    int64_t start = rest->start + header_bytes;
    if (start > rest->end || payload_bytes > (uint64_t)(rest->end - start))
        return false;

    *child = (struct vg_element){ rest->file, start, start + (int64_t)payload_bytes, type };
    rest->start = child->end;
    return true;
}

bool vg_box_next(struct vg_element *rest, struct vg_element *box)
{
    uint8_t header[LARGE_BOX_HEADER_BYTES];
    vg_element_read(*rest, 0, header, sizeof header);

    /* A size of 1 means that a 64-bit size follows the type, and 0 that the box runs to the end. */
    uint64_t size = AV_RB32(header), header_bytes = BOX_HEADER_BYTES;
    if (size == 1) {
        size = AV_RB64(header + BOX_HEADER_BYTES);
        header_bytes = LARGE_BOX_HEADER_BYTES;
    } else if (size == 0) {
        size = (uint64_t)(rest->end - rest->start);
    }

    return size >= header_bytes && take_child(rest, AV_RB32(header + 4), header_bytes, size - header_bytes, box);
}

/* The leading zeros of an EBML integer's first byte give its length. */
static int ebml_length(uint8_t first_byte)
{
    return 8 - av_log2(first_byte);
}

bool vg_ebml_read_header(const struct vg_file *file, int64_t at, struct vg_element *element)
{
    uint8_t header[EBML_MAX_HEADER_BYTES] = { 0 };
    if (vg_file_read(file, at, header, sizeof header) < 1 || ebml_length(header[0]) > EBML_MAX_ID_BYTES)
        return false;

    int id_bytes = ebml_length(header[0]), size_bytes = ebml_length(header[id_bytes]);
    uint64_t unknown = (UINT64_C(1) << (7 * size_bytes)) - 1;
    uint64_t size = (AV_RB64(header + id_bytes) >> (64 - 8 * size_bytes)) & unknown;

    *element = (struct vg_element){
        .file = file,
        .start = at + id_bytes + size_bytes,
        .type = AV_RB32(header) >> (32 - 8 * id_bytes),
    };
    element->end = size == unknown ? -1 : element->start + (int64_t)size;
    return true;
}

bool vg_ebml_next(struct vg_element *rest, struct vg_element *element)
{
    struct vg_element next;
    if (!vg_ebml_read_header(rest->file, rest->start, &next))
        return false;

    int64_t end = next.end < 0 ? rest->end : next.end;
    return take_child(rest, next.type, next.start - rest->start, (uint64_t)(end - next.start), element);
}

bool vg_klv_next(struct vg_element *rest, uint8_t key[VG_KLV_KEY_BYTES], struct vg_element *value)
{
    vg_element_read(*rest, 0, key, VG_KLV_KEY_BYTES);

    uint64_t size = vg_element_number(*rest, VG_KLV_KEY_BYTES, 1);
    int64_t more_bytes = 0;
    if (size & BER_LONG_FORM) {
        more_bytes = (int64_t)size - BER_LONG_FORM;
        size = vg_element_number(*rest, VG_KLV_KEY_BYTES + 1, more_bytes);
    }
    return take_child(rest, 0, VG_KLV_KEY_BYTES + 1 + more_bytes, size, value);
}

bool vg_local_tag_next(struct vg_element *rest, struct vg_element *value)
{
    uint64_t header = vg_element_number(*rest, 0, LOCAL_TAG_HEADER_BYTES);
    return take_child(rest, (uint32_t)(header >> 16), LOCAL_TAG_HEADER_BYTES, header & 0xFFFF, value);
}

static struct vg_element find_child(struct vg_element parent, uint32_t type,
                                    bool (*next)(struct vg_element *rest, struct vg_element *child))
{
    for (struct vg_element child; next(&parent, &child);)
        if (child.type == type)
            return child;
    return (struct vg_element){ .file = parent.file };
}

struct vg_element vg_box_find(struct vg_element parent, const char *type)
{
    return find_child(parent, AV_RB32(type), vg_box_next);
}

bool vg_box_is(struct vg_element box, const char *type)
{
    return box.type == AV_RB32(type);
}

bool vg_box_is_uuid(struct vg_element box, const char *uuid)
{
    if (!vg_box_is(box, "uuid"))
        return false;

    char found[VG_UUID_BYTES];
    vg_element_read(box, 0, found, sizeof found);
    return memcmp(found, uuid, sizeof found) == 0;
}

struct vg_element vg_ebml_find(struct vg_element parent, uint32_t id)
{
    return find_child(parent, id, vg_ebml_next);
}
