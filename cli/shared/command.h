/* The commands of `vergence`, and their exit codes. */
#pragma once

#include "core/util/status.h"

enum vg_exit {
    VG_EXIT_PASS = 0,
    VG_EXIT_ERROR = 1, /* the input could not be judged */
    VG_EXIT_USAGE = 2,
    VG_EXIT_WARN = 3,
    VG_EXIT_FAIL = 4,
};

/* Prints the failure on stderr, and returns its exit code. */
int vg_exit_with(const struct vg_error *error);

/* argv[0] is the command's name. */
int vg_command_analyze(int argc, char **argv);
int vg_command_fix(int argc, char **argv);
int vg_command_compare(int argc, char **argv);
int vg_command_merge(int argc, char **argv);
int vg_command_subtitles(int argc, char **argv);
int vg_command_verify(int argc, char **argv);
int vg_command_calibrate(int argc, char **argv);
int vg_command_worker(int argc, char **argv);
