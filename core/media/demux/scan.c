#include "core/media/demux/scan.h"

#include "core/media/demux/nal.h"
#include "core/media/demux/timing.h"
#include "core/media/io/limits.h"

#include <stdlib.h>

enum { LANDMARK_SPACING = 48, INSPECTED_PACKETS = 4, PACKETS_A_BEAT = 256 };

struct scanner {
    struct vg_container *container;
    const AVStream *stream;
    struct vg_index *index;
    struct vg_scan *scan;
    AVPacket *packet;
    struct vg_field_watch fields;
    struct vg_stamp *stamps;
    int count, capacity, shown;
    int64_t end;  /* of the last packet, in bytes */
    bool partial; /* the last packet is */
};

static enum vg_status refuse_length(const char *name, struct vg_error *error)
{
    return vg_fail(error, VG_TOO_LARGE, "%s has more than the limit of %d frames; split it into reels", name,
                   VG_MAX_CLIP_FRAMES);
}

static bool make_room(struct scanner *self)
{
    if (self->count < self->capacity)
        return true;
    self->capacity = FFMAX(2 * self->capacity, 1024);
    struct vg_stamp *stamps = realloc(self->stamps, sizeof *stamps * (size_t)self->capacity);
    self->stamps = stamps ? stamps : self->stamps;
    struct vg_seek_point *landmarks =
        realloc(self->index->landmarks, sizeof *landmarks * ((size_t)self->capacity / LANDMARK_SPACING + 1));
    self->index->landmarks = landmarks ? landmarks : self->index->landmarks;
    return stamps && landmarks;
}

static void note_landmark(struct scanner *self, int64_t timestamp)
{
    struct vg_index *index = self->index;
    int64_t last = index->landmark_count ? index->landmarks[index->landmark_count - 1].packet : 0;
    if (self->count >= last + LANDMARK_SPACING && self->packet->pos >= 0 && timestamp != AV_NOPTS_VALUE)
        index->landmarks[index->landmark_count++] = (struct vg_seek_point){ self->count, timestamp, self->packet->pos };
}

static void note_packet(struct scanner *self)
{
    const AVPacket *packet = self->packet;
    const AVCodecParameters *codec = self->stream->codecpar;
    const AVCodecDescriptor *kind = avcodec_descriptor_get(codec->codec_id);
    bool second_field = vg_field_watch_is_second(&self->fields, packet);
    bool key = !second_field && (packet->flags & AV_PKT_FLAG_KEY || (kind && kind->props & AV_CODEC_PROP_INTRA_ONLY));
    bool hidden = packet->flags & AV_PKT_FLAG_DISCARD || packet->size == 0 ||
                  (codec->codec_id == AV_CODEC_ID_VP8 && !self->container->hollow && !(packet->data[0] & 0x10));
    if (self->count < INSPECTED_PACKETS)
        self->scan->second_view |= vg_packet_has_second_view(codec, packet);
    if (key)
        note_landmark(self, packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts);
    bool after_loss = atomic_exchange(&self->container->stumbled, false) && self->count > 0;
    if (after_loss)
        self->stamps[self->count - 1].flags |= VG_PACKET_CORRUPT;
    self->partial = packet->flags & AV_PKT_FLAG_CORRUPT;
    self->stamps[self->count++] = (struct vg_stamp){
        .pts = packet->pts,
        .dts = packet->dts,
        .flags = (key ? VG_PACKET_KEY : 0) | (second_field ? VG_PACKET_SECOND_FIELD : 0) |
                 (self->partial || (after_loss && !key) ? VG_PACKET_CORRUPT : 0),
        .shown = !hidden && !second_field,
    };
    self->shown += !hidden && !second_field;
    self->end = packet->pos + packet->size;
}

static enum vg_status read_packets(struct scanner *self, struct vg_structure structure, struct vg_heartbeat heartbeat,
                                   struct vg_error *error)
{
    bool tabled = vg_container_is(self->container, "mov") && !structure.fragmented;
    for (;;) {
        bool ended;
        enum vg_status status = vg_container_read(self->container, self->stream->index, self->packet, &ended, error);
        if (status || ended)
            return status;
        if (self->count == VG_MAX_CLIP_FRAMES)
            return refuse_length(self->container->location.name, error);
        if (!make_room(self))
            return vg_fail_memory(error);
        note_packet(self);
        self->container->hollow = tabled && self->count >= INSPECTED_PACKETS && !self->fields.parser;
        if (self->count % PACKETS_A_BEAT == 0)
            vg_heartbeat_beat(heartbeat);
    }
}

/* Whether a key frame follows that packet closely, with no frames missing: on time, or on another clock. */
static bool comes_before_join(const struct scanner *self, int packet)
{
    enum { REACH = 2, ANOTHER_CLOCK = 250 };
    double period = 1 / av_q2d(av_mul_q(self->stream->r_frame_rate, self->stream->time_base));
    for (int i = packet + 1; i <= packet + REACH && i < self->count; i++) {
        double step = ((double)self->stamps[i].dts - (double)self->stamps[i - 1].dts) / period;
        if (step > 1.5 && step < ANOTHER_CLOCK)
            return false;
        if (self->stamps[i].flags & VG_PACKET_KEY)
            return true;
    }
    return false;
}

/* A join of two transport streams breaks their packet counters and loses nothing. */
static void count_losses(struct scanner *self)
{
    bool joinable = vg_container_is(self->container, "mpegts");
    for (int i = 0, shown = 0; i < self->count; shown += self->stamps[i++].shown) {
        if (!(self->stamps[i].flags & VG_PACKET_CORRUPT))
            continue;
        if (joinable && comes_before_join(self, i))
            self->stamps[i].flags &= ~VG_PACKET_CORRUPT;
        else if ((i == 0 || !(self->stamps[i - 1].flags & VG_PACKET_CORRUPT)) && self->scan->losses++ == 0)
            self->scan->first_loss = shown;
    }
}

/* As a file does whose room was reserved, and never filled. */
static bool gives_out_early(const struct scanner *self)
{
    double last_s = 0, tick_s = av_q2d(self->stream->time_base);
    for (int i = 0; i < self->count; i++)
        last_s = FFMAX(last_s, (double)self->stamps[i].pts * tick_s);
    double next_s = last_s * (self->count + 1) / FFMAX(self->count - 1, 1);
    return self->container->stumbled && next_s < (double)self->container->format->duration / AV_TIME_BASE;
}

/* How many packets the header promises; 0 if it does not say. */
static int64_t promised_packets(const struct scanner *self)
{
    if (vg_container_is(self->container, "mov"))
        return avformat_index_get_entries_count(self->stream);
    return vg_container_is(self->container, "mxf") ? FFMAX(self->stream->duration, 0) : 0;
}

static enum vg_status check_whole(const struct scanner *self, struct vg_structure structure, struct vg_error *error)
{
    const struct vg_container *container = self->container;
    bool leftover = vg_container_is(container, "yuv4mpegpipe") && self->end < container->file.size;
    if (structure.cut_short || self->partial || leftover || self->count < promised_packets(self)) {
        char promise[48] = "";
        if (self->count - self->partial < promised_packets(self))
            snprintf(promise, sizeof promise, " of %" PRId64, promised_packets(self));
        return vg_fail(error, VG_TRUNCATED,
                       "%s is truncated: it ends at byte %" PRId64 ", after %d%s frames; copy or export it again",
                       container->location.name, container->file.size, FFMAX(self->shown - self->partial, 0), promise);
    }
    if (gives_out_early(self))
        return vg_fail(error, VG_TRUNCATED,
                       "%s is truncated: its data ends near byte %" PRId64 ", after %d frames; copy or export it again",
                       container->location.name, self->end, self->shown);
    if (self->shown == 0)
        return vg_fail(error, VG_NOT_VIDEO, "the video in %s has no frames; export it again", container->location.name);
    return VG_OK;
}

/* AVI and bare streams have no presentation times. Where frames are reordered, only the decoder knows the order. */
static void stand_in_for_missing_times(struct scanner *self)
{
    int missing = 0, keys = 0;
    for (int i = 0; i < self->count; i++) {
        missing += self->stamps[i].shown && self->stamps[i].pts == AV_NOPTS_VALUE;
        keys += self->stamps[i].flags & VG_PACKET_KEY;
    }
    self->stamps[0].flags |= keys ? 0 : VG_PACKET_KEY;
    self->index->order_unknown = missing && self->stream->codecpar->video_delay > 0;
    for (int i = 0; i < self->count && missing; i++)
        self->stamps[i].pts = self->index->order_unknown ? AV_NOPTS_VALUE : self->stamps[i].dts;
}

static enum vg_status index_by_packets(struct scanner *self, struct vg_structure structure,
                                       struct vg_heartbeat heartbeat, struct vg_error *error)
{
    enum vg_status status = read_packets(self, structure, heartbeat, error);
    if (status || (status = check_whole(self, structure, error)))
        return status;
    count_losses(self);
    stand_in_for_missing_times(self);
    struct vg_clock clock = {
        .time_base = self->stream->time_base,
        .declared_rates = { self->stream->avg_frame_rate, self->stream->r_frame_rate },
        .may_jump = self->container->format->iformat->flags & AVFMT_TS_DISCONT,
    };
    if (vg_container_is(self->container, "mov") && self->stream->r_frame_rate.num > 0)
        clock.declared_rates[0] = self->stream->r_frame_rate; /* the other is only a mean */
    return vg_index_from_stamps(self->index, self->stamps, self->count, &clock, &self->scan->start_s, error);
}

/* MXF counts time in frames. Where each stands alone and the last is where the header says, there is no need to read
 * through hundreds of gigabytes. */
static bool header_suffices(const struct scanner *self)
{
    const AVCodecDescriptor *kind = avcodec_descriptor_get(self->stream->codecpar->codec_id);
    return vg_container_is(self->container, "mxf") && kind && kind->props & AV_CODEC_PROP_INTRA_ONLY &&
           self->stream->duration > 0 && self->stream->start_time == 0;
}

static bool ends_as_promised(struct scanner *self)
{
    struct vg_seek_point last = { .timestamp = self->stream->duration - 1, .position = -1 };
    struct vg_error ignored;
    bool ended;
    return vg_container_find(self->container, self->stream->index, last, last, self->packet) &&
           !(self->packet->flags & AV_PKT_FLAG_CORRUPT) &&
           !vg_container_read(self->container, self->stream->index, self->packet, &ended, &ignored) && ended;
}

static enum vg_status index_by_header(struct scanner *self, struct vg_error *error)
{
    struct vg_index *index = self->index;
    int count = (int)self->stream->duration;
    enum vg_status status = vg_index_uniform(index, count, vg_rate_meant(1 / av_q2d(self->stream->time_base)), error);
    if (status)
        return status;
    index->landmarks = calloc((size_t)count / LANDMARK_SPACING + 1, sizeof *index->landmarks);
    if (!index->landmarks)
        return vg_fail_memory(error);
    for (int packet = LANDMARK_SPACING; packet < count; packet += LANDMARK_SPACING)
        index->landmarks[index->landmark_count++] = (struct vg_seek_point){ packet, packet, -1 };
    return VG_OK;
}

static enum vg_status scan_track(struct scanner *self, struct vg_structure structure, struct vg_heartbeat heartbeat,
                                 struct vg_error *error)
{
    if (promised_packets(self) > VG_MAX_CLIP_FRAMES)
        return refuse_length(self->container->location.name, error);
    if (header_suffices(self)) {
        if (ends_as_promised(self))
            return index_by_header(self, error);
        int stream = self->stream->index;
        enum vg_status status = vg_container_rewind(self->container, stream, error);
        if (status)
            return status;
        self->stream = self->container->format->streams[stream];
    }
    return index_by_packets(self, structure, heartbeat, error);
}

enum vg_status vg_scan_track(struct vg_container *container, int stream, struct vg_structure structure,
                             struct vg_heartbeat heartbeat, struct vg_index *index, struct vg_scan *scan,
                             struct vg_error *error)
{
    struct scanner self = { container, container->format->streams[stream], index, scan, .packet = av_packet_alloc() };
    *scan = (struct vg_scan){ 0 };
    bool ready = vg_field_watch_open(&self.fields, self.stream->codecpar) && self.packet;
    enum vg_status status = ready ? scan_track(&self, structure, heartbeat, error) : vg_fail_memory(error);
    vg_field_watch_close(&self.fields);
    av_packet_free(&self.packet);
    free(self.stamps);
    return status;
}
