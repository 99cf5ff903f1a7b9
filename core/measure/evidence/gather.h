/* Gathers a frame's evidence. Like depth, it depends on the pictures alone. */
#pragma once

#include "core/measure/frame.h"

/* Evidence looks only backward, so that a live reading never waits for a later frame. */
enum { VG_EVIDENCE_HISTORY = 6 };

/* earlier[k] points to both small pictures of the frame k + 1 before. NULL before the clip, and for damaged frames. */
struct vg_history {
    const struct vg_picture *earlier[VG_EVIDENCE_HISTORY];
};

/* Serves one thread. */
struct vg_gatherer;

enum vg_status vg_gatherer_open(struct vg_gatherer **gatherer, const struct vg_eye_format *format,
                                struct vg_error *error);
void vg_gatherer_close(struct vg_gatherer *gatherer);

/* Runs on every frame that was decoded, measured or not. `evidence` starts as zeros. */
enum vg_status vg_evidence_gather(struct vg_gatherer *gatherer, const struct vg_frame *frame,
                                  const struct vg_history *history, const struct vg_depth *depth,
                                  struct vg_evidence *evidence, struct vg_error *error);
