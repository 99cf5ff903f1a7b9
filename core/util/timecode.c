/* A timecode labels frames as if the rate were whole. Drop-frame counting keeps up with the clock at 30000/1001 and
 * its multiples by leaving out the first 2 labels in 30 of each minute, except every tenth. */
#include "core/util/timecode.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Frames in each span of time. `minute` is one that drops labels, and `dropped` how many it drops. */
struct frame_counts {
    int64_t second, dropped, minute, ten_minutes, day;
};

int64_t vg_timecode_nominal_rate(struct vg_timecode timecode)
{
    int64_t rate = ((int64_t)timecode.rate_num + timecode.rate_den / 2) / timecode.rate_den;
    return rate < 1 ? 1 : rate;
}

static struct frame_counts frame_counts_of(struct vg_timecode timecode)
{
    int64_t second = vg_timecode_nominal_rate(timecode);
    int64_t dropped = timecode.drop_frame && second % 30 == 0 ? second / 15 : 0;
    int64_t ten_minutes = 600 * second - 9 * dropped;
    return (struct frame_counts){ second, dropped, 60 * second - dropped, ten_minutes, 144 * ten_minutes };
}

static int64_t since_midnight(struct frame_counts per, int64_t frames)
{
    return (frames % per.day + per.day) % per.day;
}

int64_t vg_timecode_unwrap(struct vg_timecode timecode, int64_t frames)
{
    struct frame_counts per = frame_counts_of(timecode);
    int64_t earliest = timecode.frames - per.day / 2;
    return earliest + since_midnight(per, frames - earliest);
}

char *vg_timecode_format(struct vg_timecode timecode, char text[VG_TIMECODE_SIZE])
{
    return vg_timecode_label(timecode, timecode.frames, text);
}

char *vg_timecode_label(struct vg_timecode timecode, int64_t frames, char text[VG_TIMECODE_SIZE])
{
    struct frame_counts per = frame_counts_of(timecode);
    int64_t frame = since_midnight(per, frames);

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

bool vg_timecode_parse_near(struct vg_timecode near, const char *text, int64_t *frames)
{
    struct vg_timecode timecode = near;
    if (!text || !vg_timecode_parse(&timecode, text))
        return false;

    *frames = vg_timecode_unwrap(near, timecode.frames);
    return true;
}
