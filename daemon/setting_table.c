#include "daemon/setting_table.h"

#include "api/options/values.h"
#include "core/util/address.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A folder's path leaves space for the names that go under it. */
enum { MAX_PATH_LENGTH = PATH_MAX - 256 };

#define AT(member) offsetof(struct vg_config, member)
#define NUMBER(low, high, default_value) VG_SETTING_NUMBER, low, high, #default_value
#define OF(type, default_value) VG_SETTING_##type, 0, 0, default_value

const struct vg_setting vg_settings[] = {
    { "listen", AT(listen.address), OF(ADDRESS, "127.0.0.1:8470"), VG_SETTING_RESTART,
      "the address and port; port 0 takes a free one" },
    { "tls_certificate", AT(server.tls_certificate), OF(PATH, NULL), 0, "serve HTTPS with this PEM certificate chain" },
    { "tls_key", AT(server.tls_key), OF(PATH, NULL), 0, "the certificate's PEM key" },
    { "allow_plain_http", AT(listen.allow_plain_http), OF(BOOLEAN, "false"), VG_SETTING_RESTART,
      "serve HTTP without TLS beyond loopback" },

    { "state_dir", AT(engine.state_dir), OF(PATH, NULL), VG_SETTING_RESTART,
      "jobs, results and tokens (default: ~/.local/state/vergence)" },
    { "spool_dir", AT(engine.spool_dir), OF(PATH, NULL), VG_SETTING_RESTART,
      "uploads, until they are measured (default: in state_dir)" },
    { "profile_dir", AT(engine.profile_dir), OF(PATH, NULL), VG_SETTING_RESTART, "your own profiles of limits" },
    { "media_root", AT(engine.media_roots), OF(PATH, NULL), VG_SETTING_LIST,
      "a folder whose files may be submitted by path" },
    { "allowed_host", AT(engine.allowed_hosts), OF(HOST, NULL), VG_SETTING_LIST,
      "a name, address or block for feeds and webhooks (default: any)" },
    { "webhook_secret", AT(engine.webhook_secret), OF(TEXT, NULL), VG_SETTING_SECRET,
      "signs webhooks (default: a random one, kept in state_dir)" },

    { "workers", AT(engine.workers), NUMBER(0, 1024, 0), 0,
      "file jobs at once; 0 is one for 4 threads, and at least 2" },
    { "threads", AT(engine.threads), NUMBER(0, 4096, 0), 0, "cores that the workers share; 0 is all" },
    { "worker_program", AT(engine.worker_program), OF(PATH, NULL), 0,
      "the vergence program (default: beside vergenced)" },
    { "worker_memory_mb", AT(engine.worker_memory_mb), NUMBER(64, 4000000, 8192), 0, "the most memory for one worker" },
    { "worker_stall_s", AT(engine.worker_stall_s), NUMBER(1, 86400, 120), 0,
      "restart a worker that is silent this long" },

    { "max_queued_jobs", AT(engine.max_queued_jobs), NUMBER(1, 1000000, 10000), 0, "the longest queue" },
    { "max_live_jobs", AT(engine.max_live_jobs), NUMBER(0, 1024, 4), 0, "live jobs at once" },
    { "max_upload_mb", AT(server.max_upload_mb), NUMBER(1, 100000000, 1000000), 0, "the largest request" },
    { "max_json_kb", AT(server.max_json_kb), NUMBER(1, 4000, 64), 0, "the largest body of options" },
    { "max_connections", AT(server.max_connections), NUMBER(1, 100000, 1024), VG_SETTING_RESTART,
      "connections at once" },
    { "idle_timeout_s", AT(server.idle_timeout_s), NUMBER(1, 86400, 60), VG_SETTING_RESTART,
      "close a connection that is silent this long" },

    { "disk_reserve_mb", AT(engine.disk_reserve_mb), NUMBER(0, 2000000000, 512), 0,
      "take no work with less disk free" },
    { "retention_days", AT(engine.retention_days), NUMBER(0, 36500, 0), 0,
      "delete jobs this long after they end; 0 is never" },
    { "live_pictures_s", AT(engine.live_pictures_s), NUMBER(1, 604800, 600), 0, "how long a live job keeps pictures" },
    { "live_numbers_s", AT(engine.live_numbers_s), NUMBER(1, 31536000, 21600), 0,
      "how long a live job keeps frames' numbers" },

    { "launcher", AT(launcher), OF(LAUNCHER, "local"), 0, "where file jobs run: local or slurm" },
    { "srun_argument", AT(engine.srun_arguments), OF(TEXT, NULL), VG_SETTING_LIST,
      "an argument for srun, such as --partition=qc" },
    { "slurm_range_frames", AT(engine.slurm_range_frames), NUMBER(1, 10000000, 1500), 0, "frames in one Slurm step" },
    { "slurm_max_steps", AT(engine.slurm_max_steps), NUMBER(1, 4096, 50), 0, "Slurm steps at once" },
    { "slurm_cpus", AT(engine.slurm_cpus), NUMBER(1, 1024, 4), 0, "cores for one Slurm step" },
    { 0 },
};

_Static_assert(sizeof vg_settings <= VG_MAX_SETTINGS * sizeof vg_settings[0], "raise VG_MAX_SETTINGS");

static enum vg_status parse_number(const struct vg_setting *setting, const char *text, json_t **value,
                                   struct vg_error *error)
{
    char *end;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < setting->low || number > setting->high)
        return vg_fail(error, VG_BAD_SETTING, "%s cannot be \"%.80s\"; give a whole number from %d to %d",
                       setting->name, text, setting->low, setting->high);

    *value = json_integer(number);
    return VG_OK;
}

static enum vg_status parse_path(const struct vg_setting *setting, const char *text, bool may_be_relative,
                                 json_t **value, struct vg_error *error)
{
    char cwd[PATH_MAX] = "", path[PATH_MAX];
    if (*text != '/' && !may_be_relative)
        return vg_fail(error, VG_BAD_SETTING, "%s cannot be \"%.200s\"; give a path that begins with /", setting->name,
                       text);
    if (*text != '/' && !getcwd(cwd, sizeof cwd))
        return vg_fail_errno(error, "cannot find the current folder");

    if (snprintf(path, sizeof path, "%s%s%s", cwd, *cwd ? "/" : "", text) > MAX_PATH_LENGTH)
        return vg_fail(error, VG_BAD_SETTING, "%s is longer than %d bytes", setting->name, MAX_PATH_LENGTH);
    *value = json_string(path);
    return VG_OK;
}

static enum vg_status parse_boolean(const struct vg_setting *setting, const char *text, json_t **value,
                                    struct vg_error *error)
{
    int truth = vg_boolean_parse(text);
    if (truth < 0)
        return vg_fail(error, VG_BAD_SETTING, "%s cannot be \"%.80s\"; give false or true", setting->name, text);
    *value = json_boolean(truth);
    return VG_OK;
}

static enum vg_status parse_text(const struct vg_setting *setting, const char *text, json_t **value,
                                 struct vg_error *error)
{
    static const char *const launchers[] = { "local", "slurm", NULL };
    if (setting->type == VG_SETTING_LAUNCHER) {
        int index = vg_choice_find(launchers, text);
        if (index < 0)
            return vg_fail(error, VG_BAD_SETTING, "%s cannot be \"%.80s\"; give local or slurm", setting->name, text);
        text = launchers[index];
    }

    if (setting->type == VG_SETTING_ADDRESS && vg_listen_parse(text, &(struct sockaddr_storage){ 0 }, error))
        return error->status;
    if (setting->type == VG_SETTING_HOST && !vg_is_host_rule(text))
        return vg_fail(error, VG_BAD_SETTING,
                       "%s cannot be \"%.80s\"; give a name, an address or a block such as 10.0.0.0/8, with no port",
                       setting->name, text);

    *value = json_string(text);
    return VG_OK;
}

/* Leaves `value` NULL for text that is not UTF-8. */
static enum vg_status parse(const struct vg_setting *setting, const char *text, bool is_flag, json_t **value,
                            struct vg_error *error)
{
    switch (setting->type) {
    case VG_SETTING_NUMBER:
        return parse_number(setting, text, value, error);
    case VG_SETTING_BOOLEAN:
        return parse_boolean(setting, text, value, error);
    case VG_SETTING_PATH:
        return parse_path(setting, text, is_flag, value, error);
    default:
        return parse_text(setting, text, value, error);
    }
}

enum vg_status vg_setting_add(json_t *values, const struct vg_setting *setting, const char *text, bool is_flag,
                              struct vg_error *error)
{
    json_t *value = NULL, *previous = json_object_get(values, setting->name);
    bool is_list = setting->flags & VG_SETTING_LIST;
    if (setting->offset == AT(engine.srun_arguments) && json_array_size(previous) == VG_MAX_SRUN_ARGUMENTS)
        return vg_fail(error, VG_BAD_SETTING, "%s can be given at most %d times", setting->name, VG_MAX_SRUN_ARGUMENTS);

    if (!*text)
        return vg_fail(error, VG_BAD_SETTING, "%s is empty; give a value or leave it out", setting->name);
    if (parse(setting, text, is_flag, &value, error))
        return error->status;
    if (!value)
        return vg_fail(error, VG_BAD_SETTING, "%s is not UTF-8; write it so", setting->name);

    if (is_list && previous)
        return json_array_append_new(previous, value) ? vg_fail_memory(error) : VG_OK;
    if (is_list)
        value = json_pack("[o]", value);
    return json_object_set_new(values, setting->name, value) ? vg_fail_memory(error) : VG_OK;
}
