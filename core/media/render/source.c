#include "core/media/render/source.h"

#include "core/media/io/sequence.h"

#include <string.h>

/* NULL for pictures. */
static const AVFormatContext *container_of(const struct vg_render_source *source, int track)
{
    return source->packets[track].container.format;
}

static const AVStream *stream_of(const struct vg_render_source *source, int track)
{
    return container_of(source, track)->streams[source->plan.tracks[track].stream];
}

static enum vg_status refuse_cinema(const struct vg_render_source *source, struct vg_error *error)
{
    return vg_fail(error, VG_UNSUPPORTED,
                   "%s is a DCP or its X'Y'Z' picture, which cannot be written; apply the corrections to the master "
                   "that it was made from",
                   vg_track_location(source->input, 0).name);
}

/* A shift, a mask or a flat picture's rig correction would bend the sphere. */
static enum vg_status refuse_vr180(const struct vg_render_source *source, struct vg_error *error)
{
    return vg_fail(error, VG_UNSUPPORTED,
                   "%s is VR180, whose corrections are rotations of the eyes, which a render cannot apply; turn the "
                   "eyes in the stitching software by the angles that the report gives",
                   vg_track_location(source->input, 0).name);
}

/* An EXR's packet holds only what is to be decoded, so the file itself is inspected. */
static enum vg_status find_unread_channels(struct vg_render_source *source, const struct vg_track_plan *track,
                                           struct vg_location location, struct vg_error *error)
{
    char path[PATH_MAX];
    if (track->kind == VG_TRACK_SEQUENCE)
        location = vg_sequence_frame(&location, track->first_number, path);

    struct vg_file file;
    struct vg_photo photo = { 0 };
    bool failed = vg_file_open(&location, &file, error) || vg_photo_inspect(&file, location.name, &photo, error);
    vg_file_close(&file);

    source->has_unread_channels |= photo.has_unread_channels;
    return failed ? error->status : VG_OK;
}

static enum vg_status open_tracks(struct vg_render_source *source, struct vg_error *error)
{
    for (int i = 0; i < source->plan.track_count; i++) {
        const struct vg_track_plan *track = &source->plan.tracks[i];
        if (track->reels || track->xyz)
            return refuse_cinema(source, error);

        struct vg_location location = vg_track_location(source->input, i);
        if (vg_packet_reader_open(&source->packets[i], &location, track, error) ||
            vg_packet_reader_read(&source->packets[i], track->index.packet_of[0], error))
            return error->status;

        bool is_exr = track->kind != VG_TRACK_VIDEO && source->packets[i].codec->codec_id == AV_CODEC_ID_EXR;
        if (is_exr && find_unread_channels(source, track, location, error))
            return error->status;
    }
    return VG_OK;
}

/* A frame's own HDR metadata comes before its container's. */
static void read_tags(struct vg_render_source *source, const AVFrame *frame)
{
    const AVMasteringDisplayMetadata *mastering = vg_frame_side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    const AVContentLightMetadata *light_level = vg_frame_side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);

    if (container_of(source, 0)) {
        const AVStream *stream = stream_of(source, 0);
        vg_tags_read_stream(&source->tags, container_of(source, 0), stream);
        if (!mastering)
            mastering = vg_stream_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA);
        if (!light_level)
            light_level = vg_stream_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL);
    }

    vg_tags_read_frame(&source->tags, frame);
    if (mastering)
        source->mastering = *mastering;
    if (light_level)
        source->light_level = *light_level;
}

static void read_format(struct vg_render_source *source, AVFrame *const frames[VG_EYES])
{
    bool right_is_deeper =
        vg_pixel_traits_of(frames[VG_RIGHT]->format).depth > vg_pixel_traits_of(frames[VG_LEFT]->format).depth;
    struct vg_frame_format *format = &source->format;
    *format = vg_frame_format_of(frames[right_is_deeper ? VG_RIGHT : VG_LEFT]);

    /* Where the bitstream says nothing, the container may. */
    const AVCodecParameters *declared = source->packets[0].codec;
    if (format->primaries == AVCOL_PRI_UNSPECIFIED)
        format->primaries = declared->color_primaries;
    if (format->transfer == AVCOL_TRC_UNSPECIFIED)
        format->transfer = declared->color_trc;
    if (format->matrix == AVCOL_SPC_UNSPECIFIED && declared->color_space != AVCOL_SPC_RGB)
        format->matrix = declared->color_space;

    /* FFmpeg marks every DPX file that it writes as linear, whatever it holds. */
    if (declared->codec_id == AV_CODEC_ID_DPX && format->transfer == AVCOL_TRC_LINEAR)
        format->transfer = AVCOL_TRC_UNSPECIFIED;
}

static enum vg_status inspect_first_pair(struct vg_render_source *source, struct vg_error *error)
{
    struct vg_eye_request requests[VG_EYES] = { { VG_LEFT, source->first }, { VG_RIGHT, source->first } };
    AVFrame *frames[VG_EYES] = { 0 };

    enum vg_status status = vg_frame_reader_read(&source->frames, requests, frames, error);
    if (!status) {
        read_format(source, frames);
        read_tags(source, frames[source->plan.packing.right_first]);
        source->properties = av_frame_alloc();
        if (!source->properties || av_frame_copy_props(source->properties, frames[VG_LEFT]) < 0)
            status = vg_fail_memory(error);
    }
    av_frame_free(&frames[VG_LEFT]);
    av_frame_free(&frames[VG_RIGHT]);

    bool is_xyz = source->format.pixels == AV_PIX_FMT_XYZ12LE || source->format.pixels == AV_PIX_FMT_XYZ12BE;
    return !status && is_xyz ? refuse_cinema(source, error) : status;
}

enum vg_status vg_render_source_open(struct vg_render_source *source, const struct vg_input *input, const json_t *plan,
                                     int threads, struct vg_error *error)
{
    *source = (struct vg_render_source){
        .input = input,
        .frames = { .input = input, .timeline = &source->timeline, .threads = threads },
    };
    if (vg_plan_from_json(&source->plan, json_object_get(plan, "reading"), error) ||
        vg_timeline_make(&source->timeline, &source->plan, error))
        return error->status;
    if (vg_packing_is_vr180(&source->plan.packing))
        return refuse_vr180(source, error);

    json_int_t first = json_integer_value(json_object_get(plan, "first"));
    json_int_t count = json_integer_value(json_object_get(plan, "count"));
    if (first < 0 || count < 1 || count > source->timeline.length - first)
        return vg_fail_plan(error);
    source->first = (int)first;
    source->count = (int)count;

    if (open_tracks(source, error) || inspect_first_pair(source, error))
        return error->status;

    /* The probe also knows the tags that only the track's first frame, or its header, has. */
    const char *layout_from = json_string_value(json_object_get(json_object_get(plan, "input"), "layout_from"));
    source->is_tagged = source->tags.layout || (layout_from && strcmp(layout_from, "tag") == 0);
    return VG_OK;
}

void vg_render_source_close(struct vg_render_source *source)
{
    av_frame_free(&source->properties);
    vg_frame_reader_close(&source->frames);
    vg_packet_reader_close(&source->packets[0]);
    vg_packet_reader_close(&source->packets[1]);
    vg_timeline_free(&source->timeline);
    vg_plan_free(&source->plan);
}

enum vg_status vg_render_source_read(struct vg_render_source *source, const struct vg_eye_request requests[VG_EYES],
                                     AVFrame *frames[VG_EYES], struct vg_error *error)
{
    if (vg_frame_reader_read(&source->frames, requests, frames, error))
        return error->status;

    for (int eye = 0; eye < VG_EYES; eye++)
        if (vg_frame_format_of(frames[eye]).matrix == AVCOL_SPC_UNSPECIFIED)
            frames[eye]->colorspace = source->format.matrix;
    return VG_OK;
}

double vg_render_source_time_s(const struct vg_render_source *source, int pair, int slot)
{
    const struct vg_index *index = &source->plan.tracks[0].index;
    return vg_index_time_s(index, source->timeline.frames[pair][slot]) -
           vg_index_time_s(index, source->timeline.frames[source->first][0]);
}

bool vg_render_source_has_sound(const struct vg_render_source *source, int track)
{
    const AVFormatContext *container = container_of(source, track);
    for (unsigned i = 0; container && i < container->nb_streams; i++)
        if (container->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
            return true;
    return false;
}

struct vg_excerpt vg_render_source_excerpt(const struct vg_render_source *source, int track)
{
    if (!container_of(source, track))
        return (struct vg_excerpt){ 0 };

    const struct vg_index *index = &source->plan.tracks[track].index;
    int last_pair = source->first + source->count - 1;
    int last_slot = source->plan.packing.layout == VG_LAYOUT_FRAME_ALTERNATE ? 1 : 0;
    int first = source->timeline.frames[source->first][track];

    int64_t timestamp = vg_packet_timestamp(source->packets[track].packet);
    double clock_s = timestamp == AV_NOPTS_VALUE ? 0 : (double)timestamp * av_q2d(stream_of(source, track)->time_base);

    return (struct vg_excerpt){
        .location = vg_track_location(source->input, track),
        .container = container_of(source, track),
        .start_s = clock_s + vg_index_time_s(index, first),
        .duration_s =
            vg_render_source_time_s(source, last_pair, last_slot) + 1 / av_q2d(source->plan.tracks[0].index.rate),
        .cut_at_start = first > 0,
        .cut_at_end = source->timeline.frames[last_pair][track | last_slot] < index->frame_count - 1,
    };
}

/* It is a tag of the picture's track or, in QuickTime, of a timecode track. Two eyes in one file have one each. */
const char *vg_render_source_reel_name(const struct vg_render_source *source, int track)
{
    const AVFormatContext *container = container_of(source, source->input->clip ? 0 : track);
    const AVDictionaryEntry *name = NULL;
    if (container && track < source->plan.track_count)
        name = av_dict_get(stream_of(source, track)->metadata, "reel_name", NULL, 0);
    if (name)
        return name->value;

    int to_skip = source->input->clip ? track : 0;
    for (unsigned i = 0; container && i < container->nb_streams && to_skip >= 0; i++) {
        const AVDictionaryEntry *entry = av_dict_get(container->streams[i]->metadata, "reel_name", NULL, 0);
        if (entry) {
            name = entry;
            to_skip--;
        }
    }
    return name ? name->value : NULL;
}
