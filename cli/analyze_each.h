/* `vergence analyze --each`: measures many clips in turn, and sums them up as a batch. */
#pragma once

#include "cli/shared/arguments.h"

enum vg_status vg_analyze_each(struct vg_arguments *arguments, int *exit_code, struct vg_error *error);
