/* Wall-clock times, as the API writes them. */
#pragma once

#include <jansson.h>

double vg_now_s(void);

/* RFC 3339 in UTC, to the millisecond, so that times sort as text. */
json_t *vg_json_time(double unix_s);
