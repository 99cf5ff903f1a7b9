#include "core/media/header/mxf.h"

#include "core/media/header/element.h"

#include <string.h>

enum {
    MAX_HEADER_PACKETS = 100000, /* bounds the time spent on a file that has no essence */
    LABEL_ITEM = 8,              /* where a label's item starts, after its registry and that registry's version */

    /* Local tags */
    SAMPLE_RATE = 0x3001,
    ESSENCE_CONTAINER = 0x3004,
    PICTURE_CODING = 0x3201,
    FRAME_LAYOUT = 0x320C,
    EDIT_RATE = 0x4B01,

    FULL_FRAME = 0,
};

/* The items of SMPTE labels, or their first bytes */
#define ESSENCE "\x0D\x01\x03\x01"
#define TIMELINE_TRACK "\x0D\x01\x01\x01\x01\x01\x3B\x00"
#define RGBA_DESCRIPTOR "\x0D\x01\x01\x01\x01\x01\x29\x00"
#define STEREOSCOPIC_SUBDESCRIPTOR "\x0D\x01\x01\x01\x01\x01\x63\x00"
#define CRYPTOGRAPHIC_CONTEXT "\x0D\x01\x04\x01\x02\x02\x00\x00"
#define JPEG_2000_WRAPPING "\x0D\x01\x03\x01\x02\x0C"
#define CINEMA_2K_CODING "\x04\x01\x02\x02\x03\x01\x01\x03"
#define CINEMA_4K_CODING "\x04\x01\x02\x02\x03\x01\x01\x04"

#define has_item(label, item) (memcmp((label) + LABEL_ITEM, item, sizeof(item) - 1) == 0)

struct picture_descriptor {
    double sample_rate;
    bool jpeg_2000, cinema_profile, has_fields;
};

static bool is_smpte_label(const uint8_t *label)
{
    return memcmp(label, "\x06\x0E\x2B\x34", 4) == 0;
}

static double read_rate(struct vg_element value)
{
    uint64_t denominator = vg_element_number(value, 4, 4);
    return denominator ? (double)vg_element_number(value, 0, 4) / (double)denominator : 0;
}

static double read_edit_rate(struct vg_element track)
{
    for (struct vg_element value; vg_local_tag_next(&track, &value);)
        if (value.type == EDIT_RATE)
            return read_rate(value);
    return 0;
}

static struct picture_descriptor read_descriptor(struct vg_element set)
{
    struct picture_descriptor descriptor = { 0 };

    for (struct vg_element value; vg_local_tag_next(&set, &value);) {
        uint8_t bytes[VG_KLV_KEY_BYTES];
        vg_element_read(value, 0, bytes, sizeof bytes);

        if (value.type == SAMPLE_RATE)
            descriptor.sample_rate = read_rate(value);
        else if (value.type == ESSENCE_CONTAINER)
            descriptor.jpeg_2000 = has_item(bytes, JPEG_2000_WRAPPING);
        else if (value.type == PICTURE_CODING)
            descriptor.cinema_profile = has_item(bytes, CINEMA_2K_CODING) || has_item(bytes, CINEMA_4K_CODING);
        else if (value.type == FRAME_LAYOUT)
            descriptor.has_fields = bytes[0] != FULL_FRAME;
    }
    return descriptor;
}

struct vg_mxf_header vg_mxf_header_read(const struct vg_file *file)
{
    struct vg_mxf_header header = { 0 };
    struct picture_descriptor picture = { 0 };
    double edit_rate = 0;

    struct vg_element rest = vg_element_whole_file(file), value;
    uint8_t key[VG_KLV_KEY_BYTES];
    for (int i = 0; i < MAX_HEADER_PACKETS && vg_klv_next(&rest, key, &value); i++) {
        if (!is_smpte_label(key) || has_item(key, ESSENCE))
            break;

        header.stereoscopic |= has_item(key, STEREOSCOPIC_SUBDESCRIPTOR);
        header.encrypted |= has_item(key, CRYPTOGRAPHIC_CONTEXT);
        if (has_item(key, RGBA_DESCRIPTOR))
            picture = read_descriptor(value);
        if (has_item(key, TIMELINE_TRACK) && edit_rate == 0)
            edit_rate = read_edit_rate(value);
    }

    /* An Interop track has no sub-descriptor. It is known by having two full frames to each edit unit. */
    header.stereoscopic |=
        picture.jpeg_2000 && !picture.has_fields && edit_rate > 0 && picture.sample_rate == 2 * edit_rate;
    header.xyz = picture.cinema_profile || header.stereoscopic;
    return header;
}
