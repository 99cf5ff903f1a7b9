#include "daemon/log.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-journal.h>
#include <time.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 2048, ESCAPE_LENGTH = 4 };

/* JOURNAL_STREAM holds the device and inode of the stream that systemd gave us. They must match, since a shell that
 * runs in a service inherits the variable too. */
static bool stderr_is_the_journal(void)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!stream || fstat(STDERR_FILENO, &status) != 0)
        return false;

    char ours[48];
    snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(stream, ours) == 0;
}

/* A file's name must not be able to forge a line, or send a terminal escape sequences. */
static void escape(const char *text, char *out)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        /* In UTF-8, the controls U+0080 to U+009F are 0xC2 and then their own number. */
        bool is_c1 = *at == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f;
        at += is_c1;

        if (is_c1 || *at < ' ' || *at == 0x7f)
            out += sprintf(out, "\\x%02x", *at);
        else
            *out++ = (char)*at;
    }
    *out = '\0';
}

static const char *level_prefix(int priority)
{
    if (priority <= LOG_ERR)
        return "error: ";
    return priority == LOG_WARNING ? "warning: " : "";
}

void vg_log(int priority, const char *job_id, const char *format, ...)
{
    char raw[MESSAGE_SIZE], message[MESSAGE_SIZE * ESCAPE_LENGTH], job[64] = "";
    va_list values;
    va_start(values, format);
    vsnprintf(raw, sizeof raw, format, values);
    va_end(values);

    escape(raw, message);
    if (job_id)
        snprintf(job, sizeof job, "job %s: ", job_id);

    /* With no job, the list of fields ends early. */
    if (stderr_is_the_journal() && sd_journal_send("MESSAGE=%s%s", job, message, "PRIORITY=%d", priority,
                                                   job_id ? "JOB_ID=%s" : NULL, job_id, NULL) >= 0)
        return;

    char stamp[32];
    struct tm utc;
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&(time_t){ time(NULL) }, &utc));
    fprintf(stderr, "%s %s%s%s\n", stamp, level_prefix(priority), job, message);
}
