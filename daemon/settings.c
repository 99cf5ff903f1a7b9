#include "daemon/settings.h"

#include "api/json/json.h"
#include "api/options/conf.h"
#include "core/util/arithmetic.h"
#include "daemon/log.h"
#include "daemon/tokens.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

/* The default number of workers. */
enum { THREADS_PER_WORKER = 4, MIN_WORKERS = 2 };

/* libconfuse keeps only the last of two lines for one list. So each name and value is also recorded, in order, in a
 * list of this name. */
#define AS_WRITTEN "as written"

static int record_value(cfg_t *parsed, cfg_opt_t *option, const char *value, void *result)
{
    *(const char **)result = value;
    return cfg_addlist(parsed, AS_WRITTEN, 2, option->name, value);
}

static enum vg_status apply_values(cfg_t *parsed, void *values, struct vg_error *error)
{
    /* An empty list reads like a ban on every host, which is the opposite of what it would do. */
    if (cfg_getopt(parsed, "allowed_host")->flags & CFGF_MODIFIED && !cfg_size(parsed, "allowed_host"))
        return vg_fail(error, VG_BAD_SETTING, "allowed_host is empty; give a host, or leave it out to allow any");

    for (unsigned at = 0; at + 1 < cfg_size(parsed, AS_WRITTEN); at += 2)
        for (const struct vg_setting *setting = vg_settings; setting->name; setting++)
            if (strcmp(setting->name, cfg_getnstr(parsed, AS_WRITTEN, at)) == 0 &&
                vg_setting_add(values, setting, cfg_getnstr(parsed, AS_WRITTEN, at + 1), false, error))
                return error->status;
    return VG_OK;
}

static enum vg_status read_file(json_t *values, const char *path, struct vg_error *error)
{
    cfg_opt_t options[1 + VG_MAX_SETTINGS + 1] = { CFG_STR_LIST(AS_WRITTEN, NULL, CFGF_NODEFAULT) };
    for (int i = 0; vg_settings[i].name; i++) {
        cfg_flag_t flags = CFGF_NODEFAULT | (vg_settings[i].flags & VG_SETTING_LIST ? CFGF_LIST : 0);
        options[1 + i] = (cfg_opt_t)CFG_STR_CB(vg_settings[i].name, NULL, flags, record_value);
    }

    FILE *file = fopen(path, "re");
    if (!file)
        return vg_fail_errno(error, "cannot read %s", path);
    enum vg_status status =
        vg_conf_read(&(struct vg_conf){ options, apply_values, values, VG_BAD_SETTING }, path, file, error);
    fclose(file);
    return status;
}

static bool default_state_dir(char path[PATH_MAX])
{
    const char *managed = getenv("STATE_DIRECTORY"), *state_home = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (managed && *managed)
        return snprintf(path, PATH_MAX, "%.*s", (int)strcspn(managed, ":"), managed) > 0;
    if (state_home && *state_home == '/')
        return snprintf(path, PATH_MAX, "%s/vergence", state_home) > 0;
    return home && *home && snprintf(path, PATH_MAX, "%s/.local/state/vergence", home) > 0;
}

static bool default_worker(char path[PATH_MAX])
{
    char own[PATH_MAX];
    return uv_exepath(own, &(size_t){ sizeof own }) == 0 && snprintf(path, PATH_MAX, "%s/vergence", dirname(own)) > 0;
}

static enum vg_status add_default(json_t *values, const struct vg_setting *setting, struct vg_error *error)
{
    char path[PATH_MAX];
    const char *text = setting->default_value;
    bool is_state_dir = strcmp(setting->name, "state_dir") == 0;
    if (is_state_dir || strcmp(setting->name, "worker_program") == 0) {
        if (!(is_state_dir ? default_state_dir(path) : default_worker(path)))
            return vg_fail(error, VG_BAD_SETTING, "%s has no default here; set it", setting->name);
        text = path;
    }

    return text ? vg_setting_add(values, setting, text, true, error) : VG_OK;
}

static void keep_running_value(json_t *values, const struct vg_setting *setting, const json_t *running)
{
    json_t *current = json_object_get(running, setting->name), *wanted = json_object_get(values, setting->name);
    if (current != wanted && !json_equal(current, wanted))
        vg_log(LOG_WARNING, NULL, "%s has changed, which takes effect at the next restart", setting->name);

    /* Also when they are equal, since other threads may be reading the running string. */
    if (current)
        json_object_set(values, setting->name, current);
    else
        json_object_del(values, setting->name);
}

static enum vg_status fill_member(struct vg_config *config, const struct vg_setting *setting, struct vg_error *error)
{
    const json_t *value = json_object_get(config->values, setting->name);
    void *member = (char *)config + setting->offset;
    if (setting->flags & VG_SETTING_LIST)
        return (*(const char ***)member = vg_json_strings(value)) ? VG_OK : vg_fail_memory(error);

    if (setting->type == VG_SETTING_NUMBER)
        *(int *)member = (int)json_integer_value(value);
    else if (setting->type == VG_SETTING_BOOLEAN)
        *(bool *)member = json_is_true(value);
    else
        *(const char **)member = json_string_value(value);
    return VG_OK;
}

static enum vg_status fill_derived(struct vg_config *config, struct vg_error *error)
{
    struct vg_engine_settings *engine = &config->engine;
    if (!config->server.tls_certificate != !config->server.tls_key)
        return vg_fail(error, VG_BAD_SETTING, "tls_certificate and tls_key go together; set both or neither");

    if (!engine->threads)
        engine->threads = (int)uv_available_parallelism();
    if (!engine->workers)
        engine->workers = vg_max(MIN_WORKERS, engine->threads / THREADS_PER_WORKER);
    engine->slurm = strcmp(config->launcher, "slurm") == 0;

    config->listen.tls = config->server.tls_key != NULL;
    config->server.state_dir = engine->state_dir;
    config->server.profile_dir = engine->profile_dir;
    config->server.identify = vg_tokens_identify;
    config->server.log = vg_log;
    return VG_OK;
}

static enum vg_status load(struct vg_config *config, const char *file, const json_t *flags,
                           const struct vg_config *running, struct vg_error *error)
{
    if (file && read_file(config->values, file, error))
        return error->status;
    if (json_object_update_new(config->values, json_deep_copy(flags)))
        return vg_fail_memory(error);

    for (const struct vg_setting *setting = vg_settings; setting->name; setting++) {
        if (!json_object_get(config->values, setting->name) && add_default(config->values, setting, error))
            return error->status;
        if (running && setting->flags & VG_SETTING_RESTART)
            keep_running_value(config->values, setting, running->values);
        if (fill_member(config, setting, error))
            return error->status;
    }
    return fill_derived(config, error);
}

enum vg_status vg_config_load(struct vg_config *config, const char *file, const json_t *flags,
                              const struct vg_config *running, struct vg_error *error)
{
    *config = (struct vg_config){ .values = json_object() };
    enum vg_status status = config->values ? load(config, file, flags, running, error) : vg_fail_memory(error);
    if (status)
        vg_config_close(config);
    return status;
}

void vg_config_close(struct vg_config *config)
{
    for (const struct vg_setting *setting = vg_settings; setting->name; setting++)
        if (setting->flags & VG_SETTING_LIST)
            free(*(void **)((char *)config + setting->offset));
    json_decref(config->values);
    *config = (struct vg_config){ 0 };
}
