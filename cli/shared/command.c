#include "cli/shared/command.h"

#include "cli/shared/terminal.h"

int vg_exit_with(const struct vg_error *error)
{
    fputs("vergence: ", stderr);
    vg_print_text(error->detail, stderr);
    fputc('\n', stderr);
    return error->status == VG_BAD_OPTION ? VG_EXIT_USAGE : VG_EXIT_ERROR;
}
