#include "api/http/form/form.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "core/util/arithmetic.h"
#include "core/util/text.h"

#include <ctype.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <strings.h>

static enum vg_body_type body_type_of(const char *content_type)
{
    static const struct {
        const char *name;
        enum vg_body_type type;
    } types[] = {
        { "application/json", VG_BODY_JSON },
        { "application/x-www-form-urlencoded", VG_BODY_URL_ENCODED },
        { "text/plain", VG_BODY_URL_ENCODED },
        { "multipart/form-data", VG_BODY_MULTIPART },
    };

    for (size_t i = 0; content_type && i < VG_COUNT(types); i++)
        if (strncasecmp(content_type, types[i].name, strlen(types[i].name)) == 0)
            return types[i].type;
    return VG_BODY_RAW;
}

static enum vg_status fail_long_text(const struct vg_form *form, struct vg_error *error)
{
    bool takes_clip = form->parts.main_file && !form->document_member;
    return vg_fail(error, VG_TOO_LARGE, "the options are larger than %zu kB%s", form->max_text_size / 1000,
                   takes_clip ? " (max_json_kb); a clip goes as a file or as the body itself" : "");
}

enum vg_status vg_form_open(struct vg_form *form, const char *content_type, int64_t length, struct vg_error *error)
{
    form->type = body_type_of(content_type);
    if (form->type == VG_BODY_JSON && length > (int64_t)form->max_text_size)
        return fail_long_text(form, error);
    return form->type == VG_BODY_MULTIPART ? vg_multipart_open(&form->multipart, content_type, error) : VG_OK;
}

static enum vg_status feed_raw(struct vg_parts *parts, const char *bytes, size_t size, struct vg_error *error)
{
    if (!parts->main_file)
        return vg_fail(error, VG_BAD_REQUEST, "the body must be a JSON object or a form");

    const char *name = vg_json_get_text(parts->options, "name");
    if (!parts->open && vg_part_begin(parts, parts->main_file, name ? name : "", error))
        return error->status;
    return vg_part_append(parts, bytes, size, error);
}

static enum vg_status feed_text(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error)
{
    if (form->text_size + size > form->max_text_size)
        return fail_long_text(form, error);
    char *text = realloc(form->text, form->text_size + size + 1);
    if (!text)
        return vg_fail_memory(error);

    memcpy(text + form->text_size, bytes, size);
    form->text = text;
    form->text_size += size;
    text[form->text_size] = '\0';
    return VG_OK;
}

/* The offset of the first byte from `at` on that is not white space, or `size`. */
static size_t skip_space(const char *bytes, size_t size, size_t at)
{
    while (at < size && isspace((unsigned char)bytes[at]))
        at++;
    return at;
}

/* curl's --data and --data-binary label whatever they send as a URL-encoded form, and fetch() labels any string as
 * plain text. Options must not be stored as a clip, since they may hold a feed's password. No media file begins like a
 * JSON object, or with an option's name and an equals sign. */
static enum vg_body_type type_by_content(enum vg_body_type labelled, const char *bytes, size_t size)
{
    size_t brace = skip_space(bytes, size, vg_bom_length(bytes, size));
    bool has_brace = brace < size && bytes[brace] == '{';
    if (labelled == VG_BODY_RAW) {
        size_t member = skip_space(bytes, size, brace + 1);
        return has_brace && member < size && (bytes[member] == '"' || bytes[member] == '}') ? VG_BODY_JSON
                                                                                            : VG_BODY_RAW;
    }

    size_t name = 0;
    while (name < size && (islower((unsigned char)bytes[name]) || bytes[name] == '_'))
        name++;

    if (name > 0 && name < size && bytes[name] == '=')
        return VG_BODY_URL_ENCODED;
    return has_brace ? VG_BODY_JSON : VG_BODY_RAW;
}

enum vg_status vg_form_feed(struct vg_form *form, const char *bytes, size_t size, struct vg_error *error)
{
    if (!size)
        return VG_OK;

    bool is_first_piece = !form->text && !form->parts.open;
    if (is_first_piece && (form->type == VG_BODY_RAW || form->type == VG_BODY_URL_ENCODED))
        form->type = type_by_content(form->type, bytes, size);

    if (form->type == VG_BODY_RAW)
        return feed_raw(&form->parts, bytes, size, error);
    if (form->type == VG_BODY_MULTIPART)
        return vg_multipart_feed(&form->multipart, &form->parts, bytes, size, error);
    return feed_text(form, bytes, size, error);
}

/* Moves the main file, if it is there, from the members to the form. */
static void take_document(struct vg_form *form, json_t **members)
{
    json_t *held = json_object_get(*members, form->parts.main_file);
    if (json_is_object(held) || json_is_array(held)) {
        form->document = json_incref(held);
        json_object_del(*members, form->parts.main_file);
    } else if (json_object_get(*members, form->document_member)) {
        form->document = *members;
        *members = json_object();
    }
}

static enum vg_status parse_json(struct vg_form *form, struct vg_error *error)
{
    size_t bom = vg_bom_length(form->text, form->text_size);
    json_error_t syntax;
    json_t *members =
        json_loadb(form->text + bom, form->text_size - bom, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &syntax);
    if (!members)
        return vg_fail(error, VG_BAD_REQUEST, "the JSON is malformed at line %d, column %d: %s", syntax.line,
                       syntax.column, syntax.text);

    if (form->document_member)
        take_document(form, &members);

    enum vg_status status = VG_OK;
    for (void *at = json_object_iter(members); at && !status; at = json_object_iter_next(members, at))
        status = vg_options_check_unset(form->parts.options, json_object_iter_key(at), error);
    if (!status)
        status = vg_options_set_json(form->parts.options, form->parts.scopes, members, error);

    json_decref(members);
    return status;
}

static enum vg_status parse_url_encoded(struct vg_form *form, struct vg_error *error)
{
    for (char *plus = form->text; (plus = strchr(plus, '+'));)
        *plus = ' ';

    for (char *rest = form->text, *value; (value = strsep(&rest, "&"));) {
        const char *name = strsep(&value, "=");
        if (*name && (vg_part_begin(&form->parts, name, NULL, error) ||
                      vg_part_append(&form->parts, value, value ? MHD_http_unescape(value) : 0, error)))
            return error->status;
    }
    return VG_OK;
}

static enum vg_status end_body(struct vg_form *form, struct vg_error *error)
{
    if (form->text)
        return form->type == VG_BODY_JSON ? parse_json(form, error) : parse_url_encoded(form, error);
    return form->type == VG_BODY_MULTIPART ? vg_multipart_finish(&form->multipart, error) : VG_OK;
}

enum vg_status vg_form_finish(struct vg_form *form, struct vg_error *error)
{
    struct vg_parts *parts = &form->parts;
    if (end_body(form, error) || vg_part_end(parts, error))
        return error->status;

    if (!(parts->scopes & (VG_SCOPE_SOURCE | VG_SCOPE_VERIFY)) || json_object_get(parts->options, "name"))
        return VG_OK;

    const char *name = vg_options_upload_name(parts->options, parts->main_file);
    if (!name)
        name = vg_options_upload_name(parts->options, "left");
    return name ? vg_options_set_text(parts->options, parts->scopes, "name", name, error) : VG_OK;
}

void vg_form_close(struct vg_form *form)
{
    if (form->parts.file)
        fclose(form->parts.file);
    json_decref(form->document);
    free(form->text);
}
