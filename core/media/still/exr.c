/* OpenEXR holds two views in one of two ways. A single part lists them in `multiView`: the first has the plain
 * channels, and the others' are prefixed, as in right.R. Or each of several parts names its own in `view`. */
#include "core/media/still/photo.h"

#include <libavutil/intreadwrite.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

struct span {
    const char *at;
    size_t size;
};

struct part {
    struct span channels;
    struct span view; /* that has the plain channels */
    int listed_views;
    size_t table_size; /* of the offsets of its chunks, which follow all the headers */
};

static struct span take(struct span *from, size_t size)
{
    struct span taken = { from->at, size < from->size ? size : from->size };
    from->at += taken.size;
    from->size -= taken.size;
    return taken;
}

static struct span take_name(struct span *from)
{
    struct span name = take(from, strnlen(from->at, from->size));
    take(from, 1);
    return name;
}

static struct span take_sized(struct span *from)
{
    struct span size = take(from, 4);
    return take(from, size.size == 4 ? AV_RL32(size.at) : 0);
}

static bool says(struct span text, const char *word)
{
    return text.size > 0 && text.size == strlen(word) && strncasecmp(text.at, word, text.size) == 0;
}

/* SMPTE 12M's packing: frames, seconds, minutes and hours, a byte of two decimal digits each. */
static void read_timecode(struct span value, struct vg_photo *photo)
{
    const uint8_t *bytes = (const uint8_t *)value.at;
    if (value.size >= 4)
        snprintf(photo->timecode, sizeof photo->timecode, "%02x:%02x:%02x%c%02x", bytes[3] & 0x3F, bytes[2] & 0x7F,
                 bytes[1] & 0x7F, bytes[0] & 0x40 ? ';' : ':', bytes[0] & 0x3F);
}

static struct part take_part(struct span *header, struct vg_photo *photo)
{
    struct part part = { 0 };
    for (struct span name; (name = take_name(header)).size;) {
        take_name(header); /* its type */
        struct span value = take_sized(header);
        if (says(name, "channels"))
            part.channels = value;
        if (says(name, "view"))
            part.view = value;
        if (says(name, "chunkCount") && value.size == 4)
            part.table_size = sizeof(uint64_t) * AV_RL32(value.at);
        if (says(name, "timeCode"))
            read_timecode(value, photo);
        for (; says(name, "multiView") && value.size; part.listed_views++) {
            struct span view = take_sized(&value);
            part.view = part.listed_views ? part.view : view;
        }
    }
    return part;
}

/* Whether the part has the colour or luminance of a view. If so, it sets the prefix of those channels. */
static bool find_view(struct part part, const char *side, struct vg_photo_view *view)
{
    size_t length = strlen(side);
    for (struct span name; part.channels.size && (name = take_name(&part.channels)).size; take(&part.channels, 16)) {
        bool prefixed = name.size == length + 2 && says((struct span){ name.at, length }, side);
        bool plain = name.size == 1 && says(part.view, side);
        char channel = name.at[name.size - 1];
        if ((prefixed || plain) && (channel == 'G' || channel == 'Y')) {
            snprintf(view->layer, sizeof view->layer, "%.*s", prefixed ? (int)length : 0, name.at);
            return true;
        }
    }
    return false;
}

enum vg_status vg_exr_inspect(const uint8_t *bytes, size_t size, const char *name, struct vg_photo *photo,
                              struct vg_error *error)
{
    static const char *const sides[] = { "left", "right" };
    bool several_parts = size > 8 && bytes[5] & 0x10, found[2] = { false, false }, several_views = false;
    struct vg_photo_view views[2] = { 0 };
    struct span header = { (const char *)bytes, size };
    take(&header, 8);
    for (int number = 0; header.size && *header.at && (number == 0 || several_parts); number++) {
        struct part part = take_part(&header, photo);
        several_views |= part.listed_views > 1 || (number > 0 && part.view.size && !found[0] && !found[1]);
        for (int eye = 0; eye < 2; eye++)
            if (!found[eye] && (found[eye] = find_view(part, sides[eye], &views[eye])))
                views[eye].part = number;
    }
    if (found[0] && found[1]) {
        photo->view_count = 2;
        memcpy(photo->views, views, sizeof views);
    } else if (several_views && !found[0] && !found[1]) {
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is a multi-view EXR with no colour views named left and right; write each eye to a "
                       "sequence of its own",
                       name);
    }
    return VG_OK;
}

static void reverse(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size / 2; i++) {
        uint8_t kept = bytes[i];
        bytes[i] = bytes[size - 1 - i];
        bytes[size - 1 - i] = kept;
    }
}

bool vg_exr_bring_part_first(uint8_t *bytes, size_t size, int wanted)
{
    struct span rest = { (const char *)bytes, size };
    struct vg_photo ignored;
    size_t start = 0, end = 0, tables_before = 0, table_size = 0;
    take(&rest, 8);
    for (int number = 0; rest.size && *rest.at; number++) {
        size_t from = size - rest.size, own_table = take_part(&rest, &ignored).table_size;
        tables_before += number < wanted ? own_table : 0;
        if (number == wanted) {
            start = from;
            end = size - rest.size;
            table_size = own_table;
        }
    }
    take(&rest, 1);
    if (table_size == 0 || tables_before + table_size > rest.size)
        return false;
    /* Three reversals exchange two runs of bytes. Chunks are found by their place in the file, so they stay. */
    reverse(bytes + 8, start - 8);
    reverse(bytes + start, end - start);
    reverse(bytes + 8, end - 8);
    memmove(bytes + size - rest.size, rest.at + tables_before, table_size);
    return true;
}
