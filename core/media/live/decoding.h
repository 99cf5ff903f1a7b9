/* The thread that decodes one connection's packets, and shows the frames to their camera. */
#pragma once

#include "core/media/live/camera.h"

struct vg_decoding;

/* `stream` must last until it is stopped. */
enum vg_status vg_decoding_start(struct vg_camera *camera, const AVStream *stream, struct vg_decoding **decoding,
                                 struct vg_error *error);
void vg_decoding_stop(struct vg_decoding *decoding);

/* Takes a packet that has just arrived, and never waits. Fails if decoding has. */
enum vg_status vg_decoding_feed(struct vg_decoding *decoding, AVPacket *packet, struct vg_error *error);
