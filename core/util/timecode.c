/* A timecode labels frames as if the rate were whole. Drop-frame counting keeps up with the clock at 30000/1001 and
 * its multiples by leaving out the first 2 labels in 30 of each minute, except every tenth. */
#include "core/util/timecode.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Frames in each span of time. `minute` is one that drops labels, and `dropped` how many it drops. */
struct frame_counts {
    int64_t second, dropped, minute, ten_minutes;
};

static struct frame_counts frame_counts_of(struct vg_timecode timecode)
{
    int64_t second = ((int64_t)timecode.rate_num + timecode.rate_den / 2) / timecode.rate_den;
    second = second < 1 ? 1 : second;
    int64_t dropped = timecode.drop_frame && second % 30 == 0 ? second / 15 : 0;
    return (struct frame_counts){ second, dropped, 60 * second - dropped, 600 * second - 9 * dropped };
}

char *vg_timecode_format(struct vg_timecode timecode, char text[VG_TIMECODE_SIZE])
{
    struct frame_counts per = frame_counts_of(timecode);
    int64_t day = 144 * per.ten_minutes;
    int64_t frame = (timecode.frames % day + day) % day;

    int64_t rest = frame % per.ten_minutes;
    int64_t drops = 9 * (frame / per.ten_minutes) + (rest < per.dropped ? 0 : (rest - per.dropped) / per.minute);
    int64_t label = frame + drops * per.dropped;

    int seconds = (int)(label / per.second);
    snprintf(text, VG_TIMECODE_SIZE, "%02d:%02d:%02d%c%02d", seconds / 3600, seconds / 60 % 60, seconds % 60,
             per.dropped ? ';' : ':', (int)(label % per.second));
    return text;
}

/* Hours, minutes, seconds and frames. Editors separate them with any of ":;.,", whatever the counting. */
static bool read_fields(const char *text, int fields[4])
{
    text += strspn(text, " \t");
    for (int i = 0; i < 4; i++) {
        if (i > 0 && (!*text || !strchr(":;.,", *text++)))
            return false;

        int digits = 0;
        for (fields[i] = 0; digits < 4 && isdigit((unsigned char)*text); digits++)
            fields[i] = 10 * fields[i] + (*text++ - '0');
        if (digits == 0)
            return false;
    }
    return text[strspn(text, " \t\r\n")] == '\0';
}

bool vg_timecode_parse(struct vg_timecode *timecode, const char *text)
{
    struct frame_counts per = frame_counts_of(*timecode);
    int fields[4];
    if (!read_fields(text, fields) || fields[0] > 23 || fields[1] > 59 || fields[2] > 59 || fields[3] >= per.second)
        return false;

    int64_t minutes = 60 * fields[0] + fields[1];
    if (minutes % 10 != 0 && fields[2] == 0 && fields[3] < per.dropped)
        return false;

    int64_t frames = (60 * minutes + fields[2]) * per.second + fields[3] - (minutes - minutes / 10) * per.dropped;
    if (frames > INT32_MAX)
        return false;
    timecode->frames = (int32_t)frames;
    return true;
}
