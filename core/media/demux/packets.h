/* The packets of one track, by number: from a container, or a picture file each. */
#pragma once

#include "core/media/demux/container.h"
#include "core/media/still/photo.h"

enum vg_track_kind { VG_TRACK_VIDEO, VG_TRACK_STILL, VG_TRACK_SEQUENCE };

/* What a probe found out about a track, and all that is needed to read it. */
struct vg_track_plan {
    enum vg_track_kind kind;
    int64_t file_size;         /* of a video or a still, to notice a change */
    int stream;                /* video */
    bool two_views;            /* video: MV-HEVC */
    int first_number;          /* sequence */
    struct vg_photo_view view; /* still or sequence */
    struct vg_index index;
};

/* It cannot be moved while open. */
struct vg_packets {
    const struct vg_track_plan *plan;
    struct vg_location location;
    AVCodecParameters *codec;
    AVPacket *packet;
    struct vg_container container;
    int next; /* the packet that the container gives next */
};

/* Borrows the plan, and the location's strings. Close it even if this fails. */
enum vg_status vg_packets_open(struct vg_packets *packets, const struct vg_location *location,
                               const struct vg_track_plan *plan, struct vg_error *error);
void vg_packets_close(struct vg_packets *packets);

/* Leaves that packet in `packet`. Any order works, and the stored one is quickest. */
enum vg_status vg_packets_read(struct vg_packets *packets, int number, struct vg_error *error);
