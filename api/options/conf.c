#include "api/options/conf.h"

#include "api/options/conf_syntax.h"
#include "core/util/text.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

/* libconfuse gives its callbacks no context, so what they learn is kept here, under the lock on its scanner. */
static pthread_mutex_t scanner_lock = PTHREAD_MUTEX_INITIALIZER;
static char syntax_error[256], position[160];

static void on_error(cfg_t *section, const char *format, va_list values)
{
    int used = snprintf(syntax_error, sizeof syntax_error, "line %d: ", section->line);
    vsnprintf(syntax_error + used, sizeof syntax_error - used, format, values);
    if (strcmp(cfg_name(section), "root") != 0)
        snprintf(position, sizeof position, " in %s", cfg_name(section));
}

static int refuse_repeat(cfg_t *section, cfg_opt_t *option)
{
    *position = '\0';
    cfg_error(section, "%s is set twice", option->name);
    return -1;
}

/* Of two values for one name, libconfuse would keep the last. */
static int on_setting(cfg_t *section, cfg_opt_t *option)
{
    (void)section;
    snprintf(position, sizeof position, ", after %s", option->name);
    if (!(option->flags & CFGF_LIST) && option->type != CFGT_SEC)
        option->validcb = refuse_repeat;
    return 0;
}

static void watch_settings(cfg_t *parsed)
{
    for (cfg_opt_t *option = parsed->opts; option->name; option++) {
        option->validcb = on_setting;

        const cfg_t *section = option->type == CFGT_SEC ? cfg_opt_getnsec(option, 0) : NULL;
        for (cfg_opt_t *key = section ? section->opts : NULL; key && key->name; key++)
            key->validcb = on_setting;
    }
}

static enum vg_status parse(const struct vg_conf *conf, const char *text, struct vg_error *error)
{
    cfg_t *parsed = cfg_init(conf->options, CFGF_NOCASE);
    if (!parsed)
        return vg_fail_memory(error);

    *syntax_error = *position = '\0';
    cfg_set_error_function(parsed, on_error);
    watch_settings(parsed);

    enum vg_status status;
    if (cfg_parse_buf(parsed, text) == CFG_SUCCESS)
        status = conf->apply(parsed, conf->context, error);
    else
        status = vg_fail(error, conf->failure, "%s%s", *syntax_error ? syntax_error : "write each line as name = value",
                         position);

    cfg_free(parsed);
    return status;
}

static enum vg_status check_text(const struct vg_conf *conf, const char *name, const char *text, size_t size,
                                 struct vg_error *error)
{
    if (size > VG_MAX_CONF_BYTES)
        return vg_fail(error, conf->failure, "%s is over the limit of %d KB", name, VG_MAX_CONF_BYTES >> 10);
    if (memchr(text, 0, size))
        return vg_fail(error, conf->failure, "%s is not plain text: save it as UTF-8", name);
    return VG_OK;
}

enum vg_status vg_conf_parse(const struct vg_conf *conf, const char *name, const char *text, size_t size,
                             struct vg_error *error)
{
    if (check_text(conf, name, text, size, error))
        return error->status;

    size_t skipped = vg_bom_length(text, size);
    char *plain;
    enum vg_status status = vg_conf_normalise(text + skipped, size - skipped, conf->failure, &plain, error);
    if (!status) {
        pthread_mutex_lock(&scanner_lock);
        status = parse(conf, plain, error);
        pthread_mutex_unlock(&scanner_lock);
    }

    free(plain);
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
