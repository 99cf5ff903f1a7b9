/* Faults of the whole picture that come and go with an edit, and so are decided over a shot rather than frame by frame.
 */
#pragma once

#include "core/judge/findings/faults.h"

/* Fills the readings of VG_FAULT_FLAT, VG_FAULT_SWAPPED and VG_FAULT_SYNC. */
enum vg_status vg_delivery_read(const struct vg_record *shot, int64_t count,
                                struct vg_reading *const readings[VG_FAULTS], struct vg_error *error);
