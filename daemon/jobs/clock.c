#include "daemon/jobs/clock.h"

#include <time.h>

double vg_now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

json_t *vg_json_time(double unix_s)
{
    time_t seconds = (time_t)unix_s;
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    return json_sprintf("%s.%03dZ", text, (int)(1000 * (unix_s - (double)seconds)));
}
