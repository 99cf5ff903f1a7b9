/* Finds where a file was never written. A copy that allocates its whole file first leaves the rest as zeros when it is
 * interrupted, and demuxers skip those as they would any padding. */
#pragma once

#include "core/media/demux/container.h"
#include "core/media/demux/container_info.h"
#include "core/media/io/heartbeat.h"

#include <libavcodec/avcodec.h>

bool vg_is_all_zeros(const uint8_t *bytes, size_t size);
bool vg_is_mostly_nonzero(const uint8_t *bytes, size_t size);

/* Whether zeros from this position in an uncompressed picture's file start where a copy can stop. */
bool vg_zeros_begin_a_page(int64_t start);

/* Where the run of zeros that ends the file starts: its size, if the last byte is not zero. Returns false with errno
 * set if the file cannot be read. */
bool vg_zero_tail_find(const struct vg_file *file, struct vg_heartbeat heartbeat, int64_t *start);

/* Whether those zeros stand where the container needs more of its structure, in a file that is not too short anyway.
 * For Matroska only the demuxer can tell, so ask again once it has reached the end. */
bool vg_zero_tail_breaks_container(const struct vg_container *container, const struct vg_container_info *info,
                                   int64_t start);

/* Whether they may instead pad the last frame of a bare AVC-Intra stream, as they do if its frames have one size. */
bool vg_zero_tail_may_pad_frame(const struct vg_container *container, const AVCodecParameters *stream, int64_t start);

/* Whether they take the place of some of this video packet. Only its position and size are read. */
bool vg_zero_tail_breaks_packet(const AVCodecParameters *stream, const AVPacket *packet, int64_t start);

/* Whether a page of zeros starts between two positions, as where one of a copy's several threads did not finish. It may
 * also be silence, so it only explains frames that are missing there. */
bool vg_has_zeros_between(const struct vg_container *container, int64_t from, int64_t to);

/* Whether a demuxer whose last packet ends at `end` has given up at such a hole, before the zeros at `tail_start`. */
bool vg_demuxer_stopped_at_zeros(const struct vg_container *container, int64_t end, int64_t tail_start);

/* Whether part of an uncompressed frame is a hole in the file, which decodes without an error. */
bool vg_packet_has_zeroed_samples(const AVCodecContext *decoder, const AVPacket *packet);
