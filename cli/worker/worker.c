/* `vergence worker`: reads one task from stdin, and writes messages on stdout. See api/protocol/protocol.h. */
#include "api/json/json.h"
#include "cli/shared/command.h"
#include "cli/worker/edit.h"
#include "cli/worker/live.h"
#include "cli/worker/machine.h"
#include "cli/worker/measure.h"
#include "cli/worker/overlay.h"
#include "cli/worker/read_watch.h"
#include "cli/worker/render.h"
#include "cli/worker/subtitles.h"
#include "cli/worker/verify.h"
#include "core/measure/pipeline/range.h"
#include "core/util/arithmetic.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct {
    const char *name;
    vg_task_function *run;
} tasks[] = {
    { "measure", vg_task_measure }, { "verify", vg_task_verify },       { "live", vg_task_live },
    { "render", vg_task_render },   { "subtitles", vg_task_subtitles }, { "edit", vg_task_edit },
    { "overlay", vg_task_overlay },
};

enum { MAX_NICENESS = 19 };

/* Static, because the thread that sets them runs until the process ends. */
static _Atomic int thread_limit;
static _Atomic bool paused, key_frame_wanted;

/* NULL when stdin has ended, or holds something other than JSON. */
static json_t *read_line(void)
{
    return json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL);
}

static int read_thread_count(const json_t *line, const char *name, int otherwise)
{
    return (int)fmin(fmax(vg_json_get_number(line, name, otherwise), 1), VG_MAX_THREADS);
}

/* Applies the daemon's later lines, and ends the process when the daemon goes away. */
static void *read_updates(void *unused)
{
    (void)unused;
    for (json_t *line; (line = read_line()); json_decref(line)) {
        thread_limit = read_thread_count(line, "threads", thread_limit);
        if (json_object_get(line, "paused"))
            paused = json_is_true(json_object_get(line, "paused"));
        if (json_is_true(json_object_get(line, "key_frame")))
            key_frame_wanted = true;
    }
    _exit(VG_EXIT_ERROR);
}

static enum vg_status set_limits(const json_t *request, struct vg_error *error)
{
    /* A core dump would hold footage. The limit does not stop dumps that are piped to a collector; the flag does. */
    bool failed = setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 }) != 0;

#ifndef __SANITIZE_ADDRESS__ /* ASan traces its own process, and reserves terabytes */
    failed = failed || prctl(PR_SET_DUMPABLE, 0) != 0;

    struct rlimit memory;
    rlim_t bytes = (rlim_t)fmax(vg_json_get_number(request, "memory_limit_mb", 0), 0) << 20;
    if (bytes && getrlimit(RLIMIT_DATA, &memory) == 0 && bytes < memory.rlim_cur)
        failed = failed || setrlimit(RLIMIT_DATA, &(struct rlimit){ bytes, bytes }) != 0;
#endif

    int increment = (int)fmin(fmax(vg_json_get_number(request, "nice", 0), 0), MAX_NICENESS);
    failed = failed || setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + increment) != 0;
    return failed ? vg_fail_errno(error, "cannot set the worker's limits") : VG_OK;
}

/* The machine is checked before the task, since a share may be mounted just after the task has missed it, and again
 * after a failure, since one may go away in the middle. */
static enum vg_status run_checked(struct vg_task *task, vg_task_function *run, struct vg_error *error)
{
    task->machine_at_fault = vg_machine_check(task, error) != VG_OK;
    if (task->machine_at_fault)
        return error->status;

    struct vg_read_watch watch;
    if (vg_read_watch_start(&watch, task, error))
        return error->status;
    enum vg_status status = run(task, error);
    vg_read_watch_stop(&watch);
    if (!status)
        return VG_OK;

    task->machine_at_fault = vg_machine_check(task, error) != VG_OK;
    return error->status;
}

static json_t *failure_to_json(const struct vg_task *task, const struct vg_error *error)
{
    return vg_json_join(vg_json_error(error), json_pack("{so*}", "wait", task->machine_at_fault ? json_true() : NULL));
}

static enum vg_status run_task(struct vg_task *task, struct vg_error *error)
{
    /* The first message shows the daemon that a Slurm step has left the queue. */
    if (set_limits(task->request, error) || vg_message_send(task->out, VG_MESSAGE_HEARTBEAT, json_object(), error))
        return error->status;

    thread_limit = read_thread_count(task->request, "threads", vg_core_count());
    task->max_threads = read_thread_count(task->request, "max_threads", vg_max(vg_core_count(), thread_limit));
    pthread_t reader;
    if (pthread_create(&reader, NULL, read_updates, NULL) != 0)
        return vg_fail(error, VG_NO_MEMORY, "cannot start a thread");
    pthread_detach(reader);

    const char *name = vg_json_get_text(task->request, "task");
    for (size_t i = 0; name && i < VG_COUNT(tasks); i++)
        if (strcmp(name, tasks[i].name) == 0)
            return run_checked(task, tasks[i].run, error);
    return vg_fail(error, VG_BAD_REQUEST, "the worker's first line must be a JSON task that this release knows");
}

int vg_command_worker(int argc, char **argv)
{
    (void)argv;
    if (argc > 1 || isatty(STDIN_FILENO))
        return vg_exit_with(
            &(struct vg_error){ VG_BAD_OPTION, "the worker is for vergenced to run; use vergence analyze" });

    /* Messages get their own descriptor, so that a library that prints to stdout cannot corrupt them. */
    FILE *out = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
    if (!out || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return VG_EXIT_ERROR;
    /* Otherwise exit() can wait for the thread that is blocked on stdin. */
    __fsetlocking(stdin, FSETLOCKING_BYCALLER);

    json_t *request = read_line();
    const char **roots = vg_json_strings(json_object_get(request, "roots"));
    struct vg_task task = { .request = request,
                            .options = json_object_get(request, "options"),
                            .roots = roots,
                            .out = out,
                            .result = json_object(),
                            .thread_limit = &thread_limit,
                            .paused = &paused,
                            .key_frame_wanted = &key_frame_wanted };

    struct vg_error error;
    enum vg_status status = roots ? run_task(&task, &error) : vg_fail_memory(&error);
    if (status)
        vg_message_send(out, VG_MESSAGE_FAILED, failure_to_json(&task, &error), &error);
    else
        status = vg_message_send(out, VG_MESSAGE_DONE, json_incref(task.result), &error);

    json_decref(task.result);
    json_decref(request);
    free(roots);
    fclose(out);
    return status ? VG_EXIT_ERROR : VG_EXIT_PASS;
}
