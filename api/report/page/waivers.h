/* The page's list of waivers: who allowed what, why, and whether it still applies. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Writes nothing if the report has none. */
void vg_page_waivers(FILE *out, const json_t *report);
