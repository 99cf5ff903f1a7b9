/* Text that users hand us. */
#pragma once

#include <string.h>

/* The length of the UTF-8 byte-order mark that Windows programs put before text: 3, or 0 if there is none. */
static inline size_t vg_bom_length(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

/* Cuts the next line out of the text, without control characters, a byte-order mark or surrounding spaces. */
char *vg_take_line(char **rest);
