#include "tests/support/daemon.h"

#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_US = 10000, MAX_PAUSES = 6000 };

void poll_delay(int *tries, const char *what)
{
    cr_assert(++*tries < MAX_PAUSES, "gave up waiting for %s", what);
    usleep(PAUSE_US);
}

const char *idle_worker(void)
{
    const char *path = write_text(scratch("idle-worker"), "#!/bin/sh\nwhile read -r line; do :; done\n");
    chmod(path, 0700);
    return path;
}

static const char **append_arguments(const char **end, const char *const *words)
{
    for (int i = 0; i < DAEMON_MAX_ARGUMENTS && words[i]; i++)
        *end++ = words[i];
    return end;
}

static pid_t spawn(const struct daemon *daemon)
{
    const char *words[3 * DAEMON_MAX_ARGUMENTS] = { 0 };
    const char *command[DAEMON_MAX_ARGUMENTS] = { built_path("vergenced"), "--listen", "127.0.0.1:0", "--state-dir",
                                                  daemon->state_dir };
    append_arguments(append_arguments(append_arguments(words, daemon->wrapper), command), daemon->words);

    int log = open(daemon->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        execvp(daemon->wrapper[0] ? daemon->wrapper[0] : command[0], (char *const *)words);
        _exit(127);
    }

    close(log);
    cr_assert(log >= 0 && child > 0, "cannot start the daemon");
    return child;
}

void daemon_await_log(const struct daemon *daemon, const char *text)
{
    for (int tries = 0; !strstr(read_text(daemon->log), text); poll_delay(&tries, text))
        cr_assert(waitpid(daemon->pid, NULL, WNOHANG) == 0, "the daemon has ended: %s", read_text(daemon->log));
}

void daemon_start(struct daemon *daemon)
{
    static int starts;
    daemon->state_dir = daemon->state_dir ? daemon->state_dir : scratch("state");
    daemon->log = scratch("daemon-%d.log", starts++);
    daemon->pid = spawn(daemon);
    daemon_await_log(daemon, "/?token=");

    const char *url = strstr(read_text(daemon->log), "listening on ") + strlen("listening on ");
    daemon->url = text_of("%.*s", (int)strcspn(url, "\n"), url);
    daemon->port = (int)strtol(strrchr(daemon->url, ':') + 1, NULL, 10);
    const char *token = read_text(text_of("%s/token", daemon->state_dir));
    daemon->token = text_of("%.*s", (int)strcspn(token, "\n"), token);
}

int daemon_end(struct daemon *daemon, int signal)
{
    int status = 0;
    cr_assert(daemon->pid > 0 && kill(daemon->pid, signal) == 0, "the daemon is not running");
    for (int tries = 0; waitpid(daemon->pid, &status, WNOHANG) == 0;)
        poll_delay(&tries, "the daemon to end");

    daemon->pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void daemon_stop(struct daemon *daemon)
{
    int status = daemon_end(daemon, SIGTERM);
    cr_assert(status == 0, "the daemon ended with %d: %s", status, read_text(daemon->log));
}
