#include "tests/support/scratch.h"

#include "core/util/files.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Criterion runs each test in a process of its own, so these belong to one test. */
static char folder[] = "/tmp/vergence-test-XXXXXX";
static struct kept {
    struct kept *next;
    char *text;
} * kept;

static const char *keep(char *text)
{
    struct kept *entry = malloc(sizeof *entry);
    if (!entry || !text)
        abort();
    entry->next = kept;
    entry->text = text;
    kept = entry;
    return text;
}

static const char *keep_formatted(const char *format, va_list values)
{
    char *text;
    return keep(vasprintf(&text, format, values) < 0 ? NULL : text);
}

const char *text_of(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *text = keep_formatted(format, values);
    va_end(values);
    return text;
}

static void remove_folder(void)
{
    vg_folder_remove(folder, &(struct vg_error){ 0 });
}

static void make_folder(void)
{
    if (!mkdtemp(folder))
        abort();
    atexit(remove_folder);
}

const char *scratch(const char *format, ...)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_folder);
    va_list values;
    va_start(values, format);
    const char *name = keep_formatted(format, values);
    va_end(values);
    return text_of("%s/%s", folder, name);
}

static char program[PATH_MAX];

/* Before any test runs, since inside a chroot the link changes when a test enters a mount namespace. */
__attribute__((constructor)) static void find_program(void)
{
    if (!realpath("/proc/self/exe", program))
        abort();
}

const char *built_path(const char *name)
{
    return text_of("%.*s/%s", (int)(strrchr(program, '/') - program), program, name);
}

const char *source_path(const char *name)
{
    const char *root = getenv("VG_SOURCE_DIR");
    return root ? text_of("%s/%s", root, name) : built_path(text_of("../%s", name));
}

const char *write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *read_text(const char *path)
{
    FILE *file = fopen(path, "re");
    cr_assert(file != NULL, "cannot read %s", path);

    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    fclose(file);

    if (length > 0)
        return keep(text);
    free(text);
    return "";
}

struct outcome run_words(const char *const *words)
{
    const char *out = scratch(".out"), *err = scratch(".err");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);

    pid_t child;
    int status = 0, failure = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(!failure && waitpid(child, &status, 0) == child, "cannot run %s", words[0]);

    return (struct outcome){ WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(out),
                             read_text(err) };
}

void run_or_fail(const char *const *words)
{
    struct outcome outcome = run_words(words);
    cr_assert(outcome.status == 0, "%s ended with %d: %s", words[0], outcome.status, outcome.err);
}
