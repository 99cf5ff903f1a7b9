#include "core/media/clip/track_info.h"

#include "core/media/clip/stream_choice.h"
#include "core/media/decode/decoder.h"
#include "core/media/demux/timing.h"
#include "core/media/io/limits.h"
#include "core/media/io/sequence.h"
#include "core/media/still/heif.h"
#include "core/util/arithmetic.h"

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>
#include <string.h>

enum {
    ASSUMED_RATE = 24,         /* frames a second, for pictures that have none */
    MAX_KEY_FRAMES_TRIED = 16, /* before a track is called undecodable */
    REORDER_TEST_FRAMES = 24,  /* longer than any usual run of B-frames */
    MPEGTS_MVC_STREAM = 0x20,  /* the stream type of Blu-ray's second view */
};

static bool is_positive(AVRational ratio)
{
    return ratio.num > 0 && ratio.den > 0;
}

static bool is_interlaced(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    return frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
    return frame->interlaced_frame;
#endif
}

static const char *transfer_name(const AVFrame *frame)
{
    if (av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_FLOAT)
        return "linear";
    if (frame->color_trc == AVCOL_TRC_SMPTE2084)
        return "pq";
    return frame->color_trc == AVCOL_TRC_ARIB_STD_B67 ? "hlg" : NULL;
}

void vg_track_info_read_frame(struct vg_track_info *track, const AVFrame *frame, AVRational container_aspect)
{
    vg_tags_read_frame(&track->tags, frame);
    track->bit_depth = av_pix_fmt_desc_get(frame->format)->comp[0].depth;
    track->transfer = transfer_name(frame);

    struct vg_frame_shape shape = { frame->width, frame->height, track->tags.orientation };
    track->packing = (struct vg_packing){ .shapes = { shape, shape }, .interlaced = is_interlaced(frame) };

    AVRational aspect = is_positive(container_aspect) ? container_aspect : frame->sample_aspect_ratio;
    if (is_positive(aspect))
        track->packing.sample_aspect = av_q2d(shape.orientation & VG_TRANSPOSE ? av_inv_q(aspect) : aspect);
}

bool vg_track_start_timecode(const struct vg_track_info *track, struct vg_timecode *start)
{
    AVRational rate = av_div_q(track->plan.index.rate, (AVRational){ track->stereo_edit_units ? 2 : 1, 1 });
    bool drop_frame = strpbrk(track->tags.timecode, ";.,") && rate.den == 1001 && rate.num % 30000 == 0;
    *start = (struct vg_timecode){ 0, rate.num, rate.den, drop_frame };

    /* Picture writers leave zeros in a header field that they do not fill. */
    if (vg_timecode_parse(start, track->tags.timecode) && (start->frames > 0 || track->plan.kind == VG_TRACK_VIDEO))
        return true;

    *start = (struct vg_timecode){ track->plan.first_number, rate.num, rate.den, false };
    return false;
}

/* MV-HEVC gives its base view first, and may say which eye that is. */
static void read_multiview_tags(struct vg_track_info *track, const struct vg_track_frame *frame)
{
    if (frame->views[1]) {
        const AVFrameSideData *stereo = av_frame_get_side_data(frame->views[0], AV_FRAME_DATA_STEREO3D);
        enum AVStereo3DView view = stereo ? ((const AVStereo3D *)stereo->data)->view : AV_STEREO3D_VIEW_PACKED;

        track->tags.layout = VG_LAYOUT_MULTIVIEW;
        if (view == AV_STEREO3D_VIEW_LEFT || view == AV_STEREO3D_VIEW_RIGHT)
            track->tags.right_first = view == AV_STEREO3D_VIEW_RIGHT;
    } else {
        /* If a multiview decoder gives no second view, the extra layer is something else, such as alpha. */
        track->plan.two_views = track->scan.second_view = false;
    }
}

/* Muxing a bare stream stamps its packets in decoding order, so its timestamps hide any reordering. Decoding the first
 * frames shows whether they really come out in the order of their packets. */
static enum vg_status test_reordering(struct vg_track_info *track, struct vg_error *error)
{
    struct vg_index *index = &track->plan.index;
    struct vg_track *reader = NULL;
    bool reordered = false;

    index->order_unknown = true;
    enum vg_status status = vg_track_open(&track->location, &track->plan, 1, &reader, error);
    for (int i = 0, last = -1; !status && !reordered && i < vg_min(index->frame_count, REORDER_TEST_FRAMES); i++) {
        struct vg_track_frame frame = { 0 };
        status = vg_track_read(reader, i, &frame, error);
        reordered = frame.views[0] && frame.packet < last;
        last = frame.views[0] ? frame.packet : last;
        vg_track_frame_free(&frame);
    }

    vg_track_close(reader);
    index->order_unknown = reordered;
    return status;
}

static enum vg_status refuse_undecodable(const struct vg_track_info *track, struct vg_error *error)
{
    if (track->plan.kind == VG_TRACK_VIDEO)
        return vg_fail(error, VG_UNREADABLE,
                       "the %s video in %s cannot be decoded: it is damaged or encrypted; export it again",
                       track->codec, track->location.name);

    return vg_fail(error, VG_UNREADABLE,
                   "%s cannot be decoded: it is truncated, damaged, over %d megapixels, or a kind of %s that is "
                   "not read; copy or export it again",
                   track->location.name, VG_MAX_FRAME_PIXELS / 1000000, track->codec);
}

/* Makes the tags of frame `number` describe the track's frame 0. */
static void shift_tags_to_start(AVFrame *frame, int number)
{
    if (number > 0)
        av_dict_set(&frame->metadata, "timecode", NULL, 0);

    AVFrameSideData *side_data = av_frame_get_side_data(frame, AV_FRAME_DATA_STEREO3D);
    AVStereo3D *stereo = side_data ? (AVStereo3D *)side_data->data : NULL;
    if (stereo && number % 2 == 1)
        stereo->view = stereo->view == AV_STEREO3D_VIEW_LEFT ? AV_STEREO3D_VIEW_RIGHT : AV_STEREO3D_VIEW_LEFT;
}

/* Reads the first frame that decodes, trying one from each group of pictures, and the track's last. */
static enum vg_status read_first_frame(const struct vg_track_info *track, struct vg_track *reader,
                                       struct vg_track_frame *frame, struct vg_error *error)
{
    const struct vg_index *index = &track->plan.index;

    for (int i = 0, tried = 0, last_key = -1;
         !frame->views[0] && i < index->frame_count && tried < MAX_KEY_FRAMES_TRIED; i++) {
        int key = index->packets[index->packet_of[i]].key;
        if (key == last_key && i + 1 < index->frame_count)
            continue;
        last_key = key;
        tried++;

        if (vg_track_read_alone(reader, i, frame, error))
            return error->status;
        if (frame->views[0])
            shift_tags_to_start(frame->views[0], i);
    }

    if (!frame->views[0] || (frame->damaged && track->plan.kind == VG_TRACK_STILL))
        return refuse_undecodable(track, error);
    return vg_frame_size_check(track->location.name, frame->views[0]->width, frame->views[0]->height, error);
}

static enum vg_status inspect_first_frame(struct vg_track_info *track, AVRational container_aspect,
                                          struct vg_error *error)
{
    struct vg_index *index = &track->plan.index;
    struct vg_track *reader = NULL;
    struct vg_track_frame frame = { 0 };
    bool may_hide_reordering = false;

    bool failed = vg_track_open(&track->location, &track->plan, 1, &reader, error) ||
                  read_first_frame(track, reader, &frame, error);
    if (!failed) {
        vg_track_info_read_frame(track, frame.views[0], container_aspect);
        if (track->plan.two_views)
            read_multiview_tags(track, &frame);

        const AVCodecContext *decoder = vg_track_decoder(reader);
        if (decoder && track->rate_assumed && is_positive(decoder->framerate)) {
            index->rate = vg_snap_frame_rate(av_q2d(decoder->framerate));
            track->rate_assumed = false;
        }
        may_hide_reordering = decoder && decoder->has_b_frames && !index->reorder_depth && !index->order_unknown &&
                              !track->plan.two_views;
    }

    vg_track_frame_free(&frame);
    vg_track_close(reader);
    return failed || (may_hide_reordering && test_reordering(track, error)) ? error->status : VG_OK;
}

static bool has_mvc_stream(const struct vg_container *container)
{
    for (unsigned i = 0; vg_container_is(container, "mpegts") && i < container->format->nb_streams; i++)
        if (container->format->streams[i]->codecpar->codec_tag == MPEGTS_MVC_STREAM)
            return true;
    return false;
}

/* The crop depends on the size of a decoded frame, so the first is read without it. */
static void add_crop(struct vg_track_info *track, const struct vg_track_header *header)
{
    struct vg_frame_shape *shapes = track->packing.shapes;
    struct vg_crop crop = vg_track_header_crop(header, shapes[0].width, shapes[0].height);

    track->plan.crop = crop;
    shapes[0].width -= crop.left + crop.right;
    shapes[0].height -= crop.top + crop.bottom;
    shapes[1] = shapes[0];
}

/* MXF states the picture's shape. FFmpeg derives the pixel's from the stored size, which may include padding. */
static void keep_display_aspect(struct vg_packing *packing, struct vg_size stored)
{
    struct vg_frame_shape decoded = packing->shapes[0];
    if (stored.width > 0 && stored.height > 0)
        packing->sample_aspect *= (double)stored.width * decoded.height / ((double)stored.height * decoded.width);
}

static enum vg_status inspect_stream(const struct vg_inspect_params *params, struct vg_container *container, int number,
                                     const struct vg_track_header *header, struct vg_track_info *track,
                                     struct vg_error *error)
{
    struct vg_container_info structure = vg_container_info_read(&container->file);
    if (structure.mxf.encrypted)
        return vg_fail_encrypted(error, params->location.name);

    /* Scanning may reopen the container, so everything is read from the stream before that. */
    const AVStream *stream = container->format->streams[number];
    bool wants_two_views = VG_DECODES_MULTIVIEW && stream->codecpar->codec_id == AV_CODEC_ID_HEVC && !params->one_track;
    AVRational aspect =
        header->overrides_aspect ? av_d2q(header->sample_aspect, INT16_MAX) : stream->sample_aspect_ratio;
    bool by_shape = vg_container_is(container, "mxf") && !header->overrides_aspect && is_positive(aspect);
    struct vg_size declared = { stream->codecpar->width, stream->codecpar->height };

    *track = (struct vg_track_info){
        .location = params->location,
        .plan = { .kind = VG_TRACK_VIDEO,
                  .file_size = container->file.size,
                  .stream = number,
                  .xyz = structure.mxf.xyz },
        .tags = { .layout = header->layout, .right_first = header->right_first, .spatial = header->spatial },
        .container = container->format->iformat->name,
        .codec = avcodec_get_name(stream->codecpar->codec_id),
        .stereo_edit_units = structure.mxf.stereoscopic,
    };
    if (track->stereo_edit_units)
        track->tags.layout = VG_LAYOUT_FRAME_ALTERNATE;
    vg_tags_read_stream(&track->tags, container->format, stream);

    if (vg_frame_size_check(track->location.name, stream->codecpar->width, stream->codecpar->height, error) ||
        vg_scan_track(container, number, structure, params->heartbeat, &track->plan.index, &track->scan, error))
        return error->status;
    track->plan.two_views = wants_two_views && track->scan.second_view;
    track->scan.second_view |= has_mvc_stream(container);

    if (inspect_first_frame(track, aspect, error))
        return error->status;
    if (by_shape)
        keep_display_aspect(&track->packing, declared);
    add_crop(track, header);
    return VG_OK;
}

static enum vg_status inspect_streams(const struct vg_inspect_params *params, struct vg_container *container,
                                      struct vg_track_info *tracks, int *count, struct vg_error *error)
{
    struct vg_stream_choice choice;
    if (vg_choose_streams(container, params->one_track || has_mvc_stream(container), &choice, error))
        return error->status;
    if (choice.count == 0)
        return vg_fail(error, VG_NOT_VIDEO, "%s has no video track; give the picture file", params->location.name);

    *count = choice.count;
    for (int i = 0; i < choice.count; i++) {
        if ((i > 0 && vg_container_rewind(container, choice.streams[i], error)) ||
            inspect_stream(params, container, choice.streams[i], &choice.headers[i], &tracks[i], error))
            return error->status;
        tracks[i].titled = choice.titled;
    }

    tracks[0].smaller_track = (struct vg_frame_shape){ .width = choice.smaller_width, .height = choice.smaller_height };
    return VG_OK;
}

static enum vg_status inspect_video(const struct vg_inspect_params *params, struct vg_track_info *tracks, int *count,
                                    struct vg_error *error)
{
    struct vg_container container;

    bool failed = vg_container_open(&container, &params->location, error) ||
                  inspect_streams(params, &container, tracks, count, error);
    vg_container_close(&container);
    return failed ? error->status : VG_OK;
}

/* For a still, or a sequence of `length` pictures of which `first` is the first. Each view's plan starts as `common`.
 */
static enum vg_status inspect_pictures(const struct vg_inspect_params *params, const struct vg_track_plan *common,
                                       int length, const struct vg_file *first, struct vg_track_info *tracks,
                                       int *count, struct vg_error *error)
{
    struct vg_photo photo;
    if (vg_photo_inspect(first, params->location.name, &photo, error))
        return error->status;

    *count = params->one_track ? 1 : photo.view_count;
    for (int i = 0; i < *count; i++) {
        struct vg_track_info *track = &tracks[i];
        *track = (struct vg_track_info){
            .location = params->location,
            .plan = *common,
            .tags = { .spatial = photo.spatial, .orientation = photo.orientation },
            .container = "pictures",
            .codec = avcodec_get_name(vg_photo_codec(first)),
            .rate_assumed = !(params->frame_rate > 0),
        };
        track->plan.view = photo.views[i];
        av_strlcpy(track->tags.timecode, photo.timecode, sizeof track->tags.timecode);

        AVRational rate = vg_snap_frame_rate(track->rate_assumed ? ASSUMED_RATE : params->frame_rate);
        if (vg_index_init_uniform(&track->plan.index, length, rate, error) ||
            inspect_first_frame(track, (AVRational){ 0, 1 }, error))
            return error->status;
    }
    return VG_OK;
}

enum vg_status vg_inspect_tracks(const struct vg_inspect_params *params, struct vg_track_info *tracks, int *count,
                                 struct vg_error *error)
{
    struct vg_track_plan plan = { .kind = vg_is_sequence(params->location.path) ? VG_TRACK_SEQUENCE : VG_TRACK_STILL };
    struct vg_location first = params->location;
    char path[PATH_MAX];
    int length = 1;
    if (plan.kind == VG_TRACK_SEQUENCE) {
        if (vg_sequence_find(&params->location, &plan.first_number, &length, error))
            return error->status;
        first = vg_sequence_frame(&params->location, plan.first_number, path);
    }

    struct vg_file file;
    enum vg_status status = vg_file_open(&first, &file, error);
    if (status)
        return status;
    plan.file_size = file.size;

    if (file.size == 0)
        status = vg_fail(error, VG_NOT_VIDEO, "%s is empty; copy or export it again", first.name);
    else if (vg_photo_codec(&file))
        status = inspect_pictures(params, &plan, length, &file, tracks, count, error);
    else if (vg_heif_refuse_others(&file, first.name, error))
        status = error->status;
    else if (plan.kind == VG_TRACK_SEQUENCE)
        status = vg_fail(error, VG_NOT_VIDEO, "%s is not a DPX, EXR, TIFF, PNG, JPEG or HEIC picture", first.name);
    else
        status = inspect_video(params, tracks, count, error);

    vg_file_close(&file);
    return status;
}
