/* The file `totals` in a live job's folder, which keeps the job's running totals once its old frames have expired.
 *
 * It holds a JSON object and then that text's CRC-32 as a 64-bit integer. The object has "format", the sums by name,
 * and "medians", a list of [median disparity in steps, number of frames]. Version 1 had a binary struct for the object.
 * Both functions block. */
#pragma once

#include "core/judge/verdict/summary.h"

/* Replaces the file atomically. */
enum vg_status vg_totals_save(const char *folder, const struct vg_totals *totals, struct vg_error *error);

/* Loads the file into new totals, which stay empty if it is missing or damaged. */
enum vg_status vg_totals_load(const char *folder, struct vg_totals *totals, struct vg_error *error);
