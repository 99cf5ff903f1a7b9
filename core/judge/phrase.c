#include "core/judge/phrase.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

struct vg_phrase vg_phrase(const char *format, ...)
{
    struct vg_phrase phrase;
    va_list values;

    va_start(values, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, values);
    va_end(values);
    return phrase;
}

struct vg_phrase vg_phrase_if_known(const char *before, double number, int decimals, const char *after)
{
    return isfinite(number) ? vg_phrase("%s%.*f%s", before, decimals, number, after) : (struct vg_phrase){ "" };
}

double vg_round_down(double number)
{
    if (number <= 0)
        return 0;

    double unit = pow(10, floor(log10(number)) - 1);
    return floor(number / unit) * unit;
}
