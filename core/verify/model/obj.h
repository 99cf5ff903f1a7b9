/* A parser for Wavefront OBJ: vertices, faces and lines. As an extension, "#vg circle A B C" is the circle through
 * three vertices. */
#pragma once

#include "core/verify/model/model.h"

enum { VG_MAX_VERTICES = 4000000, VG_MAX_CORNERS = 16000000, VG_MAX_FACE_CORNERS = 20000 };

/* Fills a zeroed model, which then needs vg_model_finish. Free it even if this fails. `text` is modified in place.
 * A VG_BAD_MODEL error names the line. */
enum vg_status vg_obj_parse(struct vg_model *model, char *text, struct vg_error *error);
