#include "core/util/text.h"

#include "core/util/arithmetic.h"

#include <ctype.h>

/* The first is what a file gets from being converted twice. */
static size_t line_ending_length(const char *text)
{
    static const char *const endings[] = { "\r\r\n", "\r\n", "\r", "\n" };

    for (size_t i = 0; i < VG_COUNT(endings); i++)
        if (strncmp(text, endings[i], strlen(endings[i])) == 0)
            return strlen(endings[i]);
    return 0;
}

char *vg_take_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    *rest = end + line_ending_length(end);

    char *kept = line;
    for (const char *at = line + vg_bom_length(line, end - line); at < end; at++)
        if (*at == '\t' || !iscntrl((unsigned char)*at))
            *kept++ = *at;

    while (kept > line && isblank((unsigned char)kept[-1]))
        kept--;
    *kept = '\0';
    return line + strspn(line, " \t");
}
