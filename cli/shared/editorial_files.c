#include "cli/shared/editorial_files.h"

#include "api/editorial/edit.h"
#include "api/editorial/waiver_file.h"
#include "cli/shared/text_file.h"

typedef enum vg_status parser(const char *bytes, size_t size, json_t **json, struct vg_error *error);

static enum vg_status read_with(parser *parse, struct vg_location location, int max_bytes, json_t **json,
                                struct vg_error *error)
{
    char *bytes;
    size_t size;
    *json = NULL;
    bool failed = vg_bytes_read(location, max_bytes >> 20, &bytes, &size, error) || parse(bytes, size, json, error);

    free(bytes);
    return failed ? vg_error_prefix(error, location.name) : VG_OK;
}

enum vg_status vg_edit_file_read(struct vg_location location, json_t **edit, struct vg_error *error)
{
    return read_with(vg_edit_from_bytes, location, VG_MAX_EDIT_BYTES, edit, error);
}

enum vg_status vg_waiver_file_read(struct vg_location location, json_t **waivers, struct vg_error *error)
{
    return read_with(vg_waivers_from_bytes, location, VG_MAX_WAIVER_FILE_BYTES, waivers, error);
}
