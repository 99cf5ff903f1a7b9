/* Verdicts at a terminal: of one report, of a batch, and of two versions. Each comes first, with its reasons. */
#pragma once

#include "core/judge/phrase.h"

#include <jansson.h>
#include <stdio.h>

/* Of a document with two screens, both, and the worse first. */
void vg_print_verdict(const json_t *document, FILE *out);

void vg_print_batch(const json_t *batch, FILE *out);
void vg_print_comparison(const json_t *comparison, FILE *out);

/* As in "Too near in bank_010, 01:00:00:00 to 01:00:00:11". */
struct vg_phrase vg_finding_heading(const json_t *finding);
