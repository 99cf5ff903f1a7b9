/* What a render takes over from the job whose source it corrects.
 *
 * It takes all of it at submission, so that job may be deleted at any time after: its options, edit, waivers and
 * probe's plan are copied, and its uploads get a second hard link, which lasts until the render ends. */
#pragma once

#include "daemon/kinds/kind.h"

/* Completes the options and the origin of a new render, and gives the folder of the source's uploads. VG_CONFLICT if
 * those were not kept. */
enum vg_status vg_render_source_adopt(struct vg_job *render, char source_spool[PATH_MAX], struct vg_error *error);

/* Links the uploads, if there are any, into the render's own `spool`. It blocks. */
enum vg_status vg_render_source_link(const struct vg_job *render, const char *source_spool, const char *spool,
                                     struct vg_error *error);
