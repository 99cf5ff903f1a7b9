#include "core/media/subtitles/position.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>

/* WebVTT's font is 5 % of the picture's height, and its lines are 1.2 times that. */
static const double LINE_PITCH = 0.06;

/* The top leaves the title-safe margin. */
static const struct vg_cue_position TOP = { VG_POSITION_GIVEN, 0.05, 0 };
static const struct vg_cue_position MIDDLE = { VG_POSITION_GIVEN, 0.5, 0.5 };

/* The number after a tag such as \an, or 0. */
static long number_after(const char *override, const char *tag)
{
    const char *found = strstr(override, tag);
    return found ? strtol(found + strlen(tag), NULL, 10) : 0;
}

void vg_position_read_override(struct vg_cue_position *position, const char *override)
{
    /* \an is laid out as a numeric keypad is. The older \a adds 4 to its bottom row for the top, and 8 for the middle.
     */
    long keypad = number_after(override, "\\an"), older = number_after(override, "\\a");

    if (position->kind == VG_POSITION_UNKNOWN || strstr(override, "\\pos") || strstr(override, "\\move"))
        position->kind = VG_POSITION_UNKNOWN;
    else if (keypad >= 7 || (older >= 5 && older <= 7))
        *position = TOP;
    else if (keypad >= 4 || older >= 9)
        *position = MIDDLE;
}

/* `value` is a percentage with an optional alignment, or a count of lines: from the top, or if negative the bottom. */
static void read_line(struct vg_cue_position *position, const char *value)
{
    char *end;
    double number = strtod(value, &end);
    if (end == value || !isfinite(number))
        return;

    double y = number * LINE_PITCH, anchor = 0;
    if (*end == '%') {
        y = number / 100;
        if (av_stristart(end, "%,center", NULL) || av_stristart(end, "%,middle", NULL))
            anchor = 0.5;
        else if (av_stristart(end, "%,end", NULL))
            anchor = 1;
    } else if (number < 0) {
        y = 1 + (number + 1) * LINE_PITCH;
        anchor = 1;
    }
    *position = (struct vg_cue_position){ VG_POSITION_GIVEN, av_clipd(y, 0, 1), anchor };
}

void vg_position_read_settings(struct vg_cue_position *position, const char *settings)
{
    const char *line = av_stristr(settings, "line:");

    if (av_stristr(settings, "region:") || av_stristr(settings, "vertical:") || av_stristr(settings, "Y1:"))
        position->kind = VG_POSITION_UNKNOWN;
    else if (line && position->kind != VG_POSITION_UNKNOWN)
        read_line(position, line + strlen("line:"));
}
