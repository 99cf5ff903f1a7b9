#include "core/media/clip/track_info.h"

#include "core/media/decode/decoder.h"
#include "core/media/demux/timing.h"
#include "core/media/io/limits.h"
#include "core/media/io/sequence.h"
#include "core/util/arithmetic.h"

#include <ctype.h>
#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>

enum { ASSUMED_RATE = 24, KEYS_TRIED = 16, ORDER_TRIAL = 24 };

void vg_survey_frame(struct vg_track_survey *track, const AVFrame *frame, AVRational container_aspect)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    vg_tags_read_frame(&track->tags, frame);
    track->packing = vg_packing_for(frame, track->tags.turn);
    if (container_aspect.num > 0 && container_aspect.den > 0)
        track->packing.sample_aspect =
            av_q2d(track->tags.turn & VG_TURN_TRANSPOSE ? av_inv_q(container_aspect) : container_aspect);
    track->bit_depth = format->comp[0].depth;
    track->transfer = format->flags & AV_PIX_FMT_FLAG_FLOAT        ? "linear"
                      : frame->color_trc == AVCOL_TRC_SMPTE2084    ? "pq"
                      : frame->color_trc == AVCOL_TRC_ARIB_STD_B67 ? "hlg"
                                                                   : NULL;
}

/* MV-HEVC gives its base view first, and may say which eye that is. */
static void describe_views(struct vg_track_survey *track, const struct vg_track_frame *frame)
{
    const AVFrameSideData *stereo = av_frame_get_side_data(frame->views[0], AV_FRAME_DATA_STEREO3D);
    /* A further layer that a capable decoder gives no view for is something else, such as alpha. */
    if (track->plan.two_views && !frame->views[1])
        track->plan.two_views = track->second_view = false;
    if (track->plan.two_views) {
        track->tags.layout = VG_LAYOUT_MULTIVIEW;
        track->tags.right_first = stereo && ((const AVStereo3D *)stereo->data)->view == AV_STEREO3D_VIEW_RIGHT;
    }
}

/* Muxing a bare stream stamps its packets in stored order. That shows as frames that leave the decoder out of turn. */
static enum vg_status try_order(struct vg_track_survey *track, struct vg_error *error)
{
    struct vg_index *index = &track->plan.index;
    struct vg_track *reader = NULL;
    struct vg_track_frame frame = { 0 };
    bool reordered = false;
    index->order_unknown = true;
    enum vg_status status = vg_track_open(&track->location, &track->plan, 1, &reader, error);
    for (int i = 0, last = -1; !status && !reordered && i < vg_min(index->frame_count, ORDER_TRIAL); i++) {
        status = vg_track_read(reader, i, &frame, error);
        reordered = frame.views[0] && frame.packet < last;
        last = frame.views[0] ? frame.packet : last;
        vg_track_frame_free(&frame);
    }
    vg_track_close(reader);
    index->order_unknown = reordered;
    return status;
}

static enum vg_status refuse_undecodable(const struct vg_track_survey *track, struct vg_error *error)
{
    if (track->plan.kind == VG_TRACK_VIDEO)
        return vg_fail(error, VG_UNREADABLE,
                       "the %s video in %s cannot be decoded: it is damaged or encrypted; export it again",
                       track->codec, track->location.name);
    return vg_fail(error, VG_UNREADABLE,
                   "%s cannot be decoded: it is truncated, damaged, over %d megapixels, or a kind of %s that FFmpeg "
                   "does not read; copy or export it again",
                   track->location.name, VG_MAX_FRAME_PIXELS / 1000000, track->codec);
}

/* The first key frame that decodes. */
static enum vg_status read_first(const struct vg_index *index, struct vg_track *reader, struct vg_track_frame *frame,
                                 int *number, struct vg_error *error)
{
    enum vg_status status = VG_OK;
    for (int i = 0, tried = 0, key = -1; !status && !frame->views[0] && i < index->frame_count && tried < KEYS_TRIED;
         i++) {
        int next_key = index->packets[index->packet_of[i]].key;
        if (next_key == key && i + 1 < index->frame_count)
            continue;
        key = next_key;
        tried++;
        status = vg_track_read(reader, *number = i, frame, error);
    }
    return status;
}

static enum vg_status look_at_first_frame(struct vg_track_survey *track, AVRational container_aspect,
                                          struct vg_error *error)
{
    struct vg_index *index = &track->plan.index;
    struct vg_track *reader = NULL;
    struct vg_track_frame frame = { 0 };
    int number = 0;
    enum vg_status status = vg_track_open(&track->location, &track->plan, 1, &reader, error);
    if (!status)
        status = read_first(index, reader, &frame, &number, error);
    if (!status && (!frame.views[0] || (frame.damaged && track->plan.kind == VG_TRACK_STILL)))
        status = refuse_undecodable(track, error);
    if (!status)
        status = vg_frame_size_check(track->location.name, frame.views[0]->width, frame.views[0]->height, error);
    bool suspect = false;
    if (!status) {
        if (number > 0) /* its timecode is not that of the clip's start */
            av_dict_set(&frame.views[0]->metadata, "timecode", NULL, 0);
        vg_survey_frame(track, frame.views[0], container_aspect);
        describe_views(track, &frame);
        const AVCodecContext *decoder = vg_track_decoder(reader);
        if (track->rate_assumed && decoder->framerate.num > 0 && decoder->framerate.den > 0) {
            index->rate = vg_rate_meant(av_q2d(decoder->framerate));
            track->rate_assumed = false;
        }
        suspect = decoder->has_b_frames && !index->reorder_depth && !index->order_unknown && !track->plan.two_views;
    }
    vg_track_frame_free(&frame);
    vg_track_close(reader);
    return suspect ? try_order(track, error) : status;
}

static bool is_titled_right(const AVStream *stream)
{
    static const char *const keys[] = { "title", "name", "handler_name" };
    for (size_t i = 0; i < VG_COUNT(keys); i++) {
        const AVDictionaryEntry *entry = av_dict_get(stream->metadata, keys[i], NULL, 0);
        const char *word = entry ? av_stristr(entry->value, "right") : NULL;
        if (word && (word == entry->value || !isalpha((unsigned char)word[-1])))
            return true;
    }
    return false;
}

static int64_t area_of(const AVStream *stream)
{
    return (int64_t)stream->codecpar->width * stream->codecpar->height;
}

static bool is_video(const AVStream *stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

/* The largest video stream and, if there is one, another of its size. Smaller ones are previews. */
static int choose_streams(const AVFormatContext *format, int chosen[2], struct vg_frame_shape *smaller)
{
    int64_t largest = 0;
    for (unsigned i = 0; i < format->nb_streams; i++)
        largest = is_video(format->streams[i]) ? FFMAX(largest, area_of(format->streams[i])) : largest;
    int count = 0;
    for (int i = 0; i < (int)format->nb_streams && count < 2; i++) {
        const AVStream *stream = format->streams[i];
        if (is_video(stream) && area_of(stream) >= largest)
            chosen[count++] = i;
        else if (is_video(stream))
            *smaller = (struct vg_frame_shape){ stream->codecpar->width, stream->codecpar->height, 0 };
    }
    return count;
}

/* Blu-ray carries MVC's second view as a stream of its own type. */
static bool has_mvc_stream(const struct vg_container *container)
{
    for (unsigned i = 0; vg_container_is(container, "mpegts") && i < container->format->nb_streams; i++)
        if (container->format->streams[i]->codecpar->codec_tag == 0x20)
            return true;
    return false;
}

static enum vg_status survey_stream(const struct vg_survey_params *params, struct vg_container *container, int number,
                                    struct vg_track_survey *track, struct vg_error *error)
{
    const AVStream *stream = container->format->streams[number];
    struct vg_structure structure = vg_structure_of(&container->file);
    enum AVCodecID codec = stream->codecpar->codec_id;
    AVRational aspect = stream->sample_aspect_ratio;
    track->plan = (struct vg_track_plan){ .kind = VG_TRACK_VIDEO, .file_size = container->file.size, .stream = number };
    track->container = container->format->iformat->name;
    track->codec = avcodec_get_name(codec);
    track->tags = (struct vg_tags){ .layout = structure.layout,
                                    .right_first = structure.right_first,
                                    .spherical = structure.spherical };
    vg_tags_read_stream(&track->tags, container->format, stream);

    struct vg_scan scan;
    enum vg_status status =
        vg_frame_size_check(track->location.name, stream->codecpar->width, stream->codecpar->height, error);
    if (status ||
        (status = vg_scan_track(container, number, structure, params->heartbeat, &track->plan.index, &scan, error)))
        return status;
    track->start_s = scan.start_s;
    track->losses = scan.losses;
    track->first_loss = scan.first_loss;
    track->second_view = scan.second_view || has_mvc_stream(container);
    track->plan.two_views = VG_DECODES_MULTIVIEW && scan.second_view && codec == AV_CODEC_ID_HEVC && !params->one_track;
    return look_at_first_frame(track, aspect, error);
}

static enum vg_status survey_video(const struct vg_survey_params *params, struct vg_track_survey *tracks, int *count,
                                   struct vg_error *error)
{
    struct vg_container container;
    int streams[2] = { 0, 0 };
    enum vg_status status = vg_container_open(&container, &params->location, error);
    if (!status && !(*count = choose_streams(container.format, streams, &tracks->smaller_track)))
        status = vg_fail(error, VG_NOT_VIDEO, "%s has no video track; give the picture file", params->location.name);
    if (!status && (params->one_track || has_mvc_stream(&container)))
        *count = 1;
    if (!status && *count == 2 && is_titled_right(container.format->streams[streams[0]]) &&
        !is_titled_right(container.format->streams[streams[1]]))
        FFSWAP(int, streams[0], streams[1]);
    for (int i = 0; !status && i < *count; i++) {
        tracks[i].location = params->location;
        if (i == 0 || !(status = vg_container_rewind(&container, streams[i], error)))
            status = survey_stream(params, &container, streams[i], &tracks[i], error);
    }
    vg_container_close(&container);
    return status;
}

/* `common` says where the pictures are, and `first` is the first of them. */
static enum vg_status survey_pictures(const struct vg_survey_params *params, const struct vg_track_plan *common,
                                      int length, const struct vg_file *first, struct vg_track_survey *tracks,
                                      int *count, struct vg_error *error)
{
    struct vg_photo photo;
    enum vg_status status = vg_photo_inspect(first, params->location.name, &photo, error);
    *count = params->one_track ? 1 : photo.view_count;
    for (int i = 0; !status && i < *count; i++) {
        struct vg_track_survey *track = &tracks[i];
        *track = (struct vg_track_survey){ .location = params->location,
                                           .plan = *common,
                                           .container = "pictures",
                                           .codec = avcodec_get_name(vg_photo_codec(first)),
                                           .tags.spherical = photo.spherical,
                                           .rate_assumed = !(params->frame_rate > 0) };
        track->plan.view = photo.views[i];
        av_strlcpy(track->tags.timecode, photo.timecode, sizeof track->tags.timecode);
        AVRational rate = vg_rate_meant(track->rate_assumed ? ASSUMED_RATE : params->frame_rate);
        if (!(status = vg_index_uniform(&track->plan.index, length, rate, error)))
            status = look_at_first_frame(track, (AVRational){ 0, 1 }, error);
    }
    return status;
}

enum vg_status vg_survey(const struct vg_survey_params *params, struct vg_track_survey *tracks, int *count,
                         struct vg_error *error)
{
    struct vg_track_plan plan = { .kind = vg_is_sequence(params->location.path) ? VG_TRACK_SEQUENCE : VG_TRACK_STILL };
    struct vg_location first = params->location;
    char path[PATH_MAX];
    int length = 1;
    enum vg_status status;
    if (plan.kind == VG_TRACK_SEQUENCE) {
        if ((status = vg_sequence_find(&params->location, &plan.first_number, &length, error)))
            return status;
        first = vg_sequence_member(&params->location, plan.first_number, path);
    }
    struct vg_file file;
    if ((status = vg_file_open(&first, &file, error)))
        return status;
    plan.file_size = file.size;
    if (file.size == 0)
        status = vg_fail(error, VG_NOT_VIDEO, "%s is empty; copy or export it again", first.name);
    else if (vg_photo_codec(&file))
        status = survey_pictures(params, &plan, length, &file, tracks, count, error);
    else if (plan.kind == VG_TRACK_SEQUENCE)
        status = vg_fail(error, VG_NOT_VIDEO, "%s is not a DPX, EXR, TIFF, PNG or JPEG picture", first.name);
    else
        status = survey_video(params, tracks, count, error);
    vg_file_close(&file);
    return status;
}
