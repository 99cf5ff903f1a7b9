#include "daemon/workers/process.h"

#include "api/jobs.h"
#include "daemon/log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

enum {
    GRACE_MS = 1500,       /* between the signals that end a dismissed worker */
    MAX_LOGGED_LINES = 20, /* of one worker's stderr, so that it cannot flood the log */
    HANDLE_COUNT = 5,      /* the process, its three pipes and the timer */

    MAX_PROLOG_BYTES = 1 << 20, /* what Slurm may print before a worker starts */
};

struct vg_process {
    struct vg_process_params params;
    char job_id[VG_JOB_ID_SIZE];

    uv_process_t child;
    uv_pipe_t in, out, err;
    uv_timer_t grace;
    int open_handles, open_outputs;
    char buffer[1 << 16]; /* for reading either output */

    bool exited, dismissed, paused, has_message, signalled;
    char exit_reason[96];
    uint64_t last_output_ms;
    struct vg_message_reader reader;

    /* Its stderr. */
    char line[256], last_line[256];
    size_t line_length;
    int logged_lines;
};

static void on_closed(uv_handle_t *handle)
{
    struct vg_process *process = handle->data;
    if (--process->open_handles > 0)
        return;
    vg_message_reader_free(&process->reader);
    free(process);
}

static void close_handle(void *handle)
{
    if (!uv_is_closing(handle))
        uv_close(handle, on_closed);
}

static void close_all(struct vg_process *process)
{
    close_handle(&process->in);
    close_handle(&process->out);
    close_handle(&process->err);
    close_handle(&process->grace);
    close_handle(&process->child);
}

static void report_lost(struct vg_process *process, const char *reason)
{
    if (process->dismissed)
        return;

    char text[sizeof process->last_line + 320];
    snprintf(text, sizeof text, *process->last_line ? "%s, after printing \"%s\"" : "%s", reason, process->last_line);
    process->params.on_lost(process->params.context, text);
}

/* Its last messages may still be in the pipes when it exits. */
static void report_if_ended(struct vg_process *process)
{
    if (process->exited && process->open_outputs == 0)
        report_lost(process, process->exit_reason);
}

static void on_child_exit(uv_process_t *child, int64_t exit_status, int signal_number)
{
    struct vg_process *process = child->data;
    process->exited = true;

    if (signal_number)
        snprintf(process->exit_reason, sizeof process->exit_reason, "crashed (%s)", strsignal(signal_number));
    else
        snprintf(process->exit_reason, sizeof process->exit_reason, "ended early with status %d", (int)exit_status);

    if (process->dismissed)
        close_all(process);
    else
        report_if_ended(process);
}

static void on_alloc(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buffer)
{
    (void)suggested_size;
    struct vg_process *process = handle->data;
    *buffer = uv_buf_init(process->buffer, sizeof process->buffer);
}

static void on_output_end(struct vg_process *process, uv_stream_t *stream)
{
    close_handle(stream);
    process->open_outputs--;
    report_if_ended(process);
}

static void on_stdout(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    struct vg_process *process = stream->data;
    if (size < 0)
        on_output_end(process, stream);
    if (size <= 0 || process->dismissed)
        return;

    process->last_output_ms = uv_now(stream->loop);

    struct vg_error error;
    enum vg_status status = vg_message_feed(&process->reader, buffer->base, (size_t)size, &error);
    while (!status && !process->dismissed) {
        struct vg_message message;
        status = vg_message_next(&process->reader, &message, &error);
        if (status || !message.type)
            break;
        process->has_message = true;
        process->params.on_message(process->params.context, &message);
    }

    if (status) {
        vg_error_set(&error, status, "was not understood (%s)", error.detail);
        report_lost(process, error.detail);
    }
}

static void end_line(struct vg_process *process)
{
    if (process->line_length == 0)
        return;

    snprintf(process->last_line, sizeof process->last_line, "%.*s", (int)process->line_length, process->line);
    process->line_length = 0;

    if (process->logged_lines < MAX_LOGGED_LINES) {
        process->logged_lines++;
        vg_log(LOG_WARNING, process->job_id, "worker: %s", process->last_line);
    }
}

static void on_stderr(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    struct vg_process *process = stream->data;
    for (ssize_t i = 0; i < size && !process->params.secret && !process->dismissed; i++) {
        if (buffer->base[i] == '\n')
            end_line(process);
        else if (process->line_length < sizeof process->line)
            process->line[process->line_length++] = buffer->base[i];
    }

    if (size < 0) {
        end_line(process);
        on_output_end(process, stream);
    }
}

/* Closing its stdin ends a worker, but an srun that waits in Slurm's queue is not reading that. */
static void end_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* libuv has no hook of its own between fork and exec. */
static void hook_forks(void)
{
    pthread_atfork(NULL, NULL, end_with_parent);
}

enum vg_status vg_process_start(struct vg_process **started, uv_loop_t *loop, const struct vg_process_params *params,
                                struct vg_error *error)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, hook_forks);

    struct vg_process *process = calloc(1, sizeof *process);
    if (!process)
        return vg_fail_memory(error);
    process->params = *params;
    process->reader.preamble_budget = params->remote ? MAX_PROLOG_BYTES : 0;
    snprintf(process->job_id, sizeof process->job_id, "%s", params->job_id);

    uv_pipe_init(loop, &process->in, 0);
    uv_pipe_init(loop, &process->out, 0);
    uv_pipe_init(loop, &process->err, 0);
    uv_timer_init(loop, &process->grace);

    uv_stdio_container_t pipes[] = {
        { .flags = UV_CREATE_PIPE | UV_READABLE_PIPE, .data.stream = (uv_stream_t *)&process->in },
        { .flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&process->out },
        { .flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&process->err },
    };
    uv_process_options_t options = { .file = params->words[0],
                                     .args = (char **)params->words,
                                     .exit_cb = on_child_exit,
                                     .stdio = pipes,
                                     .stdio_count = 3 };

    int failure = uv_spawn(loop, &process->child, &options);
    process->child.data = process->in.data = process->out.data = process->err.data = process->grace.data = process;
    process->open_handles = HANDLE_COUNT;
    if (failure) {
        close_all(process);
        return vg_fail(error, VG_WORKER_FAILED, "could not be started as %s (%s)", options.file, uv_strerror(failure));
    }

    process->open_outputs = 2;
    process->last_output_ms = uv_now(loop);
    uv_read_start((uv_stream_t *)&process->out, on_alloc, on_stdout);
    uv_read_start((uv_stream_t *)&process->err, on_alloc, on_stderr);

    *started = process;
    return VG_OK;
}

static void on_sent(uv_write_t *request, int status)
{
    (void)status; /* a worker that has gone is noticed by its exit */
    free(request->data);
    free(request);
}

void vg_process_send(struct vg_process *process, json_t *value)
{
    uv_write_t *request = malloc(sizeof *request);
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);

    if (request && text) {
        request->data = text;
        uv_buf_t parts[] = { uv_buf_init(text, (unsigned)strlen(text)), uv_buf_init((char *)"\n", 1) };
        if (uv_write(request, (uv_stream_t *)&process->in, parts, 2, on_sent) == 0)
            return;
    } else if (!process->exited) {
        uv_process_kill(&process->child, SIGTERM);
    }

    free(text);
    free(request);
}

void vg_process_set_paused(struct vg_process *process, bool paused)
{
    if (paused == process->paused || uv_is_closing((uv_handle_t *)&process->out))
        return;

    process->paused = paused;
    process->last_output_ms = uv_now(process->out.loop);
    if (paused)
        uv_read_stop((uv_stream_t *)&process->out);
    else
        uv_read_start((uv_stream_t *)&process->out, on_alloc, on_stdout);
}

uint64_t vg_process_idle_ms(const struct vg_process *process)
{
    bool waiting = process->paused || (process->params.remote && !process->has_message && !process->exited);
    return waiting ? 0 : uv_now(process->out.loop) - process->last_output_ms;
}

/* srun gets SIGTERM first, so that it can cancel its step. */
static void signal_child(uv_timer_t *timer)
{
    struct vg_process *process = timer->data;
    uv_process_kill(&process->child, process->params.remote && !process->signalled ? SIGTERM : SIGKILL);
    process->signalled = true;
}

void vg_process_dismiss(struct vg_process *process, bool finished)
{
    process->dismissed = true;
    if (process->exited) {
        close_all(process);
        return;
    }

    vg_process_set_paused(process, false);

    /* A finished worker keeps its stdin. Otherwise it would exit with an error, and Slurm would record a failed step.
     */
    if (!finished) {
        close_handle(&process->in);
        signal_child(&process->grace);
    }
    uv_timer_start(&process->grace, signal_child, GRACE_MS, GRACE_MS);
}
