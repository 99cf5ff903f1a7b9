/* The table of settings, the file and the flags. */
#include "daemon/listen.h"
#include "daemon/settings.h"
#include "tests/support/daemon.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static struct vg_config config;
static struct vg_error error;

static enum vg_status load(const char *text)
{
    vg_config_close(&config);
    setenv("STATE_DIRECTORY", "/var/lib/vergence:/var/lib/other", true);
    json_t *flags = json_object();
    enum vg_status status = vg_config_load(&config, write_text(scratch("test.conf"), text), flags, NULL, &error);
    json_decref(flags);
    return status;
}

#define vergenced(...) run(built_path("vergenced"), __VA_ARGS__)

Test(settings, the_sample_file_the_manual_and_the_help_have_every_setting_with_its_default)
{
    const char *sample = read_text(source_path("etc/vergenced.conf")),
               *manual = read_text(source_path("docs/reference/settings.md"));
    const char *help = vergenced("--help").out, *all = "";

    size_t count = 0;
    for (const struct vg_setting *setting = vg_settings; setting->name; setting++, count++) {
        const char *value = setting->default_value;
        cr_expect(strstr(sample, text_of("\n#%s = %s%s", setting->name, value ? value : "", value ? "\n" : "")) != NULL,
                  "%s", setting->name);
        cr_expect(strstr(manual, text_of("| `%s` | %s%s", setting->name, value ? value : "", value ? " |" : "")) !=
                      NULL,
                  "%s", setting->name);
        cr_expect(!strstr(help, setting->help) == !!(setting->flags & VG_SETTING_SECRET), "%s", setting->name);
    }

    for (const char *at = sample; (at = strstr(at, "\n#")); at++)
        if (at[2] >= 'a' && at[2] <= 'z')
            all = text_of("%s%.*s\n", all, (int)strcspn(at + 2, "\n"), at + 2);
    cr_assert(!load(all), "%s", error.detail);
    cr_expect(json_object_size(config.values) == count);

    cr_expect(!load(sample) && !strcmp(config.listen.address, "127.0.0.1:8470") &&
              !strcmp(config.engine.state_dir, "/var/lib/vergence"));
    cr_expect(config.engine.workers >= 2 && config.engine.threads >= 1 && !config.engine.media_roots[0]);
    cr_expect(!strcmp(config.engine.worker_program, built_path("vergence")));
}

Test(settings, a_file_is_read_as_people_write_it_and_lists_add_up)
{
    cr_assert(!load("\xef\xbb\xbf# farm\r\nWorkers=3 # three\r\n\r\nlauncher = \"Slurm\"\nallow_plain_http = Yes\n"
                    "media_root = /a\nmedia_root = {\"/b c\",\n /d}\nmedia_root += /e\nsrun_argument = \"--mem=8G\""),
              "%s", error.detail);

    const char *const *roots = config.engine.media_roots;
    cr_expect(config.engine.workers == 3 && config.engine.slurm && config.listen.allow_plain_http);
    cr_expect(!strcmp(roots[0], "/a") && !strcmp(roots[1], "/b c") && !strcmp(roots[3], "/e") && !roots[4]);
    cr_expect(!strcmp(config.engine.srun_arguments[0], "--mem=8G"));
}

Test(settings, a_reload_keeps_the_very_strings_of_settings_that_need_a_restart)
{
    cr_assert(!load("profile_dir = /profiles"), "%s", error.detail);
    struct vg_config next;
    json_t *flags = json_object();
    cr_assert(!vg_config_load(&next, scratch("test.conf"), flags, &config, &error), "%s", error.detail);

    /* The HTTP server borrows these for as long as it runs. */
    cr_expect(next.server.state_dir == config.server.state_dir && next.server.profile_dir == config.server.profile_dir);
    vg_config_close(&next);
    json_decref(flags);
}

Test(settings, a_mistake_is_refused_and_the_setting_is_named)
{
    static const char *const cases[][2] = {
        { "wokers = 2", "'wokers', after threads" },
        { "workers = many", "workers cannot be \"many\"" },
        { "workers = 2000", "from 0 to 1024" },
        { "threads = 2", "threads is set twice" },
        { "media_root = shows", "begins with /" },
        { "listen = 8470", "such as 127.0.0.1:8470" },
        { "listen = 127.0.0.1:65536", "listen cannot" },
        { "launcher = pbs", "local or slurm" },
        { "tls_key = \"\"", "tls_key is empty" },
        { "allowed_host = 10.0.0.0/33", "allowed_host cannot" },
        { "workers 2", "workers" },
        { "media_root = /shows\"", "never closed, after media_root" },
        { "workers = 2 /* for now", "never closed, after workers" },
        { "media_root = \"/shows", "line 4: a quote or a /* comment is never closed, after media_root" },
        { "media_root = '/shows", "never closed, after media_root" },
        { "srun_argument = --mem=8G", "srun_argument goes on at '='" },
        { "allowed_host = {}", "allowed_host is empty" },
        { "media_root = \"/shows/${VG_NEVER_SET}\"", "VG_NEVER_SET is not set" },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        enum vg_status status =
            load(text_of("# One.\n# Two.\nthreads = 1 # Three.\n%s\nslurm_cpus = 1\n", cases[i][0]));
        cr_expect(status == VG_BAD_SETTING && strstr(error.detail, "test.conf: ") && strstr(error.detail, cases[i][1]),
                  "%s: %s", cases[i][0], error.detail);
    }

    cr_expect(load("tls_key = /key.pem") && strstr(error.detail, "both"));
}

Test(settings, plain_http_beyond_loopback_needs_saying_so)
{
    static const struct {
        const char *address;
        bool local;
    } cases[] = { { "127.0.0.1:0", true }, { "127.8.0.1:80", true }, { "localhost:80", true },   { "[::1]:80", true },
                  { "0.0.0.0:80", false }, { "[::]:80", false },     { "192.0.2.127:80", false } };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct sockaddr_storage address;
        cr_assert(!vg_listen_parse(cases[i].address, &address, &error), "%s", error.detail);
        cr_expect(!vg_listen_check(&address, &(struct vg_listen_params){ 0 }, &error) == cases[i].local, "%s",
                  cases[i].address);
        cr_expect(!vg_listen_check(&address, &(struct vg_listen_params){ .allow_plain_http = true }, &error));
        cr_expect(!vg_listen_check(&address, &(struct vg_listen_params){ .tls = true }, &error));
    }
}

Test(settings, checking_starts_nothing_and_flags_override_the_file)
{
    const char *file =
        write_text(scratch("test.conf"), text_of("listen = 192.0.2.1:80\nstate_dir = \"%s\"\nworker_program = \"%s\"\n",
                                                 scratch("state"), idle_worker()));

    struct outcome outcome = vergenced("--config", file, "--check-config");
    cr_expect(outcome.status == 2 && strstr(outcome.err, "allow_plain_http"), "%s", outcome.err);
    outcome = vergenced("--listen=127.0.0.1:0", "--config", file, "--check-config", "--media-root", scratch("none"));
    cr_expect(outcome.status == 0 && strstr(outcome.err, "none is not a folder"), "%s", outcome.err);
    cr_expect(run("test", "-e", scratch("state")).status == 1);

    outcome = vergenced("--webhook-secret=hush");
    cr_expect(outcome.status == 2 && strstr(outcome.err, "--webhook-secret") && !strstr(outcome.err, "hush"));
    cr_expect(strstr(vergenced("--workers").err, "--workers needs a value") != NULL);
    cr_expect(!strncmp(vergenced("--version").out, "vergenced 1.", 12));
}
