/* Random access to the packets of one track: from a container, from the reels of a package, or from a picture file for
 * each packet. */
#pragma once

#include "core/media/dcp/package.h"
#include "core/media/demux/container.h"
#include "core/media/header/track_header.h"
#include "core/media/io/heartbeat.h"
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
    struct vg_crop crop;       /* video: as its container declares */
    bool xyz;                  /* video: three components are X'Y'Z', though the decoder may call them RGB */
    int width, height;         /* of the first frame, after the crop; 0 in a plan of release 1.0 */
    struct vg_index index;

    /* A package is a video whose packets are those of its reels, one after another. It owns them. */
    struct vg_reel *reels;
    int reel_count;
};

struct vg_reel {
    char file[VG_ASSET_PATH_SIZE];  /* within the package */
    struct vg_track_plan track;     /* of that entire file; it has no reels */
    int first_packet, packet_count; /* the part of it that is played */
};

/* Freeing a zeroed plan is harmless. */
void vg_track_plan_free(struct vg_track_plan *plan);

/* It must not be moved while open. */
struct vg_packet_reader {
    const struct vg_track_plan *plan;
    struct vg_location location;
    AVCodecParameters *codec;
    AVPacket *packet;              /* the last one read */
    struct vg_heartbeat heartbeat; /* optional: sent for each packet that is passed over */

    struct vg_container container;
    const struct vg_track_plan *open_plan; /* of the container's file: `plan`, or a reel's; NULL if none is open */
    char reel_path[PATH_MAX];
    int next; /* the number of the container's next packet */
};

/* Borrows the plan and the location's strings. Close the reader even if this fails. */
enum vg_status vg_packet_reader_open(struct vg_packet_reader *reader, const struct vg_location *location,
                                     const struct vg_track_plan *plan, struct vg_error *error);
void vg_packet_reader_close(struct vg_packet_reader *reader);

/* Whether each packet is a whole HEIC file, and not the bare HEVC that its codec suggests. */
static inline bool vg_packet_reader_is_heic(const struct vg_packet_reader *reader)
{
    return reader->plan->kind != VG_TRACK_VIDEO && reader->codec->codec_id == AV_CODEC_ID_HEVC;
}

/* Reads that packet into `reader->packet`. Any order works, and decoding order is fastest. */
enum vg_status vg_packet_reader_read(struct vg_packet_reader *reader, int number, struct vg_error *error);
