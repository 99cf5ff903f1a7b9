#include "api/options/conf.h"

#include "core/util/text.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>

/* libconfuse gives its callbacks no context, so what they learn is kept here, under the lock on its scanner. */
static pthread_mutex_t scanner_lock = PTHREAD_MUTEX_INITIALIZER;
static char syntax_error[256], position[160];

static void on_error(cfg_t *section, const char *format, va_list values)
{
    vsnprintf(syntax_error, sizeof syntax_error, format, values);
    if (strcmp(cfg_name(section), "root") != 0)
        snprintf(position, sizeof position, " in %s", cfg_name(section));
}

static int on_setting(cfg_t *section, cfg_opt_t *option)
{
    (void)section;
    snprintf(position, sizeof position, ", after %s", option->name);
    return 0;
}

/* libconfuse expands a variable that is not set to nothing, which would turn the folder /shows/${NAME} into /shows. */
static enum vg_status check_variables(const struct vg_conf *conf, const char *text, struct vg_error *error)
{
    for (const char *at = text; (at = strpbrk(at, "#$"));) {
        char name[128], end;
        if (sscanf(at, "${%127[A-Za-z0-9_]%c", name, &end) == 2 && end == '}' && !getenv(name))
            return vg_fail(error, conf->failure, "the variable %s is not set; set it, or write the value out", name);
        at += *at == '#' ? strcspn(at, "\n") : 1;
    }
    return VG_OK;
}

/* Checks only the syntax, unless `apply` is set. */
static enum vg_status run_parser(const struct vg_conf *conf, const char *text, bool apply, struct vg_error *error)
{
    cfg_t *parsed = cfg_init(conf->options, CFGF_NOCASE);
    if (!parsed)
        return vg_fail_memory(error);
    *syntax_error = *position = '\0';
    cfg_set_error_function(parsed, on_error);
    for (const cfg_opt_t *option = conf->options; option->name; option++)
        cfg_set_validate_func(parsed, option->name, on_setting);

    enum vg_status status = VG_OK;
    if (cfg_parse_buf(parsed, text) != CFG_SUCCESS)
        status = vg_fail(error, conf->failure, "%s%s", *syntax_error ? syntax_error : "write each line as name = value",
                         position);
    else if (apply)
        status = conf->apply(parsed, conf->context, error);
    cfg_free(parsed);
    return status;
}

/* libconfuse 3.3 reports success if a comment, or a double quote that begins no value, is still open at the end, and
 * it drops every setting from there on. Its result does not show this, but it then also accepts a stray final "=". */
static enum vg_status parse(const struct vg_conf *conf, const char *text, size_t size, struct vg_error *error)
{
    char *copy;
    if (asprintf(&copy, "%.*s\n=", (int)size, text) < 0)
        return vg_fail_memory(error);
    bool left_open = run_parser(conf, copy, false, error) == VG_OK;
    copy[size] = '\0';

    enum vg_status status = check_variables(conf, copy, error);
    if (left_open)
        status = vg_fail(error, conf->failure, "a quote or a /* comment is never closed%s; close it", position);
    if (!status)
        status = run_parser(conf, copy, true, error);
    free(copy);
    return status;
}

static enum vg_status check_text(const struct vg_conf *conf, const char *name, const char *text, size_t size,
                                 struct vg_error *error)
{
    if (size > VG_MAX_CONF_BYTES)
        return vg_fail(error, conf->failure, "%s is over the limit of %d KB", name, VG_MAX_CONF_BYTES >> 10);
    if (memchr(text, 0, size))
        return vg_fail(error, conf->failure, "%s is not plain text: save it as UTF-8", name);

    /* A comment would run on to the end of such a file, and hide every setting. */
    for (size_t i = 0; i + 1 < size; i++)
        if (text[i] == '\r' && text[i + 1] != '\n' && text[i + 1] != '\r')
            return vg_fail(error, conf->failure, "%s has lines that end in CR alone: save it with LF or CRLF", name);
    return VG_OK;
}

enum vg_status vg_conf_parse(const struct vg_conf *conf, const char *name, const char *text, size_t size,
                             struct vg_error *error)
{
    if (check_text(conf, name, text, size, error))
        return error->status;
    size_t skipped = vg_bom_length(text, size);

    pthread_mutex_lock(&scanner_lock);
    enum vg_status status = parse(conf, text + skipped, size - skipped, error);
    pthread_mutex_unlock(&scanner_lock);

    return status ? vg_fail(error, status, "%s: %s", name, error->detail) : VG_OK;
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
