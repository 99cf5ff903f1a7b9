#include "core/media/demux/packets.h"

#include "core/media/io/limits.h"
#include "core/media/io/sequence.h"

static struct vg_location picture_location(const struct vg_packets *packets, int number, char path[PATH_MAX])
{
    if (packets->plan->kind == VG_TRACK_STILL)
        return packets->location;
    return vg_sequence_member(&packets->location, packets->plan->first_number + number, path);
}

static enum vg_status open_pictures(struct vg_packets *packets, struct vg_error *error)
{
    char path[PATH_MAX];
    struct vg_location first = picture_location(packets, 0, path);
    struct vg_file file;
    enum vg_status status = vg_file_open(&first, &file, error);
    if (status)
        return status;
    packets->codec->codec_type = AVMEDIA_TYPE_VIDEO;
    packets->codec->codec_id = vg_photo_codec(&file);
    bool resized = packets->plan->kind == VG_TRACK_STILL && file.size != packets->plan->file_size;
    vg_file_close(&file);
    return resized || !packets->codec->codec_id ? vg_fail_changed(error, first.name) : VG_OK;
}

static enum vg_status open_video(struct vg_packets *packets, struct vg_error *error)
{
    enum vg_status status = vg_container_open(&packets->container, &packets->location, error);
    if (status)
        return status;
    const AVFormatContext *format = packets->container.format;
    if (packets->container.file.size != packets->plan->file_size ||
        (unsigned)packets->plan->stream >= format->nb_streams)
        return vg_fail_changed(error, packets->location.name);
    if (avcodec_parameters_copy(packets->codec, format->streams[packets->plan->stream]->codecpar) < 0)
        return vg_fail_memory(error);
    return VG_OK;
}

enum vg_status vg_packets_open(struct vg_packets *packets, const struct vg_location *location,
                               const struct vg_track_plan *plan, struct vg_error *error)
{
    *packets = (struct vg_packets){
        .plan = plan, .location = *location, .codec = avcodec_parameters_alloc(), .packet = av_packet_alloc()
    };
    if (!packets->codec || !packets->packet)
        return vg_fail_memory(error);
    return plan->kind == VG_TRACK_VIDEO ? open_video(packets, error) : open_pictures(packets, error);
}

void vg_packets_close(struct vg_packets *packets)
{
    vg_container_close(&packets->container);
    avcodec_parameters_free(&packets->codec);
    av_packet_free(&packets->packet);
}

static enum vg_status load_picture(const struct vg_file *file, const char *name, const struct vg_photo_view *view,
                                   AVPacket *packet, struct vg_error *error)
{
    int64_t size = view->size ? view->size : file->size;
    if (size > VG_MAX_PICTURE_BYTES)
        return vg_fail(error, VG_TOO_LARGE, "%s is over the limit of %d MiB for a picture; scale it down", name,
                       VG_MAX_PICTURE_BYTES >> 20);
    av_packet_unref(packet);
    if (av_new_packet(packet, (int)size) < 0)
        return vg_fail_memory(error);
    int64_t got = vg_file_read(file, view->offset, packet->data, (size_t)size);
    if (got < 0)
        return vg_fail_errno(error, "cannot read %s", name);
    bool present = !view->part || vg_exr_bring_part_first(packet->data, (size_t)got, view->part);
    av_shrink_packet(packet, present ? (int)got : 0);
    packet->flags |= AV_PKT_FLAG_KEY;
    return VG_OK;
}

static enum vg_status read_picture(struct vg_packets *packets, int number, struct vg_error *error)
{
    char path[PATH_MAX];
    struct vg_location location = picture_location(packets, number, path);
    struct vg_file file;
    enum vg_status status = vg_file_open(&location, &file, error);
    if (status)
        return status;
    /* Each MPO of a sequence has its views at other offsets. */
    struct vg_photo photo = { .views = { packets->plan->view, packets->plan->view } };
    if (packets->plan->view.size)
        status = vg_photo_inspect(&file, location.name, &photo, error);
    if (!status)
        status =
            load_picture(&file, location.name, &photo.views[packets->plan->view.offset > 0], packets->packet, error);
    vg_file_close(&file);
    return status;
}

/* Gets to `number` or before it. Demuxers may land late, so a landmark counts only once it is recognised; failing
 * that, packets are counted from the start. */
static enum vg_status approach(struct vg_packets *packets, int number, struct vg_error *error)
{
    const struct vg_index *index = &packets->plan->index;
    int mark = index->landmark_count - 1;
    while (mark >= 0 && index->landmarks[mark].packet > number)
        mark--;
    if (number >= packets->next && (mark < 0 || index->landmarks[mark].packet <= packets->next))
        return VG_OK;
    for (int from = mark; from >= 0 && from >= mark - 2; from--)
        if (vg_container_find(&packets->container, packets->plan->stream, index->landmarks[from],
                              index->landmarks[mark], packets->packet)) {
            packets->next = (int)index->landmarks[mark].packet + 1;
            return VG_OK;
        }
    packets->next = 0;
    return vg_container_rewind(&packets->container, packets->plan->stream, error);
}

enum vg_status vg_packets_read(struct vg_packets *packets, int number, struct vg_error *error)
{
    if (packets->plan->kind != VG_TRACK_VIDEO)
        return read_picture(packets, number, error);
    enum vg_status status = number == packets->next ? VG_OK : approach(packets, number, error);
    for (bool ended; !status && packets->next <= number; packets->next++) {
        status = vg_container_read(&packets->container, packets->plan->stream, packets->packet, &ended, error);
        if (!status && ended)
            return vg_fail_changed(error, packets->location.name);
    }
    return status;
}
