/* Runs the real daemon with stand_in.sh as its worker. A job's name is a line of shell that the worker runs before it
 * sends the rest of its frames, such as "frames 5; gate go" or "crash".
 *
 * The first half of the frames lie at -3.5 %, which scores 72.35 on a TV, and the rest at 0, which scores 100. */
#pragma once

#include "tests/support/daemon.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <signal.h>
#include <string.h>

struct footage {
    int frames; /* an even number */
    int picture_bytes;
};

/* Starts the daemon with these flags added to its own, and scratch("media") as its media root. */
void stand_in_start(struct daemon *daemon, struct footage footage);
/* Changes what later probes find. `input` is JSON. */
void stand_in_set_input(const char *input, int frames);

/* `members` are added to the JSON, as in ", \"priority\": 1". */
const char *stand_in_request(const char *script, const char *members);
const char *stand_in_submit(const struct daemon *daemon, const char *script);
void open_gate(const char *name);

/* The tasks that workers have been given, as an array that lasts until the next call. Waits for `at_least`. */
const json_t *stand_in_tasks(int at_least);
/* Waits until every worker that was started has exited. */
void await_no_workers(void);

json_t *await_frames(const struct daemon *daemon, const char *id, int count);
json_t *await_text(const struct daemon *daemon, const char *id, const char *path, const char *text);
/* Asserts that the job is done, with each frame once and in order, and the summary of them all. */
void assert_complete(const struct daemon *daemon, const char *id, int frames);

int count_entries(const char *folder);
/* Whether any file under `folder` has this text. */
bool is_stored(const char *folder, const char *text);
