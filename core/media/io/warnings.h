/* Warnings about the input, in the form that a job reports them: [{"code", "detail"}]. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>

/* Appends one to the array `warnings`. The detail must be valid UTF-8, so it must not quote a file name. */
enum vg_status vg_warn(json_t *warnings, struct vg_error *error, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
