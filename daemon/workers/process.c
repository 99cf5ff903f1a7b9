#include "daemon/workers/process.h"

#include "api/jobs.h"
#include "daemon/log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

enum { GRACE_MS = 1500, MAX_LOGGED_LINES = 20, HANDLES = 5 };

struct vg_process {
    struct vg_process_params params;
    char job_id[VG_JOB_ID_SIZE];
    uv_process_t child;
    uv_pipe_t in, out, err;
    uv_timer_t grace;
    int open_handles, open_outputs;
    bool exited, dismissed, held, spoken, terminated;
    uint64_t heard_ms;
    struct vg_message_reader reader;

    char how[96];
    char line[256], last_line[256]; /* of its stderr */
    size_t line_length;
    int lines;
    char buffer[1 << 16];
};

struct told_line {
    uv_write_t request;
    char *text;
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

static void report_lost(struct vg_process *process, const char *how)
{
    if (process->dismissed)
        return;
    char text[sizeof process->last_line + 320];
    snprintf(text, sizeof text, *process->last_line ? "%s, after printing \"%s\"" : "%s", how, process->last_line);
    process->params.on_lost(process->params.context, text);
}

/* Its last messages may still be in the pipes when it exits. */
static void check_end(struct vg_process *process)
{
    if (process->exited && process->open_outputs == 0)
        report_lost(process, process->how);
}

static void on_child_exit(uv_process_t *child, int64_t exit_status, int signal_number)
{
    struct vg_process *process = child->data;
    process->exited = true;
    if (signal_number)
        snprintf(process->how, sizeof process->how, "crashed (%s)", strsignal(signal_number));
    else
        snprintf(process->how, sizeof process->how, "ended early with status %d", (int)exit_status);
    if (process->dismissed)
        close_all(process);
    else
        check_end(process);
}

static void lend_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    (void)wanted;
    struct vg_process *process = handle->data;
    *buffer = uv_buf_init(process->buffer, sizeof process->buffer);
}

static void on_output_end(struct vg_process *process, uv_stream_t *stream)
{
    close_handle(stream);
    process->open_outputs--;
    check_end(process);
}

static void on_stdout(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    struct vg_process *process = stream->data;
    if (size < 0)
        on_output_end(process, stream);
    if (size <= 0 || process->dismissed)
        return;
    process->spoken = true;
    process->heard_ms = uv_now(stream->loop);
    struct vg_error error;
    enum vg_status status = vg_message_feed(&process->reader, buffer->base, (size_t)size, &error);
    while (!status && !process->dismissed) {
        struct vg_message message;
        status = vg_message_next(&process->reader, &message, &error);
        if (status || !message.type)
            break;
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
    if (process->lines < MAX_LOGGED_LINES) {
        process->lines++;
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
    process->open_handles = HANDLES;
    if (failure) {
        close_all(process);
        return vg_fail(error, VG_WORKER_FAILED, "could not be started as %s (%s)", options.file, uv_strerror(failure));
    }
    process->open_outputs = 2;
    process->heard_ms = uv_now(loop);
    uv_read_start((uv_stream_t *)&process->out, lend_buffer, on_stdout);
    uv_read_start((uv_stream_t *)&process->err, lend_buffer, on_stderr);
    *started = process;
    return VG_OK;
}

static void on_told(uv_write_t *request, int status)
{
    (void)status; /* a worker that has gone is noticed by its exit */
    struct told_line *line = (struct told_line *)request;
    free(line->text);
    free(line);
}

void vg_process_tell(struct vg_process *process, json_t *value)
{
    struct told_line *line = malloc(sizeof *line);
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    if (line && text) {
        line->text = text;
        uv_buf_t parts[] = { uv_buf_init(text, (unsigned)strlen(text)), uv_buf_init((char *)"\n", 1) };
        if (uv_write(&line->request, (uv_stream_t *)&process->in, parts, 2, on_told) == 0)
            return;
    } else if (!process->exited) {
        uv_process_kill(&process->child, SIGTERM);
    }
    free(text);
    free(line);
}

void vg_process_hold(struct vg_process *process, bool held)
{
    if (held == process->held || uv_is_closing((uv_handle_t *)&process->out))
        return;
    process->held = held;
    process->heard_ms = uv_now(process->out.loop);
    if (held)
        uv_read_stop((uv_stream_t *)&process->out);
    else
        uv_read_start((uv_stream_t *)&process->out, lend_buffer, on_stdout);
}

bool vg_process_has_spoken(const struct vg_process *process)
{
    return process->spoken;
}

uint64_t vg_process_silence_ms(const struct vg_process *process)
{
    bool excused = process->held || (process->params.remote && !process->spoken && !process->exited);
    return excused ? 0 : uv_now(process->out.loop) - process->heard_ms;
}

static void on_grace_over(uv_timer_t *timer)
{
    struct vg_process *process = timer->data;
    uv_process_kill(&process->child, process->params.remote && !process->terminated ? SIGTERM : SIGKILL);
    process->terminated = true;
}

void vg_process_dismiss(struct vg_process *process, bool finished)
{
    process->dismissed = true;
    if (process->exited) {
        close_all(process);
        return;
    }
    vg_process_hold(process, false);
    /* One that has finished keeps its stdin, or it would exit with an error, and Slurm would record a failed step. */
    if (!finished) {
        close_handle(&process->in);
        on_grace_over(&process->grace);
    }
    uv_timer_start(&process->grace, on_grace_over, GRACE_MS, GRACE_MS);
}
