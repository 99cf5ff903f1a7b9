#include "core/media/demux/packets.h"

#include "core/media/demux/half_written.h"
#include "core/media/io/sequence.h"

enum { SEEK_ATTEMPTS = 3 }; /* each from one seek point earlier */

void vg_track_plan_free(struct vg_track_plan *plan)
{
    for (int i = 0; i < plan->reel_count; i++)
        vg_index_free(&plan->reels[i].track.index);
    free(plan->reels);

    vg_index_free(&plan->index);
    *plan = (struct vg_track_plan){ 0 };
}

static struct vg_location picture_location(const struct vg_packet_reader *reader, int number, char path[PATH_MAX])
{
    if (reader->plan->kind == VG_TRACK_STILL)
        return reader->location;
    return vg_sequence_frame(&reader->location, reader->plan->first_number + number, path);
}

static enum vg_status open_pictures(struct vg_packet_reader *reader, struct vg_error *error)
{
    char path[PATH_MAX];
    struct vg_location first = picture_location(reader, 0, path);
    struct vg_file file;
    enum vg_status status = vg_file_open(&first, &file, error);
    if (status)
        return status;

    reader->codec->codec_type = AVMEDIA_TYPE_VIDEO;
    reader->codec->codec_id = vg_photo_codec(&file);
    bool is_still = reader->plan->kind == VG_TRACK_STILL;
    if (!reader->codec->codec_id || (is_still && file.size != reader->plan->file_size))
        status = vg_fail_changed(error, first.name);
    else if (is_still && vg_still_is_half_written(&file))
        status = vg_fail(error, VG_TRUNCATED,
                         "%s is unfinished: its picture stops part of the way, and the rest is zeros; copy it again, "
                         "or save it as PNG if that black is meant",
                         first.name);

    vg_file_close(&file);
    return status;
}

static enum vg_status open_video(struct vg_packet_reader *reader, const struct vg_location *location,
                                 const struct vg_track_plan *plan, struct vg_error *error)
{
    enum vg_status status = vg_container_open(&reader->container, location, error);
    if (status)
        return status;

    const AVFormatContext *format = reader->container.format;
    if (reader->container.file.size != plan->file_size || (unsigned)plan->stream >= format->nb_streams)
        return vg_fail_changed(error, location->name);

    reader->open_plan = plan;
    reader->next = 0;
    int result = avcodec_parameters_copy(reader->codec, format->streams[plan->stream]->codecpar);
    return result < 0 ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status open_reel(struct vg_packet_reader *reader, const struct vg_reel *reel, struct vg_error *error)
{
    if (reader->open_plan == &reel->track)
        return VG_OK;

    vg_container_close(&reader->container);
    reader->open_plan = NULL;

    struct vg_location location = vg_package_file(&reader->location, reel->file, reader->reel_path);
    return open_video(reader, &location, &reel->track, error);
}

enum vg_status vg_packet_reader_open(struct vg_packet_reader *reader, const struct vg_location *location,
                                     const struct vg_track_plan *plan, struct vg_error *error)
{
    *reader = (struct vg_packet_reader){
        .plan = plan,
        .location = *location,
        .codec = avcodec_parameters_alloc(),
        .packet = av_packet_alloc(),
    };
    if (!reader->codec || !reader->packet)
        return vg_fail_memory(error);

    if (plan->kind != VG_TRACK_VIDEO)
        return open_pictures(reader, error);
    return plan->reels ? open_reel(reader, &plan->reels[0], error) : open_video(reader, location, plan, error);
}

void vg_packet_reader_close(struct vg_packet_reader *reader)
{
    vg_container_close(&reader->container);
    avcodec_parameters_free(&reader->codec);
    av_packet_free(&reader->packet);
}

static bool is_half_written(const struct vg_packet_reader *reader, const struct vg_file *file, int number)
{
    const struct vg_track_plan *plan = reader->plan;
    struct vg_number_span span = { plan->first_number, plan->first_number + plan->index.packet_count - 1 };
    return plan->kind == VG_TRACK_SEQUENCE &&
           vg_picture_is_half_written(file, &reader->location, span.first + number, span);
}

/* If the file lacks the view or is half written, the packet is left empty, and its frame is reported as damaged. */
static enum vg_status read_picture(struct vg_packet_reader *reader, int number, struct vg_error *error)
{
    char path[PATH_MAX];
    struct vg_location location = picture_location(reader, number, path);
    struct vg_file file;
    enum vg_status status = vg_file_open(&location, &file, error);
    if (status)
        return status;

    if (is_half_written(reader, &file, number))
        av_packet_unref(reader->packet);
    else
        status = vg_photo_read_view(&file, location.name, &reader->plan->view, reader->packet, error);
    vg_file_close(&file);
    return status;
}

/* Positions the container at or before packet `number`. A demuxer may land later than asked, so a seek counts only
 * once its seek point has been identified. If that fails, packets are counted from the start of the file. */
static enum vg_status seek_before(struct vg_packet_reader *reader, int number, struct vg_error *error)
{
    const struct vg_track_plan *plan = reader->open_plan;
    const struct vg_seek_point *points = plan->index.seek_points.items;
    int target = plan->index.seek_points.count - 1;
    while (target >= 0 && points[target].packet > number)
        target--;

    if (number >= reader->next && (target < 0 || points[target].packet <= reader->next))
        return VG_OK; /* reading forward is as fast */

    /* A point that has only a timestamp must be reached directly: reading up to it, FFmpeg would count each eye of a
     * stereoscopic track as an edit unit. */
    int attempts = target >= 0 && points[target].position < 0 ? 1 : SEEK_ATTEMPTS;
    for (int from = target; from >= 0 && from > target - attempts; from--)
        if (vg_container_seek(&reader->container, plan->stream, points[from], points[target], reader->packet)) {
            reader->next = (int)points[target].packet + 1;
            return VG_OK;
        }

    reader->next = 0;
    return vg_container_rewind(&reader->container, plan->stream, error);
}

static enum vg_status read_video(struct vg_packet_reader *reader, int number, struct vg_error *error)
{
    enum vg_status status = number == reader->next ? VG_OK : seek_before(reader, number, error);

    for (bool ended; !status && reader->next <= number; reader->next++) {
        if (reader->next < number)
            vg_heartbeat_send(reader->heartbeat);

        status = vg_container_read(&reader->container, reader->open_plan->stream, reader->packet, &ended, error);
        if (!status && ended)
            return vg_fail_changed(error, reader->container.location.name);
    }
    return status;
}

static enum vg_status read_package(struct vg_packet_reader *reader, int number, struct vg_error *error)
{
    const struct vg_reel *reel = reader->plan->reels;
    for (; number >= reel->packet_count; reel++)
        number -= reel->packet_count;

    enum vg_status status = open_reel(reader, reel, error);
    return status ? status : read_video(reader, reel->first_packet + number, error);
}

enum vg_status vg_packet_reader_read(struct vg_packet_reader *reader, int number, struct vg_error *error)
{
    if (reader->plan->kind != VG_TRACK_VIDEO)
        return read_picture(reader, number, error);
    return reader->plan->reels ? read_package(reader, number, error) : read_video(reader, number, error);
}
