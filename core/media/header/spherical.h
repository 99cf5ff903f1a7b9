/* Google's descriptions of a spherical picture, which several containers carry. */
#pragma once

#include "core/media/header/element.h"
#include "core/media/header/spatial.h"

/* From the bounds of Spherical Video V2: the payload of an `equi` box, or Matroska's ProjectionPrivate. */
enum vg_projection_tag vg_spherical_read_bounds(struct vg_element bounds);

/* From the XML of Spherical Video V1, or from a photo's XMP, whose Photo Sphere properties have the same names. The
 * text need not end in a NUL. Gives VG_TAGGED_NOTHING if it has no such properties. */
enum vg_projection_tag vg_spherical_read_xml(const char *text, size_t size);
