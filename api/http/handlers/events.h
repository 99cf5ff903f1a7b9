/* A job's frames and state as server-sent events.
 *
 * A stream is a cursor into the job's archive, and reads on only when the client has received what came before. So
 * nothing queues up behind a slow reader, and a stream can resume anywhere. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_events;
