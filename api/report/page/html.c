#include "api/report/page/html.h"

#include "core/judge/phrase.h"

#include <math.h>
#include <string.h>

static const char *entity_for(char character)
{
    switch (character) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

void vg_html_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (entity_for(*text))
            fputs(entity_for(*text), out);
        else if (text[0] == ' ' && text[1] == '%') /* stays on the line of its number */
            fputs("&nbsp;", out);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
}

static void write_value(FILE *out, const json_t *value, const char *style)
{
    double number = json_number_value(value);

    if (json_is_string(value) && style && *style == 'd')
        vg_html_text(out, vg_phrase("%.10s", json_string_value(value)).text);
    else if (json_is_string(value))
        vg_html_text(out, json_string_value(value));
    else if (!json_is_number(value))
        fputs("&ndash;", out);
    else if (!style)
        fprintf(out, "%.15g", number);
    else if (*style == '%')
        fprintf(out, "%.*f", number > 0 && number < 1 ? 1 : 0, 100 * number);
    else if (*style == '+')
        fprintf(out, "%s%.*f", number < 0 ? "&minus;" : "+", style[1] - '0', fabs(number));
    else
        fprintf(out, "%.*f", *style - '0', number);
}

void vg_html(FILE *out, const json_t *values, const char *markup)
{
    for (const char *open; (open = strchr(markup, '{')); markup = strchr(open, '}') + 1) {
        fwrite(markup, 1, open - markup, out);

        const json_t *value = values;
        const char *end = open;
        do {
            const char *name = end + 1;
            end = name + strcspn(name, ".:}");
            value = json_object_getn(value, name, end - name);
        } while (*end == '.');

        write_value(out, value, *end == ':' ? end + 1 : NULL);
    }
    fputs(markup, out);
}
