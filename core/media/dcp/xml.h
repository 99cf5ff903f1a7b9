/* Reads the XML files of a digital cinema package with Expat. A document type declaration is refused, so no entity is
 * defined or expanded, and nothing outside the file is loaded. Namespaces are ignored, since Interop and SMPTE differ
 * in little else. */
#pragma once

#include "core/media/io/file.h"

enum { VG_XML_NAME_SIZE = 64 };

/* Called at the end of each element. `path` is as "AssetMap/AssetList/Asset". `text` has no space at either end, and is
 * cut to 1023 bytes. */
typedef enum vg_status vg_xml_visitor(void *context, const char *path, const char *text, struct vg_error *error);

enum vg_status vg_xml_read(const struct vg_location *location, vg_xml_visitor *visit, void *context,
                           struct vg_error *error);

/* Finds the name of the root element from the file's first bytes. It is empty if the file is not XML. */
enum vg_status vg_xml_root(const struct vg_location *location, char name[VG_XML_NAME_SIZE], struct vg_error *error);
