#include "core/media/render/metadata.h"

#include "core/media/encode/movie_tags.h"
#include "core/media/io/warnings.h"
#include "core/util/arithmetic.h"

#include <libavutil/avstring.h>
#include <string.h>

enum kind { CHAPTERS, OTHER_TRACKS, CAMERA_TAGS, DYNAMIC_HDR, CAPTIONS, ICC_PROFILE, PICTURE_TAGS, KINDS };

static const char *const kind_names[KINDS] = {
    [CHAPTERS] = "chapters",
    [OTHER_TRACKS] = "data tracks, attachments or other pictures",
    [CAMERA_TAGS] = "the camera's tags or location",
    [DYNAMIC_HDR] = "HDR10+ or Dolby Vision metadata",
    [CAPTIONS] = "closed captions",
    [ICC_PROFILE] = "the ICC profile",
    [PICTURE_TAGS] = "EXIF, XMP or header fields",
};

struct contents {
    bool has[KINDS];
    bool has_subtitles;
};

static bool is_an_eye(const struct vg_render_source *source, int file, int stream)
{
    for (int track = 0; track < source->plan.track_count; track++)
        if ((source->input->clip || track == file) && source->plan.tracks[track].stream == stream)
            return true;
    return false;
}

/* QuickTime keeps its timecode and its chapters in tracks, which are written anew. */
static bool is_rewritten(const AVCodecParameters *codec)
{
    return codec->codec_type == AVMEDIA_TYPE_DATA &&
           (codec->codec_tag == MKTAG('t', 'm', 'c', 'd') || codec->codec_tag == MKTAG('t', 'e', 'x', 't'));
}

static void inspect_container(const struct vg_render_source *source, int file, struct contents *contents)
{
    const AVFormatContext *container = source->packets[file].container.format;
    contents->has[CHAPTERS] |= container->nb_chapters > 0;

    for (unsigned i = 0; i < container->nb_streams; i++) {
        const AVCodecParameters *codec = container->streams[i]->codecpar;
        if (codec->codec_type == AVMEDIA_TYPE_SUBTITLE)
            contents->has_subtitles = true;
        else if (codec->codec_type != AVMEDIA_TYPE_AUDIO && !is_rewritten(codec) && !is_an_eye(source, file, (int)i))
            contents->has[OTHER_TRACKS] = true;
    }

    const AVDictionaryEntry *entry = NULL;
    while ((entry = av_dict_get(container->metadata, "", entry, AV_DICT_IGNORE_SUFFIX)))
        contents->has[CAMERA_TAGS] |= vg_is_camera_tag(entry->key);
}

static void inspect_frame(const AVFrame *frame, struct contents *contents)
{
    static const struct {
        enum AVFrameSideDataType type;
        enum kind kind;
    } side_data[] = {
        { AV_FRAME_DATA_DYNAMIC_HDR_PLUS, DYNAMIC_HDR },
        { AV_FRAME_DATA_DOVI_RPU_BUFFER, DYNAMIC_HDR },
        { AV_FRAME_DATA_A53_CC, CAPTIONS },
        { AV_FRAME_DATA_ICC_PROFILE, ICC_PROFILE },
    };

    for (size_t i = 0; i < VG_COUNT(side_data); i++)
        contents->has[side_data[i].kind] |= av_frame_get_side_data(frame, side_data[i].type) != NULL;
}

static void inspect_picture(const AVPacket *file, const AVFrame *frame, struct contents *contents)
{
    /* FFmpeg passes on no XMP, nor the EXIF of HEIC and PNG, so their first six bytes are searched for. */
    static const char markers[][7] = { "<x:xmp", "Exif\0\0", "eXIfMM", "eXIfII" };
    for (size_t i = 0; i < VG_COUNT(markers); i++)
        contents->has[PICTURE_TAGS] |= memmem(file->data, (size_t)file->size, markers[i], sizeof *markers - 1) != NULL;

    /* The timecode is kept, and the rest name the program that wrote the file. */
    const AVDictionaryEntry *entry = NULL;
    while ((entry = av_dict_get(frame->metadata, "", entry, AV_DICT_IGNORE_SUFFIX)))
        contents->has[PICTURE_TAGS] |= *entry->value && !av_match_name(entry->key, "timecode,creator,software,writer");
}

static bool is_kept(const struct vg_render_target *target, enum kind kind)
{
    const struct vg_codec *codec = target->encoding.codec;
    if (kind == CHAPTERS)
        return target->type->has_chapters;
    if (kind == CAPTIONS)
        return codec->has_captions;
    return kind == ICC_PROFILE && codec->has_icc_profile;
}

enum vg_status vg_render_note_metadata(const struct vg_render_source *source, const struct vg_render_target *target,
                                       json_t *notes, struct vg_error *error)
{
    struct contents contents = { 0 };
    inspect_frame(source->properties, &contents);
    for (int file = 0; file < vg_input_source_count(source->input); file++)
        if (source->packets[file].container.format)
            inspect_container(source, file, &contents);
        else
            inspect_picture(source->packets[file].packet, source->properties, &contents);

    if (contents.has_subtitles &&
        vg_warn(notes, error, "subtitles-dropped", "the source's subtitle tracks are left out"))
        return error->status;

    char dropped[256] = "";
    for (int kind = 0; kind < KINDS; kind++)
        if (contents.has[kind] && !is_kept(target, kind))
            av_strlcatf(dropped, sizeof dropped, "%s%s", *dropped ? "; " : "", kind_names[kind]);
    return *dropped ? vg_warn(notes, error, "metadata-dropped", "the source has what is not written: %s", dropped)
                    : VG_OK;
}
