/* What the report's page and the batch's page share. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Everything up to the heading's facts. `kind` is our own text, such as "stereo report". */
void vg_page_begin(FILE *out, const char *kind, const char *name);

/* A "viewing" in a word or two, such as "Cinema"; and in full, as in "a screen 10 m wide, seen from 12 m …". */
void vg_page_screen_name(FILE *out, const json_t *viewing);
void vg_page_screen(FILE *out, const json_t *viewing);

/* The distance of the nearest thing in a headset, from a summary or a shot. */
void vg_page_nearest(FILE *out, const json_t *summary);

/* The "reasons" of a verdict, as items of a list. */
void vg_page_reasons(FILE *out, const json_t *judged);

/* The banner of a "verdict", with its reasons, or `if_none`. A `viewing` heads them, unless it is NULL. */
void vg_page_verdict(FILE *out, const json_t *judged, const json_t *viewing, const char *if_none);
