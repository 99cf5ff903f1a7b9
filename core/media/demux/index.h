/* Where every frame of a track is. Packets count from 0 in the order stored, and frames in the order shown. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <libavutil/rational.h>
#include <stdbool.h>

enum {
    VG_PACKET_KEY = 1,
    VG_PACKET_LEADING = 2,      /* stored after a key frame but shown before it, so it may need the key before that */
    VG_PACKET_SECOND_FIELD = 4, /* completes the frame of the packet before */
    VG_PACKET_CORRUPT = 8,      /* the container knows that some of it is lost */
};

struct vg_packet_entry {
    int32_t frame; /* -1 if it shows none of its own */
    int32_t flags;
    int32_t key; /* derived: the packet from which it can be decoded, or -1 */
};

/* A packet that can be found again by seeking. */
struct vg_seek_point {
    int64_t packet, timestamp, position;
};

/* Freeing a zeroed one is fine. */
struct vg_index {
    int packet_count, frame_count, landmark_count;
    struct vg_packet_entry *packets;
    struct vg_seek_point *landmarks;
    int64_t *times_us;  /* of each frame since the first; NULL if the rate is constant */
    int32_t *packet_of; /* derived: of each frame */
    AVRational rate;
    int reorder_depth;
    bool order_unknown; /* the timestamps do not tell the order, so frames are counted as they leave the decoder */
};

/* For frames that each stand alone, at a constant rate. */
enum vg_status vg_index_uniform(struct vg_index *index, int count, AVRational rate, struct vg_error *error);

/* Fills the derived members. */
enum vg_status vg_index_finish(struct vg_index *index, struct vg_error *error);

double vg_index_time_s(const struct vg_index *index, int frame);

/* The first frame shown from the key that `frame` is decoded from. */
int vg_index_key_frame(const struct vg_index *index, int frame);

/* NULL if memory runs out. */
json_t *vg_index_to_json(const struct vg_index *index);
enum vg_status vg_index_from_json(struct vg_index *index, json_t *json, struct vg_error *error);

void vg_index_free(struct vg_index *index);

/* For a plan that is not as a probe wrote it. */
#define vg_fail_plan(error) vg_fail(error, VG_STORE_DAMAGED, "the clip's stored plan is damaged; submit the clip again")
