/* The page's list of waivers: who allowed what, why, and whether it still applies. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Writes nothing if the report has none. */
void vg_page_waivers(FILE *out, const json_t *report);

/* Who signed a waiver and when, as far as it says, as in " by ana on 2027-01-01". */
void vg_page_signature(FILE *out, const json_t *waiver);
