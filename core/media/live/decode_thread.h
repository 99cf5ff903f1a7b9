/* The thread that decodes one connection's packets into a frame queue.
 *
 * A packet cannot be dropped alone, since later ones are predicted from it. So a decoder that has fallen behind keeps
 * working, which soon makes up for a short delay, until a key frame arrives that it can skip to. */
#pragma once

#include "core/media/live/frame_queue.h"

struct vg_decode_thread;

/* `output` and `stream` must last until the thread is stopped. Stopping it also frees it. */
enum vg_status vg_decode_thread_start(struct vg_frame_queue *output, const AVStream *stream,
                                      struct vg_decode_thread **thread, struct vg_error *error);
void vg_decode_thread_stop(struct vg_decode_thread *thread);

/* Takes ownership of a packet that has just arrived, and never waits for the decoder. Fails if decoding has failed. */
enum vg_status vg_decode_thread_send(struct vg_decode_thread *thread, AVPacket *packet, struct vg_error *error);
