/* The `vergence` program: runs the command that its first argument names. */
#include "cli/shared/command.h"
#include "config.h"
#include "core/util/arithmetic.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *help;
} commands[] = {
    { "analyze", vg_command_analyze, "score a stereo clip and report on it" },
    { "fix", vg_command_fix, "correct a stereo clip, and measure the result" },
    { "compare", vg_command_compare, "tell which findings a new version fixes, keeps and adds" },
    { "merge", vg_command_merge, "join parts made by analyze --part into one report" },
    { "subtitles", vg_command_subtitles, "place subtitles in depth, in front of what they cover" },
    { "verify", vg_command_verify, "test a view against a model and its cameras" },
    { "calibrate", vg_command_calibrate, "fit the score to viewers' ratings" },
    { "worker", vg_command_worker, "run one task for vergenced" },
};

static void print_help(FILE *out)
{
    fputs("Usage: vergence COMMAND [OPTION]...\n"
          "Tells where a 3D clip will hurt the eyes on a given screen, and what to change.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < VG_COUNT(commands); i++)
        fprintf(out, "  %-10s  %s\n", commands[i].name, commands[i].help);
    fputs("\nEach takes --help. vergence --version prints the version.\n", out);
}

int main(int argc, char **argv)
{
    /* The probe and then every frame allocate and free the same large buffers, of up to 25 MB each at UHD. Keep them,
     * rather than fault them in again. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);

    const char *name = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < VG_COUNT(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);

    if (strcmp(name, "--version") == 0) {
        puts("vergence " PACKAGE_VERSION);
        return VG_EXIT_PASS;
    }

    bool wants_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    print_help(wants_help ? stdout : stderr);
    return wants_help ? VG_EXIT_PASS : VG_EXIT_USAGE;
}
