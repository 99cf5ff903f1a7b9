#include "core/media/render/target.h"

#include "core/media/io/warnings.h"

#include <libavutil/avstring.h>
#include <string.h>

enum {
    VARIABLE_RATE_TICKS = 120000, /* a second: every usual rate, NTSC's too, has a whole number of them in a frame */
    MAX_ASPECT_TERM = 10000,
};

/* JPS and PNS photos are side by side, with the right eye first. */
static bool is_cross_eyed_photo(const char *path)
{
    return av_match_name(strrchr(path, '.') + 1, "jps,pns");
}

/* Whether the source's own tag or name says so, and not the user. */
static bool declares_right_first(const struct vg_render_source *source)
{
    return source->plan.packing.right_first != source->input->swap_eyes;
}

static enum vg_status choose_packing(struct vg_render_target *target, const struct vg_render_source *source,
                                     const char *path, struct vg_error *error)
{
    const struct vg_packing *stored = &source->plan.packing;
    if (is_cross_eyed_photo(path) && stored->layout != VG_LAYOUT_SBS)
        return vg_fail(error, VG_BAD_OPTION, "a %s file is side by side, and the source is %s; write .jpg or .png",
                       strrchr(path, '.'), vg_layout_name(stored->layout));

    struct vg_frame_shape shape = stored->shapes[0];
    if (!target->type->tags_orientation) {
        bool transposed = shape.orientation & VG_TRANSPOSE;
        shape = (struct vg_frame_shape){ transposed ? shape.height : shape.width,
                                         transposed ? shape.width : shape.height, 0 };
    }

    bool has_frame_per_eye = vg_layout_has_frame_per_eye(stored->layout);
    bool can_tag_order = target->type->tags_eye_order && !has_frame_per_eye && stored->layout != VG_LAYOUT_FRAME_PACKED;
    target->packing = (struct vg_packing){
        .layout = stored->layout == VG_LAYOUT_MULTIVIEW ? VG_LAYOUT_SEPARATE : stored->layout,
        .right_first = is_cross_eyed_photo(path) || (can_tag_order && declares_right_first(source)),
        .shapes = { shape, shape },
    };
    target->frames_per_pair = has_frame_per_eye ? 2 : 1;
    return VG_OK;
}

/* For the subsampled formats that are written. */
static enum AVPixelFormat with_full_chroma(enum AVPixelFormat pixels)
{
    int depth = vg_pixel_traits_of(pixels).depth;
    if (depth == 8)
        return AV_PIX_FMT_YUV444P;
    return depth == 10 ? AV_PIX_FMT_YUV444P10 : AV_PIX_FMT_YUV444P12;
}

/* Whether each chroma sample belongs to one eye alone, and to as many of its luma samples as any other. */
static bool eyes_have_own_chroma(const struct vg_packing *packing, enum AVPixelFormat pixels)
{
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(pixels);
    struct vg_frame_shape shape = packing->shapes[0];
    bool transposed = shape.orientation & VG_TRANSPOSE;
    int step_x = 1 << (transposed ? descriptor->log2_chroma_h : descriptor->log2_chroma_w);
    int step_y = 1 << (transposed ? descriptor->log2_chroma_w : descriptor->log2_chroma_h);

    if (packing->layout == VG_LAYOUT_COLUMN_INTERLEAVED && step_x > 1)
        return false;
    if ((packing->layout == VG_LAYOUT_ROW_INTERLEAVED || packing->layout == VG_LAYOUT_FRAME_PACKED) && step_y > 1)
        return false;

    struct vg_eye_format eye = vg_packing_format(packing);
    return eye.width % step_x == 0 && eye.height % step_y == 0;
}

/* Whether 4:2:2 is set upright by a quarter turn, which makes it 4:4:0. */
static bool turns_chroma(const struct vg_render_target *target, const struct vg_packing *stored)
{
    int orientation = target->packing.shapes[0].orientation;
    bool turned = (stored->shapes[0].orientation ^ orientation) & VG_TRANSPOSE;
    if (vg_layout_has_frame_per_eye(stored->layout))
        turned |= (stored->shapes[1].orientation ^ orientation) & VG_TRANSPOSE;
    return turned && vg_pixel_traits_of(target->working_format.pixels).chroma_shift == 1;
}

/* Planar 4:2:0 and 4:2:2 have fewer samples than the RGB that they become, so they are corrected before that. */
static bool is_corrected_as_stored(enum AVPixelFormat from, enum AVPixelFormat to)
{
    struct vg_pixel_traits traits = vg_pixel_traits_of(to);
    return traits.is_rgb && !traits.is_float &&
           (from == AV_PIX_FMT_YUV420P || from == AV_PIX_FMT_YUV422P || from == AV_PIX_FMT_YUV420P10 ||
            from == AV_PIX_FMT_YUV422P10);
}

static enum vg_status choose_encoding(struct vg_render_target *target, const struct vg_render_source *source,
                                      const char *codec, struct vg_error *error)
{
    const struct vg_packing *stored = &source->plan.packing;
    const struct vg_packet_reader *packets = &source->packets[0];

    /* libheif gives RGB, which to code as HEVC again would keep less than a lossless codec does. */
    enum AVCodecID source_codec = vg_packet_reader_is_heic(packets) ? AV_CODEC_ID_NONE : packets->codec->codec_id;
    struct vg_encoding_request request = { target->type, codec, source->format, source_codec };
    request.source.width = target->packing.shapes[0].width;
    request.source.height = target->packing.shapes[0].height;

    /* Fields that have become columns are no longer fields. */
    if ((stored->shapes[0].orientation ^ target->packing.shapes[0].orientation) & VG_TRANSPOSE)
        request.source.field_order = AV_FIELD_PROGRESSIVE;
    if (vg_encoding_choose(&request, &target->encoding, error))
        return error->status;

    struct vg_frame_format *working = &target->working_format;
    *working = is_corrected_as_stored(request.source.pixels, target->encoding.frame.pixels) ? request.source
                                                                                            : target->encoding.frame;
    if (!eyes_have_own_chroma(&target->packing, working->pixels) || turns_chroma(target, stored))
        working->pixels = with_full_chroma(working->pixels);
    return VG_OK;
}

/* A source with no tag gets none, unless one is needed to tell the order of its eyes. */
static void choose_stereo_tag(struct vg_render_target *target, const struct vg_render_source *source)
{
    static const enum AVStereo3DType types[VG_LAYOUT_MULTIVIEW + 1] = {
        [VG_LAYOUT_SBS] = AV_STEREO3D_SIDEBYSIDE,
        [VG_LAYOUT_TB] = AV_STEREO3D_TOPBOTTOM,
        [VG_LAYOUT_FRAME_ALTERNATE] = AV_STEREO3D_FRAMESEQUENCE,
        [VG_LAYOUT_ROW_INTERLEAVED] = AV_STEREO3D_LINES,
        [VG_LAYOUT_COLUMN_INTERLEAVED] = AV_STEREO3D_COLUMNS,
    };

    if (source->is_tagged || target->packing.right_first) {
        target->video.stereo.type = types[target->packing.layout];
        target->video.stereo.flags = target->packing.right_first ? AV_STEREO3D_FLAG_INVERT : 0;
    }
}

/* A pair's timecode as that of its first frame, where frames alternate: the same label, with the frames doubled. */
static struct vg_timecode count_frames(struct vg_timecode pairs, AVRational rate)
{
    struct vg_timecode frames = { 2 * pairs.frames, rate.num, rate.den, pairs.drop_frame };

    char label[VG_TIMECODE_SIZE];
    char *count = vg_timecode_format(pairs, label) + strlen("00:00:00:");
    snprintf(count, sizeof label - (size_t)(count - label), "%02ld", 2 * strtol(count, NULL, 10));
    vg_timecode_parse(&frames, label);
    return frames;
}

/* Whether frames of the first track are left without a partner, between those that have one. */
static bool skips_frames(const struct vg_render_source *source)
{
    int32_t first = source->timeline.frames[source->first][0];
    int32_t last = source->timeline.frames[source->first + source->count - 1][0];
    return source->plan.track_count == 2 && last - first >= source->count;
}

static enum vg_status choose_timing(struct vg_render_target *target, const struct vg_render_source *source,
                                    struct vg_error *error)
{
    const struct vg_track_plan *track = &source->plan.tracks[0];
    struct vg_video_format *video = &target->video;

    video->rate = track->index.rate;
    video->has_variable_rate = track->index.times_us || skips_frames(source);
    video->time_base = video->has_variable_rate ? (AVRational){ 1, VARIABLE_RATE_TICKS } : av_inv_q(video->rate);
    if (video->has_variable_rate && target->type->has_constant_rate)
        return vg_fail(error, VG_UNSUPPORTED, "the source's frame rate varies, which %s cannot hold; write .mov",
                       target->type->title);

    video->start = vg_timeline_moment(&source->timeline, source->first).timecode;
    if (target->packing.layout == VG_LAYOUT_FRAME_ALTERNATE)
        video->start = count_frames(video->start, video->rate);
    video->has_timecode = video->start.frames > 0 || *source->tags.timecode;

    /* Numbered by its timecode, a sequence keeps that even in files that have no place for one. */
    target->first_number = video->start.frames;
    if (track->kind == VG_TRACK_SEQUENCE)
        target->first_number = track->first_number + source->timeline.frames[source->first][0];
    return VG_OK;
}

static void describe_video(struct vg_render_target *target, const struct vg_render_source *source)
{
    struct vg_video_format *video = &target->video;
    video->orientation = target->packing.shapes[0].orientation;
    video->mastering = source->mastering;
    video->light_level = source->light_level;

    /* The plan's is that of the upright frame. */
    double aspect = source->plan.packing.sample_aspect;
    if (aspect > 0 && video->orientation & VG_TRANSPOSE)
        aspect = 1 / aspect;
    video->sample_aspect = av_d2q(aspect, MAX_ASPECT_TERM);

    choose_stereo_tag(target, source);
}

static enum vg_status note_samples(const struct vg_render_target *target, const struct vg_render_source *source,
                                   json_t *notes, struct vg_error *error)
{
    struct vg_pixel_traits from = vg_pixel_traits_of(source->format.pixels);
    struct vg_pixel_traits to = vg_pixel_traits_of(target->encoding.frame.pixels);
    const char *codec = target->encoding.codec->title;

    enum vg_status status = VG_OK;
    if (from.is_float != to.is_float)
        status = vg_warn(notes, error, "transfer-changed", "%s",
                         to.is_float ? "the picture is converted to linear light, by a gamma of 2.4"
                                     : "linear light is coded with a gamma of 2.4, and what is above 1 is clipped");
    else if (from.depth != to.depth)
        status = vg_warn(notes, error, "bit-depth-changed", "%s is written with %d bits, and the source has %d", codec,
                         to.depth, from.depth);

    if (!status && !from.is_grey && to.chroma_shift > from.chroma_shift)
        status =
            vg_warn(notes, error, "chroma-subsampled", "%s is written with less chroma than the source has", codec);
    if (!status && from.has_alpha && !to.has_alpha)
        status = vg_warn(notes, error, "alpha-dropped", "%s is written without the source's alpha channel", codec);
    if (!status && source->has_unread_channels)
        status = vg_warn(notes, error, "channels-dropped",
                         "only the finished picture of the source's EXR is written, without its alpha or other layers");
    if (!status && vg_is_interlaced(&target->encoding.frame) && !target->encoding.codec->codes_fields)
        status = vg_warn(notes, error, "fields-as-frames", "%s holds both fields, but does not mark them as interlaced",
                         codec);
    return status;
}

/* Some codecs have one range or matrix, to which the samples are converted. */
static enum vg_status note_levels(const struct vg_render_target *target, const struct vg_render_source *source,
                                  json_t *notes, struct vg_error *error)
{
    const struct vg_frame_format *from = &source->format, *to = &target->encoding.frame;
    if (!vg_pixel_traits_of(from->pixels).is_ycbcr || !vg_pixel_traits_of(to->pixels).is_ycbcr)
        return VG_OK;
    if (vg_is_full_range(from) == vg_is_full_range(to) && vg_matrix_of(from) == vg_matrix_of(to))
        return VG_OK;

    return vg_warn(notes, error, "levels-converted", "%s is written in %s range with the matrix %s, unlike the source",
                   target->encoding.codec->title, vg_is_full_range(to) ? "full" : "video",
                   av_color_space_name(vg_matrix_of(to)));
}

static bool carries_stereo_tag(const struct vg_render_target *target)
{
    enum AVStereo3DType type = target->video.stereo.type;
    if (target->encoding.codec->id == AV_CODEC_ID_H264)
        return true;
    if (target->type->tags_eye_order)
        return type != AV_STEREO3D_FRAMESEQUENCE;
    return target->type->tags_layout && (type == AV_STEREO3D_SIDEBYSIDE || type == AV_STEREO3D_TOPBOTTOM);
}

static enum vg_status note_packing(const struct vg_render_target *target, const struct vg_render_source *source,
                                   json_t *notes, struct vg_error *error)
{
    const struct vg_packing *stored = &source->plan.packing;
    if (stored->layout == VG_LAYOUT_MULTIVIEW)
        return vg_warn(notes, error, "layout-changed", "MV-HEVC cannot be written, so each eye is written on its own");

    if (declares_right_first(source) != target->packing.right_first &&
        vg_warn(notes, error, "eye-order-changed", "the %s eye is written first, as is understood of this kind of file",
                target->packing.right_first ? "right" : "left"))
        return error->status;

    if (source->is_tagged && target->video.stereo.type != AV_STEREO3D_2D && !carries_stereo_tag(target))
        return vg_warn(notes, error, "stereo-tag-dropped", "%s in a %s file has no tag for the layout, which is %s",
                       target->encoding.codec->title, target->type->title, vg_layout_name(stored->layout));
    return VG_OK;
}

enum vg_status vg_render_target_choose(struct vg_render_target *target, const struct vg_render_source *source,
                                       const char *path, const char *codec, json_t *notes, struct vg_error *error)
{
    *target = (struct vg_render_target){ .type = vg_file_type_of(path) };
    if (!target->type)
        return vg_fail(error, VG_BAD_OPTION,
                       "cannot tell what kind of file %s is to be; end its name in .mov, .mp4, .mkv or .mxf for video, "
                       "or in .dpx, .exr, .tif, .png or .jpg for pictures",
                       basename(path));

    if (choose_packing(target, source, path, error) || choose_encoding(target, source, codec, error) ||
        choose_timing(target, source, error))
        return error->status;

    describe_video(target, source);
    bool failed = note_samples(target, source, notes, error) || note_levels(target, source, notes, error) ||
                  note_packing(target, source, notes, error);
    return failed ? error->status : VG_OK;
}
