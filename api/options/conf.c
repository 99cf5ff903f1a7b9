#include "api/options/conf.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t scanner = PTHREAD_MUTEX_INITIALIZER;
static char complaint[256]; /* under `scanner`: libconfuse gives its error callback no context */

static void note_complaint(cfg_t *parsed, const char *format, va_list values)
{
    (void)parsed;
    if (!*complaint)
        vsnprintf(complaint, sizeof complaint, format, values);
}

/* Without `take`, it checks the syntax alone. */
static enum vg_status scan(const struct vg_conf *conf, const char *text, bool take, struct vg_error *error)
{
    pthread_mutex_lock(&scanner);
    cfg_t *parsed = cfg_init(conf->options, CFGF_NOCASE);
    enum vg_status status = parsed ? VG_OK : vg_fail_memory(error);
    if (parsed) {
        *complaint = 0;
        cfg_set_error_function(parsed, note_complaint);
        if (cfg_parse_buf(parsed, text) != CFG_SUCCESS)
            status = vg_fail(error, conf->mistake, "%s", *complaint ? complaint : "write each line as name = value");
        else if (take)
            status = conf->take(parsed, conf->context, error);
        cfg_free(parsed);
    }
    pthread_mutex_unlock(&scanner);
    return status;
}

/* libconfuse reads a variable that is not set as nothing, which would turn the folder /shows/${NAME} into /shows. */
static enum vg_status check_variables(const struct vg_conf *conf, const char *text, struct vg_error *error)
{
    for (const char *at = text; *(at += strcspn(at, "#$")); at += *at == '#' ? strcspn(at, "\n") : 1) {
        char name[128], end;
        if (sscanf(at, "${%127[A-Za-z0-9_]%c", name, &end) == 2 && end == '}' && !getenv(name))
            return vg_fail(error, conf->mistake, "the variable %s is not set; set it, or write the value out", name);
    }
    return VG_OK;
}

static enum vg_status parse_start(const struct vg_conf *conf, const char *text, size_t size, struct vg_error *error)
{
    char *start;
    if (asprintf(&start, "%.*s\n=", (int)size, text) < 0)
        return vg_fail_memory(error);
    /* libconfuse lets an open quote or comment swallow the rest of a file. Then it swallows this stray "=" too. */
    bool left_open = scan(conf, start, false, error) == VG_OK;
    start[size] = '\0';
    enum vg_status status = left_open
                                ? vg_fail(error, conf->mistake, "a quote or a /* comment is never closed; close it")
                                : check_variables(conf, start, error);
    if (!status)
        status = scan(conf, start, true, error);
    free(start);
    return status;
}

/* The line that ends the shortest start of the text to have this same mistake. */
static int line_of(const struct vg_conf *conf, const char *text, size_t size, const struct vg_error *mistake)
{
    size_t low = 0, high = size;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const char *end = memchr(text + middle, '\n', size - middle);
        struct vg_error error;
        if (!end || (parse_start(conf, text, end - text, &error) && strcmp(error.detail, mistake->detail) == 0))
            high = middle;
        else
            low = middle + 1;
    }
    int line = 1;
    for (size_t i = 0; i < low && i + 1 < size; i++)
        line += text[i] == '\n';
    return line;
}

enum vg_status vg_conf_parse(const struct vg_conf *conf, const char *name, const char *text, size_t size,
                             struct vg_error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (size > VG_MAX_CONF_BYTES)
        return vg_fail(error, conf->mistake, "%s is over the limit of %d KB", name, VG_MAX_CONF_BYTES >> 10);
    if (memchr(text, 0, size))
        return vg_fail(error, conf->mistake, "%s is not plain text: save it as UTF-8", name);
    /* A comment would run on to the end of such a file, and hide every setting. */
    for (size_t i = 0; i + 1 < size; i++)
        if (text[i] == '\r' && text[i + 1] != '\n' && text[i + 1] != '\r')
            return vg_fail(error, conf->mistake, "%s has lines that end in CR alone: save it with LF or CRLF", name);
    if (size >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        text += 3;
        size -= 3;
    }
    enum vg_status status = parse_start(conf, text, size, error);
    if (status == VG_OK || status == VG_NO_MEMORY)
        return status;
    return vg_fail(error, status, "%s, line %d: %s", name, line_of(conf, text, size, error), error->detail);
}

enum vg_status vg_conf_read(const struct vg_conf *conf, const char *name, FILE *file, struct vg_error *error)
{
    char *text = malloc(VG_MAX_CONF_BYTES + 1);
    if (!text)
        return vg_fail_memory(error);
    size_t size = fread(text, 1, VG_MAX_CONF_BYTES + 1, file);
    enum vg_status status =
        ferror(file) ? vg_fail_errno(error, "cannot read %s", name) : vg_conf_parse(conf, name, text, size, error);
    free(text);
    return status;
}
