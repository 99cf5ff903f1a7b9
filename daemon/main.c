/* vergenced: serves the API, checks its settings, or manages tokens. */
#include "api/http/server.h"
#include "config.h"
#include "core/util/files.h"
#include "daemon/service.h"
#include "daemon/tokens.h"

#include <grp.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2,
    ENGINE_THREADS = 15, /* the scheduler's share of libuv's thread pool */

    MAX_HEAP_BLOCK_BYTES = 1 << 20, /* larger blocks are mapped, and so go back to the system when they are freed */
};

static void prepare_process(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and with it only its own request */

    /* Left to itself, glibc raises this threshold to 32 MB, and each thread's heap then keeps its largest images. */
    mallopt(M_MMAP_THRESHOLD, MAX_HEAP_BLOCK_BYTES);

    char threads[8];
    snprintf(threads, sizeof threads, "%d", VG_SERVER_THREADS + ENGINE_THREADS);
    setenv("UV_THREADPOOL_SIZE", threads, true);

    /* The usual soft limit of 1024 descriptors is less than the connections alone may need. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

/* Under sudo, files made as root could not be read by the service. */
static enum vg_status switch_to_owner(const char *state_dir, struct vg_error *error)
{
    char path[PATH_MAX];
    struct stat token;
    if (lstat(vg_path_join(path, state_dir, "token"), &token) != 0)
        return vg_fail_errno(
            error, "give the --state-dir or --config of a service that has started once, as its user or as root; %s",
            path);

    if (geteuid() == 0 && token.st_uid != 0 && (setgroups(0, NULL) || setgid(token.st_gid) || setuid(token.st_uid)))
        return vg_fail_errno(error, "cannot become the owner of %s", path);
    return VG_OK;
}

static enum vg_status run_action(const struct vg_flags *flags, struct vg_config *config, struct vg_error *error)
{
    const char *state_dir = config->engine.state_dir;
    if (flags->action == VG_ACTION_SERVE) {
        prepare_process();
        return vg_service_run(config, flags, error);
    }

    if (flags->action == VG_ACTION_CHECK) {
        if (vg_service_check(config, error))
            return error->status;
        puts("The settings are good.");
        return VG_OK;
    }

    if (switch_to_owner(state_dir, error))
        return error->status;
    if (flags->action == VG_ACTION_ADD_TOKEN)
        return vg_tokens_add(state_dir, flags->token_name, flags->read_only, stdout, error);
    if (flags->action == VG_ACTION_REVOKE_TOKEN)
        return vg_tokens_revoke(state_dir, flags->token_name, error);
    return vg_tokens_list(state_dir, stdout, error);
}

static enum vg_status run(const struct vg_flags *flags, struct vg_error *error)
{
    if (flags->action == VG_ACTION_HELP) {
        vg_flags_help(stdout);
        return VG_OK;
    }
    if (flags->action == VG_ACTION_VERSION) {
        puts("vergenced " PACKAGE_VERSION);
        return VG_OK;
    }

    struct vg_config config;
    if (vg_config_load(&config, flags->config_file, flags->settings, NULL, error))
        return error->status;
    enum vg_status status = run_action(flags, &config, error);
    vg_config_close(&config);
    return status;
}

int main(int argc, char **argv)
{
    umask(077);

    struct vg_flags flags;
    struct vg_error error;
    enum vg_status status = vg_flags_parse(&flags, argc, argv, &error);
    if (!status)
        status = run(&flags, &error);
    json_decref(flags.settings);

    if (!status)
        return EXIT_SUCCESS;
    fprintf(stderr, "vergenced: %s\n", error.detail);
    return status == VG_BAD_SETTING ? EXIT_USAGE : EXIT_FAILURE;
}
