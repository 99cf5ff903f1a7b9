/* The index of a track: which packet holds each frame, and where decoding can start.
 *
 * Packets are numbered from 0 in decoding order, and frames from 0 in presentation order. */
#pragma once

#include "core/util/list.h"
#include "core/util/status.h"

#include <jansson.h>
#include <libavutil/rational.h>
#include <stdbool.h>

/* These values are stored in plans. */
enum {
    VG_PACKET_KEY = 1,
    VG_PACKET_LEADING = 2,      /* decoded after a key frame but presented before it, so it may need the previous GOP */
    VG_PACKET_SECOND_FIELD = 4, /* completes the frame of the previous packet */
    VG_PACKET_CORRUPT = 8,      /* the container reports that part of it is lost */
};

struct vg_packet_entry {
    int32_t frame; /* -1 if it presents no frame of its own */
    int32_t flags;
    int32_t key; /* derived: the key packet from which it can be decoded, or -1 */
};

/* A packet that can be identified after a seek. */
struct vg_seek_point {
    int64_t packet, timestamp, position; /* the position is in bytes, or -1 if unknown */
};

/* It owns its arrays. Freeing a zeroed one is harmless. */
struct vg_index {
    int packet_count, frame_count;
    struct vg_packet_entry *packets;
    VG_LIST(struct vg_seek_point) seek_points;
    int64_t *times_us;  /* of each frame since the first; NULL if the rate is constant */
    int32_t *packet_of; /* derived: each frame's packet */
    AVRational rate;
    int reorder_depth;  /* the most frames that precede any frame in decoding order and follow it in presentation */
    bool order_unknown; /* the timestamps do not give the order, so frames are numbered as they leave the decoder */
};

/* Builds the index of `count` key frames at a constant rate. */
enum vg_status vg_index_init_uniform(struct vg_index *index, int count, AVRational rate, struct vg_error *error);

/* Fills the derived members. */
enum vg_status vg_index_finish(struct vg_index *index, struct vg_error *error);

void vg_index_free(struct vg_index *index);

double vg_index_time_s(const struct vg_index *index, int frame);

/* The start of `frame`'s GOP: the first frame that is decoded from the same key packet. */
int vg_index_gop_start(const struct vg_index *index, int frame);

/* The index as a plan stores it. Writing returns NULL if memory runs out. Free the index even if reading fails. */
json_t *vg_index_to_json(const struct vg_index *index);
enum vg_status vg_index_from_json(struct vg_index *index, json_t *json, struct vg_error *error);

/* For a plan that no probe could have written. */
#define vg_fail_plan(error) vg_fail(error, VG_STORE_DAMAGED, "the clip's stored plan is damaged; submit the clip again")
