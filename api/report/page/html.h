/* HTML templates, filled in from JSON. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Copies `markup`, which must be our own, and replaces each {name} in it with that member of `values`, escaped.
 *
 *   {a.b}    a member of a member          {a:+2}   a number with its sign and two decimals
 *   {a:%}    a share, as a percentage      {a:date} the day of a time
 *
 * A value that is null or missing shows as a dash. */
void vg_html(FILE *out, const json_t *values, const char *markup);

/* Escapes text for an element or a quoted attribute. */
void vg_html_text(FILE *out, const char *text);
