#include "api/report/page/html.h"

#include <math.h>
#include <string.h>

/* Escapes text for an element or a quoted attribute, and keeps a percent sign on the line of its number. */
static void write_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else if (text[0] == ' ' && text[1] == '%')
            fputs("&nbsp;", out);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
}

static void write_value(FILE *out, const json_t *value, const char *style)
{
    double number = json_number_value(value);

    if (json_is_string(value))
        write_text(out, json_string_value(value));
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
