/* The real daemon on loopback, and a client for it. A failure here fails the test. What comes back lasts until the
 * test ends, and the daemon does not outlive it. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

enum { DAEMON_MAX_ARGUMENTS = 32 };

struct daemon {
    const char *words[DAEMON_MAX_ARGUMENTS];   /* flags beyond --listen and --state-dir */
    const char *wrapper[DAEMON_MAX_ARGUMENTS]; /* a command to run it through, such as env */
    const char *certificate;                   /* to trust, for HTTPS */
    const char *state_dir;                     /* scratch("state") unless set */

    /* Set by starting it. */
    pid_t pid;
    int port;
    const char *url, *token;
    const char *log; /* the path of its stdout and stderr, since it last started */
};

/* As in `struct daemon daemon = { .words = { "--workers", "1" } }; daemon_start(&daemon);`. Called again after it has
 * ended, this restarts it on the same state. */
void daemon_start(struct daemon *daemon);
/* Sends the signal, and returns the exit code, or 128 plus the signal that ended it. */
int daemon_end(struct daemon *daemon, int signal);
/* Asserts a clean exit on SIGTERM, which under ASan also means no leaks. */
void daemon_stop(struct daemon *daemon);
/* Waits until the log has this text. */
void daemon_await_log(const struct daemon *daemon, const char *text);

/* A program for --worker-program that measures nothing, so that jobs run until they are stopped. */
const char *idle_worker(void);

/* For polling: sleeps a moment, and fails the test once `*tries`, from 0, adds up to a minute. */
void poll_delay(int *tries, const char *what);

struct call {
    const char *path;
    const char *method;     /* GET, or POST if there is a body */
    const char *token;      /* the daemon's own; "" for none */
    const char *headers[8]; /* "Name: value" */
    /* At most one body: */
    const char *json;
    const char *form[16]; /* "name=value" or "name=@path", as multipart */
    const char *file;     /* a path, sent as it is */
};

struct reply {
    int status;
    const char *headers, *body;
    size_t size;
    json_t *json; /* borrowed; NULL if the body is not JSON */
};

/* As in `daemon_call(&daemon, "/v1/jobs", .form = { "clip=@film.mp4" })`. */
struct reply daemon_send(const struct daemon *daemon, const struct call *call);
#define daemon_call(daemon, ...) daemon_send(daemon, &(struct call){ .path = __VA_ARGS__ })

/* Asserts a 202, and returns the job's id. */
const char *accepted_id(struct reply reply);
#define daemon_submit(daemon, ...) accepted_id(daemon_call(daemon, "/v1/jobs", __VA_ARGS__))

/* Asserts a 200, and returns the JSON, borrowed. */
json_t *daemon_get(const struct daemon *daemon, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Waits for the job to end, in any state, and returns it, borrowed. */
json_t *daemon_finish(const struct daemon *daemon, const char *id);

/* Expects a problem document with this status, whose detail has these words. */
void expect_problem(struct reply reply, int status, const char *words);

/* "" if there is none. */
const char *header_of(struct reply reply, const char *name);

/* By a path such as "summary.score" or "frames.0.index": NULL, "" and NAN if it is not there. */
json_t *json_at(const json_t *value, const char *path);
const char *text_at(const json_t *value, const char *path);
double number_at(const json_t *value, const char *path);

/* A bare connection on which `text` has been sent, for what libcurl would not do. */
int daemon_connect(const struct daemon *daemon, const char *text);
/* The same, with a request that carries the token. Each of `headers` ends in CRLF. */
int daemon_begin(const struct daemon *daemon, const char *method, const char *path, const char *headers);
/* Reads from it until `text` has come or, with NULL, until it closes. Returns all that was read. */
const char *read_until(int socket, const char *text);
