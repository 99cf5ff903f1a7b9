#include "core/media/stereo/tags.h"

#include "core/media/header/spherical.h"

#include <libavcodec/version.h>
#include <libavutil/stereo3d.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const void *vg_stream_side_data(const AVStream *stream, enum AVPacketSideDataType type)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVCodecParameters *codec = stream->codecpar;
    const AVPacketSideData *found = av_packet_side_data_get(codec->coded_side_data, codec->nb_coded_side_data, type);
    return found ? found->data : NULL;
#else
    return av_stream_get_side_data(stream, type, NULL);
#endif
}

const void *vg_frame_side_data(const AVFrame *frame, enum AVFrameSideDataType type)
{
    const AVFrameSideData *found = av_frame_get_side_data(frame, type);
    return found ? found->data : NULL;
}

/* Muxers write a 2D tag by default, so such a tag counts as no tag. */
static void read_stereo(struct vg_tags *tags, const AVStereo3D *stereo)
{
    static const enum vg_layout layouts[] = {
        [AV_STEREO3D_SIDEBYSIDE] = VG_LAYOUT_SBS,        [AV_STEREO3D_SIDEBYSIDE_QUINCUNX] = VG_LAYOUT_SBS,
        [AV_STEREO3D_TOPBOTTOM] = VG_LAYOUT_TB,          [AV_STEREO3D_FRAMESEQUENCE] = VG_LAYOUT_FRAME_ALTERNATE,
        [AV_STEREO3D_LINES] = VG_LAYOUT_ROW_INTERLEAVED, [AV_STEREO3D_COLUMNS] = VG_LAYOUT_COLUMN_INTERLEAVED,
    };
    if (!stereo || tags->layout || (unsigned)stereo->type > AV_STEREO3D_COLUMNS)
        return;

    if (stereo->type == AV_STEREO3D_CHECKERBOARD)
        tags->unsupported_layout = "checkerboard 3D";
    tags->layout = layouts[stereo->type];
    tags->right_first |= tags->layout && stereo->flags & AV_STEREO3D_FLAG_INVERT;

    /* FFmpeg calls the first frame of a pair the left view and the second the right, whichever eyes they are. */
    tags->starts_mid_pair = tags->layout == VG_LAYOUT_FRAME_ALTERNATE && stereo->view == AV_STEREO3D_VIEW_RIGHT;
}

/* A display matrix sends a stored (x, y) to (m0 x + m3 y, m1 x + m4 y). It is rounded to the nearest quarter turn. */
static void read_orientation(struct vg_tags *tags, const int32_t *matrix)
{
    if (!matrix || tags->orientation)
        return;

    bool transposed = llabs(matrix[1]) > llabs(matrix[0]);
    bool mirror_x = matrix[transposed ? 3 : 0] < 0, mirror_y = matrix[transposed ? 1 : 4] < 0;
    tags->orientation = (transposed ? VG_TRANSPOSE : 0) | (mirror_x ? VG_MIRROR_X : 0) | (mirror_y ? VG_MIRROR_Y : 0);
}

static void read_timecode(struct vg_tags *tags, const AVDictionary *metadata)
{
    const AVDictionaryEntry *entry = av_dict_get(metadata, "timecode", NULL, 0);
    if (entry && !*tags->timecode)
        snprintf(tags->timecode, sizeof tags->timecode, "%s", entry->value);
}

void vg_tags_read_stream(struct vg_tags *tags, const AVFormatContext *format, const AVStream *stream)
{
    read_stereo(tags, vg_stream_side_data(stream, AV_PKT_DATA_STEREO3D));
    read_orientation(tags, vg_stream_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX));

    const AVDictionaryEntry *mode = av_dict_get(stream->metadata, "stereo_mode", NULL, 0);
    if (mode && strstr(mode->value, "anaglyph"))
        tags->unsupported_layout = "anaglyph";

    /* Matroska keeps Google's first description of a sphere among its tags. */
    const AVDictionaryEntry *xml = av_dict_get(stream->metadata, "spherical-video", NULL, 0);
    if (xml && tags->spatial.projection <= VG_TAGGED_FLAT)
        vg_spatial_add_projection(&tags->spatial, vg_spherical_read_xml(xml->value, strlen(xml->value)));

    read_timecode(tags, stream->metadata);
    read_timecode(tags, format->metadata);
    for (unsigned i = 0; i < format->nb_streams; i++)
        if (format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_DATA)
            read_timecode(tags, format->streams[i]->metadata);
}

void vg_tags_read_frame(struct vg_tags *tags, const AVFrame *frame)
{
    read_stereo(tags, vg_frame_side_data(frame, AV_FRAME_DATA_STEREO3D));
    read_orientation(tags, vg_frame_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX));
    read_timecode(tags, frame->metadata);
}

enum vg_status vg_tags_check(const struct vg_tags *tags, enum vg_layout requested, const char *name,
                             struct vg_error *error)
{
    if (tags->unsupported_layout && requested == VG_LAYOUT_AUTO)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is tagged as %s, which mixes the eyes; export them side by side or as two files, or give "
                       "layout if the tag is wrong",
                       name, tags->unsupported_layout);

    return VG_OK;
}
