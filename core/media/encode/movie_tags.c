#include "core/media/encode/movie_tags.h"

#include "core/media/demux/container.h"
#include "core/media/io/warnings.h"
#include "core/util/arithmetic.h"

#include <libavutil/avstring.h>
#include <string.h>

enum { NAMES_SIZE = 256 }; /* of a note's list of tags */
static const AVRational MILLISECONDS = { 1, 1000 };

/* Empty if there is none. */
static const char *tag_of(const AVDictionary *tags, const char *key)
{
    const AVDictionaryEntry *entry = av_dict_get(tags, key, NULL, 0);
    return entry ? entry->value : "";
}

/* Makers name their tags by their domain, as in com.apple.quicktime.model. */
bool vg_is_camera_tag(const char *key)
{
    return strchr(key, '.') || av_stristart(key, "location", NULL) || av_match_name(key, "make,model");
}

/* What people write about a film is carried over. The rest describes the source's file, or identifies it. */
static bool is_carried(const AVDictionaryEntry *tag)
{
    static const char technical[] = "major_brand,minor_version,compatible_brands,encoder,software,creation_time,"
                                    "modification_date,duration,timecode,uid,generation_uid,material_package_umid,"
                                    "operational_pattern_ul,company_name,product_name,product_uid,product_version,"
                                    "product_version_num,toolkit_version_num,application_platform";

    /* FFmpeg gives a QuickTime tag once more with its language, as in title-eng. */
    size_t length = strlen(tag->key);
    bool is_repeat = length > strlen("-eng") && tag->key[length - strlen("-eng")] == '-';
    return *tag->value && !is_repeat && !vg_is_camera_tag(tag->key) && !av_match_name(tag->key, technical);
}

/* Gives the first after NULL, and NULL after the last. `source` may be NULL. */
static const AVDictionaryEntry *next_carried(const AVFormatContext *source, const AVDictionaryEntry *tag)
{
    do
        tag = source ? av_dict_get(source->metadata, "", tag, AV_DICT_IGNORE_SUFFIX) : NULL;
    while (tag && !is_carried(tag));
    return tag;
}

static int add_tags(AVFormatContext *muxer, const AVFormatContext *source)
{
    int result = 0;
    for (const AVDictionaryEntry *tag = next_carried(source, NULL); tag && result >= 0; tag = next_carried(source, tag))
        result = av_dict_set(&muxer->metadata, tag->key, tag->value, AV_DICT_DONT_OVERWRITE);
    return result;
}

/* MXF takes its one reel name from the file's tags. */
static int add_reel_names(AVFormatContext *muxer, const struct vg_writer_params *params)
{
    int result = 0;
    for (int track = 0; track < params->track_count && result >= 0; track++)
        result = av_dict_set(&muxer->streams[track]->metadata, "reel_name", params->reel_names[track], 0);

    if (result >= 0 && params->type->has_one_track && params->reel_names[0])
        result = av_dict_set(&muxer->metadata, "reel_name", params->reel_names[0], 0);
    return result;
}

/* Finds the part of a chapter that is rendered, which borrows its tags. Returns false if there is none. */
static bool cut_chapter(const AVChapter *whole, const struct vg_excerpt *excerpt, AVChapter *part)
{
    double start_s = (double)whole->start * av_q2d(whole->time_base) - excerpt->start_s;
    double end_s = fmin((double)whole->end * av_q2d(whole->time_base) - excerpt->start_s, excerpt->duration_s);

    /* A source's chapters may have no ends, which FFmpeg gives as INT64_MIN. */
    if (whole->end <= whole->start && start_s >= 0)
        end_s = excerpt->duration_s;
    start_s = fmax(start_s, 0);
    if (end_s - start_s < av_q2d(MILLISECONDS))
        return false;

    *part = (AVChapter){ 0, MILLISECONDS, llrint(1000 * start_s), llrint(1000 * end_s), whole->metadata };
    return true;
}

static int append_chapter(AVFormatContext *muxer, const AVChapter *part)
{
    AVChapter *chapter = av_malloc(sizeof *chapter);
    if (!chapter || av_dynarray_add_nofree((void *)&muxer->chapters, (int *)&muxer->nb_chapters, chapter) < 0) {
        av_free(chapter);
        return AVERROR(ENOMEM);
    }

    *chapter = (AVChapter){ muxer->nb_chapters, part->time_base, part->start, part->end, NULL };
    return av_dict_copy(&chapter->metadata, part->metadata, 0);
}

/* Containers round times differently, by a millisecond at most. */
static bool is_same_chapter(const AVChapter *a, const AVChapter *b)
{
    return llabs(a->start - b->start) <= 1 && strcmp(tag_of(a->metadata, "title"), tag_of(b->metadata, "title")) == 0;
}

/* Two lists of chapters would overlap, so a second is only compared with the first. */
static int add_chapters(AVFormatContext *muxer, const struct vg_excerpt *source, bool *disagrees)
{
    unsigned written = muxer->nb_chapters, count = 0;
    int result = 0;

    for (unsigned i = 0; i < source->container->nb_chapters && result >= 0; i++) {
        AVChapter part;
        if (!cut_chapter(source->container->chapters[i], source, &part))
            continue;

        if (written)
            *disagrees |= count >= written || !is_same_chapter(&part, muxer->chapters[count]);
        else
            result = append_chapter(muxer, &part);
        count++;
    }
    return result;
}

static int add_timecode(AVFormatContext *muxer, const struct vg_video_format *video)
{
    char text[VG_TIMECODE_SIZE];
    return video->has_timecode ? av_dict_set(&muxer->metadata, "timecode", vg_timecode_format(video->start, text), 0)
                               : 0;
}

enum vg_status vg_movie_tags_add(AVFormatContext *muxer, const struct vg_writer_params *params, struct vg_error *error)
{
    bool disagrees = false;

    for (size_t i = 0; i < VG_COUNT(params->sources); i++) {
        const struct vg_excerpt *source = &params->sources[i];
        if (!source->container)
            continue;

        if (add_tags(muxer, source->container) < 0 ||
            (params->type->has_chapters && add_chapters(muxer, source, &disagrees) < 0))
            return vg_fail_memory(error);
    }
    if (add_reel_names(muxer, params) < 0 || add_timecode(muxer, params->video) < 0)
        return vg_fail_memory(error);

    if (!disagrees)
        return VG_OK;
    return vg_warn(params->notes, error, "metadata-dropped",
                   "the two files' chapters differ, and only the left's are written");
}

/* Containers keep a reel name with the file, with its picture or with its timecode. */
static bool has_tag(const AVFormatContext *movie, const char *key, const char *value)
{
    bool found = strcmp(tag_of(movie->metadata, key), value) == 0;
    for (unsigned i = 0; i < movie->nb_streams; i++)
        found |= strcmp(tag_of(movie->streams[i]->metadata, key), value) == 0;
    return found;
}

/* A note must be valid UTF-8, which a file's keys need not be. */
static void add_name(char names[NAMES_SIZE], const char *key)
{
    bool is_plain = true;
    for (const char *at = key; *at; at++)
        is_plain &= *at >= ' ' && *at <= '~';

    const char *name = is_plain ? key : "others";
    if (!av_match_name(name, names))
        av_strlcatf(names, NAMES_SIZE, "%s%s", *names ? "," : "", name);
}

static void find_missing(const AVFormatContext *movie, const struct vg_writer_params *params, char names[NAMES_SIZE])
{
    for (size_t i = 0; i < VG_COUNT(params->sources); i++) {
        const AVFormatContext *source = params->sources[i].container;
        for (const AVDictionaryEntry *tag = next_carried(source, NULL); tag; tag = next_carried(source, tag))
            if (!has_tag(movie, tag->key, tag->value))
                add_name(names, tag->key);
    }

    for (int track = 0; track < params->track_count; track++)
        if (params->reel_names[track] && !has_tag(movie, "reel_name", params->reel_names[track]))
            add_name(names, "reel_name");
}

enum vg_status vg_movie_tags_check(const struct vg_writer_params *params, struct vg_error *error)
{
    struct vg_location location = vg_location_named(params->path, params->name, NULL);
    struct vg_container movie;
    char names[NAMES_SIZE] = "";

    enum vg_status status = vg_container_open(&movie, &location, error);
    if (!status)
        find_missing(movie.format, params, names);
    vg_container_close(&movie);

    if (status || !*names)
        return status;
    return vg_warn(
        params->notes, error, "metadata-dropped",
        "these tags are left out, since %s has no place for them or the right file's differ from the left's: %s",
        params->type->title, names);
}
