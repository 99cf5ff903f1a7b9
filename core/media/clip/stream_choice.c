#include "core/media/clip/stream_choice.h"

#include "core/image/pair.h"
#include "core/media/header/matroska.h"
#include "core/media/header/quicktime.h"
#include "core/util/arithmetic.h"

#include <ctype.h>
#include <libavutil/avstring.h>
#include <string.h>

enum { NONE = -1 };

struct video_stream {
    int number, eye;
    int64_t area;
    struct vg_track_header header;
};

struct video_streams {
    VG_LIST(struct video_stream) list;
};

static bool is_letter(char character)
{
    return isalpha((unsigned char)character);
}

/* As in "right", "Right eye" and "camRight", but not "Copyright". */
static bool has_word(const char *title, const char *word)
{
    for (const char *at = title; (at = av_stristr(at, word)); at++)
        if (at == title || !is_letter(at[-1]) || (isupper((unsigned char)at[0]) && islower((unsigned char)at[-1])))
            return true;
    return false;
}

/* As in "R", "shot12_R" and "R eye", but not "R&D" or "L-SMASH Video Handler". */
static bool ends_in_initial(const char *title, char initial)
{
    static const char separators[] = " _-.";

    for (const char *at = title; *at; at++) {
        if (av_tolower(*at) != initial || (at > title && !strchr(separators, at[-1])))
            continue;

        const char *rest = at + 1 + strspn(at + 1, separators);
        if (!*rest || av_match_name(rest, "eye,view,cam,camera"))
            return true;
    }
    return false;
}

int vg_eye_in_title(const char *title)
{
    bool left = has_word(title, "left"), right = has_word(title, "right");
    if (!left && !right) {
        left = ends_in_initial(title, 'l');
        right = ends_in_initial(title, 'r');
    }

    if (left == right)
        return NONE;
    return left ? VG_LEFT : VG_RIGHT;
}

static int titled_eye(const AVStream *stream, const struct vg_track_header *header)
{
    static const char *const keys[] = { "title", "name", "track_name", "handler_name" };
    int eye = vg_eye_in_title(header->title);

    for (size_t i = 0; i < VG_COUNT(keys) && eye == NONE; i++) {
        const AVDictionaryEntry *entry = av_dict_get(stream->metadata, keys[i], NULL, 0);
        if (entry)
            eye = vg_eye_in_title(entry->value);
    }
    return eye;
}

/* FFmpeg gives a QuickTime stream its track's ID. Matroska's streams are known only by their order. */
static struct vg_track_header header_of(const struct vg_container *container, const struct vg_track_headers *headers,
                                        const AVStream *stream, int position)
{
    bool by_id = vg_container_is(container, "mov");

    for (int i = 0; i < headers->tracks.count; i++)
        if (by_id ? headers->tracks.items[i].id == (uint32_t)stream->id : i == position)
            return headers->tracks.items[i];
    return (struct vg_track_header){ 0 };
}

/* Returns false if memory runs out. */
static bool list_video_streams(const struct vg_container *container, struct video_streams *streams)
{
    struct vg_track_headers headers = { 0 };
    bool listed = true;
    if (vg_container_is(container, "mov"))
        listed = vg_quicktime_read_tracks(&container->file, &headers);
    else if (vg_container_is(container, "matroska"))
        listed = vg_matroska_read_tracks(&container->file, &headers);

    for (unsigned i = 0; listed && i < container->format->nb_streams; i++) {
        const AVStream *stream = container->format->streams[i];
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
            continue;

        struct video_stream video = {
            .number = (int)i,
            .area = (int64_t)stream->codecpar->width * stream->codecpar->height,
            .header = header_of(container, &headers, stream, streams->list.count),
        };
        video.eye = titled_eye(stream, &video.header);
        listed = vg_list_add(&streams->list, video);
    }

    free(headers.tracks.items);
    return listed;
}

/* The first of the largest streams other than `taken`, among those that are titled as `eye`, or among all for NONE. */
static const struct video_stream *find_largest(const struct video_streams *streams, int eye,
                                               const struct video_stream *taken)
{
    const struct video_stream *largest = NULL;

    for (int i = 0; i < streams->list.count; i++) {
        const struct video_stream *stream = &streams->list.items[i];
        if (stream != taken && (eye == NONE || stream->eye == eye) && (!largest || stream->area > largest->area))
            largest = stream;
    }
    return largest;
}

static void add_stream(struct vg_stream_choice *choice, const struct video_stream *stream)
{
    choice->streams[choice->count] = stream->number;
    choice->headers[choice->count++] = stream->header;
}

static void choose(const AVFormatContext *format, const struct video_streams *streams, bool one_track,
                   struct vg_stream_choice *choice)
{
    const struct video_stream *left = find_largest(streams, VG_LEFT, NULL);
    const struct video_stream *right = find_largest(streams, VG_RIGHT, NULL);
    choice->titled = left && right && !one_track;
    if (choice->titled) {
        add_stream(choice, left);
        add_stream(choice, right);
        return;
    }

    const struct video_stream *first = find_largest(streams, NONE, NULL), *second = find_largest(streams, NONE, first);
    if (!first)
        return;

    if (second && second->area < first->area) {
        choice->smaller_width = format->streams[second->number]->codecpar->width;
        choice->smaller_height = format->streams[second->number]->codecpar->height;
    }
    if (!second || second->area < first->area || one_track) {
        add_stream(choice, first);
        return;
    }

    /* One title is enough to place both. */
    if (left && left->area == first->area) {
        second = find_largest(streams, NONE, left);
        first = left;
    } else if (right && right->area == first->area) {
        first = find_largest(streams, NONE, right);
        second = right;
    }
    add_stream(choice, first);
    add_stream(choice, second);
}

enum vg_status vg_choose_streams(const struct vg_container *container, bool one_track, struct vg_stream_choice *choice,
                                 struct vg_error *error)
{
    *choice = (struct vg_stream_choice){ 0 };
    struct video_streams streams = { 0 };

    bool listed = list_video_streams(container, &streams);
    if (listed)
        choose(container->format, &streams, one_track, choice);

    free(streams.list.items);
    return listed ? VG_OK : vg_fail_memory(error);
}
