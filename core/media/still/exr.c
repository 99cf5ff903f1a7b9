#include "core/media/still/exr.h"

#include "core/media/still/exr_header.h"
#include "core/util/arithmetic.h"

#include <libavcodec/version.h>
#include <libavutil/avstring.h>
#include <stdio.h>
#include <string.h>

enum { MAX_CHANNELS = 4096 }; /* in all parts together; Nuke's own limit is 1023 */

/* How surely a layer is the finished picture, least first. */
enum rank {
    RANK_NONE,       /* there is no layer */
    RANK_PASS,       /* any other name, such as diffuse */
    RANK_NAMED_PART, /* plain R, G and B, in a part of any other name */
    RANK_BEAUTY,
    RANK_COMPOSITE, /* Blender's, which is made from the beauty passes */
    RANK_UNNAMED,
};

static const char *const eye_names[] = { "left", "right" };
static const char *const beauty_names[] = { "combined", "beauty", "rgba", "rgb", "image", "main" };

/* The colour channels that share a prefix. Their names are empty, but for `green`, if there is only luminance. */
struct layer {
    struct vg_exr_part part;
    struct vg_exr_channel red, green, blue;
    const char *eye; /* one of eye_names, or NULL */
    enum rank rank;
};

/* What a search of a file's headers finds. */
struct search {
    struct layer best;
    int layer_count; /* in the view that was searched for */
    int channel_count;
    bool multi_view, has_deep_part;
    struct vg_exr_span timecode;
    struct vg_exr_span tables; /* from the end of the headers to that of the file */
};

/* What the words of a name say. */
struct label {
    const char *eye;
    enum rank rank; /* RANK_UNNAMED if no word but the eye's is there */
};

static enum rank rank_of(struct vg_exr_span word)
{
    for (size_t i = 0; i < VG_COUNT(beauty_names); i++)
        if (vg_exr_equals(word, beauty_names[i]))
            return RANK_BEAUTY;
    return vg_exr_equals(word, "composite") ? RANK_COMPOSITE : RANK_PASS;
}

static const char *eye_of(struct vg_exr_span word)
{
    for (size_t i = 0; i < VG_COUNT(eye_names); i++)
        if (vg_exr_equals(word, eye_names[i]))
            return eye_names[i];
    return NULL;
}

/* Dots separate the words. The standard puts the view last, and Nuke has also put it first. */
static struct label read_label(struct vg_exr_span name)
{
    struct label label = { 0 };

    for (size_t start = 0, end = 0; start < name.size; start = ++end) {
        while (end < name.size && name.data[end] != '.')
            end++;

        struct vg_exr_span word = { name.data + start, end - start };
        if (eye_of(word))
            label.eye = eye_of(word);
        else
            label.rank = vg_max(label.rank, rank_of(word));
    }

    if (label.rank == RANK_NONE)
        label.rank = RANK_UNNAMED;
    return label;
}

static bool is_colour(const struct vg_exr_channel *channel, const char *letter, const char *word)
{
    return vg_exr_equals(channel->suffix, letter) || vg_exr_equals(channel->suffix, word);
}

/* Whether the part has red and blue channels with the prefix of the layer's green. If so, they are set. */
static bool find_red_and_blue(struct layer *layer)
{
    struct vg_exr_span channels = layer->part.channels, prefix = layer->green.prefix;
    struct vg_exr_channel channel;

    for (int i = 0; i < MAX_CHANNELS && vg_exr_next_channel(&channels, &channel); i++) {
        if (channel.prefix.size != prefix.size || memcmp(channel.prefix.data, prefix.data, prefix.size) != 0)
            continue;

        if (is_colour(&channel, "R", "red"))
            layer->red = channel;
        if (is_colour(&channel, "B", "blue"))
            layer->blue = channel;
    }
    return layer->red.name.size && layer->blue.name.size;
}

/* The layer whose green or luminance is this channel. Its rank is RANK_NONE if there is none. */
static struct layer layer_at(const struct vg_exr_part *part, struct label part_label, struct vg_exr_channel channel)
{
    struct label label = read_label(channel.prefix);
    struct layer layer = { .part = *part, .green = channel, .eye = label.eye, .rank = label.rank };

    /* In a named layer, Y is a coordinate, as of a normal. */
    bool luminance = vg_exr_equals(channel.suffix, "Y") && label.rank == RANK_UNNAMED;
    if (!luminance && !(is_colour(&channel, "G", "green") && find_red_and_blue(&layer)))
        return (struct layer){ .rank = RANK_NONE };

    if (!layer.eye)
        layer.eye = part->default_view.size ? eye_of(part->default_view) : part_label.eye;
    if (label.rank == RANK_UNNAMED)
        layer.rank = vg_max(part_label.rank, RANK_NAMED_PART);
    return layer;
}

static bool is_in_view(const struct layer *layer, const struct vg_photo_view *view)
{
    if (*view->name)
        return layer->eye && av_strcasecmp(layer->eye, view->name) == 0;
    return view->part == 0 || view->part == layer->part.number;
}

static void search_part(struct search *search, const struct vg_exr_part *part, const struct vg_photo_view *view)
{
    struct label part_label = read_label(part->name);
    struct vg_exr_span channels = part->channels;
    struct vg_exr_channel channel;

    while (vg_exr_next_channel(&channels, &channel) && ++search->channel_count <= MAX_CHANNELS) {
        struct layer layer = layer_at(part, part_label, channel);
        if (layer.rank == RANK_NONE || !is_in_view(&layer, view))
            continue;

        search->layer_count++;
        if (layer.rank > search->best.rank)
            search->best = layer;
    }
}

/* Finds the layer of the highest rank in that view, and the first of several. */
static struct search search_file(const uint8_t *bytes, size_t size, const struct vg_photo_view *view)
{
    struct search search = { 0 };
    struct vg_exr_parts parts = vg_exr_parts_of(bytes, size);
    struct vg_exr_span first_view = { 0 };

    for (struct vg_exr_part part; search.channel_count <= MAX_CHANNELS && vg_exr_next_part(&parts, &part);) {
        struct vg_exr_span own = part.default_view;
        if (!first_view.size)
            first_view = own;

        bool other_view = own.size && (own.size != first_view.size || memcmp(own.data, first_view.data, own.size) != 0);
        search.multi_view |= part.view_count > 1 || other_view;
        if (part.timecode.size)
            search.timecode = part.timecode;
        if (part.deep)
            search.has_deep_part = true;
        else
            search_part(&search, &part, view);
    }

    search.tables = parts.rest;
    return search;
}

/* FFmpeg's DWA decoder takes a part to be R, G, B and perhaps A, no wider than its display window and, before version
 * 7, of half floats. From anything else it makes a wrong picture, often without an error. */
static bool is_unreadable_dwa(const struct layer *layer)
{
    const struct vg_exr_part *part = &layer->part;
    if (!part->dwa)
        return false;

    int colours = 0;
    struct vg_exr_span channels = part->channels;
    for (struct vg_exr_channel channel; vg_exr_next_channel(&channels, &channel);) {
        bool leading_alpha = channel.name.data == part->channels.data && is_colour(&channel, "A", "alpha");
        colours += !leading_alpha;
    }

    bool overscan = vg_exr_window_bound(part->data_window, 0) < vg_exr_window_bound(part->display_window, 0) ||
                    vg_exr_window_bound(part->data_window, 2) > vg_exr_window_bound(part->display_window, 2);
    return colours != 3 || !layer->red.name.size || overscan || (!layer->green.half && LIBAVCODEC_VERSION_MAJOR < 61);
}

static enum vg_status check_search(const struct search *search, const char *name, struct vg_error *error)
{
    if (search->channel_count > MAX_CHANNELS)
        return vg_fail(error, VG_TOO_LARGE, "%s has more than the limit of %d channels; write the beauty pass alone",
                       name, MAX_CHANNELS);

    /* A header that the file's end cuts short is for the decoder to refuse. */
    bool no_colours = search->layer_count == 0 && search->channel_count > 0 && search->tables.size > 0;
    if (no_colours || (search->best.rank == RANK_PASS && search->layer_count > 1))
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is an EXR in which no layer is clearly the finished picture; write that as plain R, G and "
                       "B, or name it Combined or beauty",
                       name);

    if (is_unreadable_dwa(&search->best))
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is an EXR with DWA compression, which FFmpeg decodes only for one layer of half-float RGB "
                       "or RGBA with no overscan; write it with ZIP or PIZ compression",
                       name);
    return VG_OK;
}

/* SMPTE 12M: frames, seconds, minutes and hours, each a byte of BCD with flags in its top bits. */
static void format_timecode(const uint8_t bytes[4], struct vg_photo *photo)
{
    bool drop_frame = bytes[0] & 0x40;
    snprintf(photo->timecode, sizeof photo->timecode, "%02x:%02x:%02x%c%02x", bytes[3] & 0x3F, bytes[2] & 0x7F,
             bytes[1] & 0x7F, drop_frame ? ';' : ':', bytes[0] & 0x3F);
}

static int channels_in(const struct layer *layer)
{
    return layer->red.name.size ? 3 : 1;
}

static bool has_unread_channels(const struct search *search, int read_count)
{
    return search->has_deep_part || search->channel_count > read_count;
}

enum vg_status vg_exr_inspect(const uint8_t *bytes, size_t size, const char *name, struct vg_photo *photo,
                              struct vg_error *error)
{
    const struct vg_photo_view main_view = { 0 }, views[2] = { { .name = "left" }, { .name = "right" } };
    struct search left = search_file(bytes, size, &views[0]), right = search_file(bytes, size, &views[1]);
    if (left.timecode.size)
        format_timecode((const uint8_t *)left.timecode.data, photo);

    if (left.layer_count && right.layer_count) {
        photo->view_count = 2;
        memcpy(photo->views, views, sizeof views);
        photo->has_unread_channels = has_unread_channels(&left, channels_in(&left.best) + channels_in(&right.best));
        return check_search(&left, name, error) || check_search(&right, name, error) ? error->status : VG_OK;
    }

    if (left.multi_view && !left.layer_count && !right.layer_count)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is a multi-view EXR with no colour views named left and right; write each eye to a "
                       "sequence of its own",
                       name);

    struct search only = search_file(bytes, size, &main_view);
    photo->has_unread_channels = has_unread_channels(&only, channels_in(&only.best));
    return check_search(&only, name, error);
}

static size_t offset_of(struct vg_exr_span span, const uint8_t *file)
{
    return span.size ? (size_t)((const uint8_t *)span.data - file) : 0;
}

bool vg_exr_select_view(uint8_t *bytes, size_t size, const struct vg_photo_view *view)
{
    struct search search = search_file(bytes, size, view);
    const struct vg_exr_part *part = &search.best.part;
    if (!search.layer_count || check_search(&search, "a frame", &(struct vg_error){ 0 }))
        return false;

    bool table_fits = part->table_offset <= search.tables.size &&
                      part->chunk_count <= (search.tables.size - part->table_offset) / sizeof(uint64_t);
    if (!part->data_window.size || !part->display_window.size || !part->chunk_count || !table_fits)
        return false;

    struct vg_exr_location location = {
        .header_start = offset_of(part->header, bytes),
        .header_end = offset_of(part->header, bytes) + part->header.size,
        .channels_start = offset_of(part->channels, bytes),
        .channels_end = offset_of(part->channels, bytes) + part->channels.size,
        .data_window = offset_of(part->data_window, bytes),
        .display_window = offset_of(part->display_window, bytes),
        .red = offset_of(search.best.red.name, bytes),
        .green = offset_of(search.best.green.name, bytes),
        .blue = offset_of(search.best.blue.name, bytes),
        .table_start = offset_of(search.tables, bytes) + part->table_offset,
        .chunk_count = part->chunk_count,
        .tiled = part->tiled,
    };
    vg_exr_rewrite(bytes, size, &location);
    return true;
}
