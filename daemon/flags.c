#include "daemon/flags.h"

#include "core/util/arithmetic.h"
#include "daemon/setting_table.h"

#include <getopt.h>
#include <string.h>

/* The codes that getopt returns for flags that are not actions. A setting's is FIRST_SETTING plus its row. */
enum { CONFIG = 100, READ_ONLY, FIRST_SETTING = 256 };

enum { NAME_SIZE = 32 };

static const struct option commands[] = {
    { "help", no_argument, NULL, VG_ACTION_HELP },
    { "version", no_argument, NULL, VG_ACTION_VERSION },
    { "check-config", no_argument, NULL, VG_ACTION_CHECK },
    { "add-token", required_argument, NULL, VG_ACTION_ADD_TOKEN },
    { "revoke-token", required_argument, NULL, VG_ACTION_REVOKE_TOKEN },
    { "list-tokens", no_argument, NULL, VG_ACTION_LIST_TOKENS },
    { "config", required_argument, NULL, CONFIG },
    { "read-only", no_argument, NULL, READ_ONLY },
};

static const char *flag_name(const struct vg_setting *setting, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, "%s", setting->name);
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-';
    return name;
}

static enum vg_status handle_flag(struct vg_flags *flags, int code, const char *word, struct vg_error *error)
{
    if (code >= FIRST_SETTING)
        return vg_setting_add(flags->settings, &vg_settings[code - FIRST_SETTING], optarg ? optarg : "true", true,
                              error);
    if (code == '?')
        return vg_fail(error, VG_BAD_SETTING, "there is no flag %.*s; see --help", (int)strcspn(word, "="), word);
    if (code == ':')
        return vg_fail(error, VG_BAD_SETTING, "%s needs a value; see --help", word);

    if (code == CONFIG) {
        flags->config_file = optarg;
    } else if (code == READ_ONLY) {
        flags->read_only = true;
    } else {
        if (flags->action)
            return vg_fail(error, VG_BAD_SETTING, "%s cannot go with the action before it; do one at a time", word);
        flags->action = code == 'h' ? VG_ACTION_HELP : code;
        flags->token_name = optarg;
    }
    return VG_OK;
}

enum vg_status vg_flags_parse(struct vg_flags *flags, int argc, char **argv, struct vg_error *error)
{
    *flags = (struct vg_flags){ .settings = json_object() };

    struct option options[VG_COUNT(commands) + VG_MAX_SETTINGS + 1] = { 0 };
    struct option *option = options + VG_COUNT(commands);
    char names[VG_MAX_SETTINGS][NAME_SIZE];
    memcpy(options, commands, sizeof commands);
    for (int i = 0; vg_settings[i].name; i++) {
        int argument = vg_settings[i].type == VG_SETTING_BOOLEAN ? optional_argument : required_argument;
        if (!(vg_settings[i].flags & VG_SETTING_SECRET))
            *option++ = (struct option){ flag_name(&vg_settings[i], names[i]), argument, NULL, FIRST_SETTING + i };
    }

    for (int code, at = optind; (code = getopt_long(argc, argv, "+:h", options, NULL)) != -1; at = optind)
        if (handle_flag(flags, code, argv[at], error))
            return error->status;

    if (optind < argc)
        return vg_fail(error, VG_BAD_SETTING, "\"%s\" is not a flag; a settings file goes after --config",
                       argv[optind]);
    if (flags->read_only && flags->action != VG_ACTION_ADD_TOKEN)
        return vg_fail(error, VG_BAD_SETTING, "--read-only goes with --add-token");
    return VG_OK;
}

void vg_flags_help(FILE *out)
{
    static const char *const arguments[] = {
        [VG_SETTING_NUMBER] = "N",
        [VG_SETTING_BOOLEAN] = "",
        [VG_SETTING_TEXT] = "TEXT",
        [VG_SETTING_PATH] = "PATH",
        [VG_SETTING_ADDRESS] = "ADDRESS:PORT",
        [VG_SETTING_LAUNCHER] = "NAME",
        [VG_SETTING_HOST] = "HOST",
    };

    fputs("Usage: vergenced [FLAG]...\n"
          "Scores the viewing comfort of stereo clips and live feeds, over HTTP.\n\n"
          "  --config FILE             read settings from this file; flags override it\n"
          "  --check-config            check the settings, and exit\n"
          "  --add-token NAME          print a new token, and exit; with --read-only, one that changes nothing\n"
          "  --revoke-token NAME       end a token at once, and exit\n"
          "  --list-tokens             list the tokens' names, and exit\n"
          "  --help, --version\n\n"
          "Settings (in the file: name = value, with underscores for dashes):\n",
          out);

    for (const struct vg_setting *setting = vg_settings; setting->name; setting++) {
        char name[NAME_SIZE], usage[64];
        if (setting->flags & VG_SETTING_SECRET)
            continue;

        snprintf(usage, sizeof usage, "--%s %s", flag_name(setting, name), arguments[setting->type]);
        fprintf(out, "  %-25s %s%s", usage, setting->help, setting->flags & VG_SETTING_LIST ? "; repeatable" : "");
        if (setting->default_value)
            fprintf(out, " (default: %s)", setting->default_value);
        fputc('\n', out);
    }
}
