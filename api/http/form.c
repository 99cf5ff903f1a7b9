#include "api/http/form.h"

#include "api/json/json.h"
#include "api/options/options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MULTIPART_BUFFER = 32 << 10, MOST_PREAMBLE = 16 << 10, MOST_NAME = 64 };

static enum MHD_Result take_part(void *context, enum MHD_ValueKind kind, const char *name, const char *file_name,
                                 const char *media_type, const char *encoding, const char *bytes, uint64_t offset,
                                 size_t size)
{
    (void)kind, (void)media_type, (void)encoding;
    struct vg_form *form = context;
    name = name ? name : "";
    /* The library may announce a part with no bytes, and then start it again. */
    bool announced = form->part.open && !form->part.size && strcmp(form->part.name, name) == 0;
    if (offset == 0 && !announced && vg_part_begin(form, name, file_name, form->error))
        return MHD_NO;
    return vg_part_append(form, bytes, size, form->error) ? MHD_NO : MHD_YES;
}

static bool is_type(const char *header, const char *type)
{
    return header && strncasecmp(header, type, strlen(type)) == 0;
}

static enum vg_status refuse_long_text(const struct vg_form *form, struct vg_error *error)
{
    return vg_fail(error, VG_TOO_LARGE,
                   "the options are larger than %zu kB (max_json_kb); a clip goes as a file or as the body itself",
                   form->max_text / 1000);
}

enum vg_status vg_form_open(struct vg_form *form, struct MHD_Connection *connection, int64_t length,
                            struct vg_error *error)
{
    const char *type = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Type");
    form->labelled_json = is_type(type, "application/json");
    form->labelled_form = is_type(type, "application/x-www-form-urlencoded");
    if (form->labelled_json && length > (int64_t)form->max_text)
        return refuse_long_text(form, error);
    if (!is_type(type, "multipart/form-data"))
        return VG_OK;
    form->kind = VG_BODY_MULTIPART;
    form->multipart = MHD_create_post_processor(connection, MULTIPART_BUFFER, take_part, form);
    if (!form->multipart)
        return vg_fail(error, VG_BAD_REQUEST,
                       "the form's Content-Type has no boundary; let the client set that header");
    return VG_OK;
}

static bool begins_like_form(const char *bytes, size_t size)
{
    size_t name = 0;
    while (name < size && name < MOST_NAME && bytes[name] && strchr("abcdefghijklmnopqrstuvwxyz_", bytes[name]))
        name++;
    return name && name < size && bytes[name] == '=';
}

/* curl labels all that --data and --data-binary send as a form, so the first bytes decide. No media begins like a
 * JSON object or a field. */
static enum vg_status choose_kind(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error)
{
    form->labelled_json |= size >= 2 && bytes[0] == '{' && bytes[1] && strchr("\"} \t\r\n", bytes[1]);
    if (form->labelled_json || (form->labelled_form && begins_like_form(bytes, size))) {
        form->kind = VG_BODY_TEXT;
        return VG_OK;
    }
    form->kind = VG_BODY_RAW;
    const char *name = vg_json_get_text(form->options, "name");
    return vg_part_begin(form, form->raw_name, name ? name : "", error);
}

static enum vg_status append_text(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error)
{
    if (form->text_size + size > form->max_text)
        return refuse_long_text(form, error);
    char *text = realloc(form->text, form->text_size + size + 1);
    if (!text)
        return vg_fail_memory(error);
    memcpy(text + form->text_size, bytes, size);
    form->text = text;
    form->text_size += size;
    text[form->text_size] = '\0';
    return VG_OK;
}

static enum vg_status refuse_multipart(struct vg_error *error)
{
    return vg_fail(error, VG_BAD_REQUEST, "the multipart form is malformed or ends early; send it again, whole");
}

/* The library would take a body with no part in it for an empty form, and is very slow to search a long one. */
static enum vg_status feed_multipart(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error)
{
    size_t opening = form->part.open ? 0 : size < MOST_PREAMBLE ? size : MOST_PREAMBLE;
    form->error = error;
    error->status = VG_OK;
    if (MHD_post_process(form->multipart, bytes, opening) == MHD_YES && form->part.open &&
        MHD_post_process(form->multipart, bytes + opening, size - opening) == MHD_YES)
        return VG_OK;
    return error->status ? error->status : refuse_multipart(error);
}

enum vg_status vg_form_feed(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error)
{
    if (!size)
        return VG_OK;
    if (form->kind == VG_BODY_UNKNOWN && choose_kind(form, bytes, size, error))
        return error->status;
    if (form->kind == VG_BODY_TEXT)
        return append_text(form, bytes, size, error);
    if (form->kind == VG_BODY_RAW)
        return vg_part_append(form, bytes, size, error);
    return feed_multipart(form, bytes, size, error);
}

static enum vg_status read_json(struct vg_form *form, struct vg_error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(form->text, byte_order_mark, 3) == 0 ? 3 : 0;
    json_error_t fault;
    json_t *members =
        json_loadb(form->text + skipped, form->text_size - skipped, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &fault);
    if (!members)
        return vg_fail(error, VG_BAD_REQUEST, "the JSON is malformed at line %d, column %d: %s", fault.line,
                       fault.column, fault.text);
    enum vg_status status = VG_OK;
    for (void *at = json_object_iter(members); at && !status; at = json_object_iter_next(members, at))
        status = vg_form_check_new(form, json_object_iter_key(at), error);
    if (!status)
        status = vg_options_set_json(form->options, form->scopes, members, error);
    json_decref(members);
    return status;
}

static enum vg_status read_plain_form(struct vg_form *form, struct vg_error *error)
{
    for (char *plus = form->text; (plus = strchr(plus, '+'));)
        *plus = ' ';
    for (char *rest = form->text, *value; (value = strsep(&rest, "&"));) {
        const char *name = strsep(&value, "=");
        if (*name && (vg_part_begin(form, name, NULL, error) ||
                      vg_part_append(form, value, value ? MHD_http_unescape(value) : 0, error)))
            return error->status;
    }
    return VG_OK;
}

static enum vg_status end_body(struct vg_form *form, struct vg_error *error)
{
    if (form->kind == VG_BODY_TEXT)
        return form->labelled_json ? read_json(form, error) : read_plain_form(form, error);
    if (form->kind != VG_BODY_MULTIPART)
        return VG_OK;
    enum MHD_Result whole = MHD_destroy_post_processor(form->multipart);
    form->multipart = NULL;
    return whole == MHD_YES ? VG_OK : refuse_multipart(error);
}

enum vg_status vg_form_finish(struct vg_form *form, struct vg_error *error)
{
    if (end_body(form, error) || vg_part_end(form, error))
        return error->status;
    if (*form->label && !json_object_get(form->options, "name"))
        return vg_options_set_text(form->options, form->scopes, "name", form->label, error);
    return VG_OK;
}

void vg_form_close(struct vg_form *form)
{
    if (form->multipart)
        MHD_destroy_post_processor(form->multipart);
    if (form->part.file)
        fclose(form->part.file);
    free(form->text);
}
