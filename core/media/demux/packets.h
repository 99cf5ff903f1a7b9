/* Random access to the packets of one track: from a container, or from a picture file for each packet. */
#pragma once

#include "core/media/demux/container.h"
#include "core/media/still/photo.h"

enum vg_track_kind { VG_TRACK_VIDEO, VG_TRACK_STILL, VG_TRACK_SEQUENCE };

/* What a probe learnt about a track: all that is needed to read it. */
struct vg_track_plan {
    enum vg_track_kind kind;
    int64_t file_size;         /* video or still: to detect that the file has changed */
    int stream;                /* video: the stream's index in the container */
    bool two_views;            /* video: MV-HEVC */
    int first_number;          /* sequence: the number of its first file */
    struct vg_photo_view view; /* still or sequence */
    struct vg_index index;
};

/* It must not be moved while open. */
struct vg_packet_reader {
    const struct vg_track_plan *plan;
    struct vg_location location;
    AVCodecParameters *codec;
    AVPacket *packet; /* the last one read */
    struct vg_container container;
    int next; /* the number of the container's next packet */
};

/* Borrows the plan and the location's strings. Close the reader even if this fails. */
enum vg_status vg_packet_reader_open(struct vg_packet_reader *reader, const struct vg_location *location,
                                     const struct vg_track_plan *plan, struct vg_error *error);
void vg_packet_reader_close(struct vg_packet_reader *reader);

/* Reads that packet into `reader->packet`. Any order works, and decoding order is fastest. */
enum vg_status vg_packet_reader_read(struct vg_packet_reader *reader, int number, struct vg_error *error);
