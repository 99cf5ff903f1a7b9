/* The JSON shapes of core types that several replies share. Each returns a new reference, or NULL when out of memory.
 */
#pragma once

#include "core/judge/findings/shared/rig_estimate.h"
#include "core/judge/verdict/summary.h"

#include <jansson.h>

json_t *vg_json_viewing(const struct vg_viewing *viewing);
json_t *vg_json_summary(const struct vg_summary *summary, const struct vg_viewing *viewing);
json_t *vg_json_frame(int64_t index, const struct vg_record *record, const struct vg_viewing *viewing);
json_t *vg_json_timecode(struct vg_timecode timecode);

/* A figure for each axis of the rig. Keystone is null if `measured`, a frame that they come from, has none stored. */
json_t *vg_json_rig(const double figures[VG_RIG_AXES], const struct vg_record *measured,
                    const struct vg_viewing *viewing);

/* Null for zones that are NAN. */
json_t *vg_json_zones(struct vg_zones zones);

/* {"disparity_percent"}, and for a headset "disparity_deg" and "nearest_m", which is null at infinity. All are null if
 * `near_percent` is NAN. */
json_t *vg_json_depth(const struct vg_viewing *viewing, double near_percent, double median_percent, double far_percent);
/* The same for part of a measured frame. It has no median, and null extremes if nothing there is proven. */
json_t *vg_json_region_depth(const struct vg_viewing *viewing, double near_percent, double far_percent);

/* If the summary counts damaged frames, adds a "damaged-frames" warning to the array, in place of any earlier one. */
void vg_warn_of_damage(json_t *warnings, const struct vg_summary *summary);
