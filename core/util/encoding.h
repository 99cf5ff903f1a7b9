/* Turns a text file's bytes into UTF-8, for formats that cannot declare their encoding, such as SRT and EDLs. */
#pragma once

#include "core/util/status.h"

#include <stdbool.h>
#include <stddef.h>

struct vg_decoded_text {
    char *text; /* owned, and freed with free() */
    char encoding[48];
    bool guessed; /* the encoding was inferred from the frequencies of letters */
};

/* `encoding` applies to a file that is not UTF-8. If it is NULL, uchardet names one. Text that cannot be decoded is
 * VG_UNREADABLE. */
enum vg_status vg_text_decode(const char *bytes, size_t size, const char *encoding, struct vg_decoded_text *decoded,
                              struct vg_error *error);
