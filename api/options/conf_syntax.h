/* Keeps libconfuse 3.3 from misreading a file. Left to itself, it
 *
 *   - drops an unquoted * or +, and most backslashes between double quotes, and ends a word at #;
 *   - expands a variable that is not set to nothing, which turns the folder "/shows/${NAME}" into /shows/;
 *   - accepts a section, a quotation or a comment that is still open at the end, and drops what is in the last two;
 *   - takes the next setting's name for a missing value, and a no-break space for a letter;
 *   - refuses a comment in a list, and counts a line that has a comment three times. */
#pragma once

#include "core/util/status.h"

#include <stddef.h>

/* Refuses what is incomplete or ambiguous, with the status `failure`. Otherwise `plain` is the same text with every
 * word quoted, and no comments. `text` must hold no NUL. Free `plain` whether or not this succeeds. */
enum vg_status vg_conf_normalise(const char *text, size_t size, enum vg_status failure, char **plain,
                                 struct vg_error *error);
