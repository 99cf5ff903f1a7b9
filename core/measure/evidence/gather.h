/* Gathers a frame's evidence: the measurements, beyond depth, that findings need. Like depth, it depends on the
 * pictures alone.
 *
 * Each kind of evidence is a module of this folder. It fills its own members of the record, and sets its bit in
 * `known` if it has one. */
#pragma once

#include "core/measure/evidence/history.h"
#include "core/measure/frame.h"

/* One thread's buffers. */
struct vg_gatherer;

enum vg_status vg_gatherer_open(struct vg_gatherer **gatherer, const struct vg_eye_format *format,
                                struct vg_error *error);

/* Accepts NULL. */
void vg_gatherer_close(struct vg_gatherer *gatherer);

/* Fills all of the record but `storage` and `moment`, for any frame that was decoded. The record starts as zeros. */
enum vg_status vg_evidence_gather(struct vg_gatherer *gatherer, const struct vg_frame *frame,
                                  const struct vg_history *history, const struct vg_depth *depth,
                                  struct vg_record *record, struct vg_error *error);
