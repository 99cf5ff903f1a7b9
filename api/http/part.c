/* One part of a submission: a field, which becomes an option, or a file, which goes to the spool. */
#include "api/http/form.h"
#include "api/options/options.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { MOST_ENDING = 8 };

enum vg_status vg_form_check_new(const struct vg_form *form, const char *name, struct vg_error *error)
{
    if (json_object_get(form->options, name))
        return vg_fail(error, VG_BAD_OPTION, "%s is given twice; give it once", name);
    return VG_OK;
}

static bool names_a_file(const char *name, unsigned scopes)
{
    for (const struct vg_option *option = vg_options; option->name; option++)
        if (option->scope & scopes && strcmp(option->name, name) == 0)
            return option->type == VG_OPTION_TEXT && option->scope & (VG_SCOPE_SOURCE | VG_SCOPE_VERIFY);
    return false;
}

static const char *without_folders(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

/* The client chooses nothing of the path but a plain ending, which tells some formats apart. */
static void spool_path(const struct vg_form *form, char path[PATH_MAX])
{
    const char *dot = strrchr(form->part.file_name, '.');
    char ending[MOST_ENDING + 2] = ".";
    size_t length = 1;
    for (; dot && length <= MOST_ENDING && isalnum((unsigned char)dot[length]); length++)
        ending[length] = (char)tolower((unsigned char)dot[length]);
    snprintf(path, PATH_MAX, "%s/%s%s", form->spool, form->part.name, length > 1 && !dot[length] ? ending : "");
}

enum vg_status vg_part_begin(struct vg_form *form, const char *name, const char *file_name, struct vg_error *error)
{
    struct vg_part *part = &form->part;
    if (vg_part_end(form, error))
        return error->status;
    snprintf(part->name, sizeof part->name, "%s", name);
    snprintf(part->file_name, sizeof part->file_name, "%s", file_name ? without_folders(file_name) : "");
    /* Some clients give every field a file name. */
    part->is_file = file_name && names_a_file(name, form->scopes);
    part->open = true;
    part->size = 0;
    return VG_OK;
}

static enum vg_status create_file(struct vg_form *form, struct vg_error *error)
{
    struct vg_part *part = &form->part;
    char path[PATH_MAX];
    spool_path(form, path);
    if (vg_form_check_new(form, part->name, error) ||
        vg_options_set_text(form->options, form->scopes, part->name, path, error))
        return error->status;
    part->file = fopen(path, "wxe");
    if (!part->file)
        return vg_fail_errno(error, "cannot store the upload");
    if (strcmp(part->name, form->raw_name) == 0 || strcmp(part->name, "left") == 0)
        memcpy(form->label, part->file_name, sizeof form->label);
    return VG_OK;
}

static enum vg_status refuse_long_field(struct vg_form *form, struct vg_error *error)
{
    const char *name = form->part.name;
    if (names_a_file(name, form->scopes))
        return vg_fail(error, VG_BAD_OPTION,
                       "%s came as a field, too long for a path; send a file, as curl -F %s=@FILE does", name, name);
    /* If there is no such option, the table's own refusal says which there are. */
    const struct vg_option *option = vg_options;
    while (option->name && strcmp(option->name, name) != 0)
        option++;
    if (!(option->scope & form->scopes))
        return vg_options_set_text(form->options, form->scopes, name, "", error);
    return vg_fail(error, VG_BAD_OPTION, "%s is longer than %d bytes; give a shorter value", name, VG_FIELD_SIZE - 1);
}

enum vg_status vg_part_append(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error)
{
    struct vg_part *part = &form->part;
    if (!size)
        return VG_OK;
    if (part->is_file) {
        if (!part->file && create_file(form, error))
            return error->status;
        if (fwrite(bytes, 1, size, part->file) != size)
            return vg_fail_errno(error, "cannot store the upload");
    } else {
        if (part->size + size >= sizeof part->value || memchr(bytes, '\0', size))
            return refuse_long_field(form, error);
        memcpy(part->value + part->size, bytes, size);
    }
    part->size += size;
    return VG_OK;
}

enum vg_status vg_part_end(struct vg_form *form, struct vg_error *error)
{
    struct vg_part *part = &form->part;
    if (!part->open)
        return VG_OK;
    part->open = false;
    if (!part->is_file) {
        part->value[part->size] = '\0';
        if (vg_form_check_new(form, part->name, error))
            return error->status;
        return vg_options_set_text(form->options, form->scopes, part->name, part->value, error);
    }
    /* A browser sends a file input that was left blank as an empty file with no name. */
    if (!part->file)
        return *part->file_name ? vg_fail(error, VG_BAD_REQUEST, "%s, given as %s, is empty; check the file",
                                          part->file_name, part->name)
                                : VG_OK;
    int failed = fclose(part->file);
    part->file = NULL;
    return failed ? vg_fail_errno(error, "cannot store the upload") : VG_OK;
}
