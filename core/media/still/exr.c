#include "core/media/still/exr.h"

#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    MULTI_PART_FLAG = 0x10,  /* in the second byte of the version */
    CHANNEL_INFO_BYTES = 16, /* after each channel's name: its type and sampling */
};

/* A range of bytes. The read_ functions consume it from the front, and return less than was asked for at its end. */
struct span {
    const char *data;
    size_t size;
};

/* The attributes of a part that we use. */
struct part {
    struct span channels;
    struct span default_view; /* the view whose channels have no prefix */
    struct span timecode;
    int view_count;    /* in `multiView` */
    size_t table_size; /* of its chunk offsets, in bytes */
};

static struct span read_bytes(struct span *from, size_t size)
{
    struct span bytes = { from->data, FFMIN(size, from->size) };
    from->data += bytes.size;
    from->size -= bytes.size;
    return bytes;
}

static struct span read_string(struct span *from)
{
    struct span string = read_bytes(from, strnlen(from->data, from->size));
    read_bytes(from, 1);
    return string;
}

static struct span read_length_prefixed(struct span *from)
{
    struct span length = read_bytes(from, 4);
    return read_bytes(from, length.size == 4 ? AV_RL32(length.data) : 0);
}

static bool equals(struct span text, const char *word)
{
    return text.size > 0 && text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

/* SMPTE 12M: frames, seconds, minutes and hours, each a byte of BCD with flags in its top bits. */
static void format_timecode(const uint8_t bytes[4], struct vg_photo *photo)
{
    bool drop_frame = bytes[0] & 0x40;
    snprintf(photo->timecode, sizeof photo->timecode, "%02x:%02x:%02x%c%02x", bytes[3] & 0x3F, bytes[2] & 0x7F,
             bytes[1] & 0x7F, drop_frame ? ';' : ':', bytes[0] & 0x3F);
}

/* A header is a list of attributes (name, type, value), ended by an empty name. */
static struct part read_part_header(struct span *headers)
{
    struct part part = { .channels = { "", 0 } };
    for (struct span name; (name = read_string(headers)).size;) {
        read_string(headers); /* the type */
        struct span value = read_length_prefixed(headers);

        if (equals(name, "channels"))
            part.channels = value;
        if (equals(name, "view"))
            part.default_view = value;
        if (equals(name, "chunkCount") && value.size == 4)
            part.table_size = sizeof(uint64_t) * AV_RL32(value.data);
        if (equals(name, "timeCode") && value.size >= 4)
            part.timecode = value;

        while (equals(name, "multiView") && value.size) {
            struct span view = read_length_prefixed(&value);
            if (part.view_count++ == 0)
                part.default_view = view;
        }
    }
    return part;
}

/* Whether the part has a green or luminance channel of that eye. If so, it sets the view's layer. */
static bool find_view(struct part part, const char *eye, struct vg_photo_view *view)
{
    size_t length = strlen(eye);
    for (struct span name; (name = read_string(&part.channels)).size; read_bytes(&part.channels, CHANNEL_INFO_BYTES)) {
        bool prefixed = name.size == length + 2 && equals((struct span){ name.data, length }, eye);
        bool plain = name.size == 1 && equals(part.default_view, eye);
        char channel = name.data[name.size - 1];

        if ((prefixed || plain) && (channel == 'G' || channel == 'Y')) {
            snprintf(view->layer, sizeof view->layer, "%.*s", prefixed ? (int)length : 0, name.data);
            return true;
        }
    }
    return false;
}

enum vg_status vg_exr_inspect(const uint8_t *bytes, size_t size, const char *name, struct vg_photo *photo,
                              struct vg_error *error)
{
    static const char *const eyes[] = { "left", "right" };
    bool multi_part = size > VG_EXR_PREAMBLE_BYTES && bytes[5] & MULTI_PART_FLAG;
    bool multi_view = false, found[2] = { false, false };
    struct vg_photo_view views[2] = { 0 };

    struct span headers = { (const char *)bytes, size };
    read_bytes(&headers, VG_EXR_PREAMBLE_BYTES);
    for (int number = 0; headers.size && *headers.data && (number == 0 || multi_part); number++) {
        struct part part = read_part_header(&headers);
        if (part.timecode.size)
            format_timecode((const uint8_t *)part.timecode.data, photo);

        multi_view |= part.view_count > 1 || (number > 0 && part.default_view.size);
        for (int eye = 0; eye < 2; eye++)
            if (!found[eye] && find_view(part, eyes[eye], &views[eye])) {
                found[eye] = true;
                views[eye].part = number;
            }
    }

    if (multi_view && !found[0] && !found[1])
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is a multi-view EXR with no colour views named left and right; write each eye to a "
                       "sequence of its own",
                       name);
    if (found[0] && found[1]) {
        photo->view_count = 2;
        memcpy(photo->views, views, sizeof views);
    }
    return VG_OK;
}

bool vg_exr_locate_part(const uint8_t *bytes, size_t size, int number, struct vg_exr_part_location *location)
{
    *location = (struct vg_exr_part_location){ 0 };

    struct span rest = { (const char *)bytes, size };
    read_bytes(&rest, VG_EXR_PREAMBLE_BYTES);
    for (size_t i = 0, tables_before = 0; rest.size && *rest.data; i++) {
        size_t start = size - rest.size, table_size = read_part_header(&rest).table_size;
        if (i == (size_t)number)
            *location = (struct vg_exr_part_location){ .header_start = start,
                                                       .header_end = size - rest.size,
                                                       .table_start = tables_before,
                                                       .table_size = table_size };
        tables_before += table_size;
    }

    /* An empty header ends the list, and the tables follow it. */
    location->first_table = size - rest.size + 1;
    location->table_start += location->first_table;
    return location->table_size > 0 && location->table_start + location->table_size <= size;
}
