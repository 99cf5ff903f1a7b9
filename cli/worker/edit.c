#include "cli/worker/edit.h"

#include "api/json/json.h"
#include "cli/shared/editorial_files.h"

enum vg_status vg_task_edit(struct vg_task *task, struct vg_error *error)
{
    const char *path = vg_json_get_text(task->request, "path");
    if (!path)
        return vg_fail(error, VG_BAD_REQUEST, "an edit task needs the path of its file");

    json_t *edit;
    if (vg_edit_file_read(vg_location_named(path, vg_json_get_text(task->request, "name"), task->roots), &edit, error))
        return error->status;
    return json_object_update_new(task->result, edit) ? vg_fail_memory(error) : VG_OK;
}
