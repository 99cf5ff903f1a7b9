#include "core/media/encode/movie_tags.h"

#include "core/media/io/warnings.h"
#include "core/util/arithmetic.h"

#include <string.h>

static const AVRational MILLISECONDS = { 1, 1000 };

/* Empty if there is none. */
static const char *tag_of(const AVDictionary *tags, const char *key)
{
    const AVDictionaryEntry *entry = av_dict_get(tags, key, NULL, 0);
    return entry ? entry->value : "";
}

/* The name of the tape or camera roll, or NULL. */
static const char *reel_name_of(const AVFormatContext *source)
{
    for (unsigned i = 0; source && i < source->nb_streams; i++) {
        const char *name = tag_of(source->streams[i]->metadata, "reel_name");
        if (*name)
            return name;
    }
    return NULL;
}

static int add_reel_names(AVFormatContext *muxer, const struct vg_writer_params *params)
{
    int result = 0;
    for (int track = 0; track < params->track_count && result >= 0; track++) {
        const struct vg_excerpt *source = &params->sources[params->sources[1].container ? track : 0];
        result = av_dict_set(&muxer->streams[track]->metadata, "reel_name", reel_name_of(source->container), 0);
    }
    return result;
}

/* What people write about a film is kept. The rest describes the source's file, or identifies it. */
static int add_tags(AVFormatContext *muxer, const AVFormatContext *source, bool *disagrees)
{
    static const char *const kept[] = {
        "title", "artist", "comment", "copyright", "date", "description", "genre", "reel_name", "material_package_name",
    };
    int result = 0;

    for (size_t i = 0; i < VG_COUNT(kept) && result >= 0; i++) {
        const char *value = tag_of(source->metadata, kept[i]), *written = tag_of(muxer->metadata, kept[i]);
        if (*value && *written)
            *disagrees |= strcmp(value, written) != 0;
        else if (*value)
            result = av_dict_set(&muxer->metadata, kept[i], value, 0);
    }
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

        if (add_tags(muxer, source->container, &disagrees) < 0 ||
            (params->type->has_chapters && add_chapters(muxer, source, &disagrees) < 0))
            return vg_fail_memory(error);
    }
    if (add_reel_names(muxer, params) < 0 || add_timecode(muxer, params->video) < 0)
        return vg_fail_memory(error);

    if (!disagrees)
        return VG_OK;
    return vg_warn(params->notes, error, "metadata-dropped",
                   "where the two files' tags or chapters differ, only the left's are written; put %%V in the name to "
                   "keep each file's own");
}
