/* A batch as one page for the producer: the verdict, the totals, and why each failing shot fails. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>
#include <stdio.h>

/* `batch` is what vg_batch_json gives. NULL is out of memory. */
enum vg_status vg_batch_page_write(const json_t *batch, FILE *out, struct vg_error *error);
