/* Wavefront OBJ: vertices, faces and lines, and circles as "#vg circle A B C", the one through three vertices. */
#pragma once

#include "core/verify/model/model.h"

enum { VG_MAX_VERTICES = 4000000, VG_MAX_CORNERS = 16000000, VG_MAX_FACE_CORNERS = 20000 };

/* Fills a zeroed model, short of vg_model_finish; free it whatever this returns. `text` is cut up in place.
 * VG_BAD_MODEL names the line. */
enum vg_status vg_obj_parse(struct vg_model *model, char *text, struct vg_error *error);
