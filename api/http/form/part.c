#include "api/http/form/part.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "core/util/files.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

enum { MAX_EXTENSION_LENGTH = 8 };

static bool is_file_option(const struct vg_option *option)
{
    unsigned scopes = VG_SCOPE_SOURCE | VG_SCOPE_VERIFY | VG_SCOPE_RENDER | VG_SCOPE_SUBTITLE_FILE | VG_SCOPE_EDIT;
    return option && option->type == VG_OPTION_TEXT && option->scope & scopes;
}

/* Windows clients may send a path with backslashes. */
static const char *base_name(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

/* The client chooses nothing of the path but an alphanumeric extension, which tells some formats apart. */
static void spool_path(const struct vg_parts *parts, char path[PATH_MAX])
{
    const char *dot = strrchr(parts->file_name, '.');
    char extension[MAX_EXTENSION_LENGTH + 2] = ".";
    size_t length = 1;
    for (; dot && length <= MAX_EXTENSION_LENGTH && isalnum((unsigned char)dot[length]); length++)
        extension[length] = (char)tolower((unsigned char)dot[length]);

    bool valid = length > 1 && !dot[length];
    snprintf(path, PATH_MAX, "%s/%s%s", parts->spool, parts->name, valid ? extension : "");
}

enum vg_status vg_part_begin(struct vg_parts *parts, const char *name, const char *file_name, struct vg_error *error)
{
    if (vg_part_end(parts, error))
        return error->status;

    snprintf(parts->name, sizeof parts->name, "%s", name);
    snprintf(parts->file_name, sizeof parts->file_name, "%s", file_name ? base_name(file_name) : "");
    /* Some clients give every field a file name. */
    parts->is_file = file_name && is_file_option(vg_option_find(parts->scopes, name));
    parts->open = true;
    parts->size = 0;
    return VG_OK;
}

static enum vg_status note_file_name(struct vg_parts *parts, struct vg_error *error)
{
    json_t *names = json_pack("{s{so}}", VG_UPLOAD_NAMES, parts->name, vg_json_text(parts->file_name));
    bool failed = json_object_update_recursive(parts->options, names) != 0;
    json_decref(names);
    return failed ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status create_file(struct vg_parts *parts, struct vg_error *error)
{
    char path[PATH_MAX];
    spool_path(parts, path);
    if (vg_options_add_text(parts->options, parts->scopes, parts->name, path, error) ||
        (*parts->file_name && note_file_name(parts, error)))
        return error->status;

    parts->has_files = true;
    if (vg_folder_make(parts->spool, error))
        return errno == ENOENT ? vg_fail(error, VG_UNAVAILABLE, "the spool seems not to be mounted: %s", error->detail)
                               : error->status;

    parts->file = fopen(path, "wxe");
    return parts->file ? VG_OK : vg_fail_errno(error, "cannot store the upload");
}

static enum vg_status fail_long_field(const struct vg_parts *parts, struct vg_error *error)
{
    const char *name = parts->name;
    const struct vg_option *option = vg_option_find(parts->scopes, name);
    if (!option)
        return vg_fail_unknown_option(parts->scopes, name, error);
    if (is_file_option(option))
        return vg_fail(error, VG_BAD_OPTION,
                       "%s came as a field, too long for a path; send a file, as curl -F %s=@FILE does", name, name);
    return vg_fail(error, VG_BAD_OPTION, "%s is longer than %d bytes; give a shorter value", name, VG_FIELD_SIZE - 1);
}

enum vg_status vg_part_append(struct vg_parts *parts, const char *bytes, size_t size, struct vg_error *error)
{
    if (!size)
        return VG_OK;

    if (parts->is_file) {
        if (!parts->file && create_file(parts, error))
            return error->status;
        if (fwrite(bytes, 1, size, parts->file) != size)
            return vg_fail_errno(error, "cannot store the upload");
    } else {
        if (parts->size + size >= sizeof parts->value || memchr(bytes, '\0', size))
            return fail_long_field(parts, error);
        memcpy(parts->value + parts->size, bytes, size);
    }

    parts->size += size;
    return VG_OK;
}

enum vg_status vg_part_end(struct vg_parts *parts, struct vg_error *error)
{
    if (!parts->open)
        return VG_OK;
    parts->open = false;

    if (!parts->is_file) {
        parts->value[parts->size] = '\0';
        return vg_options_add_text(parts->options, parts->scopes, parts->name, parts->value, error);
    }

    /* An empty file with no name is no mistake: it is how a browser sends a file input that was left blank. */
    if (!parts->file && *parts->file_name)
        return vg_fail(error, VG_BAD_REQUEST, "%s, given as %s, is empty; check the file", parts->file_name,
                       parts->name);

    bool failed = parts->file && fclose(parts->file) != 0;
    parts->file = NULL;
    return failed ? vg_fail_errno(error, "cannot store the upload") : VG_OK;
}
