#include "api/options/values.h"

#include "api/json/json.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int vg_choice_find(const char *const *names, const char *text)
{
    for (int index = 0; text && names[index]; index++)
        if (strcasecmp(names[index], text) == 0)
            return index;
    return -1;
}

int vg_boolean_parse(const char *text)
{
    static const char *const words[] = { "false", "true", "0", "1", "no", "yes", "off", "on", NULL };
    int index = vg_choice_find(words, text);
    return index < 0 ? -1 : index % 2;
}

static void append_name(char *list, size_t size, const char *name)
{
    size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", name);
}

enum vg_status vg_fail_unknown_option(unsigned scopes, const char *name, struct vg_error *error)
{
    char known[512] = "";
    for (const struct vg_option *option = vg_options; option->name; option++)
        if (option->scope & scopes)
            append_name(known, sizeof known, option->name);
    return vg_fail(error, VG_BAD_OPTION, "there is no option \"%.80s\" here; the options are: %s", name,
                   *known ? known : "none");
}

static enum vg_status parse_text(const struct vg_option *option, const char *text, json_t **value,
                                 struct vg_error *error)
{
    double length = (double)strlen(text);
    if (length < option->low)
        return vg_fail(error, VG_BAD_OPTION, "%s is empty; give a value or leave it out", option->name);
    if (length > option->high)
        return vg_fail(error, VG_BAD_OPTION, "%s is %.0f bytes long; the limit is %.0f", option->name, length,
                       option->high);

    /* Invalid UTF-8 can be replaced in a label, but a path would then name another file. */
    *value = option->scope == VG_SCOPE_NAME ? vg_json_text(text) : json_string(text);
    return *value ? VG_OK : vg_fail(error, VG_BAD_OPTION, "%s is not UTF-8; rename it or link to it", option->name);
}

static enum vg_status parse_choice(const struct vg_option *option, const char *text, json_t **value,
                                   struct vg_error *error)
{
    int index = vg_choice_find(option->choices, text);
    if (index >= 0) {
        *value = json_string(option->choices[index]);
        return VG_OK;
    }

    char known[256] = "";
    for (const char *const *choice = option->choices; *choice; choice++)
        append_name(known, sizeof known, *choice);
    return vg_fail(error, VG_BAD_OPTION, "%s cannot be \"%.80s\"; give one of: %s", option->name, text, known);
}

static enum vg_status parse_boolean(const struct vg_option *option, const char *text, json_t **value,
                                    struct vg_error *error)
{
    int truth = vg_boolean_parse(text);
    if (truth < 0)
        return vg_fail(error, VG_BAD_OPTION, "%s cannot be \"%.80s\"; give true or false", option->name, text);
    *value = json_boolean(truth);
    return VG_OK;
}

static enum vg_status parse_number(const struct vg_option *option, const char *text, json_t **value,
                                   struct vg_error *error)
{
    bool integer = option->type == VG_OPTION_INTEGER;
    char *end;
    double number = strtod(text, &end);
    if (end == text || end[strspn(end, " ")] || !(number >= option->low && number <= option->high) ||
        (integer && number != floor(number)))
        return vg_fail(error, VG_BAD_OPTION, "%s cannot be \"%.80s\"; give a %snumber from %.15g to %.15g%s",
                       option->name, text, integer ? "whole " : "", option->low, option->high,
                       *end == ',' ? ", with a point for decimals" : "");

    *value = integer ? json_integer((json_int_t)number) : json_real(number);
    return VG_OK;
}

enum vg_status vg_options_set_text(json_t *options, unsigned scopes, const char *name, const char *text,
                                   struct vg_error *error)
{
    static enum vg_status (*const parsers[])(const struct vg_option *, const char *, json_t **, struct vg_error *) = {
        [VG_OPTION_TEXT] = parse_text,      [VG_OPTION_CHOICE] = parse_choice, [VG_OPTION_BOOLEAN] = parse_boolean,
        [VG_OPTION_INTEGER] = parse_number, [VG_OPTION_NUMBER] = parse_number,
    };

    const struct vg_option *option = vg_option_find(scopes, name);
    if (!option)
        return vg_fail_unknown_option(scopes, name, error);

    json_t *value = NULL;
    if (parsers[option->type](option, text ? text : "", &value, error))
        return VG_BAD_OPTION;
    return json_object_set_new(options, name, value) ? vg_fail_memory(error) : VG_OK;
}

enum vg_status vg_options_check_unset(const json_t *options, const char *name, struct vg_error *error)
{
    return json_object_get(options, name) ? vg_fail(error, VG_BAD_OPTION, "%s is given twice; give it once", name)
                                          : VG_OK;
}

enum vg_status vg_options_add_text(json_t *options, unsigned scopes, const char *name, const char *text,
                                   struct vg_error *error)
{
    enum vg_status status = vg_options_check_unset(options, name, error);
    return status ? status : vg_options_set_text(options, scopes, name, text, error);
}

/* A member is checked as text, so that JSON and forms accept exactly the same values. */
static enum vg_status set_member(json_t *options, unsigned scopes, const char *name, const json_t *value,
                                 struct vg_error *error)
{
    if (!vg_option_find(scopes, name))
        return vg_fail_unknown_option(scopes, name, error);
    if (json_is_null(value))
        return VG_OK;
    if (json_is_string(value))
        return vg_options_set_text(options, scopes, name, json_string_value(value), error);
    if (json_is_boolean(value))
        return vg_options_set_text(options, scopes, name, json_is_true(value) ? "true" : "false", error);
    if (!json_is_number(value))
        return vg_fail(error, VG_BAD_OPTION, "%s must be a single value, not an array or an object", name);

    char text[32];
    snprintf(text, sizeof text, "%.15g", json_number_value(value));
    return vg_options_set_text(options, scopes, name, text, error);
}

enum vg_status vg_options_set_json(json_t *options, unsigned scopes, const json_t *members, struct vg_error *error)
{
    if (!json_is_object(members))
        return vg_fail(error, VG_BAD_REQUEST, "the JSON must be an object, such as {\"clip\": \"/show/film.mov\"}");

    const char *name;
    json_t *value;
    json_object_foreach((json_t *)members, name, value)
        if (set_member(options, scopes, name, value, error))
            return error->status;
    return VG_OK;
}
