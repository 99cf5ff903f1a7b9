/* The page's tables with a row for each shot. Each takes the report as JSON. */
#pragma once

#include <jansson.h>
#include <stdio.h>

void vg_page_shots(FILE *out, const json_t *report);
void vg_page_rigs(FILE *out, const json_t *report);
