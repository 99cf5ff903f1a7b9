/* Warnings as a job lists them: [{"code", "detail"}]. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>

/* The detail must be UTF-8, so it quotes no names of files. */
enum vg_status vg_warn(json_t *warnings, struct vg_error *error, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
