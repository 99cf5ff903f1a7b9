/* Files and programs for tests. A failure here fails the test. */
#pragma once

/* A path in a folder that is this test's alone, and is removed when it ends. The string lasts as long. */
const char *scratch(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Formatted text that lasts until the test ends. */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A program in the build folder, such as "vergenced", and a file in the source tree. */
const char *built_path(const char *name);
const char *source_path(const char *name);

const char *write_text(const char *path, const char *text);
const char *read_text(const char *path);

struct outcome {
    int status; /* the exit code, or 128 plus the signal */
    const char *out, *err;
};

/* Runs a program with no shell. */
struct outcome run_words(const char *const *words);
#define run(...) run_words((const char *const[]){ __VA_ARGS__, NULL })

/* Runs ffmpeg quietly, and asserts that it succeeds. */
void run_or_fail(const char *const *words);
#define ffmpeg(...) run_or_fail((const char *const[]){ "ffmpeg", "-v", "error", "-nostdin", "-y", __VA_ARGS__, NULL })
